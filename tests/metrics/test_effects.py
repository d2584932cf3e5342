import numpy as np
import pytest
from scipy import stats

from inductive_bias.metrics.effects import paired_effect


def test_the_interval_is_that_of_a_paired_t_test():
    treated, control = [0.9, 0.7, 0.85], [0.6, 0.5, 0.5]
    found = paired_effect(treated, control)
    assert found.interval == pytest.approx(stats.ttest_rel(treated, control).confidence_interval())
    assert found.mean == pytest.approx(0.85 / 3)


@pytest.mark.parametrize(("shift", "fewest", "most"), [(0, 5, 30), (10, 295, 300)])
def test_it_finds_a_real_effect_and_seldom_an_absent_one(shift, fewest, most):
    draws = np.random.default_rng(0).normal(size=(300, 2, 3))
    intervals = [paired_effect(treated + shift, control).interval for treated, control in draws]
    assert fewest <= sum(not low < 0 < high for low, high in intervals) <= most


def test_a_missing_seed_gives_no_effect_and_one_seed_no_interval():
    assert paired_effect([1.0, None, 1.0], [0.0, 0.0, 0.5]) is None
    assert paired_effect([1.0], [0.25]).interval is None
