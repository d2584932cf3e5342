"""Two runs on the pairs and rates that they share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from inductive_bias.analysis.entries import Entry, Grid, cells_of, largest_grid, runs_of
from inductive_bias.analysis.ranking import missing_words
from inductive_bias.analysis.run_names import distinct_names, run_name, runs_named
from inductive_bias.analysis.studies import Study
from inductive_bias.analysis.summaries import PairSummary
from inductive_bias.errors import InputError, unknown_name
from inductive_bias.metrics import intervals
from inductive_bias.metrics.intervals import FEWEST_PAIRS_TO_COMPARE, Floats, Interval
from inductive_bias.records import Record
from inductive_bias.settings.suites import Suite, every_suite, suite_named
from inductive_bias.text import plain

_MOST_NAMED = 12


class PairDifference(NamedTuple):
    pair: str
    a: float
    b: float
    interval: Interval | None
    difference: float


def _rate_scores(entry: Entry, pair: PairSummary) -> Floats:
    """One row a rate, with the seeds averaged."""
    rates = entry.grid.rates
    return np.array([[entry.seed_scores(pair.at_rates([rate])).mean()] for rate in rates])


@dataclass(frozen=True)
class Difference:
    """A's score less B's."""

    a: Entry
    b: Entry
    suite: Suite | None = None

    @property
    def value(self) -> float:
        return self.a.score - self.b.score

    @cached_property
    def interval(self) -> Interval:
        return intervals.paired_interval(self.a.scores, self.b.scores)

    @property
    def better(self) -> Entry | None:
        return {1: self.a, -1: self.b}.get(int(intervals.clear_sign(self.interval)))

    @property
    def names(self) -> list[str]:
        return distinct_names([self.a.study, self.b.study])

    @property
    def pair_intervals_over(self) -> Literal["seeds", "rates"] | None:
        """One seed shows no noise of its own. The spread over rates holds that noise, and more."""
        if min(len(self.a.seeds), len(self.b.seeds)) > 1:
            return "seeds"
        return "rates" if len(self.a.grid.rates) > 1 else None

    def _pair_interval(self, a: PairSummary, b: PairSummary) -> Interval | None:
        if self.pair_intervals_over == "seeds":
            return intervals.welch_interval(self.a.seed_scores(a), self.b.seed_scores(b))
        if self.pair_intervals_over == "rates":
            return intervals.paired_interval(_rate_scores(self.a, a), _rate_scores(self.b, b))
        return None

    @cached_property
    def pairs(self) -> list[PairDifference]:
        both = (self.a.study.pairs, self.b.study.pairs, self.a.pair_scores, self.b.pair_scores)
        return [
            PairDifference(one.pair, a, b, self._pair_interval(one, other), a - b)
            for one, other, a, b in zip(*both, strict=True)
        ]


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return plain(", ".join(names[:_MOST_NAMED])) + more


def _named(typed: str, runs: Sequence[Study]) -> list[Study]:
    if found := runs_named(typed, runs):
        return found
    known = sorted({plain(run_name(run)) for run in runs})
    raise InputError(
        f"{unknown_name('run', typed, known) if known else 'These results hold no fine-tunes.'} "
        "Name the folder that holds a run; --include-shipped adds the package's results to it."
    )


def _differences(
    firsts: Sequence[Study], seconds: Sequence[Study], suite: Suite | None
) -> Iterator[Difference]:
    for one, other in product(firsts, seconds):
        if one.protocol != other.protocol or _run(one) == _run(other):
            continue
        scope = suite or largest_grid(cells_of(one) & cells_of(other))
        if scope and len(scope.pairs) >= FEWEST_PAIRS_TO_COMPARE:
            a, b = Entry.of(one, scope), Entry.of(other, scope)
            if a and b:
                yield Difference(a, b, suite)


def _run(study: Study) -> tuple[object, ...]:
    return study.model, study.adaptation, study.precision


def _fullest(found: Sequence[Difference]) -> Difference:
    """Other data may be chosen by its size, but never another run in place of the one meant."""
    for studies in ([each.a.study for each in found], [each.b.study for each in found]):
        runs = list({_run(study): study for study in studies}.values())
        if len(runs) > 1:
            raise InputError(f"Several runs fit. Name one of: {_listed(distinct_names(runs))}.")
    return max(found, key=lambda each: (not each.a.study.superseded, len(each.a.grid.cells)))


def _holds(study: Study) -> str:
    cells = cells_of(study)
    rates = ", ".join(f"{rate:g}" for rate in sorted({rate for _, _, rate in cells}))
    pairs = _listed(sorted({pair for pair, _, _ in cells}))
    old = " on superseded data" if study.superseded else ""
    return plain(
        f"  {run_name(study)}, {study.protocol.name} protocol{old}, rates {rates}: {pairs}"
    )


def _lacks(typed: str, runs: Sequence[Study], suite: Suite) -> str | None:
    if any(Entry.of(run, suite) for run in runs):
        return None
    words = missing_words(runs[0], Grid.of(suite)) if runs else "has none of its runs"
    return plain(f"{typed} {words}")


def compare_runs(a: str, b: str, records: Sequence[Record], suite: str | None = None) -> Difference:
    """Without a `suite`: on the latest and largest that both have run, or on all they share."""
    latest_and_largest = sorted(every_suite(), key=lambda each: (-each.version, -len(each.pairs)))
    suites = latest_and_largest if suite is None else [suite_named(suite)]
    runs = runs_of(records)
    firsts, seconds = _named(a, runs), _named(b, runs)
    if len(set(map(_run, firsts + seconds))) == 1:
        raise InputError(f"{a!r} and {b!r} are the same run. Name two that differ.")
    for each in suites:
        within = runs_of(records, each)
        ones, others = (
            [run for run in within if run.setting in {one.setting for one in meant}]
            for meant in (firsts, seconds)
        )
        if found := list(_differences(ones, others, each)):
            return _fullest(found)
    if suite:
        lacks = filter(None, (_lacks(a, ones, each), _lacks(b, others, each)))
        raise InputError(
            f"Cannot compare on the {each.id} suite: {'; '.join(lacks)}. "
            f"`ib run MODEL --suite {each.id}` runs what is missing."
        )
    if found := list(_differences(firsts, seconds, None)):
        return _fullest(found)
    raise InputError(
        f"{a!r} and {b!r} share too little. A comparison needs {FEWEST_PAIRS_TO_COMPARE} pairs "
        "with the same protocol settings, data version and rate. They have:\n"
        + "\n".join(map(_holds, [*firsts[:_MOST_NAMED], *seconds[:_MOST_NAMED]]))
        + f"\nRun both with `ib run MODEL --suite {every_suite()[0].name}`."
    )
