"""Validation or test rows, with cue edits of their own in the regions that are short of rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from inductive_bias.auditing.regions import COUNTEREXAMPLES, twin
from inductive_bias.auditing.remedies.rows import Copy, CuedRows
from inductive_bias.auditing.verdicts.regions import MIN_TEST_ROWS
from inductive_bias.datasets_scripts.tables.examples import Mask
from inductive_bias.metrics.intervals import Floats
from inductive_bias.rows import Region

ENOUGH_ROWS = 30
FILLED_ROWS = 200
"""A region that is filled gets up to this many, since 30 tell only large gains from chance."""


@dataclass(frozen=True)
class HeldOut:
    rows: CuedRows
    regions: tuple[tuple[int, Region], ...]
    """Four for each shortcut, by its index."""
    members: Mask
    """Rows by regions. An edit counts only in the region that it fills."""

    @classmethod
    def filled(cls, written: CuedRows) -> Self:
        masks = written.regions
        copies: list[Copy] = []
        filling: list[int] = []
        for place, ((index, region), mask) in enumerate(masks.items()):
            if (size := int(mask.sum())) < ENOUGH_ROWS:
                twins = np.flatnonzero(masks[index, twin(region)]).tolist()
                made = written.copies(index, twins, FILLED_ROWS - size)
                copies += made
                filling += [place] * len(made)
        members = [np.column_stack(list(masks.values())), np.eye(len(masks), dtype=bool)[filling]]
        return cls(written.with_copies(copies), tuple(masks), np.vstack(members))

    @cached_property
    def as_written(self) -> "HeldOut":
        """Without the edits."""
        written = np.flatnonzero(self.rows.written)
        rows = CuedRows.of(self.rows.examples.take(written), self.rows.shortcuts)
        return HeldOut(rows, self.regions, self.members[written])

    @cached_property
    def contradicts(self) -> Mask:
        """For each region, whether its rows are counterexamples."""
        return np.array([region in COUNTEREXAMPLES for _, region in self.regions])

    @cached_property
    def real_counterexamples(self) -> Mask:
        """The written rows that contradict a shortcut: of the kinds that edits fill, if any do."""
        filled = self.contradicts & self.members[~self.rows.written].any(axis=0)
        kinds = filled if filled.any() else self.contradicts
        return np.asarray(self.members[:, kinds].any(axis=1) & self.rows.written)

    @cached_property
    def measured(self) -> Mask:
        """For each region, whether it has rows enough to count."""
        return np.asarray(self.members.sum(axis=0) >= MIN_TEST_ROWS)

    @cached_property
    def balancing_weights(self) -> Floats:
        """Classes and cues keep their shares of the written rows, and lose their link.

        Where a region is not measured, its twin's rows stand for it too.
        """
        rows, weights = self.rows, np.zeros(len(self.rows))
        for place, (index, region) in enumerate(self.regions):
            other = self.regions.index((index, twin(region)))
            target = rows.labels[rows.written] == rows.shortcuts[index].place
            share, members = np.mean(target == region.target), self.members[:, place]
            if self.measured[place] and self.measured[other]:
                share *= np.mean(rows.has[rows.written, index] == region.spurious)
                weights[members] += share / members.sum()
            else:
                weights[members] += share / max(1, self.members[:, [place, other]].sum())
        return np.asarray(weights / weights.sum())
