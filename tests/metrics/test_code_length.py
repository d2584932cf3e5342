import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inductive_bias.metrics.code_length import (
    Block,
    CodeLength,
    NonFiniteError,
    block_ends,
    online_code_length,
)


def always(*probabilities, dtype=np.float64):
    return lambda sent, end: np.tile(np.log(probabilities, dtype=dtype), (end - sent, 1))


def test_the_cuts_are_the_papers_fractions():
    assert block_ends(2000) == [2, 4, 8, 16, 32, 64, 125, 250, 500, 1000, 2000]


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(st.integers(2, 5000), st.integers(2, 9), st.sampled_from([np.float16, np.float64]))
def test_a_uniform_predictor_costs_exactly_the_uniform_code(rows, classes, dtype):
    predict = always(*[1 / classes] * classes, dtype=dtype)
    code = online_code_length(np.zeros(rows, int), classes, predict)
    assert code.bits == code.uniform_bits == rows * math.log2(classes)
    assert code.accuracy == pytest.approx(1 / classes)


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(st.integers(2, 5000))
def test_every_row_is_coded_once_after_the_rows_before_it(rows):
    asked = []

    def predict(sent, end):
        asked.append((sent, end))
        return always(0.5, 0.5)(sent, end)

    first, *later = online_code_length(np.arange(rows) % 2, 2, predict).blocks
    assert asked == [(block.start, block.end) for block in later]
    assert [row for block in (first, *later) for row in range(block.start, block.end)] == list(
        range(rows)
    )
    assert all(0 < sent < end for sent, end in asked)


def test_the_length_is_a_sum_of_bits_and_accuracy_is_the_last_blocks():
    code = online_code_length([1, 1, 0, 0, 0, 0, 0, 1], 2, always(0.75, 0.25))
    assert code.bits == pytest.approx(1 + 2 * 2 + 5 * math.log2(4 / 3))
    assert [block.accuracy for block in code.blocks] == [0.5, 0, 1, 0.75]
    assert code.accuracy == 0.75


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
def test_non_finite_predictions_give_no_number(value):
    with pytest.raises(NonFiniteError):
        online_code_length([0, 1], 2, lambda sent, end: [[0.0, value]])


@pytest.mark.parametrize(
    ("labels", "predictions", "message"),
    [
        ([0, 1], [[0.5, 0.5]], "log-softmax"),
        ([0, 1], [[-1.0, -1.0]], "natural-log"),
        ([0, 1], np.log([[0.5, 0.5]] * 2), "shape"),
        ([0, -1], None, "between 0 and 1"),
        ([0, 2], None, "between 0 and 1"),
        ([0.0, 0.5], None, "integers"),
        ([0], None, "at least 2 rows"),
    ],
)
def test_what_would_be_no_code_length_is_refused(labels, predictions, message):
    with pytest.raises(ValueError, match=message):
        online_code_length(labels, 2, lambda sent, end: predictions)


def test_surplus_and_sample_complexity_come_from_the_curve():
    curve = [(0, 2, 1.0), (2, 4, 0.05), (4, 8, 0.5), (8, 16, 0.1), (16, 32, 0.05)]
    code = CodeLength(2, tuple(Block(a, b, (b - a) * loss, 1) for a, b, loss in curve))
    assert code.surplus_bits(0.2) == pytest.approx(2 * 0.8 + 4 * 0.3)
    assert code.sample_complexity(0.2) == 8
    assert code.sample_complexity(0.01) is None
