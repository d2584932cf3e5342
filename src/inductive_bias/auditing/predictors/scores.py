"""A classifier's answers to some rows, under its own labels or the table's classes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from inductive_bias.datasets_scripts.tables.examples import Indices, incidence
from inductive_bias.errors import InputError

THRESHOLD = 0.5


class NotFiniteError(InputError):
    """From a model that was fine-tuned here, this means that its training diverged."""


class Scores(NamedTuple):
    """Rows by `labels`."""

    labels: tuple[str, ...]
    probabilities: csr_array
    chosen: csr_array
    independent: bool = False
    """Each label has a yes or no of its own, as behind a sigmoid."""

    @property
    def has_one_output(self) -> bool:
        return self.independent and len(self.labels) == 1

    @property
    def highest(self) -> Indices:
        """Each row's likeliest label, among those chosen if there are any."""
        return np.asarray((self.probabilities + self.chosen).argmax(axis=1))

    def take(self, rows: Indices) -> "Scores":
        return self._replace(probabilities=self.probabilities[rows], chosen=self.chosen[rows])


def finite(numbers: ArrayLike) -> NDArray[np.float64]:
    matrix = np.asarray(numbers, float)
    if not np.isfinite(matrix).all():
        raise NotFiniteError("The classifier's scores hold NaN or infinity. Check the model.")
    return matrix


def scores_of_probabilities(
    numbers: ArrayLike, labels: Iterable[object] | None, independent: bool
) -> Scores:
    """Labels that have no names are numbered."""
    matrix = finite(numbers)
    places = np.arange(matrix.shape[1])
    names = tuple(map(str, (f"LABEL_{place}" for place in places) if labels is None else labels))
    chosen = matrix > THRESHOLD if independent else places == matrix.argmax(axis=1)[:, None]
    return Scores(names, csr_array(matrix), csr_array(chosen).astype(np.int32), independent)


def scores_of_labels(lists: Sequence[Iterable[object]]) -> Scores:
    places: dict[str, int] = {}
    rows = [sorted({places.setdefault(str(label), len(places)) for label in ls}) for ls in lists]
    chosen = incidence(rows, len(places))
    return Scores(tuple(places), chosen.astype(float), chosen)
