"""A run's score: the mean of its pairs' scores, on a whole grid of pairs and rates."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from statistics import fmean
from typing import NamedTuple

import numpy as np

from inductive_bias.analysis.studies import Study, group_studies
from inductive_bias.analysis.summaries import PairSummary, ProbeSummary
from inductive_bias.metrics import intervals
from inductive_bias.metrics.intervals import FEWEST_PAIRS_TO_COMPARE, Floats, Interval
from inductive_bias.records import FinetuneRecord, Outcome, Record
from inductive_bias.rows import Region
from inductive_bias.settings.presets import PRESETS
from inductive_bias.settings.suites import Suite

_AUDIT_PAIRS = "audit/"
Cell = tuple[str, str, float]
"""A pair, its data version and a rate."""


class Score(NamedTuple):
    """A kind of score that a suite can name. It runs from 0 to 1, and higher is better."""

    name: str
    of_pair: Callable[[PairSummary], float]
    """It is given one seed of a pair at a time. A run that failed must get a number too."""


AVERAGE_F = Score("average F", lambda pair: pair.counted_average_f)
SCORES = {"average_f": AVERAGE_F}


@dataclass(frozen=True)
class Grid:
    pairs: tuple[tuple[str, str], ...]
    """Each pair's name and data version, in the order of the names."""
    rates: tuple[float, ...]

    @classmethod
    def of(cls, suite: Suite) -> "Grid":
        return cls(tuple(sorted(suite.pairs.items())), tuple(sorted(suite.rates)))

    @property
    def datasets(self) -> list[str]:
        return list(dict.fromkeys(pair.partition("/")[0] for pair, _ in self.pairs))

    @property
    def cells(self) -> set[Cell]:
        return {(pair, version, rate) for pair, version in self.pairs for rate in self.rates}


def _cells_by_seed(study: Study) -> dict[int, set[Cell]]:
    found = defaultdict(set)
    for pair in study.pairs:
        for record in pair.finetunes:
            found[record.job.seed].add((pair.pair, pair.data_version, record.job.rate))
    return dict(sorted(found.items()))


def cells_of(study: Study) -> set[Cell]:
    """Those of the seed that got furthest."""
    return max(_cells_by_seed(study).values(), key=len, default=set())


def _grid_preference(grid: Grid) -> tuple[bool, int, int, tuple[float, ...]]:
    return len(grid.pairs) >= FEWEST_PAIRS_TO_COMPARE, len(grid.cells), len(grid.pairs), grid.rates


def largest_grid(cells: Iterable[Cell]) -> Grid | None:
    """The most cells with no gap among them. It never looks at a result."""
    rates = defaultdict(set)
    for pair, version, rate in cells:
        rates[pair, version].add(rate)
    if not rates:
        return None
    choices = {frozenset(one & other) for one in rates.values() for other in rates.values()}
    choices |= {frozenset([rate]) for held in rates.values() for rate in held}
    grids = (
        Grid(tuple(sorted(pair for pair in rates if choice <= rates[pair])), tuple(sorted(choice)))
        for choice in choices
        if choice
    )
    return max(grids, key=_grid_preference)


@dataclass(frozen=True, eq=False)
class Entry:
    """One model and method on one grid, with only the seeds that ran all of it."""

    study: Study
    grid: Grid
    seeds: tuple[int, ...]
    measure: Score

    @classmethod
    def of(cls, study: Study, scope: Suite | Grid) -> "Entry | None":
        """On a suite it has that suite's kind of score, and on any other grid average F."""
        grid = Grid.of(scope) if isinstance(scope, Suite) else scope
        measure = SCORES[scope.score] if isinstance(scope, Suite) else AVERAGE_F
        wanted = grid.cells
        seeds = tuple(seed for seed, cells in _cells_by_seed(study).items() if wanted <= cells)
        if not seeds:
            return None
        held = {pair.pair: pair for pair in study.pairs}
        pairs = tuple(held[name].at_rates(grid.rates).of_seeds(seeds) for name, _ in grid.pairs)
        return cls(replace(study, pairs=pairs), grid, seeds, measure)

    def seed_scores(self, pair: PairSummary) -> Floats:
        return np.array([self.measure.of_pair(pair.of_seeds([seed])) for seed in self.seeds])

    @cached_property
    def scores(self) -> Floats:
        """Pairs by seeds."""
        return np.array(list(map(self.seed_scores, self.study.pairs)))

    @property
    def score(self) -> float:
        return float(self.scores.mean())

    @cached_property
    def interval(self) -> Interval | None:
        return intervals.score_interval(self.scores)

    @property
    def pair_scores(self) -> list[float]:
        return list(map(float, self.scores.mean(axis=1)))

    @property
    def dataset_scores(self) -> dict[str, float]:
        found = defaultdict(list)
        for pair, score in zip(self.study.pairs, self.pair_scores, strict=True):
            found[pair.dataset].append(score)
        return {dataset: fmean(scores) for dataset, scores in found.items()}

    @property
    def t_only_error(self) -> float | None:
        """The mean over the runs that fit. `None` unless all that have such rows scored them."""
        rates = [rate for rate in self.study.rate_summaries if rate.has_t_only_rows]
        results = (record.result for rate in rates for record in rate.records)
        fitted = [result for result in results if result.outcome is Outcome.OK]
        if not fitted or not all(Region.T_ONLY in result.test for result in fitted):
            return None
        return float(np.mean([result.test[Region.T_ONLY].error for result in fitted]))

    @property
    def records(self) -> list[Record]:
        return [record for pair in self.study.pairs for record in pair.records]

    def count(self, outcome: Outcome) -> int:
        return sum(record.result.outcome is outcome for record in self.study.finetunes)

    @property
    def parameters(self) -> int | None:
        return next(filter(None, (r.provenance.parameters for r in self.records)), None)

    @property
    def family(self) -> str | None:
        return next(filter(None, (r.provenance.family for r in self.records)), None)


def without_audits(records: Iterable[Record]) -> list[Record]:
    """An audit measures a user's table, which no other run has seen."""
    return [record for record in records if not record.job.pair.startswith(_AUDIT_PAIRS)]


def _in_suite(record: Record, suite: Suite) -> bool:
    job = record.job
    return (
        suite.pairs.get(job.pair) == job.data_version
        and job.protocol == suite.protocol
        and (not isinstance(record, FinetuneRecord) or record.job.rate in suite.rates)
    )


def _without_control(study: Study) -> Study:
    if study.probe is None or not study.probe.shuffled_labels:
        return study
    none = ProbeSummary(())
    pairs = tuple(replace(pair, spurious=none, target=none) for pair in study.pairs)
    return replace(study, probe=None, pairs=pairs)


def _probe_preference(study: Study, suite: Suite | None) -> tuple[float, ...]:
    """Most pairs, the preset's own, the run's method, one that trains, the last layer."""
    jobs = [p.target.records[0].job for p in study.pairs if p.finetunes and p.target.records]
    if not jobs:
        return (0,)
    probe, preset = jobs[0].probe, suite.preset if suite else PRESETS.get(study.protocol.name)
    is_presets = preset is not None and probe.kind == preset.probe
    trains = jobs[0].learning_rate is not None
    layer = math.inf if probe.layer is None else probe.layer
    return len(jobs), is_presets, probe.adaptation is not None, trains, layer


def runs_of(records: Iterable[Record], suite: Suite | None = None) -> list[Study]:
    """Each set of fine-tunes once, with one probe, which is never chosen by its results.

    With a `suite`, whatever else the records hold has no effect on these.
    """
    kept = (record for record in records if suite is None or _in_suite(record, suite))
    studies = defaultdict(list)
    for study in group_studies(without_audits(kept)):
        if cells := frozenset(cells_of(study)):
            studies[study.setting, cells].append(_without_control(study))
    return [max(same, key=partial(_probe_preference, suite=suite)) for same in studies.values()]
