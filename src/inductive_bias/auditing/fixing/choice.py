"""Which remedy to keep, if any. It is given validation rows alone."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from inductive_bias.auditing.evidence import CueFinding, Finding
from inductive_bias.auditing.fixing.results import PLAIN, Figures, RegionScore
from inductive_bias.auditing.fixing.scoring import LEVEL, Scoreboard
from inductive_bias.auditing.regions import COUNTEREXAMPLES, twin
from inductive_bias.auditing.verdicts.intervals import difference, wilson
from inductive_bias.auditing.verdicts.regions import MIN_TEST_ROWS
from inductive_bias.metrics.intervals import ROUNDING


class Objection(Enum):
    UNCHECKABLE = auto()
    NOT_NEEDED = auto()
    NO_GAIN = auto()
    AT_CHANCE = auto()
    COSTLY = auto()
    CONTRADICTED = auto()


class Choice(NamedTuple):
    chosen: str | None
    objections: dict[str, Objection]
    """Against each remedy that is ruled out."""
    against_all: Objection | None = None
    """One that needed no look at any remedy."""


def _misleads(shortcut: str, plain: Figures) -> bool:
    """Whether the plain model is clearly worse on a kind of counterexample than on its twin."""
    scores = {s.region: s.accuracy for s in plain.regions if s.shortcut == shortcut}
    twins = ((scores[twin(region)], scores[region]) for region in COUNTEREXAMPLES)
    return any(usual and rare and difference(usual, rare).low > 0 for usual, rare in twins)


def _may_rely(found: CueFinding, plain: Figures) -> bool:
    """Without this check, a luckier run, or a shift towards a hard class, would pass for a cure.

    The edit test clears a model that reacts to the control too, as to any word in the cue's place.
    """
    suspect = found.verdict is Finding.INCONCLUSIVE or _misleads(found.shortcut, plain)
    return found.verdict is Finding.RELIES or (suspect and found.link.significant)


def _is_harder_as_edits(score: RegionScore) -> bool:
    if not (score.accuracy and 0 < score.written_rows < score.rows):
        return False
    edits_right = round(score.accuracy.value * score.rows) - score.written_right
    real = wilson(score.written_right, score.written_rows)
    return difference(real, wilson(edits_right, score.rows - score.written_rows)).low > 0


def _is_contradicted(board: Scoreboard, name: str, figures: Figures, max_loss: float) -> bool:
    """Edits may have wrong labels, and they flatter a model that trained on their like."""
    if not figures.rests_on_edits:
        return False
    plain = board.figures(PLAIN)
    # A few real rows need not show a gain, unless they show that the edits are unlike them.
    is_enough = figures.real_counterexamples >= MIN_TEST_ROWS
    needed = plain.real_right + (is_enough or any(map(_is_harder_as_edits, plain.regions)))
    loss = board.loss_as_written(name) or 0
    return figures.real_right < needed or loss > max_loss + ROUNDING


def _objection(board: Scoreboard, name: str, rivals: int, max_loss: float) -> Objection | None:
    # Each of several remedies could be lucky, so each must pass a stricter test (Bonferroni's).
    change, figures = board.change(name, 1 - (1 - LEVEL) / rivals), board.figures(name)
    if change.worst_region_accuracy.low <= ROUNDING:
        return Objection.NO_GAIN
    if not figures.beats_chance:
        return Objection.AT_CHANCE
    if -change.balanced_accuracy.value > max_loss + ROUNDING:
        return Objection.COSTLY
    return Objection.CONTRADICTED if _is_contradicted(board, name, figures, max_loss) else None


def _objection_to_all(board: Scoreboard, reliance: Sequence[CueFinding]) -> Objection | None:
    if not (board.held_out.measured & board.held_out.contradicts).any():
        return Objection.UNCHECKABLE
    is_needed = any(_may_rely(found, board.figures(PLAIN)) for found in reliance)
    return None if is_needed else Objection.NOT_NEEDED


def choose(
    board: Scoreboard, names: Sequence[str], reliance: Sequence[CueFinding], max_loss: float
) -> Choice:
    """`reliance` has the plain model's verdict on each shortcut."""
    if against_all := _objection_to_all(board, reliance):
        return Choice(None, dict.fromkeys(names, against_all), against_all)
    found = {name: _objection(board, name, len(names), max_loss) for name in names}
    objections = {name: objection for name, objection in found.items() if objection}

    def merit(name: str) -> tuple[float, float]:
        measures = board.figures(name).measures
        return measures.worst_region_accuracy.value, measures.balanced_accuracy.value

    helping = (name for name in names if name not in objections)
    return Choice(max(helping, key=merit, default=None), objections)
