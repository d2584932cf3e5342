"""95% intervals for errors on held-out rows, and for the difference between two regions."""

from collections.abc import Sequence
from math import hypot
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest

from inductive_bias.auditing.evidence import Estimate
from inductive_bias.metrics.intervals import mean_interval


def wilson(mistakes: int, rows: int) -> Estimate:
    low, high = binomtest(mistakes, rows).proportion_ci(method="wilson")
    return Estimate(mistakes / rows, float(low), float(high))


def share_of(mask: NDArray[np.bool_]) -> Estimate:
    return wilson(int(mask.sum()), len(mask))


def difference(first: Estimate, second: Estimate) -> Estimate:
    """Newcombe's interval for independent shares. It holds up at errors of 0 and 1."""
    value = first.value - second.value
    below = hypot(first.value - first.low, second.high - second.value)
    above = hypot(first.high - first.value, second.value - second.low)
    return Estimate(value, value - below, value + above)


def mean_of(values: NDArray[np.float64]) -> Estimate:
    return Estimate(float(values.mean()), *mean_interval(values.tolist()))


def complement(share: Estimate) -> Estimate:
    return Estimate(1 - share.value, 1 - share.high, 1 - share.low)


def over_seeds(estimates: Sequence[Estimate]) -> Estimate:
    """The mean, with an interval that covers every seed's.

    Seeds are scored on the same rows, so pooling their counts would claim too much.
    """
    return Estimate(
        fmean(estimate.value for estimate in estimates),
        min(estimate.low for estimate in estimates),
        max(estimate.high for estimate in estimates),
    )
