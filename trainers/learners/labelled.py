"""What a learner is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from inductive_bias.rows import Region, Row
from inductive_bias.trainers.encoding import Text, texts_of


@dataclass(frozen=True)
class LabelledRows:
    texts: Sequence[Text]
    labels: NDArray[np.intp] | NDArray[np.bool_]
    """Each row's class. With several labels a row, rows by classes."""
    regions: Sequence[NDArray[np.bool_]] = ()
    """Masks, which may overlap. Training does not stop early while one of them is misfitted."""
    weights: NDArray[np.float64] | None = None
    offsets: NDArray[np.float64] | None = None
    """Rows by classes, added to the logits in training."""
    rows: Sequence[Row] = ()
    """Those of a pair, as a user's trainer reads them."""

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Self:
        regions = [np.array([row.region is region for row in rows]) for region in Region]
        labels = np.array([row.label for row in rows], np.intp)
        return cls(texts_of(rows), labels, regions, rows=rows)

    def __len__(self) -> int:
        return len(self.texts)


def row_losses(logits: Tensor, labels: Tensor) -> Tensor:
    """In nats."""
    if labels.ndim == 1:
        return nn.functional.cross_entropy(logits, labels, reduction="none")
    each = nn.functional.binary_cross_entropy_with_logits(logits, labels.float(), reduction="none")
    return each.sum(dim=1)


def are_wrong(logits: Tensor, labels: Tensor) -> Tensor:
    if labels.ndim == 1:
        return logits.argmax(dim=1) != labels
    return torch.any((logits > 0) != labels, dim=1)
