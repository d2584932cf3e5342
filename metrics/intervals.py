"""95% intervals that hold for the few seeds and pairs that a study has.

They are Student's t: a bootstrap of eight pairs or three seeds would be far too narrow.
"""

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


def seed_noise(scores: ArrayLike) -> Floats:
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


def margin(by_pair: Floats, noise: Floats) -> Floats:
    """Half the interval of the mean over the last axis, which has two or more pairs."""
    pairs = by_pair.shape[-1]
    over_pairs = by_pair.var(axis=-1, ddof=1) / pairs
    variance = over_pairs + noise[..., 0]
    spread = over_pairs**2 / (pairs - 1) + noise[..., 1]
    freedom = np.floor(variance**2 / np.where(spread > 0, spread, 1) + ROUNDING)
    return np.asarray(t_multiplier(np.maximum(freedom, 1)) * np.sqrt(variance))


def _around(centre: float, half: float, lowest: float) -> Interval:
    return max(centre - half, lowest), min(centre + half, 1.0)


def score_interval(scores: Floats) -> Interval | None:
    """Of the mean of `scores`, which is pairs by seeds, from 0 to 1."""
    if len(scores) < 2:
        return None
    half = margin(scores.mean(axis=1), seed_noise(scores))
    return _around(float(scores.mean()), float(half), 0.0)


def paired_interval(first: Floats, second: Floats) -> Interval:
    """Of the first mean less the second. Both have the same pairs, and seeds of their own."""
    differences = first.mean(axis=1) - second.mean(axis=1)
    half = margin(differences, seed_noise(first) + seed_noise(second))
    return _around(float(differences.mean()), float(half), -1.0)


def welch_interval(first: Floats, second: Floats) -> Interval:
    """Of the difference of two means, each of two or more independent scores."""
    variance = second.var(ddof=1) / len(second)
    half = margin(first, np.array([variance, variance**2 / (len(second) - 1)]))
    return _around(float(first.mean() - second.mean()), float(half), -1.0)
