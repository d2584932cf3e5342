"""Whether a cue goes with an outcome, and whether that holds in a second sample."""

from math import exp, log, sqrt, tanh
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr
from scipy.stats import hypergeom, nchypergeom_fisher

from inductive_bias.datasets_scripts.tables.examples import Mask

SIGNIFICANCE = 0.05

Floats = NDArray[np.float64]


class Tables(NamedTuple):
    """One two-by-two table of rows for each place of the arrays."""

    hits: Floats
    """Rows with the cue and the outcome."""
    having: Floats
    outcomes: Floats
    rows: Floats

    @classmethod
    def of(cls, has: Mask, outcome: Mask) -> "Tables":
        counts = ((has & outcome).sum(), has.sum(), outcome.sum(), len(has))
        return cls(*(np.array([count], float) for count in counts))

    def at(self, places: NDArray[np.intp]) -> "Tables":
        return Tables(*(counts[places] for counts in self))

    @property
    def cells(self) -> Floats:
        """Rows with both the cue and the outcome, the cue alone, the outcome alone, neither."""
        missed = self.outcomes - self.hits
        return np.stack(
            [self.hits, self.having - self.hits, missed, self.rows - self.having - missed]
        )

    @property
    def surplus(self) -> Floats:
        """The hits beyond those that chance would give."""
        return self.hits - self.having * self.outcomes / np.maximum(self.rows, 1)

    @property
    def variance(self) -> Floats:
        margins = self.having * (self.rows - self.having) * self.outcomes
        return margins * (self.rows - self.outcomes) / np.maximum(self.rows**2 * (self.rows - 1), 1)

    @property
    def p(self) -> Floats:
        """Fisher's exact test, one-sided: the chance of this many hits or more."""
        distinct, inverse = np.unique(np.stack(self), axis=1, return_inverse=True)
        hits, having, outcomes, rows = distinct
        tail = np.nan_to_num(hypergeom.sf(hits - 1, rows, outcomes, having), nan=1)
        return np.asarray(tail[inverse.ravel()])

    @property
    def nats(self) -> Floats:
        """The mutual information of all rows together. It still ranks where p-values underflow."""
        lacking, others = self.rows - self.having, self.rows - self.outcomes
        sides = np.stack([self.having, self.having, lacking, lacking])
        classes = np.stack([self.outcomes, others, self.outcomes, others])
        return np.asarray(
            rel_entr(self.cells, sides * classes / np.maximum(self.rows, 1)).sum(axis=0)
        )


class Holding(NamedTuple):
    holds: bool | None
    drop: float = 0.0
    """How far a link that broke fell, from the first sample to the second."""


def _log_odds_ratio(table: Tables) -> tuple[float, float]:
    """With its standard error. Half a row in each cell keeps both finite."""
    a, b, c, d = (float(cell) + 0.5 for cell in table.cells[:, 0])
    return log(a * d / (b * c)), sqrt(1 / a + 1 / b + 1 / c + 1 / d)


def holding(first: Tables, second: Tables, cues: int) -> Holding:
    """It holds if it is significant and half as strong. It breaks if it is clearly less.

    "Clearly" is an exact test against the least that the first sample shows, corrected for `cues`.
    Odds ratios are compared, since they stay as they are when only the share of a class or of the
    cue changes. Their size is put on Yule's scale, from -1 to 1, where all huge ratios are near 1.
    """
    if first.p[0] >= SIGNIFICANCE / 2 or not second.variance[0]:
        return Holding(None)
    (before, error), (after, _) = _log_odds_ratio(first), _log_odds_ratio(second)
    strength, remaining = tanh(before / 4), tanh(after / 4)
    if remaining >= strength / 2:
        return Holding(True if second.p[0] < SIGNIFICANCE / 2 else None)
    hits, having, outcomes, rows = (int(count[0]) for count in second)
    least = exp(max(before / 2, before - 2 * error))
    p = nchypergeom_fisher.cdf(hits, rows, outcomes, having, least)
    return Holding(False, strength - remaining) if p < SIGNIFICANCE / cues else Holding(None)
