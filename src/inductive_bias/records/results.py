"""What one job found. These classes are the stored format."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from inductive_bias.records.jobs import FinetuneJob, ProbeJob
from inductive_bias.records.keys import later
from inductive_bias.rows import Region


class Outcome(StrEnum):
    OK = "ok"
    DID_NOT_FIT = "did_not_fit"
    DIVERGED = "diverged"
    NEVER_SOLVED = "never_solved"
    NOT_RUN = "not_run"

    @property
    def words(self) -> str:
        return self.value.replace("_", " ")


@dataclass(frozen=True)
class Confusion:
    true_positives: int = 0
    false_positives: int = 0
    true_negatives: int = 0
    false_negatives: int = 0

    @property
    def mistakes(self) -> int:
        return self.false_positives + self.false_negatives

    @property
    def rows(self) -> int:
        return self.mistakes + self.true_positives + self.true_negatives

    @property
    def error(self) -> float:
        return self.mistakes / self.rows


@dataclass(frozen=True)
class CurvePoint:
    step: int
    epoch: float
    train_loss_nats: float
    validation_loss_nats: float
    test_error: dict[Region, float]
    """On a fixed sample of the test rows. It is for plotting; stopping never sees it."""


@dataclass(frozen=True)
class TransferScore:
    pairs: int
    pair_accuracy: float
    """The share of pairs whose good sentence scores above the bad one. Ties count half."""
    sentence_accuracy: float


@dataclass(frozen=True)
class FinetuneResult:
    outcome: Outcome
    steps: int
    test: dict[Region, Confusion]
    """Holds the regions that have rows. Empty when training diverged."""
    train: dict[Region, Confusion]
    curve: tuple[CurvePoint, ...]
    transfer: dict[str, TransferScore] = field(default_factory=dict)
    truncated_rows: int = 0
    rows_trained: int | None = later(None)
    """Over all epochs, where fitted rows were skipped."""


@dataclass(frozen=True)
class Block:
    """Rows `start` to `end`, coded by a probe trained on the rows before `start`."""

    start: int
    end: int
    bits: float
    accuracy: float


@dataclass(frozen=True)
class ProbeResult:
    outcome: Outcome
    mdl_bits: float | None
    uniform_bits: float
    accuracy: float | None
    """On the last block."""
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Provenance:
    finished_at: str
    """ISO 8601, in UTC."""
    seconds: float
    device: str
    threads: int
    processes: int
    versions: dict[str, str]
    parameters: int | None = later(None)
    """Of the model as it was loaded, with its embeddings."""
    family: str | None = later(None)
    """`encoder`, `decoder`, `encoder-decoder` or `LSTM`."""
    precision_reason: str | None = later(None)
    """Why `auto` chose the job's precision."""
    kernels: str | None = later(None)
    """What multiplied the linear layers: `torch` for its defaults, `oneDNN` or `emulated bf16`."""


@dataclass(frozen=True)
class FinetuneRecord:
    job: FinetuneJob
    result: FinetuneResult
    provenance: Provenance
    kind: Literal["finetune"] = "finetune"


@dataclass(frozen=True)
class ProbeRecord:
    job: ProbeJob
    result: ProbeResult
    provenance: Provenance
    kind: Literal["probe"] = "probe"


Record = FinetuneRecord | ProbeRecord
