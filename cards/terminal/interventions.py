"""What `intervene` returns: a table when printed, and plain data from `to_dict()`."""

from dataclasses import dataclass

from inductive_bias.analysis.interventions import Comparison
from inductive_bias.cards import wording
from inductive_bias.cards.terminal import text_tables
from inductive_bias.cards.terminal.json_values import JsonObject
from inductive_bias.cards.terminal.results import sweep_json, values_of
from inductive_bias.metrics.effects import Effect

_MEASURES = {"log2_ratio": "log2 of the ratio", "average_f": "average F"}


def _as_data(comparison: Comparison) -> dict[str, object]:
    arms = {
        name: values_of(arm.pair)
        | {
            "lesson_accuracy": arm.lesson_accuracy,
            "lesson_steps": [record.result.steps for record in arm.lessons],
        }
        for name, arm in comparison.arms.items()
    }
    return {
        "pair": comparison.lesson.pair.pair,
        "teaches": comparison.lesson_name,
        **arms,
        "lesson_minus_control": {name: comparison.effect(name) for name in _MEASURES},
    }


def arm_rows(comparison: Comparison) -> list[list[str]]:
    rows = [["arm", "lesson accuracy", *text_tables.result_headings(comparison.lesson.study.rates)]]
    for name, arm in comparison.arms.items():
        accuracy = "-" if arm.lesson_accuracy is None else f"{arm.lesson_accuracy:.3f}"
        rows += text_tables.result_rows([name.replace("_", " "), accuracy], arm.pair)
    return rows


def _lines(comparison: Comparison) -> list[str]:
    title = wording.plain(f"{comparison.lesson.pair.pair}, taught {comparison.lesson_name}")
    effects = [
        f"Lesson minus control, {words}: {effect_words(comparison.effect(measure))}"
        for measure, words in _MEASURES.items()
    ]
    return [title, *text_tables.grid(arm_rows(comparison)), *effects, ""]


def effect_words(effect: Effect | None) -> str:
    if effect is None:
        return "undefined, because a seed has no value"
    if effect.interval is None:
        reason = "one seed" if len(effect.by_seed) == 1 else "all seeds agree"
        return f"{effect.mean:+.3f} (no interval: {reason})"
    low, high = effect.interval
    return f"{effect.mean:+.3f} (95% interval over seeds {low:+.3f} to {high:+.3f})"


@dataclass(frozen=True, repr=False)
class InterventionResults:
    _comparisons: tuple[Comparison, ...]
    _seeds: tuple[int, ...]

    def to_dict(self) -> JsonObject:
        study = self._comparisons[0].no_lesson.study
        pairs = [_as_data(comparison) for comparison in self._comparisons]
        return sweep_json(study, self._seeds, None, probe=study.probe, pairs=pairs)

    def __repr__(self) -> str:
        study = self._comparisons[0].no_lesson.study
        studies = [arm.study for each in self._comparisons for arm in each.arms.values()]
        return "\n".join(
            [
                *text_tables.heading(study, wording.study_settings(study), self._seeds),
                *(line for comparison in self._comparisons for line in _lines(comparison)),
                "The control is the lesson with its labels shuffled, for the same number of steps.",
                *text_tables.LEGEND,
                *text_tables.notes(studies, self._seeds),
            ]
        )
