"""Multinomial logistic regression, for every penalty and every fold in one pass.

Fitted one at a time, these small problems wait on memory. Stacked, each step is two matrix
products, and in the features' principal axes a diagonal preconditioner makes the steps few.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh, helmert

from .calibration import Floats

# The variance of a row's logit under each Gaussian prior on the weights: the L2 penalty is the
# number of columns over this, so that one grid suits any width.
LOGIT_VARIANCES = (0.3, 3.0, 30.0, 300.0, 3000.0)
_MAX_STEPS = 200
_MAX_HALVINGS = 20
# Stop when a step gains less than this share of the loss.
_TOLERANCE = 1e-3


def fit_linear(
    features: Floats,
    labels: NDArray[np.intp],
    prior: Floats,
    trains_on: NDArray[np.bool_],
    rng: np.random.Generator,
) -> Callable[[Floats], Floats]:
    """See `probes.Fit`. The candidates are the penalties. The fit is convex and draws nothing."""
    rows, columns = features.shape
    folds, classes = len(trains_on), len(prior)
    rotated, to_columns = _principal_axes(features)
    design = np.column_stack([rotated, np.ones(rows, np.float32)])
    strengths = np.repeat(columns / np.array(LOGIT_VARIANCES), folds)
    penalties = np.tile(strengths[:, None, None], design.shape[1]).astype(np.float32)
    # The intercept is all but free. A little penalty keeps it finite when a fold lacks a class.
    penalties[..., -1] = np.minimum(penalties[..., -1], 1) / 10
    row_weights = np.tile(trains_on, (len(LOGIT_VARIANCES), 1)).astype(np.float32)
    # Logits matter only up to a constant, so K classes need K - 1 rows of weights.
    contrasts = helmert(classes).T.astype(np.float32)

    solution = _minimise(design, labels, prior, contrasts, row_weights, penalties)
    solution = solution.reshape(-1, design.shape[1])
    weights, intercepts = to_columns(solution[:, :-1]), solution[:, -1:]

    def logits(new: Floats) -> Floats:
        scores = weights @ new.T + intercepts
        return np.asarray(contrasts @ scores.reshape(-1, folds, classes - 1, len(new)))

    return logits


def _principal_axes(features: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
    """The rows in their principal axes, and the map that takes weights back to the columns."""
    wide = len(features) < features.shape[1]
    gram = features @ features.T if wide else features.T @ features
    squares, axes = eigh(gram, driver="evd", overwrite_a=True, check_finite=False)
    if not wide:
        return features @ axes, lambda weights: weights @ axes.T
    # Below this an eigenvalue is rounding error, and dividing by it would blow the error up.
    real = squares > 1e-6 * squares[-1]
    lengths, axes = np.sqrt(squares[real]), axes[:, real]
    return axes * lengths, lambda weights: (weights / lengths) @ axes.T @ features


def _minimise(
    design: Floats,
    labels: NDArray[np.intp],
    prior: Floats,
    contrasts: Floats,
    row_weights: Floats,
    penalties: Floats,
) -> Floats:
    """Preconditioned conjugate gradients on a stack of problems, each leaving when it is solved.

    Weights are problems by contrasts by axes. Logits are problems by classes by rows.
    """
    rows, axes = design.shape
    problems, classes = len(penalties), len(prior)
    targets = (labels == np.arange(classes)[:, None]).astype(np.float32)
    mean_squares = np.einsum("ij,ij->j", design, design) / rows
    solution = np.zeros((problems, classes - 1, axes), np.float32)
    active = np.arange(problems)
    weights, direction, last_gradient = solution.copy(), solution.copy(), solution.copy()
    last_norm = np.ones(problems, np.float32)
    logits = np.tile(np.log(prior, dtype=np.float32)[:, None], (problems, 1, rows))

    def evaluate(logits: Floats, weights: Floats) -> tuple[Floats, Floats]:
        shifted = logits - logits.max(axis=1, keepdims=True)
        # The floor keeps probabilities out of the subnormal range, where arithmetic is slow.
        odds = np.exp(np.maximum(shifted, -30))
        total = odds.sum(axis=1)
        nats = np.log(total) - (shifted * targets).sum(axis=1)
        loss = _dot(nats, row_weights) + _dot(penalties * weights, weights) / 2
        return loss, odds / total[:, None]

    loss, probabilities = evaluate(logits, weights)
    for _ in range(_MAX_STEPS):
        residuals = contrasts.T @ (probabilities - targets) * row_weights[:, None]
        gradient = _stacked_product(residuals, design) + penalties * weights
        uncertainty = _dot(1 - (probabilities**2).sum(axis=1), row_weights) / (classes - 1)
        scaled = gradient / (uncertainty[:, None, None] * mean_squares + penalties)
        polak_ribiere = np.maximum(_dot(scaled, gradient - last_gradient) / last_norm, 0)
        direction = polak_ribiere[:, None, None] * direction - scaled
        uphill = _dot(direction, gradient) >= 0
        direction[uphill] = -scaled[uphill]
        last_gradient, last_norm = gradient, _dot(scaled, gradient) + 1e-20

        # One Newton step along the direction, halved wherever it overshoots.
        change = contrasts @ _stacked_product(direction, design.T)
        deviation = change - (probabilities * change).sum(axis=1, keepdims=True)
        curvature = _dot((probabilities * deviation**2).sum(axis=1), row_weights)
        curvature += _dot(penalties * direction, direction)
        step = (-_dot(direction, gradient) / (curvature + 1e-20))[:, None, None]
        for _ in range(_MAX_HALVINGS):
            next_logits, next_weights = logits + step * change, weights + step * direction
            next_loss, probabilities = evaluate(next_logits, next_weights)
            overshot = next_loss > loss * (1 + _TOLERANCE)
            if not overshot.any():
                break
            step[overshot] /= 2

        going = loss - next_loss > _TOLERANCE * loss
        logits, weights, loss = next_logits, next_weights, next_loss
        solution[active] = weights
        if not going.any():
            break
        if not going.all():
            active, row_weights, penalties = active[going], row_weights[going], penalties[going]
            logits, probabilities, loss = logits[going], probabilities[going], loss[going]
            weights, direction = weights[going], direction[going]
            last_gradient, last_norm = last_gradient[going], last_norm[going]
    return solution


def _dot(left: Floats, right: Floats) -> Floats:
    """One inner product for each problem."""
    return np.asarray(np.vecdot(left.reshape(len(left), -1), right.reshape(len(right), -1)))


def _stacked_product(stack: Floats, matrix: Floats) -> Floats:
    """`stack @ matrix` as one large product, where numpy would do many thin ones."""
    return (stack.reshape(-1, stack.shape[-1]) @ matrix).reshape(*stack.shape[:-1], -1)
