import math

import numpy as np
import pytest

from inductive_bias.metrics.forecast import Ceiling, Fit, Point, can_fit

UNBOUNDED = (-math.inf, math.inf)


def points(slope, seed, count=21):
    logs, noise = np.random.default_rng(seed).normal(size=(2, count))
    return [
        Point((math.exp(x),), slope * x + error, "abc"[index % 3])
        for index, (x, error) in enumerate(zip(logs, noise, strict=True))
    ]


def test_the_interval_holds_a_new_value_95_times_in_100():
    held = 0
    for seed in range(600):
        new, *known = points(2, seed, count=7)
        found = Fit(known, UNBOUNDED).forecast(new.predictors)
        held += found.low <= new.value <= found.high
    assert 555 <= held <= 585


def test_a_real_link_beats_guessing_and_noise_mostly_does_not():
    wins = {
        slope: sum(
            Fit(points(slope, s), UNBOUNDED).held_out_datasets.beats_guessing for s in range(40)
        )
        for slope in (0, 3)
    }
    assert wins[3] == 40
    assert wins[0] < 16


def test_a_held_out_dataset_has_no_say_in_its_own_forecast():
    rising = [Point((math.exp(x),), x, "a") for x in range(-3, 4)]
    falling = [Point((math.exp(x),), -x, "b") for x in range(-3, 4)]
    found = Fit(rising + falling, UNBOUNDED).held_out_datasets
    assert found.mean_error == pytest.approx(2 * found.mean_error_of_guessing)
    assert Fit(rising, UNBOUNDED).held_out_datasets is None


@pytest.mark.parametrize("ratio_matters", [True, False])
def test_a_held_out_model_is_set_beside_each_pairs_mean_over_the_others(ratio_matters):
    rng = np.random.default_rng(0)
    logs, noise = rng.normal(size=(2, 5, 12))
    values = (3 * logs if ratio_matters else 3 * rng.normal(size=12)) + noise
    known = [
        Point((math.exp(logs[model, pair]),), values[model, pair], "a", f"p{pair}", f"m{model}")
        for model, pair in np.ndindex(5, 12)
    ]
    found = Fit(known, UNBOUNDED).held_out_models
    assert (found.mean_error < found.mean_error_of_pair_means) is ratio_matters
    assert Fit(known[:12], UNBOUNDED).held_out_models is None


def test_each_model_is_forecast_from_the_others_alone():
    offsets = {"usual": 0, "alike": 0, "odd": 4}
    known = [
        Point((math.exp(pair),), pair + offset, "a", f"p{pair}", model)
        for model, offset in offsets.items()
        for pair in range(6)
    ]
    assert Fit(known, UNBOUNDED).held_out_models.mean_error == pytest.approx((2 + 2 + 4) / 3)


def test_forecasts_stay_within_their_bounds_and_keep_their_doubt_there():
    assert Fit(points(3, 0), (0, 1)).forecast((1e9,)) == (1, 0, 1)


@pytest.mark.parametrize("models_are_named", [True, False])
def test_the_interval_holds_for_a_new_model_whose_pairs_err_together(models_are_named):
    held = []
    for seed in range(150):
        rng = np.random.default_rng(seed)
        logs, noise = rng.normal(size=(2, 5, 8))
        values = logs + 0.2 * noise + rng.normal(size=(5, 1))
        drawn = [
            Point((math.exp(logs[m, p]),), values[m, p], "a", model=f"m{m}" * models_are_named)
            for m, p in np.ndindex(5, 8)
        ]
        fit = Fit(drawn[8:], UNBOUNDED)
        for new in drawn[:8]:
            found = fit.forecast(new.predictors)
            held.append(found.low <= new.value <= found.high)
    assert (0.9 < np.mean(held) < 0.98) == models_are_named


def test_the_interval_holds_95_times_in_100_with_two_predictors():
    held = 0
    for seed in range(600):
        drawn = np.random.default_rng(seed).normal(size=(7, 3))
        new, *known = [Point((math.exp(s), math.exp(t)), s - 3 * t + e, "a") for s, t, e in drawn]
        found = Fit(known, UNBOUNDED).forecast(new.predictors)
        held += found.low <= new.value <= found.high
    assert 555 <= held <= 585


def test_every_predictor_must_vary_and_each_has_its_own_range():
    assert not can_fit([Point((n, 7), n, "a") for n in range(1, 9)])
    known = [Point((n, 100 + n % 3), n, "a") for n in range(1, 9)]
    assert can_fit(known)
    outside = [Fit(known, UNBOUNDED).extrapolates(new) for new in ((8, 100), (9, 100), (4, 99))]
    assert outside == [False, True, True]


@pytest.mark.parametrize("marked", [True, False])
def test_results_at_a_ceiling_get_a_wide_interval_and_leave_the_others_a_narrow_one(marked):
    held, ceiling = {True: [], False: []}, Ceiling(math.e) if marked else math.e
    for seed in range(40):
        drawn = [
            Point((math.exp(s), ceiling), s - 1 + 3 * noise, "a")
            if t > 1
            else Point((math.exp(s), math.exp(t)), s - t + 0.1 * noise, "a")
            for s, t, noise in np.random.default_rng(seed).normal((0, 0.3, 0), size=(120, 3))
        ]
        fit = Fit(drawn[60:], UNBOUNDED)
        for new in drawn[:60]:
            found = fit.forecast(new.predictors)
            held[new.predictors[1] == ceiling].append(found.low <= new.value <= found.high)
    assert [0.92 < np.mean(each) < 0.98 for each in held.values()] == [marked, marked]


@pytest.mark.parametrize(("at_ceiling", "own_line"), [(4, False), (5, True)])
def test_too_few_results_at_a_ceiling_share_the_line_of_all(at_ceiling, own_line):
    def known(ceiling):
        measured = [Point((n, 1 + n % 3), n, "a") for n in range(1, 9)]
        return measured + [Point((n, ceiling), -7, "a") for n in range(1, at_ceiling + 1)]

    found = Fit(known(Ceiling(9)), UNBOUNDED).forecast((8, Ceiling(9)))
    shared = Fit(known(9), UNBOUNDED).forecast((8, 9))
    assert found == pytest.approx((-7, -7, -7) if own_line else shared)
    assert Fit(known(Ceiling(9)), UNBOUNDED).extrapolates((8, Ceiling(9))) is own_line
