import json
import math

import datasets
import numpy as np
import pandas as pd
import pytest
import torch
from scipy import sparse

from inductive_bias.metrics.probes import frozen_code_length

LABELS = np.repeat([0, 1, 2], [60, 40, 20])
# Sixteenths, which every floating-point type holds exactly.
FEATURES = np.round(16 * np.random.default_rng(0).normal(size=(120, 4)) + 64 * np.eye(4)[LABELS])
FEATURES /= 16


@pytest.fixture(scope="module")
def expected_bits():
    code = frozen_code_length(FEATURES, LABELS)
    assert code.compression > 2
    return code.bits


def test_the_call_of_the_design_returns_bits_and_their_ratio(mdl, expected_bits):
    out = mdl.compute(predictions=FEATURES, references=LABELS, seed=0)
    assert out["mdl"] == expected_bits
    assert out["uniform_code_length"] == 120 * math.log2(3)
    assert out["compression"] == out["uniform_code_length"] / out["mdl"]
    assert sum(block["bits"] for block in out["blocks"]) == pytest.approx(out["mdl"])
    assert out["accuracy"] == out["blocks"][-1]["accuracy"] > 0.9
    assert out["mdl"] < out["label_code_length"] < out["uniform_code_length"]
    assert json.loads(json.dumps(out, allow_nan=False)) == out


FEATURE_FORMS = {
    "lists": lambda x: x.tolist(),
    "a list of arrays": list,
    "half precision": lambda x: x.astype(np.float16),
    "integers": lambda x: (16 * x).astype(int),
    "column-major and big-endian": lambda x: np.asfortranarray(x.astype(">f4")),
    "a tensor that tracks gradients": lambda x: torch.tensor(x, requires_grad=True),
    "bfloat16": lambda x: torch.tensor(x).bfloat16(),
    "a list of tensors": lambda x: list(torch.tensor(x, requires_grad=True).half()),
    "a data frame": pd.DataFrame,
    "a series of arrays": lambda x: pd.Series(list(x)),
    "a sparse matrix": sparse.csr_array,
    "a dataset's column": lambda x: datasets.Dataset.from_dict({"x": x})["x"],
}


@pytest.mark.parametrize("form", FEATURE_FORMS)
def test_every_form_of_features_gives_the_same_bits(mdl, expected_bits, form):
    out = mdl.compute(predictions=FEATURE_FORMS[form](FEATURES), references=LABELS)
    assert out["mdl"] == pytest.approx(expected_bits, rel=1e-6)


LABEL_FORMS = {
    "strings in another order": lambda y: [["noun", "verb", "adjective"][label] for label in y],
    "numpy strings": lambda y: np.array(["a", "b", "c"])[y],
    "far apart": lambda y: 1000 * y - 99,
    "floats": lambda y: y / 2,
    "mixed types": lambda y: [(int, float, str)[row % 3](label) for row, label in enumerate(y)],
    "a tensor": torch.tensor,
    "a list of tensors": lambda y: list(torch.tensor(y)),
    "a column vector": lambda y: y[:, None],
    "categories": lambda y: pd.Series(y).astype(str).astype("category"),
}


@pytest.mark.parametrize("form", LABEL_FORMS)
def test_every_form_of_labels_gives_the_same_bits(mdl, expected_bits, form):
    out = mdl.compute(predictions=FEATURES, references=LABEL_FORMS[form](LABELS))
    assert out["mdl"] == pytest.approx(expected_bits, rel=1e-4)


def test_double_precision_survives_the_way_through_evaluate(mdl, expected_bits):
    out = mdl.compute(predictions=(FEATURES + 1e9) * 1e200, references=LABELS)
    assert out["mdl"] == pytest.approx(expected_bits, rel=1e-4)


@pytest.mark.parametrize("size", [1, 7, 120])
def test_the_batch_size_does_not_matter(mdl, expected_bits, size):
    for features, expected in ((FEATURES, expected_bits), (0 * FEATURES, None)):
        whole = mdl.compute(predictions=features, references=LABELS)
        for start in range(0, 120 + size, size):
            rows = slice(start, start + size)
            mdl.add_batch(predictions=features[rows], references=LABELS[rows])
        assert mdl.compute() == whole
        assert whole["mdl"] == (expected or whole["label_code_length"])


def test_rows_can_be_added_singly_and_kept_in_memory(load_metric, expected_bits):
    mdl = load_metric(keep_in_memory=True)
    for row, label in zip(torch.tensor(FEATURES[:50]), torch.tensor(LABELS[:50]), strict=True):
        mdl.add(prediction=row, reference=label)
    assert mdl.compute(predictions=FEATURES[50:], references=LABELS[50:])["mdl"] == expected_bits


def test_several_seeds_give_their_mean_and_its_interval(mdl):
    single = [mdl.compute(predictions=FEATURES, references=LABELS, seed=seed) for seed in (4, 5, 6)]
    bits = [out["mdl"] for out in single]
    assert single[0]["mdl_interval"] is None
    out = mdl.compute(predictions=FEATURES, references=LABELS, seed=4, num_seeds=3)
    assert out["mdl_by_seed"] == bits
    assert out["mdl"] == pytest.approx(np.mean(bits))
    half_width = 4.30265 * np.std(bits, ddof=1) / math.sqrt(3)
    assert half_width > 0
    assert out["mdl_interval"] == pytest.approx(
        np.mean(bits) + half_width * np.array([-1, 1]), 1e-4
    )


def test_an_epsilon_that_is_not_reached_gives_bounds_not_numbers(mdl):
    reached = mdl.compute(predictions=FEATURES, references=LABELS, epsilon=0.8)
    assert reached["epsilon_reached"]
    assert 0 < reached["epsilon_sample_complexity"] <= 60
    assert 0 < reached["surplus_description_length"] < reached["mdl"]
    missed = mdl.compute(predictions=FEATURES, references=LABELS, epsilon=1e-9)
    assert not missed["epsilon_reached"]
    assert missed["epsilon_sample_complexity"] == "> 60"
    assert missed["surplus_description_length"] == f"> {math.floor(missed['mdl'] * 10) / 10}"


BAD_INPUTS = {
    "NaN": ([[0.0], [np.nan]], [0, 1], "NaN.*row 1"),
    "infinity": ([[np.inf], [1.0]], [0, 1], "infinity.*row 0"),
    "None": ([[0.0], [None]], [0, 1], "NaN.*row 1"),
    "masked": (np.ma.masked_equal([[0.0], [9.0]], 9), [0, 1], "NaN.*row 1"),
    "one class": ([[0.0], [1.0]], ["a", "a"], "only one class, 'a'"),
    "unequal lengths": ([[0.0], [1.0]], [0, 1, 0], "2 rows of features but 3 labels"),
    "ragged": ([[0.0], [1.0, 2.0]], [0, 1], "as many in every row"),
    "text": (["a dog", "a cat"], [0, 1], "real numbers"),
    "complex": ([[1j], [2j]], [0, 1], "real numbers"),
    "unpooled tokens": (np.ones((2, 3, 4)), [0, 1], "Pool"),
    "a missing label": ([[0.0], [1.0]], [0, None], "row 1 is None"),
    "a NaN label": ([[0.0], [1.0]], [0, np.nan], "row 1 is nan"),
    "one-hot labels": ([[0.0], [1.0]], np.eye(2), "one-hot"),
    "no labels": ([[0.0], [1.0]], None, "both"),
    "too many classes": (np.eye(201), list(range(201)), "201 classes, and the limit is 200"),
    "no rows": ([], [], "no rows"),
    "nothing": (None, None, "no rows"),
}


@pytest.mark.parametrize("fault", BAD_INPUTS)
def test_bad_input_is_named_and_leaves_the_metric_usable(mdl, expected_bits, fault):
    features, labels, message = BAD_INPUTS[fault]
    with pytest.raises(ValueError, match=message):
        mdl.compute(predictions=features, references=labels)
    assert mdl.compute(predictions=FEATURES, references=LABELS)["mdl"] == expected_bits


@pytest.mark.parametrize(
    "setting", [{"probe": "svm"}, {"seed": -1}, {"seed": 0.5}, {"num_seeds": 0}, {"epsilon": 0}]
)
def test_a_bad_setting_or_batch_loses_no_added_rows(mdl, expected_bits, setting):
    mdl.add_batch(predictions=FEATURES, references=LABELS)
    with pytest.raises(ValueError, match="NaN"):
        mdl.add_batch(predictions=[[np.nan] * 4], references=[0])
    with pytest.raises(ValueError, match=next(iter(setting))):
        mdl.compute(**setting)
    assert mdl.compute()["mdl"] == expected_bits


def test_batches_of_different_widths_are_refused(mdl):
    mdl.add_batch(predictions=np.ones((2, 4), np.float32), references=[0, 1])
    with pytest.raises(ValueError, match=r"same number of features.*\[2, 4\]"):
        mdl.compute(predictions=np.ones((2, 2), np.float64), references=[0, 1])


def test_the_label_that_marks_a_row_to_ignore_is_no_class(mdl):
    labels = np.arange(40) % 2
    labels[7] = -100
    with pytest.raises(ValueError, match="row 7 is -100"):
        mdl.compute(predictions=np.eye(40), references=labels)
