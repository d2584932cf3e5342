"""A scikit-learn model of texts, or anything else with its `predict_proba` or `predict`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array, issparse

from inductive_bias.auditing.predictors.base import Predictor, plain_inputs, users_code
from inductive_bias.auditing.predictors.reading import Reading
from inductive_bias.auditing.predictors.scores import Scores, finite
from inductive_bias.datasets_scripts.tables.examples import Texts, incidence


class EstimatorPredictor(Predictor):
    def open(self) -> None:
        steps = [step for _, step in getattr(self.source, "steps", ())] or [self.source]
        self.name = " + ".join(type(step).__name__ for step in steps)
        self._reading = Reading(self.name, self.classes)
        self._columns: tuple[str, ...] | None = None

    @staticmethod
    def accepts(source: object) -> bool:
        return hasattr(source, "predict_proba") or hasattr(source, "predict")

    def _ask(self, method: str, rows: Sequence[Texts]) -> Any:
        with users_code(self.name):
            output = getattr(self.source, method)(plain_inputs(rows))
        return output.toarray() if issparse(output) else output

    def _classes(self, width: int) -> tuple[str, ...]:
        """`classes_`, if it can name the columns of a matrix."""
        names = np.asarray(getattr(self.source, "classes_", ()), object)
        return tuple(map(str, names)) if names.shape == (width,) else ()

    def _with_probabilities(self, decided: Scores, matrix: NDArray[np.float64]) -> Scores:
        if self._columns is None:
            self._columns = self._classes(matrix.shape[1])
            if not set(decided.labels) <= set(self._columns):
                # Its decisions show which column is which, where it makes each at least once.
                _, places = linear_sum_assignment(matrix.T @ decided.chosen, maximize=True)
                is_whole = len(decided.labels) == matrix.shape[1]
                self._columns = tuple(decided.labels[place] for place in places) * is_whole
        if not set(decided.labels) <= set(self._columns):
            return decided
        places = [[self._columns.index(label)] for label in decided.labels]
        chosen = decided.chosen @ incidence(places, len(self._columns))
        return Scores(self._columns, csr_array(matrix), chosen)

    def scores(self, rows: Sequence[Texts]) -> Scores:
        """`predict` decides, since it may have a threshold of its own."""
        methods = [name for name in ("predict", "predict_proba") if hasattr(self.source, name)]
        first, *others = (self._ask(method, rows) for method in methods)
        scores = self._reading.read(first, len(rows))
        shape = np.asarray(first, object).shape
        if shape == scores.chosen.shape and scores.labels[0] == "LABEL_0":
            scores = scores._replace(labels=self._classes(shape[1]) or scores.labels)
        matrix = np.asarray(others[0] if others else (), object)
        if matrix.ndim != 2 or len(matrix) != len(rows):
            return scores
        if shape == matrix.shape == scores.chosen.shape:  # A yes or no for each class.
            return scores._replace(probabilities=csr_array(finite(matrix)))
        return self._with_probabilities(scores, finite(matrix))
