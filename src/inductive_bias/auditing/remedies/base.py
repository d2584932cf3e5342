"""What a remedy knows: training rows and their shortcuts in; rows, weights or a loss out."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from inductive_bias.auditing.regions import COUNTEREXAMPLES
from inductive_bias.auditing.remedies.rows import CuedRows
from inductive_bias.metrics.intervals import Floats


@dataclass(frozen=True)
class Treatment:
    """A row's loss is its weight times the cross-entropy of the model's logits plus its offsets."""

    rows: CuedRows
    weights: Floats | None = None
    offsets: Floats | None = None
    """Rows by classes."""
    last_layer_only: bool = False
    """It starts from the plain model, and changes nothing else."""


class Remedy(ABC):
    name: ClassVar[str]
    words: ClassVar[str]
    """What it does, as a sentence."""
    is_loss: ClassVar[bool] = False
    """It keeps the rows as they are, so any trainer can use it."""

    def obstacle(self, rows: CuedRows) -> str | None:
        """Why it cannot work on these rows, if so."""
        return None

    @abstractmethod
    def treat(self, rows: CuedRows) -> Treatment: ...


def lack_of_counterexamples(rows: CuedRows) -> str | None:
    if any(mask.any() for (_, region), mask in rows.regions.items() if region in COUNTEREXAMPLES):
        return None
    return "it needs counterexamples, and the training rows have none"
