import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax
from scipy.stats import entropy
from sklearn.linear_model import LogisticRegression

from inductive_bias.metrics.code_length import block_ends
from inductive_bias.metrics.linear_probe import LOGIT_VARIANCES, fit_linear
from inductive_bias.metrics.probes import frozen_code_length, label_code_length, sending_order

both_probes = pytest.mark.parametrize("probe", ["linear", "mlp"])


def clusters(rows=300, columns=6, classes=2, distance=3.0):
    labels = np.arange(rows) * classes // rows
    features = np.random.default_rng(0).normal(size=(rows, columns))
    features[:, 0] += distance * labels
    return features, labels


def test_the_lengths_of_all_label_sequences_satisfy_krafts_inequality():
    """Any use of a label before it is sent, in the order or the probe, would push this over 1."""
    features = np.arange(10.0)
    total = sum(
        2 ** -frozen_code_length(features, labels).bits
        for labels in itertools.product([0, 1], repeat=10)
        if 0 < sum(labels) < 10
    )
    # The two sequences of one class, which are refused, hold the rest.
    assert 0.97 < total < 1


@both_probes
def test_a_block_does_not_depend_on_later_rows(probe):
    features, labels = clusters()
    before = frozen_code_length(features, labels, probe=probe)
    last_block = sending_order(300, 0)[150:]
    features[last_block] = 1000 - 50 * features[last_block]
    labels[last_block] = 0
    after = frozen_code_length(features, labels, probe=probe)
    assert after.blocks[:-1] == before.blocks[:-1]
    assert after.blocks[-1] != before.blocks[-1]


@both_probes
def test_features_that_only_name_the_row_are_worth_nothing(probe):
    labels = np.arange(200) % 2
    assert frozen_code_length(np.eye(200), labels, probe=probe).compression < 1.02
    assert frozen_code_length(np.eye(2)[labels], labels, probe=probe).compression > 4


@both_probes
def test_shuffling_the_labels_removes_the_compression(probe):
    features, labels = clusters(rows=600)
    assert frozen_code_length(features, labels, probe=probe).compression > 2
    shuffled = np.random.default_rng(0).permutation(labels)
    assert 0.96 < frozen_code_length(features, shuffled, probe=probe).compression < 1.02


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(st.integers(2, 150), st.integers(1, 200), st.integers(2, 6), st.integers(0, 99))
def test_noise_costs_at_most_1_04_times_the_uniform_code(rows, columns, classes, seed):
    features = np.random.default_rng(seed).normal(size=(rows, columns))
    code = frozen_code_length(features, np.arange(rows) % classes, seed=seed)
    assert code.bits <= 1.04 * code.uniform_bits + 1e-9


def test_calibration_alone_keeps_wide_noise_near_the_uniform_code():
    features, labels = clusters(rows=1000, columns=300, distance=0)
    code = frozen_code_length(features, labels)
    assert code.bits == pytest.approx(code.uniform_bits, rel=0.01)


def test_the_bound_holds_even_when_the_last_block_contradicts_the_others():
    features, labels = clusters(distance=9)
    last_block = sending_order(300, 0)[150:]
    labels[last_block] = 1 - labels[last_block]
    code = frozen_code_length(features, labels)
    assert code.blocks[-2].accuracy == 1
    assert code.bits == pytest.approx(1.04 * code.uniform_bits)


@both_probes
@pytest.mark.parametrize("classes", [2, 4])
def test_the_last_block_comes_within_a_tenth_of_a_known_entropy(probe, classes):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(3000, 8))
    probabilities = softmax(1.5 * features[:, :classes], axis=1)
    labels = rng.multinomial(1, probabilities).argmax(axis=1)
    last = frozen_code_length(features, labels, probe=probe).blocks[-1]
    known = entropy(probabilities, base=2, axis=1).mean()
    assert known < 0.75 * np.log2(classes)
    assert last.bits_per_row == pytest.approx(known, rel=0.1)


def test_the_last_block_comes_within_a_tenth_of_the_entropy_of_flipped_labels():
    features, labels = clusters(rows=4000, distance=12)
    labels[::10] = 1 - labels[::10]
    last = frozen_code_length(features, labels).blocks[-1]
    assert last.bits_per_row == pytest.approx(entropy([0.1, 0.9], base=2), rel=0.1)


RESCALED = {
    "huge": lambda x: x * 1e300,
    "tiny": lambda x: x * 1e-310,
    "huge in single precision": lambda x: (x * 1e37).astype(np.float32),
    "each column its own": lambda x: x * [1e-9, 1e9, 3, 1e-100, 1e100, 0.7],
    "offsets": lambda x: x + np.array([1e8, -1e8, 5, 0, 1e3, 0.1]),
    "constant columns": lambda x: np.column_stack([np.full(len(x), 0.1), x, np.zeros(len(x))]),
}


@both_probes
@pytest.mark.parametrize("change", RESCALED)
def test_scale_and_offset_do_not_matter(probe, change):
    features, labels = clusters(rows=120)
    expected = frozen_code_length(features, labels, probe=probe).bits
    found = frozen_code_length(RESCALED[change](features), labels, probe=probe).bits
    assert found == pytest.approx(expected, rel=1e-3)


@both_probes
@pytest.mark.filterwarnings("error")
def test_one_wild_row_costs_only_its_own_bits(probe):
    features, labels = clusters()
    expected = frozen_code_length(features, labels, probe=probe).bits
    features *= 1e-200
    features[sending_order(300, 0)[-1]] = 1e200
    found = frozen_code_length(features, labels, probe=probe).bits
    assert found == pytest.approx(expected, abs=10)


def test_useless_features_cost_what_unbalanced_labels_cost_alone():
    labels = np.repeat([0, 1], [1800, 200])
    alone = label_code_length(labels).bits
    assert alone == pytest.approx(2000 * entropy([0.9, 0.1], base=2), rel=0.02)
    assert frozen_code_length(np.ones((2000, 3)), labels).bits == alone
    noise = np.random.default_rng(0).normal(size=(2000, 20))
    assert frozen_code_length(noise, labels).bits == pytest.approx(alone, rel=0.02)


@both_probes
def test_a_class_of_one_row_is_coded_like_any_other(probe):
    features, labels = clusters(distance=8)
    labels[7] = 2
    code = frozen_code_length(features, labels, probe=probe)
    assert code.uniform_bits == pytest.approx(300 * np.log2(3))
    assert code.compression > 5


def test_a_class_between_two_others_is_not_masked():
    assert frozen_code_length(*clusters(classes=3, distance=8)).accuracy > 0.97


def test_only_the_mlp_extracts_exclusive_or():
    features = np.random.default_rng(0).normal(size=(800, 4))
    labels = features[:, 0] * features[:, 1] > 0
    assert frozen_code_length(features, labels).compression < 1.02
    assert frozen_code_length(features, labels, probe="mlp").compression > 2


@both_probes
def test_the_seed_alone_decides_the_result(probe):
    features, labels = clusters(rows=120)
    first, again, other = (
        frozen_code_length(features, labels, probe=probe, seed=seed) for seed in (0, 0, 1)
    )
    assert first == again
    assert first.bits != other.bits
    assert [block.end for block in first.blocks] == block_ends(120)


@pytest.mark.parametrize(("rows", "columns", "classes"), [(200, 10, 3), (60, 150, 3), (200, 10, 2)])
def test_the_linear_probe_is_scikit_learns_logistic_regression(rows, columns, classes):
    features, labels = clusters(rows, columns, classes, distance=1.5)
    features = (features - features.mean(axis=0)).astype(np.float32)
    trains_on = np.arange(rows) % 2 == np.arange(2)[:, None]
    prior = np.full(classes, 1 / classes)
    logits = fit_linear(features, labels, prior, trains_on, np.random.default_rng(0))(features)
    for candidate, variance in enumerate(LOGIT_VARIANCES[:3]):
        strength = variance / columns * (2 if classes == 2 else 1)
        for fold, chosen in enumerate(trains_on):
            model = LogisticRegression(C=strength, tol=1e-8).fit(features[chosen], labels[chosen])
            ours = softmax(logits[candidate, fold].T, axis=1)
            assert np.abs(ours - model.predict_proba(features)).mean() < 0.01
