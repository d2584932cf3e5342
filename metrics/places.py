"""The places in a ranking that the evidence allows each run.

The test is not the t of `intervals`. A failure widens a t interval, so a run that fails would be
harder to beat. Here a lower score on any pair can only worsen both ends of a run's range.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from inductive_bias.metrics.intervals import ROUNDING, Floats

FEWEST_PAIRS_TO_PLACE = 6
"""With fewer, chance alone wins every pair more than 2.5% of the time."""
_TAIL = 0.025
_PAIRS_TO_ENUMERATE = 12


def _subsets(pairs: int) -> NDArray[np.int64]:
    """Every subset of the pairs, or as many random ones with their complements."""
    if pairs <= _PAIRS_TO_ENUMERATE:
        return np.arange(2**pairs)[:, None] >> np.arange(pairs) & 1
    drawn = np.random.default_rng(0).integers(2, size=(2 ** (_PAIRS_TO_ENUMERATE - 1), pairs))
    return np.vstack([drawn, 1 - drawn])


def clearly_ahead(tables: Sequence[Floats]) -> NDArray[np.bool_]:
    """Whether each run is ahead of each other. A run's table is pairs by seeds.

    It must pass a two-sided sign-flip test at 95%, paired over pairs: flipping some pairs' leads
    fails to lower the total just when those leads add up to zero or less. Pairs cannot show the
    luck that a seed has on all of them, so its worst seed must also beat the other's best.
    """
    by_pair = np.array([table.mean(axis=1) for table in tables])
    sums = by_pair @ _subsets(by_pair.shape[1]).T
    chances = np.array([(own - sums <= ROUNDING).mean(axis=1) for own in sums])
    worst, best = (np.array([end(table.mean(axis=0)) for table in tables]) for end in (min, max))
    return np.asarray((chances <= _TAIL) & (worst[:, None] > best))


def place_ranges(tables: Sequence[Floats]) -> list[tuple[int, int]]:
    """Each run's best and worst place, counted from 1."""
    if not tables:
        return []
    ahead = clearly_ahead(tables)
    best, worst = 1 + ahead.sum(axis=0), len(tables) - ahead.sum(axis=1)
    return list(zip(best.tolist(), worst.tolist(), strict=True))
