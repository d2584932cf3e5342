"""With s held fixed, no surface cue may tell t."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from inductive_bias.datasets_scripts.checks.cues import Contrast
from inductive_bias.datasets_scripts.checks.features import CUES
from inductive_bias.datasets_scripts.checks.results import (
    MAX_ACCURACY,
    SECOND_TEXT_ALONE,
    STRICTER_LIMITS,
    CueCheck,
    TreeCheck,
)
from inductive_bias.datasets_scripts.lexicon import FUNCTION_WORDS
from inductive_bias.datasets_scripts.pairs import Pair, texts_of
from inductive_bias.datasets_scripts.registry import DATASETS
from inductive_bias.datasets_scripts.splits import distinct_rows
from inductive_bias.rows import Region, Row

# For each class. Half are held out, so a fair coin's accuracy has a standard error of 0.8 points.
CUE_ROWS = 4000
_CONTRASTS = ((Region.BOTH, Region.S_ONLY), (Region.T_ONLY, Region.NEITHER))


def contrasts_of(pair: Pair) -> list[tuple[Region, Region]]:
    """Both against s-only, and then t-only against neither if the pair has it."""
    return [regions for regions in _CONTRASTS if regions[0] in pair.regions]


def second_texts(rows: Sequence[Row]) -> list[Row]:
    return [Row(texts_of(row)[-1], row.label, row.region) for row in rows]


def function_words_of(pair: Pair) -> set[str]:
    """A pair's file or table names no language, and is taken for English."""
    dataset = DATASETS.get(pair.dataset)
    language, listed = (dataset.language, dataset.function_words) if dataset else ("en", ())
    is_english = (language or "").partition("-")[0] == "en"
    return {*map(str.lower, listed), *(FUNCTION_WORDS if is_english else ())}


class SurfaceChecks:
    """On two regions of a pair that differ in t alone."""

    def __init__(self, pair: Pair, regions: tuple[Region, Region], seed: int) -> None:
        self._pair, self._name = pair, "/".join(regions)
        self._rows = [distinct_rows(pair, region, CUE_ROWS, f"probe {seed}") for region in regions]
        self._contrast = self._contrast_of(*self._rows)

    @classmethod
    def of(cls, pair: Pair, seed: int = 0) -> list["SurfaceChecks"]:
        return [cls(pair, regions, seed) for regions in contrasts_of(pair)]

    def cues(self) -> list[CueCheck]:
        alone = [self._second_text_alone()] if self._pair.needs_both_texts else []
        return [*map(self._check, CUES), *alone]

    def tree(self) -> TreeCheck | None:
        if self._contrast is None:
            return None
        score = self._contrast.tree_score()
        strongest = score.strongest if score.informative(MAX_ACCURACY) else ()
        known = self._pair.target_on_the_surface
        return TreeCheck(self._name, score.accuracy, score.held_out, strongest, known)

    def _check(self, cue: str) -> CueCheck:
        limit = STRICTER_LIMITS.get(cue, MAX_ACCURACY)
        if self._contrast is None:
            return CueCheck(cue, self._name, None, 0, passed=True, limit=limit)
        score = self._contrast.linear_score(cue)
        check = CueCheck(cue, self._name, score.accuracy, score.held_out, passed=True, limit=limit)
        if score.informative(limit):
            check = replace(check, passed=False, strongest=score.strongest)
        necessary = self._pair.necessary_cue
        if not (score.beyond(limit) and necessary and cue in necessary.cues and self._control):
            return check
        control = self._control.linear_score(cue)
        return replace(
            check,
            passed=not control.informative(limit),
            reason=necessary.reason,
            control_accuracy=control.accuracy,
        )

    def _second_text_alone(self) -> CueCheck:
        """By trees, since t is no combination of one text's features."""
        contrast = self._contrast_of(*map(second_texts, self._rows))
        if contrast is None:
            return CueCheck(SECOND_TEXT_ALONE, self._name, None, 0, passed=True)
        score = contrast.tree_score()
        leaks = score.informative(MAX_ACCURACY)
        return CueCheck(
            SECOND_TEXT_ALONE,
            self._name,
            score.accuracy,
            score.held_out,
            passed=not leaks,
            strongest=score.strongest if leaks else (),
        )

    @cached_property
    def _control(self) -> Contrast | None:
        necessary = self._pair.necessary_cue
        if necessary is None:
            return None

        def edited(rows: Sequence[Row]) -> list[Row]:
            texts = ((necessary.control(*texts_of(row)), row.region) for row in rows)
            return [self._pair.row(text, region) for text, region in texts if text]

        return self._contrast_of(*map(edited, self._rows))

    def _contrast_of(self, good: Sequence[Row], bad: Sequence[Row]) -> Contrast | None:
        enough = min(len(good), len(bad)) >= 2
        return Contrast(good, bad, function_words_of(self._pair)) if enough else None
