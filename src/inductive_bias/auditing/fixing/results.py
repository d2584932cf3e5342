"""What a fix measured. These classes are part of what `ib fix --json` prints."""

from dataclasses import dataclass

from inductive_bias.auditing.evidence import CueFinding, Estimate
from inductive_bias.metrics.intervals import ROUNDING
from inductive_bias.rows import Region

PLAIN = "plain"


@dataclass(frozen=True)
class Measures:
    """A model's figures, or how far they are above the plain model's on the same rows."""

    worst_region_accuracy: Estimate
    balanced_accuracy: Estimate
    """With the rows weighted so that a cue is as common in its class as outside it."""
    accuracy: Estimate
    """On the rows as they were written."""


@dataclass(frozen=True)
class RegionScore:
    shortcut: str
    region: Region
    rows: int
    accuracy: Estimate | None
    """`None` where the rows are too few to count."""
    written_rows: int
    written_right: int


@dataclass(frozen=True)
class Figures:
    measures: Measures
    change: Measures | None
    """`None` for the plain model."""
    chance: float
    """The balanced accuracy of the same answers, dealt out at random."""
    regions: tuple[RegionScore, ...]
    real_counterexamples: int
    """Written rows that contradict a shortcut: of the kinds that edits fill, if any do."""
    real_right: int

    @property
    def beats_chance(self) -> bool:
        return self.measures.balanced_accuracy.low > self.chance + ROUNDING

    @property
    def rests_on_edits(self) -> bool:
        return any(score.rows > score.written_rows for score in self.regions)


@dataclass(frozen=True)
class Training:
    model: str
    revision: str
    method: str
    epochs: int
    batch_size: int
    learning_rate: float
    max_length: int
    precision: str
    seed: int


@dataclass(frozen=True)
class Reliance:
    """An audit's verdict on one shortcut, from the test rows."""

    before: CueFinding
    after: CueFinding | None
