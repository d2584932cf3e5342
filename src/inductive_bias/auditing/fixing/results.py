"""What a fix found. These classes are what `ib fix --json` prints."""

from dataclasses import asdict, dataclass, fields

from inductive_bias.auditing.evidence import CueFinding, Estimate
from inductive_bias.auditing.results import DataSummary
from inductive_bias.rows import Region

FORMAT_VERSION = 1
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
    def rests_on_edits(self) -> bool:
        return any(score.rows > score.written_rows for score in self.regions)


@dataclass(frozen=True)
class Candidate:
    """The plain model, or a remedy's."""

    name: str
    description: str
    trained_rows: int
    validation: Figures
    test: Figures
    objection: str | None = None
    """Why the validation rows rule a remedy out."""
    table: str | None = None

    @property
    def accuracy(self) -> float:
        return self.test.measures.accuracy.value

    @property
    def worst_region_accuracy(self) -> float:
        return self.test.measures.worst_region_accuracy.value

    def to_dict(self) -> dict[str, object]:
        on_test = {m.name: getattr(self.test.measures, m.name).value for m in fields(Measures)}
        return {"name": self.name, **on_test, **asdict(self)}


@dataclass(frozen=True)
class RegionRows:
    shortcut: str
    region: Region
    description: str
    train: int
    validation: int
    validation_edits: int
    test: int
    test_edits: int


@dataclass(frozen=True)
class Outline:
    """What is known before any training."""

    data: DataSummary
    test_source: str | None
    rows: dict[str, int]
    """Written rows, for `train`, `validation` and `test`."""
    regions: tuple[RegionRows, ...]
    skipped: dict[str, str]
    """Why each of these remedies has no model."""
    warnings: tuple[str, ...]
    notes: tuple[str, ...]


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


@dataclass(frozen=True)
class Fix:
    chosen: str | None
    text: str
    model: str
    """The chosen remedy's folder, or the plain model's if there is none."""
    before: Candidate
    remedies: tuple[Candidate, ...]
    max_loss: float
    reliance: tuple[Reliance, ...]
    to_label: str | None
    training: Training
    outline: Outline

    @property
    def after(self) -> Candidate | None:
        return next((remedy for remedy in self.remedies if remedy.name == self.chosen), None)

    def to_dict(self) -> dict[str, object]:
        values = asdict(self) | {"before": self.before.to_dict()}
        values["remedies"] = [remedy.to_dict() for remedy in self.remedies]
        outline = values.pop("outline")
        return {"format_version": FORMAT_VERSION, **values, **outline}
