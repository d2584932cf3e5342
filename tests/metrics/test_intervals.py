import numpy as np
import pytest
from scipy import stats

from inductive_bias.metrics.intervals import (
    paired_interval,
    score_interval,
    welch_interval,
)

TRIALS = 1500


def scores(rng, difficulty, seeds, shared_luck=0.0):
    """Pairs by seeds. `shared_luck` moves all of a seed's pairs at once."""
    noise = rng.normal(0, 0.02, (len(difficulty), seeds)) + rng.normal(0, shared_luck, seeds)
    return difficulty[:, None] + noise


def share_apart(seeds, lead=0.0, shared_luck=0.0, flatten=False):
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(TRIALS):
        difficulty = rng.uniform(0.7, 0.9, 8)
        a, b = (scores(rng, difficulty + shift, seeds, shared_luck) for shift in (lead, 0))
        if flatten:
            a, b = a.mean(axis=1, keepdims=True), b.mean(axis=1, keepdims=True)
        low, high = paired_interval(a, b)
        alarms += low > 0 or high < 0
    return alarms / TRIALS


def test_with_one_seed_they_are_scipys():
    rng = np.random.default_rng(0)
    a, b = (scores(rng, np.linspace(0.7, 0.9, 8), 1) for _ in range(2))
    assert paired_interval(a, b) == pytest.approx(
        tuple(stats.ttest_rel(a[:, 0], b[:, 0]).confidence_interval())
    )
    assert score_interval(a) == pytest.approx(
        tuple(stats.ttest_1samp(a[:, 0], 0).confidence_interval())
    )
    low, high = stats.ttest_ind(a[:, 0], b[:, 0], equal_var=False).confidence_interval()
    # Whole degrees of freedom make it a little wider.
    assert welch_interval(a[:, 0], b[:, 0]) == pytest.approx((low, high), rel=0.02)
    assert score_interval(a[:1]) is None


@pytest.mark.parametrize("seeds", [1, 3])
def test_seeds_of_one_model_are_seldom_told_apart_and_a_real_lead_is_found(seeds):
    assert share_apart(seeds) < 0.065
    assert share_apart(seeds, lead=0.04) > 0.9


def test_luck_that_a_seed_has_on_every_pair_widens_the_interval():
    assert share_apart(3, shared_luck=0.02, flatten=True) > 0.35
    assert share_apart(3, shared_luck=0.02) < 0.09


def test_a_score_interval_covers_the_mean_over_pairs_and_seeds():
    rng = np.random.default_rng(0)
    tables = (scores(rng, rng.normal(0.8, 0.03, 8), 3, 0.02) for _ in range(TRIALS))
    low, high = np.array(list(map(score_interval, tables))).T
    assert 0.92 < np.mean((low < 0.8) & (high > 0.8)) < 0.98
