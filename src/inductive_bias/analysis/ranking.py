"""Which runs share a table, and their ranks."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from inductive_bias.analysis.data_versions import is_superseded
from inductive_bias.analysis.entries import Entry, Grid, cells_of, largest_grid, runs_of
from inductive_bias.analysis.hypothesis import correlate
from inductive_bias.analysis.run_names import distinct_names, run_name
from inductive_bias.analysis.studies import Study
from inductive_bias.metrics.correlation import Correlation
from inductive_bias.metrics.places import place_ranges
from inductive_bias.records import Adaptation, ModelIdentity, Protocol, Record
from inductive_bias.settings.suites import Suite, every_suite

Check = Callable[[Entry], list[str]]
"""Gives the faults that keep an entry off a suite's table."""


@dataclass(frozen=True)
class Standing:
    entry: Entry
    name: str
    """No other row of the table has it, and `ib compare` takes it."""
    rank: int
    """One plus the number of entries with a higher score."""
    rank_range: tuple[int, int]
    """The best and the worst place that the evidence allows."""

    @cached_property
    def correlations(self) -> list[Correlation]:
        """Over all pairs, and over those where both probes are accurate."""
        pairs = self.entry.study.pairs
        return [correlate(pairs, accurate_probes_only=only) for only in (False, True)]


class Unranked(NamedTuple):
    name: str
    reason: str
    failed_checks: bool


@dataclass(frozen=True)
class Table:
    """Entries that share a protocol, pairs, data versions and rates, the highest score first."""

    suite: Suite | None
    protocol: Protocol
    grid: Grid
    rows: tuple[Standing, ...]
    unranked: tuple[Unranked, ...] = ()

    @property
    def superseded(self) -> bool:
        return any(is_superseded(*pair) for pair in self.grid.pairs)

    @property
    def rivals(self) -> list[Standing]:
        """The rows after the first that the evidence also allows in first place."""
        return [row for row in self.rows[1:] if row.rank_range[0] == 1]


def _score(entry: Entry) -> float:
    """Equal scores stay equal whatever the order of their sums."""
    return round(entry.score, 12)


def _standings(entries: Sequence[Entry]) -> tuple[Standing, ...]:
    ordered = sorted(entries, key=_score, reverse=True)
    names = distinct_names([entry.study for entry in ordered])
    scores = list(map(_score, ordered))
    ranks = [1 + scores.index(score) for score in scores]
    ranges = place_ranges([entry.scores for entry in ordered])
    return tuple(map(Standing, ordered, names, ranks, ranges))


def identity(study: Study) -> tuple[ModelIdentity, Protocol, Adaptation | None]:
    return study.model, study.protocol, study.adaptation


def missing_words(study: Study, grid: Grid) -> str:
    missing = sorted(grid.cells - cells_of(study))
    pair, _, rate = missing[0]
    return f"lacks {len(missing)} of {len(grid.cells)} fine-tunes, such as {pair} at rate {rate:g}"


def _custom_tables(runs: Sequence[Study]) -> Iterator[Table]:
    groups: dict[tuple[Protocol, Grid], dict[object, Entry]] = defaultdict(dict)
    for study in runs:
        if (grid := largest_grid(cells_of(study))) and (entry := Entry.of(study, grid)):
            groups[study.protocol, grid][study.setting] = entry
    for (protocol, grid), entries in groups.items():
        yield Table(None, protocol, grid, _standings(list(entries.values())))


def rank(records: Sequence[Record], check: Check | None = None) -> list[Table]:
    """The first suite's table, even if it is empty, then the other suites', then custom runs'."""
    tables: list[Table] = []
    whole = set()
    for suite in every_suite():
        grid, entries, unranked = Grid.of(suite), [], []
        for study in runs_of(records, suite):
            if entry := Entry.of(study, suite):
                whole.add(identity(study))
                if faults := check(entry) if check else []:
                    unranked.append(Unranked(run_name(study), "; ".join(faults), True))
                else:
                    entries.append(entry)
            elif not tables:
                unranked.append(Unranked(run_name(study), missing_words(study, grid), False))
        if entries or unranked or not tables:
            tables.append(Table(suite, suite.protocol, grid, _standings(entries), tuple(unranked)))
    custom = _custom_tables([run for run in runs_of(records) if identity(run) not in whole])
    return tables + sorted(custom, key=lambda t: (t.superseded, -len(t.rows), -len(t.grid.cells)))
