"""The usable rows of a user's table: their texts and their classes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from inductive_bias.datasets_scripts.tables.labels import (
    TRUTH_AS_NUMBER,
    LabelSet,
    label_key,
    label_sets,
    listed,
)
from inductive_bias.datasets_scripts.tables.limits import MAX_CLASSES
from inductive_bias.datasets_scripts.tables.reader import Table
from inductive_bias.datasets_scripts.tables.words import fold
from inductive_bias.errors import InputError

Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
Texts = tuple[str, ...]
"""One row's text, or its two."""

AFFIRMATIVE = ("1", "true", "yes", "pos", "positive")


def mask_of(values: Iterable[object]) -> Mask:
    return np.fromiter(map(bool, values), dtype=bool)


def incidence(lists: Sequence[Sequence[int]], columns: int) -> csr_array:
    """A matrix with a 1 wherever a row's list names a column."""
    ends = np.cumsum([0, *map(len, lists)], dtype=np.int32)
    places = np.fromiter(chain.from_iterable(lists), np.int32, ends[-1])
    return csr_array((np.ones(len(places), np.int32), places, ends), shape=(len(lists), columns))


def column_mask(matrix: csr_array, column: int) -> Mask:
    return np.asarray(matrix @ (np.arange(matrix.shape[1]) == column) > 0)


def row_codes(matrix: csr_array) -> NDArray[np.uint64]:
    """Equal for rows with the same columns. Among two columns, a row's code is its column."""
    weights = np.random.default_rng(0).integers(1, 2**63, matrix.shape[1], dtype=np.uint64)
    if matrix.shape[1] == 2 and (np.diff(matrix.indptr) == 1).all():
        return column_mask(matrix, 1).astype(np.uint64)
    return np.asarray(matrix.astype(np.uint64) @ weights)


@dataclass(frozen=True)
class Classes:
    """The classes that an audit tells apart."""

    names: tuple[str, ...]
    """Of two, the second is the positive one."""
    counts: Counter[str]
    """The rows of each class in the table, before any is set against the rest."""
    spellings: Mapping[str, str]
    aliases: Mapping[str, str]
    """A data set's own number for a class's name, or its name for a number."""
    several_a_row: bool = False
    """Whether a row of the table may have several classes, or none."""
    against_rest: bool = False

    @property
    def multi_label(self) -> bool:
        return self.several_a_row and not self.against_rest

    def find(self, label: str) -> str | None:
        """The table's class that `label` spells."""
        key = label_key(label)
        truths = {**TRUTH_AS_NUMBER, **{number: word for word, number in TRUTH_AS_NUMBER.items()}}
        spelled = (key, self.aliases.get(key), truths.get(key))
        return next((name for name in spelled if name in self.counts), None)

    def find_all(self, labels: Iterable[str]) -> dict[str, str | None]:
        """All are read one way: a class may be named `1` while another has the number 1."""
        keys = {label: label_key(label) for label in labels}
        others = {label: self.aliases.get(key) for label, key in keys.items()}
        if set(keys.values()) - self.counts.keys() and set(others.values()) <= self.counts.keys():
            return others
        return {label: self.find(label) for label in keys}

    def words(self, chosen: Mask) -> str:
        """The classes that a row of a matrix marks."""
        return ", ".join(compress(self.names, chosen)) or "none of these classes"

    def places(self, labels: LabelSet) -> list[int]:
        if self.against_rest:
            return [int(self.names[1] in labels)]
        return sorted({self.names.index(label) for label in labels if label in self.names})


@dataclass(frozen=True)
class Examples:
    table: Table
    text_columns: tuple[str, ...]
    label_column: str
    table_rows: Indices
    """Where each row is in the table."""
    dropped: dict[str, int]
    texts: tuple[list[str], ...]
    """One list for each text column."""
    classes: Classes
    counts: Counter[str]
    """The rows of each class in this table."""
    labels: csr_array
    """Rows by classes."""

    def __len__(self) -> int:
        return len(self.table_rows)

    def members(self, place: int) -> Mask:
        return column_mask(self.labels, place)

    @cached_property
    def positive(self) -> Mask:
        if len(self.classes.names) > 2 or self.classes.multi_label:
            raise InputError(
                f"Column {self.label_column!r} holds {len(self.classes.names):,} classes: "
                f"{listed(self.classes.counts)}. Pick one to set against the rest with --positive."
            )
        return self.members(1)

    @cached_property
    def folded(self) -> tuple[list[str], ...]:
        return tuple(list(map(fold, column)) for column in self.texts)

    def column(self, name: str) -> list[str]:
        return self.table.peek(name, self.table_rows.tolist())

    def row(self, row: int) -> Texts:
        return tuple(column[row] for column in self.texts)

    def take(self, rows: Indices) -> "Examples":
        places = rows.tolist()
        texts = tuple([column[row] for row in places] for column in self.texts)
        return replace(
            self, table_rows=self.table_rows[rows], texts=texts, labels=self.labels[rows]
        )

    def excerpt(self, row: int) -> str:
        texts = [" ".join(text.split()) for text in self.row(row)]
        return " | ".join(text if len(text) <= 200 else text[:197] + "..." for text in texts)


def _choose_classes(found: Classes, positive: str | None, column: str) -> Classes:
    counts = found.counts
    if len(counts) < 2 and not (counts and found.multi_label):
        raise InputError(
            f"Column {column!r} holds one class, {listed(counts)}, and an audit needs two."
        )
    if positive is None and len(counts) > MAX_CLASSES:
        raise InputError(
            f"Column {column!r} holds {len(counts):,} classes, and the limit is {MAX_CLASSES:,}. "
            "Check --label, or set one class against the rest with --positive."
        )
    if positive is None and (len(counts) > 2 or (found.multi_label and len(counts) > 1)):
        return replace(found, names=tuple(sorted(counts)))
    usual = next((name for name in AFFIRMATIVE if name in counts), max(counts))
    chosen = usual if positive is None else found.find(positive)
    if chosen is None:
        raise InputError(
            f"No row has the label {positive!r}. Column {column!r} holds: {listed(counts)}."
        )
    if len(counts) == 2 and not found.multi_label:
        return replace(found, names=(*counts.keys() - {chosen}, chosen))
    return replace(found, names=(f"not {chosen}", chosen), against_rest=True)


def read_examples(
    table: Table,
    text_columns: Sequence[str],
    label_column: str,
    positive: str | None,
    numbered_classes: Sequence[str] = (),
    separator: str | None = None,
    minus_one: str | None = None,
    like: Classes | None = None,
) -> Examples:
    """`like` holds the classes of a first table, when this is a second sample of the same task."""
    texts, cells = [table.column(name) for name in text_columns], table.column(label_column)
    if positive is not None and label_key(positive) == "-1":
        minus_one = minus_one or "class"
    elif like is not None and minus_one is None and "-1" in like.counts:
        minus_one = "class"
    elif numbered_classes:
        minus_one = minus_one or ("class" if "-1" in numbered_classes else "missing")
    sets, spellings = label_sets(dict.fromkeys(cells), label_column, separator, minus_one)
    has_text = np.all([mask_of(column) for column in texts], axis=0)
    kept = (has_text & mask_of(map(sets.__contains__, cells))).tolist()
    if not any(kept):
        raise InputError(
            f"No row of {table.source} has both a text in {' and '.join(map(repr, text_columns))} "
            f"and a label in {label_column!r}. Check --text and --label."
        )
    cells = list(compress(cells, kept))
    distinct = Counter(cells)
    counts: Counter[str] = Counter()
    for cell, count in distinct.items():
        counts.update(dict.fromkeys(sets[cell], count))
    numbers = {str(number): label_key(name) for number, name in enumerate(numbered_classes)}
    aliases = {name: number for number, name in numbers.items()} | numbers
    several_a_row = any(len(sets[cell]) != 1 for cell in distinct)
    classes = Classes((), counts, spellings, aliases, several_a_row)
    if like is None:
        classes = _choose_classes(classes, positive, label_column)
    else:
        found = like.find_all(counts)
        known = {key: found[key] or like.find(aliases.get(key, key)) for key in counts}
        unknown = Counter({key: count for key, count in counts.items() if known[key] is None})
        if len(unknown) == len(counts) or (unknown and len(like.counts) == 2):
            raise InputError(
                f"{table.source} has the labels {listed(unknown)}, and the first table has "
                f"{listed(like.counts)}. Give both the same labels."
            )
        if unknown:
            table.notes.append(f"Classes that the first table lacks: {listed(unknown)}.")
        classes, sets = like, {c: tuple(known[key] or key for key in sets[c]) for c in distinct}
    places = {cell: place for place, cell in enumerate(distinct)}
    of_cells = incidence([classes.places(sets[cell]) for cell in distinct], len(classes.names))
    rows, with_text = np.flatnonzero(kept), int(has_text.sum())
    return Examples(
        table=table,
        text_columns=tuple(text_columns),
        label_column=label_column,
        table_rows=rows,
        dropped={"no_text": len(table) - with_text, "no_label": with_text - len(rows)},
        texts=tuple(list(compress(column, kept)) for column in texts),
        classes=classes,
        counts=counts,
        labels=of_cells[np.array([places[cell] for cell in cells])],
    )
