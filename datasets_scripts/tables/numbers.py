"""A column of cells as numbers, with a decimal point or a decimal comma."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

# Commas that could all be marks of thousands are taken as that.
_SPELLINGS = (
    (re.compile(r"[-+]?([1-9]\d{0,2}(,\d{3})+|\d+)(\.\d+)?|"), str.maketrans("", "", ",")),
    (
        re.compile(r"[-+]?([1-9]\d{0,2}([. ]\d{3})+|\d+)(,\d+)?([eE][-+]?\d+)?|"),
        str.maketrans(",", ".", ". "),
    ),
)


def read_numbers(cells: Sequence[str]) -> NDArray[np.float64] | None:
    """An empty cell is NaN. `None` unless one way of writing numbers fits every other cell."""
    try:
        return np.array([cell or "nan" for cell in cells], float)
    except ValueError:
        for pattern, to_plain in _SPELLINGS:
            if all(map(pattern.fullmatch, cells)):
                return np.array([cell.translate(to_plain) or "nan" for cell in cells], float)
    return None
