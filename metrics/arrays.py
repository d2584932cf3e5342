"""Features and labels as people have them, checked and turned into plain arrays."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np

from .calibration import Floats
from .code_length import NonFiniteError


def as_features(values: Any) -> Floats:
    """Finite floats, rows by dimensions. A flat sequence is one dimension."""
    plain = _plain(values)
    try:
        array = np.asarray(plain)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"found {array.dtype}")
        if array.dtype != np.float32:
            array = array.astype(np.float32 if array.itemsize <= 2 else np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(
            f"The features must be real numbers, with as many in every row ({error})."
        ) from None
    if array.ndim == 1:
        array = array[:, None]
    if array.ndim != 2 or array.shape[1] == 0:
        raise ValueError(
            f"The features must be rows by dimensions, not of shape {array.shape}. "
            "Pool the tokens of each row into one vector first."
        )
    broken = np.flatnonzero(~np.isfinite(array).all(axis=1))
    if len(broken):
        raise NonFiniteError(
            f"The features hold NaN or infinity in {len(broken)} of {len(array)} rows, first in "
            f"row {broken[0]}. Fix or remove those rows."
        )
    return array


def label_names(values: Any) -> list[str]:
    """One name for each row's class. 1, 1.0, True and "1" are the same class."""
    plain = _plain(values)
    if isinstance(plain, str | bytes) or not np.iterable(plain):
        raise ValueError("The labels must be a sequence, with one label for each row.")
    names = [_label_name(label, row) for row, label in enumerate(plain)]
    if "-100" in names:
        raise ValueError(
            f"The label of row {names.index('-100')} is -100, which marks a row to ignore, and is "
            "no class. Leave those rows out of both the features and the labels."
        )
    return names


def check_lengths(rows: int, labels: int) -> None:
    if rows != labels:
        raise ValueError(
            f"Unequal lengths: {rows} rows of features but {labels} labels. "
            "Give one label for each row."
        )


def _label_name(label: Any, row: int) -> str:
    if isinstance(label, np.generic | np.ndarray):
        label = label.tolist()
    if isinstance(label, list | tuple) and len(label) == 1:
        return _label_name(label[0], row)
    if isinstance(label, bytes):
        return label.decode(errors="backslashreplace")
    if isinstance(label, str):
        return label
    if isinstance(label, Integral):
        return str(int(label))
    if isinstance(label, Real) and math.isfinite(label):
        return str(math.floor(label) if label == math.floor(label) else label)
    raise ValueError(
        f"The label of row {row} is {label!r:.60}. Each row needs one class, as a string or a "
        "number: none may be missing or one-hot."
    )


def _plain(values: Any) -> Any:
    """Unwrap tensors, sparse matrices, frames and lazy columns, without importing their owners."""
    if hasattr(values, "detach"):
        tensor = values.detach().cpu()
        # numpy has no bfloat16.
        narrow = tensor.is_floating_point() and tensor.element_size() < 4
        return (tensor.float() if narrow else tensor).numpy()
    if hasattr(values, "toarray"):
        return values.toarray()
    if np.ma.is_masked(values):
        return np.where(values.mask, None, values.data)
    if hasattr(values, "__array__"):
        array = np.asarray(values)
        return list(array) if array.dtype == object and array.ndim == 1 else array
    if isinstance(values, str | bytes) or not np.iterable(values):
        return values
    items = list(values)
    nested = items and isinstance(items[0], list | tuple) and items[0]
    if items and hasattr(items[0][0] if nested else items[0], "detach"):
        return [_plain(item) for item in items]
    return items
