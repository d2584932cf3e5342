"""From models' answers on the same rows to their figures, and to paired intervals between them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from statistics import NormalDist

import numpy as np
from scipy.sparse import csr_array

from inductive_bias.auditing.evidence import Estimate
from inductive_bias.auditing.fixing.held_out import HeldOut
from inductive_bias.auditing.fixing.results import PLAIN, Figures, Measures, RegionScore
from inductive_bias.auditing.verdicts.intervals import share_of
from inductive_bias.datasets_scripts.tables.examples import Indices
from inductive_bias.metrics.intervals import Floats

LEVEL = 0.95
_DRAWS, _DRAWS_AT_ONCE = 4000, 250


def _estimate(values: Floats, level: float, rows: float, lowest: int) -> Estimate:
    """The first of `values` is the rows' own, and the others are from resamples.

    Resamples of rows that all agree never vary. But a share of rows that is too small to have shown
    among so few may go the other way: Wilson's bound for a count of none.
    """
    low, high = np.nanquantile(values[1:], [(1 - level) / 2, (1 + level) / 2])
    value, z = float(values[0]), NormalDist().inv_cdf((1 + level) / 2)
    unseen = z**2 / (rows + z**2)
    low, high = min(low, value - unseen * (value - lowest)), max(high, value + unseen * (1 - value))
    return Estimate(value, float(low), float(high))


class Scoreboard:
    """A bootstrap over the written rows. A row's edits go with it, and all models share a draw."""

    def __init__(self, held_out: HeldOut, answers: Mapping[str, Indices]) -> None:
        self.held_out, self._answers = held_out, answers
        self._right = {name: given == held_out.rows.labels for name, given in answers.items()}

    @cached_property
    def _resampled(self) -> dict[str, Floats]:
        """For each model, the fields of `Measures` by the draws."""
        held_out, rows = self.held_out, self.held_out.rows
        written, places = int(rows.written.sum()), np.arange(len(rows))
        by_source = csr_array((np.ones(len(rows)), (rows.sources, places)))
        weights = np.column_stack(
            [held_out.members[:, held_out.measured], held_out.balancing_weights, rows.written]
        )
        parts = [weights, *(weights * right[:, None] for right in self._right.values())]
        totals, dice = by_source @ np.hstack(parts), np.random.default_rng(0)
        sums = [totals.sum(axis=0, keepdims=True)]
        for _ in range(_DRAWS // _DRAWS_AT_ONCE):
            draws = dice.integers(written, size=(_DRAWS_AT_ONCE, written))
            sums.append(np.array([np.bincount(row, minlength=written) for row in draws]) @ totals)
        sizes, *hits = np.split(np.vstack(sums), len(parts), axis=1)
        with np.errstate(invalid="ignore"):  # A draw may leave a small region empty.
            shares = [each / sizes for each in hits]
        return {
            name: np.vstack([np.fmin.reduce(share[:, :-2], axis=1), share[:, -2:].T])
            for name, share in zip(self._right, shares, strict=True)
        }

    @cached_property
    def _rows(self) -> tuple[float, ...]:
        """The rows that each of `Measures` rests on. Unequal weights make them worth fewer."""
        held_out = self.held_out
        smallest = held_out.members.sum(axis=0)[held_out.measured].min()
        weighted = 1 / np.square(held_out.balancing_weights).sum()
        return smallest, weighted, held_out.rows.written.sum()

    def _measures(self, draws: Floats, level: float, lowest: int) -> Measures:
        parts = zip(draws, self._rows, strict=True)
        return Measures(*(_estimate(values, level, rows, lowest) for values, rows in parts))

    def change(self, name: str, level: float = LEVEL) -> Measures:
        return self._measures(self._resampled[name] - self._resampled[PLAIN], level, -1)

    def loss_as_written(self, name: str) -> float | None:
        """Of balanced accuracy, with no edit. `None` unless each region has real rows enough."""
        real = self.held_out.as_written
        if not real.measured.all():
            return None
        lead = self._right[PLAIN].astype(int) - self._right[name]
        return float(real.balancing_weights @ lead[self.held_out.rows.written])

    def _regions(self, name: str) -> list[RegionScore]:
        held_out, right, scores = self.held_out, self._right[name], []
        for place, (index, region) in enumerate(held_out.regions):
            members = held_out.members[:, place]
            rows, written = int(members.sum()), members & held_out.rows.written
            score = share_of(right[members]) if held_out.measured[place] else None
            shortcut = held_out.rows.shortcuts[index].cue.name
            counts = int(written.sum()), int(right[written].sum())
            scores.append(RegionScore(shortcut, region, rows, score, *counts))
        return scores

    def figures(self, name: str) -> Figures:
        rows, weights = self.held_out.rows, self.held_out.balancing_weights
        regions, right = self._regions(name), self._right[name][rows.written]
        shares = [score.accuracy for score in regions if score.accuracy]
        drawn = self._measures(self._resampled[name], LEVEL, 0)
        # Any region may be the worst in truth, and a small one leaves the most room for that.
        lowest = min(shares, key=lambda share: share.value)
        worst = drawn.worst_region_accuracy
        low, high = min(worst.low, *(s.low for s in shares)), max(worst.high, lowest.high)
        measures = replace(
            drawn, worst_region_accuracy=Estimate(lowest.value, low, high), accuracy=share_of(right)
        )
        wanted, given = (
            np.bincount(classes, weights, len(rows.examples.classes.names))
            for classes in (rows.labels, self._answers[name])
        )
        change = None if name == PLAIN else self.change(name)
        real = self._right[name][self.held_out.real_counterexamples]
        chance = float(wanted @ given)
        return Figures(measures, change, chance, tuple(regions), len(real), int(real.sum()))
