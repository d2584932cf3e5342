"""The rows that cues are proposed from, and the terms of their texts."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex
from scipy.sparse import csc_array

from inductive_bias.datasets_scripts.tables.examples import Examples, Indices
from inductive_bias.datasets_scripts.tables.words import LETTER, TOKEN

MAX_ROWS = 50_000
MAX_BYTES = 10_000_000
MIN_ROWS_WITH = 5
AT_THE_END = "\n"
"""Follows a mark that ends its text. No other term holds a line break."""

_MOSTLY = 0.8
_ASCII_TOKEN = re.compile(r"(\w+)()|(\S)", re.ASCII)
"""`TOKEN`, several times faster."""
_CONTRACTION = regex.compile(rf"{LETTER}+'{LETTER}+", regex.V1)


class Terms(NamedTuple):
    names: list[str]
    rows: csc_array


def _terms_of(folded: str) -> set[str]:
    """Words, pairs of words and marks. Where there are no spaces, runs of up to three letters."""
    tokens = (_ASCII_TOKEN if folded.isascii() else TOKEN).findall(folded)
    words, letters, marks = zip(*tokens, strict=True) if tokens else ((), (), ("",))
    found = {*words, *marks, *(f"{a} {b}" for a, b in pairwise(words) if a and b)}
    if any(letters):
        pairs = [a + b if a and b else "" for a, b in pairwise(letters)]
        found.update(letters, pairs)
        found.update(ab + c for ab, c in zip(pairs, letters[2:], strict=False) if ab and c)
    if "'" in folded:
        found.update(_CONTRACTION.findall(folded))
    if marks[-1]:
        found.add(marks[-1] + AT_THE_END)
    return found - {""}


def _without_fragments(terms: Terms) -> Terms:
    """The "t" of "don't" is no word, though a pattern for whole words finds it."""
    counts = dict(zip(terms.names, terms.rows.sum(axis=0).tolist(), strict=True))
    inside: Counter[str] = Counter()
    for name in filter(_CONTRACTION.fullmatch, terms.names):
        inside.update(dict.fromkeys(name.split("'"), counts[name]))
    fragments = {part for part, n in inside.items() if n >= _MOSTLY * counts.get(part, 0)}
    kept = [place for place, name in enumerate(terms.names) if fragments.isdisjoint(name.split())]
    return Terms([terms.names[place] for place in kept], terms.rows[:, kept])


class Sample:
    def __init__(self, examples: Examples, rows: Indices, reserved: Collection[str] = ()) -> None:
        """The first of `rows`, up to the limits. `reserved` columns are not searched."""
        rows = rows[:MAX_ROWS]
        sizes = np.cumsum([len("".join(examples.row(row)).encode()) for row in rows.tolist()])
        self.examples = examples.take(rows[sizes <= MAX_BYTES])
        self.reserved = {*examples.text_columns, examples.label_column, *reserved}
        self.column_limit: int | None = None
        """How many other columns were searched, if not all were."""

    def __len__(self) -> int:
        return len(self.examples)

    @cached_property
    def terms(self) -> list[Terms]:
        """For each text column. A small table keeps its rare terms, for use as controls."""
        from sklearn.feature_extraction.text import CountVectorizer

        found = []
        for column in self.examples.folded:
            fewest = MIN_ROWS_WITH if len(self) >= 1000 else 1
            counter = CountVectorizer(analyzer=_terms_of, min_df=fewest, dtype=np.int32)
            try:
                rows = csc_array(counter.fit_transform(column))
                names = counter.get_feature_names_out().tolist()
                found.append(_without_fragments(Terms(names, rows)))
            except ValueError:  # No term is frequent enough.
                found.append(Terms([], csc_array((len(self), 0), dtype=np.int32)))
        return found
