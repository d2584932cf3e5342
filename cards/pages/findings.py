"""What a report's results show, in sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence

from inductive_bias.analysis.data_versions import is_superseded
from inductive_bias.analysis.hypothesis import StudyCorrelation
from inductive_bias.analysis.ranking import Standing, rank
from inductive_bias.analysis.studies import Study
from inductive_bias.analysis.summaries import PairSummary
from inductive_bias.cards import score_words
from inductive_bias.cards.wording import counted, plain
from inductive_bias.metrics.correlation import CONFIDENCE, Correlation
from inductive_bias.metrics.regions import MAX_BOTH_ERROR, SOLVED_F
from inductive_bias.records import FinetuneRecord, Outcome, Record
from inductive_bias.rows import Region


def _sign(found: Correlation) -> int:
    """Zero unless the test tells rho from zero."""
    if found.rho is None or found.p_value is None or found.p_value > 1 - CONFIDENCE:
        return 0
    return 1 if found.rho > 0 else -1


def _scored(row: Standing) -> str:
    entry = row.entry
    return f"{plain(row.name)} ({entry.score:.3f}, {score_words.interval_words(entry.interval)})"


def _suites(records: Sequence[Record]) -> Iterator[str]:
    for table in (table for table in rank(records) if table.suite and table.rows):
        (best, *others), scope = table.rows, score_words.table_scope(table)
        if not others:
            yield f"One model has a score, with its 95% interval, on {scope}: {_scored(best)}."
            continue
        rivals = ", ".join(plain(row.name) for row in table.rivals)
        yield (
            f"On {scope}, {_scored(best)} has the highest score of {len(table.rows)} models, and "
            f"{_scored(others[-1])} the lowest."
            + (f" The evidence also allows first place for {rivals}." if rivals else "")
        )


def overall(
    records: Sequence[Record], sections: Sequence[tuple[Study, Sequence[StudyCorrelation]]]
) -> Iterator[str]:
    """Of today's data alone."""
    yield from _suites(records)
    headlines = [found[0].found for study, found in sections if found and not study.superseded]
    tested = [found for found in headlines if found.rho is not None]
    if len(tested) > 1:
        yield (
            "Probing predicted which pairs a model gets right in "
            f"{sum(_sign(found) > 0 for found in tested)} of the {len(tested)} sections "
            "where that could be tested."
        )
    current = (r for r in records if not is_superseded(r.job.pair, r.job.data_version))
    outcomes = Counter(r.result.outcome for r in current if isinstance(r, FinetuneRecord))
    failures = (Outcome.DID_NOT_FIT, Outcome.DIVERGED)
    if failed := [f"{outcomes[kind]} {kind.words}" for kind in failures if outcomes[kind]]:
        yield f"Of {counted(outcomes.total(), 'fine-tune')}, {' and '.join(failed)}."
    if old := sum(study.superseded for study, _ in sections):
        yield f"These findings leave out {counted(old, 'section')} on superseded data."


def _without_the_shortcut(pairs: Sequence[PairSummary]) -> Iterator[str]:
    solved = [rate for pair in pairs for rate in pair.rates if rate.solved and rate.has_t_only_rows]
    errors = [rate.error(Region.T_ONLY) for rate in solved]
    if scored := [error for error in errors if error is not None]:
        yield (
            f"Where F is above {SOLVED_F}, it still rejects over {MAX_BOTH_ERROR:.0%} of the good "
            f"rows that lack the shortcut in {sum(error > MAX_BOTH_ERROR for error in scored)} of "
            f"{counted(len(scored), 'scored case')}."
        )
    elif errors:
        yield "Good rows that lack the shortcut were not scored, so it may still demand it."


def _learning(study: Study) -> Iterator[str]:
    tuned = [pair for pair in study.pairs if pair.finetunes]
    solved = [rate for pair in tuned if (rate := pair.evidence_needed) is not None]
    soonest = f", {solved.count(min(solved))} of them at rate {min(solved):g}" if solved else ""
    yield (
        f"It solved {len(solved)} of {counted(len(tuned), 'pair')}"
        f"{soonest if len(study.rates) > 1 else f' at rate {study.rates[0]:g}'}."
    )
    yield from _without_the_shortcut(tuned)
    scores = {plain(pair.pair): f for pair in tuned if (f := pair.average_f) is not None}
    if len(set(scores.values())) > 1:
        worst, best = min(scores, key=scores.__getitem__), max(scores, key=scores.__getitem__)
        yield f"Average F runs from {scores[worst]:.2f} on {worst} to {scores[best]:.2f} on {best}."
    if lacking := len(tuned) - len(scores):
        yield f"On {counted(lacking, 'pair')}, a run did not fit, diverged or is missing."


def _probing(study: Study, correlations: Sequence[StudyCorrelation]) -> Iterator[str]:
    found = correlations[0].found if correlations else None
    if found and found.rho is not None:
        verb = ("did not clearly predict", "predicted", "predicted the opposite of")[_sign(found)]
        span = score_words.interval_words(found.interval, "z.2f")
        yield f"Probing {verb} the order of the pairs (rho {found.rho:z.2f}, {span})."
    elif ratios := [r for pair in study.pairs if (r := pair.relative_extractability) is not None]:
        yield (
            "The rule is easier to extract than the shortcut on "
            f"{sum(ratio > 1 for ratio in ratios)} of {counted(len(ratios), 'pair')}."
        )


def of_study(study: Study, correlations: Sequence[StudyCorrelation]) -> str:
    sentences = [*(_learning(study) if study.rates else ()), *_probing(study, correlations)]
    if blind := sum(pair.a_probe_found_nothing for pair in study.pairs):
        sentences.append(f"On {counted(blind, 'pair')}, a probe did little better than guessing.")
    return " ".join(sentences) or "No pair has both of its probes."
