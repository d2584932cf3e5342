"""A `transformers` pipeline for text classification, or a zero-shot one."""

from collections.abc import Sequence
from typing import Any

from inductive_bias.auditing.predictors.base import Predictor, users_code
from inductive_bias.auditing.predictors.reading import Reading
from inductive_bias.auditing.predictors.scores import Scores
from inductive_bias.datasets_scripts.tables.examples import Texts

_LONG_TEXT = "a " * 20_000


class _Reached(Exception):
    """Ends a call once its input has reached the model."""


def _name(pipeline: Any) -> str:
    place = str(getattr(pipeline.model, "name_or_path", "") or type(pipeline.model).__name__)
    return place if place.count("/") < 2 else place.rstrip("/").rpartition("/")[2]


def _is_a(source: object, module: str) -> bool:
    """Without importing transformers, for a classifier that may be none of its own."""
    return any(
        kind.__module__ == f"transformers.pipelines.{module}" for kind in type(source).__mro__
    )


class PipelinePredictor(Predictor):
    """It keeps its own settings, and texts are cut to what it reads."""

    def open(self) -> None:
        from inductive_bias.trainers.classifiers.trained import has_sigmoids, text_limit

        self.name = _name(self.source)
        independent = has_sigmoids(self.source.model, self.name)
        self._reading = Reading(self.name, self.classes, independent=independent)
        self._options: dict[str, object] = {"top_k": None, "truncation": True}
        with users_code(self.name):
            self._limit = text_limit(self.source.model, self.source.tokenizer, None)
            if (own := self._own_limit()) <= self._limit:
                self._limit = own
            else:
                self._options["max_length"] = self._limit

    def _own_limit(self) -> int:
        """A `max_length` that it was made with shows only in what it hands to the model."""
        from torch import nn

        def stop(_: nn.Module, __: object, inputs: dict[str, Any]) -> None:
            raise _Reached(inputs["input_ids"].shape[1])

        try:
            if isinstance(model := self.source.model, nn.Module):  # An ONNX model has no hooks.
                with model.register_forward_pre_hook(stop, with_kwargs=True):
                    self.source(_LONG_TEXT, **self._options)
        except _Reached as reached:
            return int(reached.args[0])
        return self._limit

    @staticmethod
    def accepts(source: object) -> bool:
        return _is_a(source, "base")

    def scores(self, rows: Sequence[Texts]) -> Scores:
        inputs = [t[0] if len(t) == 1 else {"text": t[0], "text_pair": t[1]} for t in rows]
        with users_code(self.name):
            output = self.source(inputs, **self._options)
        return self._reading.read(output, len(rows))

    def count_truncated(self, rows: Sequence[Texts]) -> int:
        columns = map(list, zip(*rows, strict=True))
        longer = self.source.tokenizer(*columns, truncation=True, max_length=self._limit + 1)
        return sum(len(ids) > self._limit for ids in longer["input_ids"])


class ZeroShotPredictor(Predictor):
    """It chooses among the table's classes, unless it was made with labels of its own."""

    def open(self) -> None:
        self.name, classes = _name(self.source), self.classes
        self._reading = Reading(self.name, classes)
        self._options: dict[str, object] = {}
        with users_code(self.name):
            try:
                self.source("a")
            except (TypeError, ValueError):  # It has no public way to ask for its own labels.
                names = [classes.spellings[name] for name in sorted(classes.counts)]
                self._options["candidate_labels"] = names
                self._options |= {"multi_label": True} if classes.several_a_row else {}

    @staticmethod
    def accepts(source: object) -> bool:
        return _is_a(source, "zero_shot_classification")

    def scores(self, rows: Sequence[Texts]) -> Scores:
        with users_code(self.name):
            output = self.source(["\n".join(texts) for texts in rows], **self._options)
        return self._reading.read([output] if isinstance(output, dict) else output, len(rows))
