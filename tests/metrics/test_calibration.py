import numpy as np
import pytest
from scipy.special import expit, log_softmax

from inductive_bias.metrics.calibration import calibrate, class_prior
from inductive_bias.metrics.code_length import NonFiniteError


def bits_per_row(log_probs, labels):
    return -log_probs[np.arange(len(labels)), labels].mean() / np.log(2)


def as_logits(margins):
    return np.column_stack([np.zeros(len(margins)), margins])


@pytest.mark.parametrize("held_out", [np.empty((0, 3)), []])
def test_no_held_out_rows_give_the_uniform_distribution(held_out):
    np.testing.assert_allclose(np.exp(calibrate(held_out, [])([[9.0, 0, -9]])), 1 / 3)


def test_confidence_grows_with_the_rows_that_vouch_for_it():
    confidence = [
        np.exp(calibrate(as_logits([50.0] * rows), [1] * rows)([[0, 50.0]]))[0, 1]
        for rows in (1, 2, 3, 30, 1000)
    ]
    assert confidence == sorted(confidence)
    assert confidence[0] < 0.7
    assert confidence[2] < 0.85
    assert confidence[-1] > 0.998


@pytest.mark.parametrize("held_out", [1, 2, 3, 20])
def test_a_confident_guesser_costs_about_the_uniform_code(held_out):
    rng = np.random.default_rng(0)
    logits, labels = 20 * rng.normal(size=(2000, 2)), rng.integers(2, size=2000)
    assert bits_per_row(log_softmax(logits, axis=1), labels) > 10
    draws = (rng.choice(1000, held_out) for _ in range(100))
    costs = [
        bits_per_row(calibrate(logits[rows], labels[rows])(logits[1000:]), labels[1000:])
        for rows in draws
    ]
    assert np.mean(costs) < 1.1


@pytest.mark.parametrize("temperature", [1e-4, 1, 1e4])
def test_the_true_probabilities_are_recovered_from_any_temperature(temperature):
    rng = np.random.default_rng(0)
    margins = 2 * rng.normal(size=3000)
    labels = (rng.random(3000) < expit(margins)).astype(int)
    logits = as_logits(margins / temperature)
    log_probs = calibrate(logits[:1000], labels[:1000])(logits[1000:])
    np.testing.assert_allclose(np.exp(log_probs).sum(axis=1), 1)
    assert np.abs(np.exp(log_probs[:, 1]) - expit(margins[1000:])).mean() < 0.03


def test_a_confident_mistake_costs_a_bounded_number_of_bits():
    log_probs = calibrate(as_logits([5.0] * 100), [1] * 100)([[0, 1e30]])
    assert 5 < bits_per_row(log_probs, [0]) < 10


def test_logits_that_were_flat_on_held_out_rows_are_not_trusted_later():
    np.testing.assert_allclose(np.exp(calibrate(np.ones((4, 2)), [0, 1, 0, 1])([[0, 9.0]])), 0.5)


def test_non_finite_logits_give_no_probabilities():
    with pytest.raises(NonFiniteError):
        calibrate([[0, np.nan]], [0])
    for held_out, labels in (([[0, 1.0]], [1]), ([], [])):
        with pytest.raises(NonFiniteError):
            calibrate(held_out, labels)([[0, np.inf]])


def test_the_class_prior_follows_a_real_imbalance_but_not_a_chance_one():
    assert class_prior(np.repeat([0, 1], [900, 100]), 2)[0] == pytest.approx(0.9, abs=0.005)
    assert class_prior(np.repeat([0, 1], [6, 4]), 2)[0] == pytest.approx(0.5, abs=0.03)
