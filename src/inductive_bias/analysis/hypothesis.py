"""The paper's test: the easier the target is to extract, the less evidence a model needs."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from inductive_bias.analysis.studies import Study
from inductive_bias.analysis.summaries import PairSummary
from inductive_bias.errors import unknown_name
from inductive_bias.metrics.correlation import FEWEST_PAIRS, Correlation, spearman
from inductive_bias.records import Outcome

ACCURATE_PROBE = 0.9
ALL_DATASETS = "all datasets"
MEASURES = {"average_f": "average F", "evidence_needed": "the evidence needed"}


class StudyCorrelation(NamedTuple):
    against: str
    within: str
    accurate_probes_only: bool
    found: Correlation


def correlate(
    pairs: Sequence[PairSummary], against: str = "average_f", *, accurate_probes_only: bool = False
) -> Correlation:
    """Spearman's rho of relative extractability against how well fine-tuning went.

    The hypothesis predicts a positive rho against average F, and a negative one against the
    evidence needed. A pair that was never solved, or did not fit, is a result: it stays in, tied
    last. A pair whose value diverged or was not run is none, and is named in `left_out`, as are
    the pairs that `accurate_probes_only` removes for a probe at or below 90% accuracy.
    """
    if against not in MEASURES:
        raise unknown_name("measure", against, MEASURES)
    ratios, values, left_out, ranked_last = [], [], [], []
    for pair in pairs:
        ratio, value = pair.relative_extractability, _ranked_value(pair, against)
        if ratio is None or value is None or (accurate_probes_only and not _accurate(pair)):
            left_out.append(pair.pair)
            continue
        if math.isinf(value):
            ranked_last.append(pair.pair)
        ratios.append(ratio)
        values.append(value)
    found = spearman(ratios, values, names=("the ratio", MEASURES[against]))
    if len(ranked_last) == len(values) >= FEWEST_PAIRS:
        found = replace(found, undefined_reason="every pair failed, so all are tied last")
    return replace(found, left_out=tuple(left_out), ranked_last=tuple(ranked_last))


def study_correlations(study: Study) -> list[StudyCorrelation]:
    """The headline comes first. Pairs share grammars, so each dataset also gets its own rho."""
    if study.probe is None or study.adaptation is None:
        return []
    scopes = {ALL_DATASETS: list(study.pairs)}
    datasets = sorted({pair.dataset for pair in study.pairs})
    if len(datasets) > 1:
        scopes |= {name: [p for p in study.pairs if p.dataset == name] for name in datasets}
    return [
        StudyCorrelation(
            against, within, only, correlate(pairs, against, accurate_probes_only=only)
        )
        for against in MEASURES
        for within, pairs in scopes.items()
        for only in (False, True)
    ]


def _ranked_value(pair: PairSummary, against: str) -> float | None:
    if against == "average_f":
        value, outcome, worst = pair.average_f, pair.average_f_outcome, -math.inf
    else:
        value, outcome, worst = pair.evidence_needed, pair.evidence_outcome, math.inf
    if outcome in (Outcome.DIVERGED, Outcome.NOT_RUN):
        return None
    return worst if value is None else value


def _accurate(pair: PairSummary) -> bool:
    return all((probe.accuracy or 0) > ACCURATE_PROBE for probe in pair.probes)
