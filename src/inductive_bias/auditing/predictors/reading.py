"""What a classifier returns, in any of the usual forms, as scores."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, softmax

from inductive_bias.auditing.predictors.scores import (
    THRESHOLD,
    Scores,
    finite,
    scores_of_labels,
    scores_of_probabilities,
)
from inductive_bias.datasets_scripts.tables.examples import Classes
from inductive_bias.errors import InputError

_ROUNDING = 1e-6
# What a softmax's shares can add up to once they are rounded.
_LEAST_TOTAL, _MOST_TOTAL = 0.7, 1.1


def _by_label(item: object) -> Mapping[object, object] | None:
    """A dict of scores, or what a `transformers` pipeline gives for one text."""
    if isinstance(item, Mapping):
        if {"labels", "scores"} <= item.keys():
            return dict(zip(item["labels"], item["scores"], strict=True))
        return {item["label"]: item.get("score", 1)} if "label" in item else item
    if isinstance(item, list) and item and all(isinstance(part, Mapping) for part in item):
        return {part.get("label"): part.get("score") for part in item}
    return None


def _is_vector(item: object, width: int) -> bool:
    if not isinstance(item, list | tuple) or len(item) != width:
        return False
    return all(isinstance(number, Real) for number in item)


def _plain(value: object) -> object:
    """Arrays, tensors and series as lists, and a DataFrame as its rows."""
    if hasattr(value, "columns") and hasattr(value, "to_dict"):
        return value.to_dict("records")
    return value.tolist() if hasattr(value, "tolist") else value


def are_scores(numbers: Iterable[float], classes: Classes) -> bool:
    """Whole numbers are labels, and so are numbers that spell a class, as 4.5 stars may."""
    return any(number % 1 and classes.find(str(number)) is None for number in numbers)


class Reading:
    """The kind of output is settled on the first answers, which should be those of every row."""

    def __init__(self, name: str, classes: Classes, *, independent: bool = False) -> None:
        """`independent` is for a classifier that is known to have a sigmoid on each output."""
        self._name, self._classes, self._independent = name, classes, independent
        self._settled: dict[str, bool] = {}

    def _once(self, question: str, answer: object) -> bool:
        return self._settled.setdefault(question, bool(answer))

    def _stays(self, question: str, answer: object, first: str) -> bool:
        """A later yes shows that a first no was wrong."""
        if not self._once(question, answer) and answer:
            raise InputError(
                f"The numbers of {self._name} looked like {first} on the table's rows, and are "
                "none on edited rows. Have it give probabilities from 0 to 1, or class names."
            )
        return self._settled[question]

    def numbers(
        self, numbers: ArrayLike, labels: Iterable[object] | None = None, *, whole: bool = True
    ) -> Scores:
        """Rows by labels, as probabilities or logits. Unless `whole`, a row lacks its lowest."""
        matrix = finite(numbers)
        low, high, totals = matrix.min(), matrix.max(), matrix.sum(axis=1)
        logits = self._stays("logits", low < 0 or high > 1 + _ROUNDING, "probabilities")
        no_softmax = totals.max() > _MOST_TOTAL or (whole and totals.min() < _LEAST_TOTAL)
        seems_so = self._classes.several_a_row if logits else no_softmax
        independent = self._once(
            "independent", self._independent or seems_so or matrix.shape[1] == 1
        )
        if logits and independent and self._once("never negative", low >= 0):
            raise InputError(
                f"The numbers of {self._name} run from {low:g} to {high:g}, so they are no "
                "probabilities, and as logits they always say yes. Have it give shares from 0 to 1."
            )
        if logits:
            matrix = expit(matrix) if independent else softmax(matrix, axis=1)
        return scores_of_probabilities(matrix, labels, independent)

    def _named(self, rows: Sequence[Mapping[object, object]], in_lists: bool) -> Scores | None:
        labels = sorted({label for row in rows for label in row}, key=str)
        if all(len(row) == 1 for row in rows):
            tops = [top for row in rows for top in row.values() if isinstance(top, float)]
            # A softmax's winner says little of the others, but is never far below an equal share.
            low = sum(top < THRESHOLD / len(labels) for top in tops)
            if not self._once("one output", len(labels) == 1 and (in_lists or low)):
                if self._once("top sigmoid", low > len(rows) / 10):
                    raise InputError(
                        f"The answers of {self._name} hold only the highest of several separate "
                        "outputs, which is often a no. Give them all: for a pipeline, top_k=None."
                    )
                return scores_of_labels(rows)
        matrix = [[row.get(label, 0) for label in labels] for row in rows]
        if not _is_vector(matrix[0], len(labels)):
            return None
        whole = all(len(row) == len(labels) for row in rows)
        return self.numbers(np.array(matrix, float), labels, whole=whole)

    def _items(self, items: list[object]) -> Scores | None:
        if all(isinstance(item, Real) for item in items):
            numbers = np.array(items, float)
            if self._stays("scores", are_scores(numbers.tolist(), self._classes), "labels"):
                return self.numbers(numbers[:, None])
        if all(isinstance(item, str | Real) for item in items):
            return scores_of_labels([[item] for item in items])
        dicts = [found for item in items if (found := _by_label(item))]
        if len(dicts) == len(items):
            return self._named(dicts, isinstance(items[0], list))
        lists = [item for item in items if isinstance(item, list | tuple | set)]
        if len(lists) < len(items):
            return None
        if lists[0] and all(_is_vector(item, len(lists[0])) for item in lists):
            matrix = np.array(lists, float)
            flags = matrix.shape[1] > 1 and np.isin(matrix, (0, 1)).all()
            if self._once("vectors", (matrix % 1).any() or flags):
                return self.numbers(matrix)
        self._once("vectors", False)
        return scores_of_labels(lists)

    def read(self, output: object, rows: int) -> Scores:
        output = _plain(output)
        one_each = isinstance(output, Iterable) and not isinstance(output, str | Mapping)
        items = list(map(_plain, output)) if one_each and isinstance(output, Iterable) else None
        try:
            scores = self._items(items) if items and len(items) == rows else None
        except (TypeError, ValueError) as error:
            if isinstance(error, InputError):
                raise
            scores = None
        if scores is None:
            size = "" if items is None else f" of {len(items):,}"
            raise InputError(
                f"For a list of {rows:,} texts, {self._name} gave a {type(output).__name__}{size}: "
                f"{output!r:.100}. It must give one answer for each: a label, a list of labels, a "
                "probability, a list of probabilities, or a dict from labels to probabilities."
            )
        return scores
