"""A `transformers` pipeline for text classification, or a zero-shot one."""

from collections.abc import Sequence
from typing import Any

from inductive_bias.auditing.predictors.base import Predictor, users_code
from inductive_bias.auditing.predictors.reading import Reading
from inductive_bias.auditing.predictors.scores import Scores
from inductive_bias.datasets_scripts.tables.examples import Classes, Texts
from inductive_bias.settings.audit import AuditSettings


def _name(pipeline: Any) -> str:
    place = str(getattr(pipeline.model, "name_or_path", "") or type(pipeline.model).__name__)
    return place if place.count("/") < 2 else place.rstrip("/").rpartition("/")[2]


def _is_a(source: object, module: str) -> bool:
    """Without importing transformers, for a classifier that may be none of its own."""
    return any(
        kind.__module__ == f"transformers.pipelines.{module}" for kind in type(source).__mro__
    )


class PipelinePredictor(Predictor):
    def __init__(self, source: Any, settings: AuditSettings, classes: Classes) -> None:
        from inductive_bias.trainers.classifiers.pipelines import CuttingPipeline
        from inductive_bias.trainers.classifiers.trained import has_sigmoids

        super().__init__(source, settings, classes)
        self.name = _name(source)
        independent = has_sigmoids(source.model, self.name)
        self._reading = Reading(self.name, classes, independent=independent)
        with users_code(self.name):
            self._pipeline = CuttingPipeline(source)

    @staticmethod
    def accepts(source: object) -> bool:
        return _is_a(source, "base")

    def scores(self, rows: Sequence[Texts]) -> Scores:
        with users_code(self.name):
            output = self._pipeline(rows)
        return self._reading.read(output, len(rows))

    def count_truncated(self, rows: Sequence[Texts]) -> int:
        return self._pipeline.count_truncated(rows)


class ZeroShotPredictor(Predictor):
    """It chooses among the table's classes, unless it was made with labels of its own."""

    def __init__(self, source: Any, settings: AuditSettings, classes: Classes) -> None:
        from inductive_bias.trainers.classifiers.pipelines import has_own_labels

        super().__init__(source, settings, classes)
        self.name, self._pipeline = _name(source), source
        self._reading = Reading(self.name, classes)
        self._options: dict[str, object] = {}
        with users_code(self.name):
            if not has_own_labels(source):
                names = [classes.spellings[name] for name in sorted(classes.counts)]
                self._options["candidate_labels"] = names
                self._options |= {"multi_label": True} if classes.several_a_row else {}

    @staticmethod
    def accepts(source: object) -> bool:
        return _is_a(source, "zero_shot_classification")

    def scores(self, rows: Sequence[Texts]) -> Scores:
        with users_code(self.name):
            output = self._pipeline(["\n".join(texts) for texts in rows], **self._options)
        return self._reading.read([output] if isinstance(output, dict) else output, len(rows))
