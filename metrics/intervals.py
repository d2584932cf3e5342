"""95% intervals that hold for the few seeds and pairs that a study has.

They are Student's t: a bootstrap of eight pairs or three seeds would be far too narrow.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

Floats = NDArray[np.float64]
Interval = tuple[float, float]
# F has a ceiling, so two pairs often differ by the same amount and would seem free of noise.
FEWEST_PAIRS_TO_COMPARE = 3
# Scores that differ by less are equal but for rounding.
ROUNDING = 1e-9


def t_multiplier(freedom: ArrayLike) -> Floats:
    distinct, places = np.unique(freedom, return_inverse=True)
    return np.asarray(stats.t.ppf(0.975, distinct)[places], dtype=np.float64)


def mean_interval(values: Sequence[float]) -> Interval:
    """Of the mean of two or more independent values."""
    low, high = _interval(np.array(values), np.zeros(2)).tolist()
    return low, high


def _seed_noise(scores: ArrayLike) -> Floats:
    """What the spread over pairs cannot show: the part of a seed's luck that all pairs share.

    `scores` is pairs by seeds. This gives that part's variance in their mean, and its term in
    Satterthwaite's degrees of freedom. Both add up over independent runs.
    """
    table = np.asarray(scores, dtype=np.float64)
    pairs, seeds = table.shape
    if min(pairs, seeds) < 2:
        return np.zeros(2)
    within_pairs = table - table.mean(axis=1, keepdims=True)
    by_seed = within_pairs.mean(axis=0)
    residual = np.square(within_pairs - by_seed).sum() / ((pairs - 1) * (seeds - 1))
    variance = max(by_seed.var(ddof=1) - residual / pairs, 0) / seeds
    return np.array([variance, variance**2 / (seeds - 1)])


def _interval(values: Floats, noise: Floats) -> Floats:
    """Both ends, for the mean over the last axis of two or more `values`, with `noise` added."""
    count = values.shape[-1]
    own = values.var(axis=-1, ddof=1) / count
    variance = own + noise[..., 0]
    spread = own**2 / (count - 1) + noise[..., 1]
    freedom = np.floor(variance**2 / np.where(spread > 0, spread, 1) + ROUNDING)
    half = t_multiplier(np.maximum(freedom, 1)) * np.sqrt(variance)
    return np.stack([values.mean(axis=-1) - half, values.mean(axis=-1) + half], axis=-1)


def score_interval(scores: Floats) -> Interval | None:
    """Of the mean of `scores`, which is pairs by seeds, from 0 to 1."""
    if len(scores) < 2:
        return None
    low, high = _interval(scores.mean(axis=1), _seed_noise(scores)).clip(0, 1).tolist()
    return low, high


def paired_intervals(tables: Sequence[Floats]) -> Iterator[Floats]:
    """For each table, the intervals of its mean less that of each later one.

    All have the same pairs, and seeds of their own.
    """
    by_pair = np.array([table.mean(axis=1) for table in tables])
    noise = np.array(list(map(_seed_noise, tables)))
    for own in range(len(tables)):
        later = slice(own + 1, None)
        yield _interval(by_pair[own] - by_pair[later], noise[own] + noise[later]).clip(-1, 1)


def paired_interval(first: Floats, second: Floats) -> Interval:
    ((low, high),) = next(paired_intervals([first, second])).tolist()
    return low, high


def welch_interval(first: Floats, second: Floats) -> Interval:
    """Of the difference of two means, each of two or more independent scores."""
    variance = second.var(ddof=1) / len(second)
    noise = np.array([variance, variance**2 / (len(second) - 1)])
    low, high = _interval(first - second.mean(), noise).clip(-1, 1).tolist()
    return low, high


def clear_sign(interval: ArrayLike) -> NDArray[np.int64]:
    """1 where an interval lies above zero, -1 where it lies below, and 0 where it holds zero."""
    low, high = np.transpose(interval)
    return np.asarray((low > ROUNDING).astype(np.int64) - (high < -ROUNDING))
