"""The words and number formats that every figure, page and card shares."""

from collections import defaultdict
from collections.abc import Iterable

from inductive_bias.analysis.studies import Study
from inductive_bias.analysis.summaries import PairSummary, RateSummary
from inductive_bias.metrics.correlation import Correlation
from inductive_bias.records import Adaptation, ModelIdentity, Outcome, Probe, Protocol
from inductive_bias.rows import Region
from inductive_bias.text import plain as plain
from inductive_bias.trainers.methods import describe_method
from inductive_bias.trainers.probes import kind_of

NOT_SCORED = "not scored"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number(value: float | None, outcome: Outcome, spec: str = ".3f") -> str:
    """The value, or the reason that there is none."""
    return outcome.words if value is None else format(value, spec)


def rates_words(rates: Iterable[float]) -> str:
    return ", ".join(f"{rate:g}" for rate in rates)


def region_words(region: Region) -> str:
    return region.value.replace("_", "-")


def model_name(model: ModelIdentity) -> str:
    return plain(model.name + (f"@{model.requested_revision}" if model.requested_revision else ""))


def method_words(adaptation: Adaptation | None) -> str:
    return "no fine-tuning" if adaptation is None else plain(describe_method(adaptation))


def probe_words(probe: Probe | None) -> str:
    if probe is None:
        return "no probe"
    by_method = probe.adaptation not in (None, Adaptation())
    words = plain(kind_of(probe).describe(probe))
    return f"{words} by {method_words(probe.adaptation)}" if by_method else words


def protocol_words(protocol: Protocol) -> str:
    """Every setting, since two protocols can share a name."""
    sizes = {
        "training rows": protocol.train_rows,
        "validation rows": protocol.validation_rows,
        "test rows a region": protocol.test_rows,
        "probing rows": protocol.probe_rows,
    }
    rate, patience, skip = protocol.learning_rate, protocol.patience, protocol.skipping
    return ", ".join(
        [
            *([f"{rows:,} {name}" for name, rows in sizes.items() if rows] or ["all rows"]),
            f"batch {protocol.batch_size}",
            "the preset's learning rate" if rate is None else f"learning rate {rate:g}",
            f"up to {counted(protocol.max_epochs, 'epoch')}",
            "no early stopping" if patience is None else f"patience {patience}",
            counted(protocol.warmup_steps, "warm-up step"),
            f"up to {protocol.max_length} tokens",
            *([f"{protocol.lstm_max_epochs} epochs for LSTMs"] if protocol.lstm_max_epochs else []),
            *([f"rows thinned below {skip.below_nats:g} nats"] if skip else []),
            *(["spare scoring"] if protocol.spare_scoring else []),
            f"algorithm version {protocol.algorithm_version}",
        ]
    )


def controls(model: ModelIdentity, probe: Probe | None = None) -> list[str]:
    marks = {
        "control: random weights": model.random_weights,
        "control: shuffled labels": probe is not None and probe.shuffled_labels,
    }
    return [mark for mark, applies in marks.items() if applies]


def study_title(study: Study) -> str:
    marks = controls(study.model, study.probe) + ["superseded data"] * study.superseded
    return model_name(study.model) + "".join(f" [{mark}]" for mark in marks)


def protocol_name(study: Study) -> str:
    return f"{plain(study.protocol.name)} protocol"


def probe_settings(study: Study) -> str:
    return f"{probe_words(study.probe)} · {protocol_name(study)}"


def study_settings(study: Study) -> str:
    return f"{method_words(study.adaptation)} · {probe_settings(study)}"


def evidence_words(pair: PairSummary) -> str:
    if pair.evidence_outcome is Outcome.NEVER_SOLVED:
        return f"never solved (> {pair.highest_rate_tried:g})"
    return number(pair.evidence_needed, pair.evidence_outcome, "g")


def t_only_outcome(rate: RateSummary) -> str:
    if rate.outcome is not Outcome.OK or rate.error(Region.T_ONLY) is not None:
        return rate.outcome.words
    return NOT_SCORED if rate.has_t_only_rows else "no such rows"


def t_only_words(rate: RateSummary) -> str:
    error = rate.error(Region.T_ONLY)
    return t_only_outcome(rate) if error is None else f"{error:.3f}"


def t_only_gaps(pair: PairSummary) -> list[str]:
    """Why runs that fit have no t-only error."""
    fitted = [rate for rate in pair.rates if rate.outcome is Outcome.OK]
    lacking = [rate for rate in fitted if rate.error(Region.T_ONLY) is None]
    where = f" at {rates_words(rate.rate for rate in lacking)}" * (lacking != fitted)
    return [f"t-only: {t_only_outcome(rate)}{where}" for rate in lacking[:1]]


def ratio_words(pair: PairSummary) -> str:
    return number(pair.relative_extractability, pair.probe_outcome, ".3g")


def failed_rates(pair: PairSummary) -> list[str]:
    """Such as `diverged at 0.1, 0.5`."""
    rates: dict[Outcome, list[float]] = defaultdict(list)
    for rate in pair.rates:
        if rate.outcome is not Outcome.OK:
            rates[rate.outcome].append(rate.rate)
    return [f"{outcome.words} at {rates_words(failed)}" for outcome, failed in rates.items()]


def row_notes(pair: PairSummary) -> list[str]:
    """The seeds behind a pair's numbers, and whatever went wrong."""
    others = ["a probe did little better than guessing"] if pair.a_probe_found_nothing else []
    others += ["superseded data"] * pair.superseded
    if not pair.finetunes:
        return [f"fine-tuning {Outcome.NOT_RUN.words}", *others]
    seeds = [len(rate.records) for rate in pair.rates if rate.records]
    fewest = "" if min(seeds) == max(seeds) else f"{min(seeds)} to "
    notes = [fewest + counted(max(seeds), "seed"), *failed_rates(pair)]
    if misfit := [rate.rate for rate in pair.rates if rate.misfit_counterexamples]:
        notes.append(f"s-only training rows still wrong at {rates_words(misfit)}")
    if rejecting := rates_words(rate.rate for rate in pair.rates if rate.rejects_good_rows):
        notes.append(f"s-only error means nothing at {rejecting}: rejects good rows")
    return notes + others


def correlation_words(found: Correlation) -> str:
    if found.rho is None or found.interval is None:
        return f"rho is undefined: {found.undefined_reason}"
    low, high = found.interval
    apart = {"ranked last": found.ranked_last, "more left out": found.left_out}
    notes = "".join(f", {len(pairs)} {what}" for what, pairs in apart.items() if pairs)
    return (
        f"rho = {found.rho:.2f} (95% interval {low:.2f} to {high:.2f}), "
        f"p = {found.p_value:.2g}, {counted(found.pairs, 'pair')}{notes}"
    )
