"""A user's `transformers` pipeline, with its own settings, and texts cut to what it reads."""

from collections.abc import Sequence
from typing import Any

from torch import nn

from inductive_bias.datasets_scripts.tables.examples import Texts
from inductive_bias.trainers.classifiers.trained import text_limit

_LONG_TEXT = "a " * 20_000


class _Reached(Exception):
    """Ends a call once its input has reached the model."""


def has_own_labels(zero_shot: Any) -> bool:
    try:
        zero_shot("a")
    except (TypeError, ValueError):  # It has no public way to ask.
        return False
    return True


class CuttingPipeline:
    def __init__(self, pipeline: Any) -> None:
        self._pipeline = pipeline
        self._options: dict[str, object] = {"top_k": None, "truncation": True}
        self._limit = text_limit(pipeline.model, pipeline.tokenizer, None)
        if (own := self._own_limit()) <= self._limit:
            self._limit = own
        else:
            self._options["max_length"] = self._limit

    def _own_limit(self) -> int:
        """A `max_length` that it was made with shows only in what it hands to the model."""

        def stop(_: nn.Module, __: object, inputs: dict[str, Any]) -> None:
            raise _Reached(inputs["input_ids"].shape[1])

        try:
            if isinstance(model := self._pipeline.model, nn.Module):  # An ONNX model has no hooks.
                with model.register_forward_pre_hook(stop, with_kwargs=True):
                    self._pipeline(_LONG_TEXT, **self._options)
        except _Reached as reached:
            return int(reached.args[0])
        return self._limit

    def __call__(self, rows: Sequence[Texts]) -> object:
        inputs = [t[0] if len(t) == 1 else {"text": t[0], "text_pair": t[1]} for t in rows]
        return self._pipeline(inputs, **self._options)

    def count_truncated(self, rows: Sequence[Texts]) -> int:
        columns = map(list, zip(*rows, strict=True))
        longer = self._pipeline.tokenizer(*columns, truncation=True, max_length=self._limit + 1)
        return sum(len(ids) > self._limit for ids in longer["input_ids"])
