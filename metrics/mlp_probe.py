"""A perceptron with one hidden layer, trained with Adam for every fold in one pass."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from .calibration import Floats

HIDDEN_UNITS = 64
_BATCH_ROWS = 128
_EPOCHS = 64
_FEWEST_STEPS, _MOST_STEPS = 64, 8192
_FIRST_SNAPSHOT = 8
_LEARNING_RATE = 0.03


def fit_mlp(
    features: Floats,
    labels: NDArray[np.intp],
    prior: Floats,
    trains_on: NDArray[np.bool_],
    rng: np.random.Generator,
) -> Callable[[Floats], Floats]:
    """See `probes.Fit`. The candidates are snapshots at doubling steps, for early stopping."""
    rows, columns = features.shape
    folds, classes = len(trains_on), len(prior)
    parameters: list[Floats] = [
        rng.standard_normal((folds, HIDDEN_UNITS, columns), dtype=np.float32),
        np.zeros((folds, HIDDEN_UNITS, 1), np.float32),
        # Starting the output at zero treats all classes alike, whatever they are called.
        np.zeros((folds, classes, HIDDEN_UNITS), np.float32),
        np.zeros((folds, classes, 1), np.float32),
    ]
    means = [np.zeros_like(parameter) for parameter in parameters]
    squares = [np.zeros_like(parameter) for parameter in parameters]
    log_prior = np.log(prior, dtype=np.float32)[:, None]
    targets = (labels == np.arange(classes)[:, None]).astype(np.float32)
    wanted = min(max(_EPOCHS * rows // _BATCH_ROWS, _FEWEST_STEPS), _MOST_STEPS)
    snapshots = []
    for step in range(1, 2 ** round(np.log2(wanted)) + 1):
        batch = rng.choice(rows, min(rows, _BATCH_ROWS), replace=False)
        inputs = features[batch]
        hidden, logits = _forward(parameters, inputs)
        # The floor keeps probabilities out of the subnormal range, where arithmetic is slow.
        probabilities = np.maximum(softmax(logits + log_prior, axis=1), 1e-12)
        errors = (probabilities - targets[:, batch]) * trains_on[:, None, batch]
        gradients = _backward(parameters, inputs, hidden, errors)
        for state in zip(parameters, gradients, means, squares, strict=True):
            _adam_step(*state, step)
        if step >= _FIRST_SNAPSHOT and step.bit_count() == 1:
            snapshots.append([parameter.copy() for parameter in parameters])
    return lambda new: np.stack([_forward(snapshot, new)[1] for snapshot in snapshots])


def _forward(parameters: list[Floats], inputs: Floats) -> tuple[Floats, Floats]:
    """Each layer is divided by the root of its width, so one learning rate suits any width."""
    first, first_bias, second, second_bias = parameters
    rows, columns = inputs.shape
    summed = (first.reshape(-1, columns) @ inputs.T).reshape(-1, HIDDEN_UNITS, rows)
    hidden = np.maximum(summed * columns**-0.5 + first_bias, 0)
    return hidden, second @ hidden * HIDDEN_UNITS**-0.5 + second_bias


def _backward(
    parameters: list[Floats], inputs: Floats, hidden: Floats, errors: Floats
) -> list[Floats]:
    """The gradients, each up to a positive factor, which Adam ignores."""
    first, _, second, _ = parameters
    hidden_errors = (second.mT @ errors) * (hidden > 0)
    return [
        (hidden_errors.reshape(-1, len(inputs)) @ inputs).reshape(first.shape),
        hidden_errors.sum(axis=2, keepdims=True),
        errors @ hidden.mT,
        errors.sum(axis=2, keepdims=True),
    ]


def _adam_step(
    parameter: Floats, gradient: Floats, mean: Floats, square: Floats, step: int
) -> None:
    mean += 0.1 * (gradient - mean)
    square += 0.01 * (gradient * gradient - square)
    rate = _LEARNING_RATE * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
    # The constant is well above rounding error, which would otherwise become a full-sized step.
    parameter -= rate * mean / (np.sqrt(square) + 1e-4)
