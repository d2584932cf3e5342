"""Which rows are for training and which are held out. Only a row's text decides."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from inductive_bias.datasets_scripts.tables.examples import Examples, Indices, Mask, row_codes
from inductive_bias.datasets_scripts.tables.near_duplicates import near_duplicates

MIN_ROWS_TO_SPLIT = 100
TEST_PERCENT = 30
VALIDATION_PERCENT = 10

Hashes = NDArray[np.uint64]


@dataclass(frozen=True)
class Partition:
    """Distinct rows, each set in a scrambled order, so that any start of it is a fair sample."""

    train: Indices
    validation: Indices
    test: Indices
    independent: Indices
    """Of all three sets, one row for each group of near-duplicates with one label.

    Statistical tests use no others, and nor do the held-out sets.
    """
    near_duplicates: int
    """Distinct rows that are not among those."""
    duplicates: int
    """Rows that repeat an earlier row's texts and label."""
    conflicts: int
    """Texts that occur with different labels."""
    shared: int
    """Held-out rows that were set aside, because one of their two texts is in another set."""

    @property
    def independent_train(self) -> Indices:
        return self.train[np.isin(self.train, self.independent)]


def _plain(text: str) -> str:
    # Most texts have single spaces alone, and it is quicker to see that than to split them.
    is_plain = text.isprintable() and "  " not in text
    return (text.strip() if is_plain else " ".join(text.split())).casefold()


def _hashes(texts: Sequence[str]) -> Hashes:
    digests = b"".join(blake2b(_plain(text).encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(digests, dtype="<u8")


def _group_hashes(texts: Sequence[str], hashes: Hashes) -> Hashes:
    """For each text, the lowest hash among its near-duplicates."""
    distinct, rows, inverse = np.unique(hashes, return_index=True, return_inverse=True)
    return distinct[near_duplicates(texts, rows)][inverse]


def _joined(hashes: Sequence[Hashes]) -> Hashes:
    # Multiplying wraps around, and tells the pair (a, b) from (b, a).
    return hashes[0] if len(hashes) == 1 else hashes[0] * np.uint64(3) + hashes[1]


def shared_rows(examples: Examples, others: Examples) -> Mask:
    """For each row, whether its first text is, or nearly is, that of one of the `others`."""
    texts = examples.texts[0] + others.texts[0]
    groups = _group_hashes(texts, _hashes(texts))
    return np.isin(groups[: len(examples)], groups[len(examples) :])


def partition(
    examples: Examples,
    test_percent: int = TEST_PERCENT,
    validation_percent: int = VALIDATION_PERCENT,
) -> Partition:
    """Split by a hash of the first text, so that a row keeps its set when the file grows.

    Near-duplicates follow one of them, which a larger file may change.
    """
    exact, labels = [_hashes(column) for column in examples.texts], row_codes(examples.labels)
    hashes = list(map(_group_hashes, examples.texts, exact))
    _, rows = np.unique(_joined(exact) + labels, return_index=True)
    duplicates = len(examples) - len(rows)
    conflicts = int((np.diff(np.sort(_joined(exact)[rows])) == 0).sum())
    independent = rows[np.unique((_joined(hashes) + labels)[rows], return_index=True)[1]]
    counts = (independent, len(rows) - len(independent), duplicates, conflicts)
    if len(independent) < MIN_ROWS_TO_SPLIT:
        return Partition(rows, rows[:0], rows[:0], *counts, shared=0)

    def apart(held_out: Indices, others: Indices) -> Indices:
        seen = np.concatenate([column[others] for column in hashes])
        shared: Mask = np.any([np.isin(column[held_out], seen) for column in hashes], axis=0)
        return held_out[~shared]

    percentile = hashes[0] % np.uint64(100)
    is_test = percentile < test_percent
    is_train = percentile >= test_percent + validation_percent
    train = rows[is_train[rows]]
    validation = independent[(~is_train & ~is_test)[independent]]
    test = independent[is_test[independent]]
    held_out = len(validation) + len(test)
    if len(hashes) > 1:
        validation = apart(validation, train)
        test = apart(test, np.concatenate([train, validation]))
    return Partition(train, validation, test, *counts, held_out - len(validation) - len(test))
