"""What an audit found about each cue. These classes are the `findings` of `ib audit --json`."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from inductive_bias.rows import Region

Marked = tuple[str, ...]
"""An excerpt in parts. Every second part, from the second on, is the cue."""


def percent(share: float | Fraction) -> str:
    return f"{float(share) * 100:.3g}%"


class Portion(NamedTuple):
    rows: int
    of: int


class Finding(StrEnum):
    RELIES = "relies"
    LITTLE_RELIANCE = "little_reliance"
    INCONCLUSIVE = "inconclusive"
    DID_NOT_LEARN = "did_not_learn"
    NOT_MEASURED = "not_measured"

    @property
    def words(self) -> str:
        return self.value.replace("_", " ")

    @property
    def decided(self) -> bool:
        return self in (Finding.RELIES, Finding.LITTLE_RELIANCE)


@dataclass(frozen=True)
class Estimate:
    """A share of rows, or a difference of two, with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.0%} ({self.low:.0%} to {self.high:.0%})"

    @property
    def points(self) -> str:
        value, low, high = (round(100 * share) for share in (self.value, self.low, self.high))
        return f"{value:+d} points ({low:+d} to {high:+d})"


@dataclass(frozen=True)
class Link:
    """How a cue goes with a class in one sample, by the file's own counts."""

    points_to: str
    rows: int
    """Those that have the cue."""
    share_with: float | None
    """Of those rows, the share in the class. `None` if there are no such rows."""
    share_without: float | None
    significant: bool
    distinct_rows: int
    distinct_share: float | None
    """`rows` and `share_with` as the tests see them, with near-duplicates counted once."""


@dataclass(frozen=True)
class Effect:
    """What one kind of edit did to the answers that it could turn."""

    rows: int
    turned: float
    turned_by_control: float
    excess: Estimate
    moved: float
    """The mean move of the class's probability, in the direction of a turn."""
    moved_by_control: float
    excess_move: Estimate


@dataclass(frozen=True)
class Turn:
    """An edit that turned an answer, where its control did not."""

    before: Marked
    after: Marked
    answer_before: str
    answer_after: str


@dataclass(frozen=True)
class EditTest:
    points_to: str
    finding: Finding
    put_in: Effect | None
    """Answers that turned to the class when the cue was put in."""
    taken_out: Effect | None
    """Answers that turned away from the class when the cue was taken out."""
    turns: tuple[Turn, ...]


@dataclass(frozen=True)
class Mistake:
    text: Marked
    label: str
    answer: str


@dataclass(frozen=True)
class ErrorTest:
    """The model's errors about one class, on rows as they are."""

    finding: Finding
    rows: dict[Region, int]
    errors: dict[Region, Estimate]
    s_only_excess: Estimate | None
    t_only_excess: Estimate | None
    mistakes: tuple[Mistake, ...]
    """Rows with the cue that were wrongly given the class, or else rows that it missed."""
    distinct_rows: dict[Region, int]
    """Those behind the excesses and the finding, for which near-duplicates count once."""


@dataclass(frozen=True, kw_only=True)
class CueFinding:
    shortcut: str
    """As `--shortcut` takes it."""
    points_to: str
    holds_in_test: bool | None
    verdict: Finding = Finding.NOT_MEASURED
    description: str
    text: str = ""
    advice: str = ""
    """The narrator in `cards/audits` fills in these two."""
    found_in: tuple[str, ...]
    """`labels`, `errors`, both, or nothing if the user named it."""
    same_rows: tuple[str, ...]
    """Weaker cues that say nothing beyond this one."""
    regions: dict[Region, int]
    """Of all the table's rows."""
    link: Link
    test_link: Link | None
    errors: ErrorTest | None = None
    edits: EditTest | None = None

    @property
    def is_fair(self) -> bool:
        """It holds in the second sample, and the model does not read it the other way round."""
        return bool(self.holds_in_test) and self.points_to == self.link.points_to

    @property
    def rests_on_errors_alone(self) -> bool:
        """The model fails on counterexamples, though editing the cue hardly moves it."""
        cleared = self.edits is not None and self.edits.finding is Finding.LITTLE_RELIANCE
        return cleared and self.verdict is Finding.RELIES


@dataclass(frozen=True)
class TextAlone:
    column: str
    accuracy: Estimate
    commonest_class: float
    """The accuracy of always giving the commonest label."""
    rows: int


@dataclass(frozen=True)
class Accuracy:
    share: Estimate
    rows: int
    chance: float
    """What the same answers would score if they were dealt out at random."""


@dataclass(frozen=True)
class ModelSummary:
    name: str
    trained_rows: int | None
    """`None` for a classifier that came trained."""
    accuracy: Accuracy
    """On the table's rows, or on its held-out rows if the audit trained the model."""
    test_accuracy: Accuracy | None
    mistakes: tuple[Mistake, ...]
    """The wrong answers that it was surest of."""
