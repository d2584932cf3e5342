"""The tables that `ib run` and `ib probe` print, and the parts that other commands share."""

from collections.abc import Sequence

from tabulate import tabulate

from inductive_bias.analysis.hypothesis import correlate
from inductive_bias.analysis.studies import Study
from inductive_bias.analysis.summaries import PairSummary, RateSummary
from inductive_bias.cards import wording
from inductive_bias.metrics.correlation import FEWEST_PAIRS
from inductive_bias.metrics.regions import F_NAME, MAX_BOTH_ERROR, MAX_TRAINING_ERROR
from inductive_bias.records import Outcome

LEGEND = (
    "MDL is in bits. Under each rate are the s-only error (bad rows with the shortcut that it "
    "accepts)\nand the t-only error (good rows without the shortcut that it rejects).",
    f"F is the {F_NAME}.",
)
_UNSCORED_NOTE = (
    f"{wording.NOT_SCORED}: an earlier release made these records, or the pair has no t-only rows. "
    "A run into another --out scores any that it has."
)
_MISFIT_NOTE = "* Some s-only training rows are still wrong, so longer training may change this."
_REJECTS_NOTE = (
    f"! The model rejects over {MAX_BOTH_ERROR:.0%} of the good (both) rows, so this s-only error "
    "means nothing."
)
_OUTCOME_NOTES = {
    Outcome.DID_NOT_FIT: f"did not fit: the error on the training rows stayed above "
    f"{MAX_TRAINING_ERROR:.0%}, so the test errors say nothing about s. Try more --epochs. "
    "If most runs fit, training may be unstable: try other --seeds or a lower --learning-rate.",
    Outcome.DIVERGED: "diverged: the loss stopped being finite. Try a lower --learning-rate.",
    Outcome.NOT_RUN: "not run: skipped by --search, or left to another --shard.",
}


def grid(rows: Sequence[Sequence[str]], text_columns: int = 1) -> list[str]:
    """Lines of aligned cells: the first `text_columns` to the left, and the rest to the right."""
    aligned = ["left" if column < text_columns else "right" for column in range(len(rows[0]))]
    return tabulate(rows, tablefmt="plain", colalign=aligned, disable_numparse=True).splitlines()


def extractability_cells(pair: PairSummary) -> list[str]:
    bits = [wording.number(p.mdl_bits, p.outcome, ".0f") for p in pair.probes]
    return [*bits, wording.ratio_words(pair)]


def s_only_error_words(rate: RateSummary) -> str:
    if rate.s_only_error is not None:
        marks = "*" * rate.misfit_counterexamples + "!" * rate.rejects_good_rows
        return f"{rate.s_only_error:.3f}{marks}"
    failed = sum(record.result.outcome is rate.outcome for record in rate.records)
    partly = 0 < failed < len(rate.records)
    return rate.outcome.words + (f" ({failed}/{len(rate.records)})" if partly else "")


def _transfer(study: Study) -> list[str]:
    rates = [(pair, rate) for pair in study.pairs for rate in pair.rates]
    files = list(dict.fromkeys(name for _, rate in rates for name in rate.transfer))
    if not files:
        return []
    rows = [["pair", "rate", "s-only error", "t-only error", *map(wording.plain, files)]]
    rows += [
        [
            wording.plain(pair.pair),
            f"{rate.rate:g}",
            s_only_error_words(rate),
            wording.t_only_words(rate),
            *(wording.number(rate.transfer.get(name), rate.outcome) for name in files),
        ]
        for pair, rate in rates
    ]
    title = "Transfer: the share of pairs whose good sentence scores above the bad (chance is 0.5)"
    return ["", title, *grid(rows)]


def _correlations(study: Study) -> list[str]:
    if len(study.pairs) < FEWEST_PAIRS:
        return [f"Spearman's rho needs at least {FEWEST_PAIRS} pairs."]
    tests = {
        "average F": correlate(study.pairs),
        "average F, probes above 90% only": correlate(study.pairs, accurate_probes_only=True),
        "evidence needed": correlate(study.pairs, "evidence_needed"),
    }
    lines = ["Spearman's rho of the ratio against"]
    for name, found in tests.items():
        text = f"undefined: {found.undefined_reason}"
        if found.rho is not None and found.interval is not None:
            low, high = found.interval
            text = f"{found.rho:.2f} (95% interval {low:.2f} to {high:.2f}, "
            text += f"p = {found.p_value:.2g}, {found.pairs} pairs)"
        for note, pairs in (("tied last", found.ranked_last), ("left out", found.left_out)):
            if pairs and found.rho is not None:
                text += f"; {note}: {wording.plain(', '.join(pairs))}"
        lines.append(f"  {name}: {text}")
    return lines


def notes(studies: Sequence[Study], seeds: Sequence[int]) -> list[str]:
    pairs = [pair for study in studies for pair in study.pairs]
    rates = [rate for pair in pairs for rate in pair.rates]
    probes = [probe for pair in pairs for probe in pair.probes]
    outcomes = {rate.outcome for rate in rates} | {probe.outcome for probe in probes}
    found = [note for outcome, note in _OUTCOME_NOTES.items() if outcome in outcomes]
    if any(rate.outcome is Outcome.OK and rate.misfit_counterexamples for rate in rates):
        found.append(_MISFIT_NOTE)
    if any(rate.rejects_good_rows for rate in rates):
        found.append(_REJECTS_NOTE)
    if any(wording.t_only_outcome(rate) == wording.NOT_SCORED for rate in rates):
        found.append(_UNSCORED_NOTE)
    if blind := [p.pair for p in pairs if p.a_probe_found_nothing]:
        names = wording.plain(", ".join(dict.fromkeys(blind)))
        found.append(f"A probe did little better than guessing, so its ratio says little: {names}.")
    counts = [len(rate.records) for rate in rates] + [len(probe.records) for probe in probes]
    if any(0 < count < len(seeds) for count in counts):
        found.append("Some values lack seeds that are still to run, so they are not final.")
    if cut := max((r.result.truncated_rows for rate in rates for r in rate.records), default=0):
        found.append(f"Up to {cut:,} rows of a job were cut short. See --max-length.")
    return found


def heading(study: Study, settings: str, seeds: Sequence[int]) -> list[str]:
    return [wording.study_title(study), f"{settings} · {wording.counted(len(seeds), 'seed')}", ""]


def result_headings(rates: Sequence[float]) -> list[str]:
    errors = ["error", *(f"rate {rate:g}" for rate in rates)]
    return ["MDL(s)", "MDL(t)", "ratio", *errors, "average F", "evidence needed"]


def result_rows(names: Sequence[str], pair: PairSummary) -> list[list[str]]:
    """One for each of the two errors. `names` are the cells that come first."""
    before = [*names, *extractability_cells(pair)]
    after = [wording.number(pair.average_f, pair.average_f_outcome), wording.evidence_words(pair)]
    return [
        [*before, "s-only", *map(s_only_error_words, pair.rates), *after],
        [*[""] * len(before), "t-only", *map(wording.t_only_words, pair.rates), "", ""],
    ]


def run_table(study: Study, seeds: Sequence[int]) -> str:
    rows = [["pair", *result_headings(study.rates)]]
    rows += [row for pair in study.pairs for row in result_rows([wording.plain(pair.pair)], pair)]
    top = heading(study, wording.study_settings(study), seeds)
    under = [*LEGEND, *notes([study], seeds), *_correlations(study)]
    return "\n".join([*top, *grid(rows), *_transfer(study), "", *under])


def probe_table(studies: Sequence[Study], seeds: Sequence[int]) -> str:
    rows = [["pair", "probe", "MDL(s)", "MDL(t)", "ratio", "accuracy (s)", "accuracy (t)"]]
    rows += [
        [
            wording.plain(pair.pair),
            wording.probe_words(study.probe),
            *extractability_cells(pair),
            *(wording.number(p.accuracy, p.outcome) for p in pair.probes),
        ]
        for same_pair in zip(*(study.pairs for study in studies), strict=True)
        for study, pair in zip(studies, same_pair, strict=True)
    ]
    top = heading(studies[0], wording.protocol_name(studies[0]), seeds)
    legend = "MDL is in bits. Guessing costs one bit a row. Accuracy is on the last block."
    return "\n".join([*top, *grid(rows, text_columns=2), "", legend, *notes(studies, seeds)])
