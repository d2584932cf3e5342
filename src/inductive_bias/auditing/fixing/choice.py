"""Which remedy to keep, if any. It is given validation rows alone."""

from collections.abc import Sequence
from typing import NamedTuple

from inductive_bias.auditing.evidence import CueFinding, Finding
from inductive_bias.auditing.fixing.held_out import HeldOut
from inductive_bias.auditing.fixing.results import PLAIN, Figures, RegionScore
from inductive_bias.auditing.fixing.scoring import LEVEL, Scoreboard
from inductive_bias.auditing.verdicts.intervals import difference, wilson
from inductive_bias.auditing.verdicts.regions import MIN_TEST_ROWS
from inductive_bias.rows import Region

CONTRADICTED = "real rows disagree"
_ROUNDING = 1e-9


class Choice(NamedTuple):
    chosen: str | None
    reason: str
    objections: dict[str, str]
    """Against each remedy that is ruled out."""


def _has_counterexamples(validation: HeldOut) -> bool:
    regions = zip(validation.regions, validation.measured, strict=True)
    return any(measured and region.target != region.spurious for (_, region), measured in regions)


def _misleads(shortcut: str, plain: Figures) -> bool:
    """Whether the plain model is clearly worse on a kind of counterexample than on its twin."""
    scores = {s.region: s.accuracy for s in plain.regions if s.shortcut == shortcut}
    twins = (
        (scores[Region.NEITHER], scores[Region.S_ONLY]),
        (scores[Region.BOTH], scores[Region.T_ONLY]),
    )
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
    return figures.real_right < needed or loss > max_loss + _ROUNDING


def _objection(board: Scoreboard, name: str, rivals: int, max_loss: float) -> str | None:
    # Each of several remedies could be lucky, so each must pass a stricter test (Bonferroni's).
    change, figures = board.change(name, 1 - (1 - LEVEL) / rivals), board.figures(name)
    if change.worst_region_accuracy.low <= _ROUNDING:
        return "no clear gain"
    if figures.measures.balanced_accuracy.low <= figures.chance + _ROUNDING:
        return "no better than chance"
    if (loss := -change.balanced_accuracy.value) > max_loss + _ROUNDING:
        return f"costs {100 * loss:.1f} points"
    return CONTRADICTED if _is_contradicted(board, name, figures, max_loss) else None


def choose(
    validation: HeldOut,
    board: Scoreboard,
    names: Sequence[str],
    reliance: Sequence[CueFinding],
    max_loss: float,
) -> Choice:
    """`reliance` has the plain model's verdict on each shortcut."""
    if not _has_counterexamples(validation):
        reason = (
            f"The validation rows hold fewer than {MIN_TEST_ROWS} counterexamples of either kind, "
            "and edits could not make up for them, so no remedy can be shown to help."
        )
        return Choice(None, reason, dict.fromkeys(names, "cannot be checked"))
    if not any(_may_rely(found, board.figures(PLAIN)) for found in reliance):
        reason = (
            "On the validation rows the plain model shows no reliance on the shortcut, so there "
            "is nothing to remove."
        )
        return Choice(None, reason, dict.fromkeys(names, "not needed"))
    found = {name: _objection(board, name, len(names), max_loss) for name in names}
    objections = {name: objection for name, objection in found.items() if objection}
    limit = f"at most {100 * max_loss:g} points of balanced accuracy (--max-loss)"
    if len(objections) == len(names):
        reason = f"On the validation rows no remedy clearly raises the worst region, for {limit}."
        if CONTRADICTED in objections.values():
            reason = (
                "The only gains are on edited validation rows, and the real ones contradict them."
            )
        return Choice(None, reason, objections)

    def merit(name: str) -> tuple[float, float]:
        measures = board.figures(name).measures
        return measures.worst_region_accuracy.value, measures.balanced_accuracy.value

    reason = (
        "On the validation rows it has the best worst region of the remedies that clearly help "
        f"and cost {limit}."
    )
    return Choice(max((n for n in names if n not in objections), key=merit), reason, objections)
