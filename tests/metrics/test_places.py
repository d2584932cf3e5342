import numpy as np
import pytest
from scipy.stats import permutation_test

from inductive_bias.metrics.places import FEWEST_PAIRS_TO_PLACE, clearly_ahead, place_ranges


def runs(dice, means, pairs, seeds=1):
    hardness = dice.normal(0, 0.05, (pairs, 1))
    return [mean + hardness + dice.normal(0, 0.02, (pairs, seeds)) for mean in means]


@pytest.mark.parametrize("pairs", [8, 20])
@pytest.mark.parametrize(("lead", "fewest", "most"), [(0, 0.01, 0.07), (0.06, 0.95, 1)])
def test_two_runs_are_told_apart_only_where_one_leads(pairs, lead, fewest, most):
    dice = np.random.default_rng(0)
    apart = [clearly_ahead(runs(dice, [0.8 + lead, 0.8], pairs)).any() for _ in range(600)]
    assert fewest <= np.mean(apart) <= most


def test_it_is_scipys_exact_sign_flip_test():
    dice, verdicts = np.random.default_rng(0), set()
    for _ in range(60):
        a, b = runs(dice, [0.82, 0.8], 8)
        leads = [(a - b).ravel()]
        found = permutation_test(leads, np.mean, permutation_type="samples", alternative="greater")
        verdicts.add((found.pvalue <= 0.025, clearly_ahead([a, b])[0, 1]))
    assert verdicts == {(True, True), (False, False)}


@pytest.mark.parametrize(("pairs", "seeds"), [(4, 1), (8, 1), (8, 3), (20, 2)])
def test_a_failure_never_improves_either_end_of_a_range(pairs, seeds):
    dice = np.random.default_rng(0)
    for _ in range(100):
        tables = runs(dice, dice.uniform(0.7, 0.85, 6), pairs, seeds)
        before = place_ranges(tables)[0]
        tables[0] = tables[0] * (dice.random((pairs, seeds)) > 0.2)
        assert np.all(np.greater_equal(place_ranges(tables)[0], before))


def test_too_few_pairs_or_one_lucky_seed_rule_out_no_place():
    def ranges(pairs, *seeds):
        return place_ranges([np.tile(seeds, (pairs, 1)), np.full((pairs, 1), 0.7)])

    assert ranges(FEWEST_PAIRS_TO_PLACE, 0.9, 0.8) == [(1, 1), (2, 2)]
    assert ranges(FEWEST_PAIRS_TO_PLACE - 1, 0.9, 0.8) == [(1, 2), (1, 2)]
    assert ranges(8, 0.95, 0.65) == [(1, 2), (1, 2)]
