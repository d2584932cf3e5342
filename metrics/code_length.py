"""The online code of Voita and Titov (2020), and what its loss-data curve tells."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

CUTS = ("0.001", "0.002", "0.004", "0.008", "0.016", "0.032", "0.0625", "0.125", "0.25", "0.5", "1")
# Wide enough for a softmax taken in half precision.
_NORMALISATION_TOLERANCE = 0.02


class NonFiniteError(ValueError):
    """Features or predictions hold NaN or infinity, so there is no code length."""


@dataclass(frozen=True)
class Block:
    """Rows `start` to `end`, coded by a probe that saw only the rows before `start`."""

    start: int
    end: int
    bits: float
    accuracy: float

    @property
    def rows(self) -> int:
        return self.end - self.start

    @property
    def bits_per_row(self) -> float:
        return self.bits / self.rows


@dataclass(frozen=True)
class CodeLength:
    classes: int
    blocks: tuple[Block, ...]

    @property
    def uniform_bits(self) -> float:
        return self.blocks[-1].end * math.log2(self.classes)

    @property
    def bits(self) -> float:
        # Summing what is saved makes a uniform predictor cost `uniform_bits` to the last digit.
        saved = (block.rows * math.log2(self.classes) - block.bits for block in self.blocks)
        return self.uniform_bits - math.fsum(saved)

    @property
    def compression(self) -> float:
        return self.uniform_bits / self.bits

    @property
    def accuracy(self) -> float:
        """On the last block."""
        return self.blocks[-1].accuracy

    def surplus_bits(self, epsilon: float) -> float:
        """Surplus description length: the bits spent above `epsilon` a row.

        It is only a lower bound when `sample_complexity` is `None`.
        """
        return math.fsum(max(0.0, block.bits - epsilon * block.rows) for block in self.blocks)

    def sample_complexity(self, epsilon: float) -> int | None:
        """The training rows from which on the loss stays within `epsilon` bits a row."""
        needed = None
        for block in reversed(self.blocks):
            if block.bits_per_row > epsilon:
                break
            needed = block.start
        return needed


def block_ends(rows: int) -> list[int]:
    """Where the blocks end. Cuts that fall together, as they do with few rows, are one cut."""
    return sorted({math.floor(Fraction(cut) * rows) for cut in CUTS} - {0})


def online_code_length(
    labels: ArrayLike, classes: int, predict: Callable[[int, int], ArrayLike]
) -> CodeLength:
    """Send `labels` block by block, in the order given.

    `predict(sent, end)` gives natural-log probabilities, rows by classes, for rows `sent` to
    `end`, from a probe that saw only the rows before `sent`.
    """
    checked = check_labels(labels, classes)
    if len(checked) < 2:
        raise ValueError(f"An online code needs at least 2 rows, not {len(checked)}.")
    ends = block_ends(len(checked))
    blocks = [Block(0, ends[0], ends[0] * math.log2(classes), 1 / classes)]
    for sent, end in pairwise(ends):
        log_probs = np.asarray(predict(sent, end), dtype=np.float64)
        _check_predictions(log_probs, sent, end, classes)
        blocks.append(_code_block(sent, log_probs, checked[sent:end]))
    return CodeLength(classes, tuple(blocks))


def mean_code_length(codes: Sequence[CodeLength]) -> CodeLength:
    """Average, block by block, codes of the same rows sent in different orders."""
    blocks = tuple(
        Block(
            same[0].start,
            same[0].end,
            math.fsum(block.bits for block in same) / len(same),
            math.fsum(block.accuracy for block in same) / len(same),
        )
        for same in zip(*(code.blocks for code in codes), strict=True)
    )
    return CodeLength(codes[0].classes, blocks)


def check_labels(labels: ArrayLike, classes: int) -> NDArray[np.intp]:
    if classes < 2:
        raise ValueError(f"A code needs at least 2 classes, not {classes}.")
    array = np.asarray(labels)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iub"):
        raise ValueError("Labels must be a flat array of integers, one a row.")
    if array.size and not 0 <= int(array.min()) <= int(array.max()) < classes:
        raise ValueError(f"With {classes} classes, labels must lie between 0 and {classes - 1}.")
    return array.astype(np.intp)


def _check_predictions(log_probs: NDArray[np.float64], sent: int, end: int, classes: int) -> None:
    subject = f"The predictions for rows {sent} to {end}"
    if log_probs.shape != (end - sent, classes):
        raise ValueError(f"{subject} have shape {log_probs.shape}, not {(end - sent, classes)}.")
    if not np.isfinite(log_probs).all():
        raise NonFiniteError(f"{subject} hold NaN or infinity: the probe diverged.")
    if np.abs(np.logaddexp.reduce(log_probs, axis=1)).max() > _NORMALISATION_TOLERANCE:
        raise ValueError(f"{subject} are not natural-log probabilities. Apply log-softmax first.")


def _code_block(start: int, log_probs: NDArray[np.float64], labels: NDArray[np.intp]) -> Block:
    rows, classes = log_probs.shape
    # Normalising again keeps rounding in the predictor from making the code shorter than it is.
    shifted = log_probs - log_probs.max(axis=1, keepdims=True)
    of_label = shifted[np.arange(rows), labels]
    nats_over_uniform = np.log(np.exp(shifted).mean(axis=1)) - of_label
    bits = rows * math.log2(classes) + math.fsum(nats_over_uniform) / math.log(2)
    # Tied classes share the credit, so a uniform predictor scores chance whatever the labels are.
    accuracy = np.mean((of_label == 0) / (shifted == 0).sum(axis=1))
    return Block(start, start + rows, max(bits, 0.0), float(accuracy))
