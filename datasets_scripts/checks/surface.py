"""Texts as flat arrays of tokens and letters, so that millions of features are counted at once."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inductive_bias.datasets_scripts.tables.words import TOKEN, WORD

Integers = NDArray[np.int64]

# A word in this share of the rows is a function word too, so that every language has some.
FUNCTION_WORD_SHARE = 0.25
# Of a longer text, the checks read this many tokens from the start and as many from the end.
END_TOKENS = 128


class Column(NamedTuple):
    """One part of many features, such as their first word."""

    codes: Integers
    names: Sequence[str] | range

    def at(self, places: Integers) -> "Column":
        return Column(self.codes[places], self.names)

    @classmethod
    def of(cls, items: Sequence[str]) -> "Column":
        codes = {item: code for code, item in enumerate(dict.fromkeys(items))}
        return cls(np.fromiter(map(codes.__getitem__, items), np.int64, len(items)), list(codes))

    @classmethod
    def of_counts(cls, counts: Integers) -> "Column":
        return cls(counts, range(int(counts.max(initial=0)) + 1))


class Stream:
    """The items of many rows, end to end."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        lengths = np.array([len(row) for row in rows], dtype=np.int64)
        self.items = Column.of([item for row in rows for item in row])
        self.row = np.repeat(np.arange(len(rows)), lengths)
        self.from_start = np.arange(len(self.row)) - (lengths.cumsum() - lengths)[self.row]
        self.from_end = lengths[self.row] - 1 - self.from_start

    def starts_of_runs(self, size: int) -> Integers:
        return np.flatnonzero(self.from_end >= size - 1)


class Surface:
    """Lower-cased texts. A token is a word, a mark, or a letter of a script without spaces."""

    def __init__(self, texts: Sequence[str], function_words: Collection[str]) -> None:
        whole = [list(map("".join, TOKEN.findall(text.lower()))) for text in texts]
        rows = [row[:END_TOKENS] + row[END_TOKENS:][-END_TOKENS:] for row in whole]
        words = [list(filter(WORD.match, row)) for row in whole]
        self.rows = len(rows)
        self.lengths = np.array([len(row) for row in words], dtype=np.int64)
        self.words = Stream(words)
        self.tokens = Stream([["<start>", *row, "<end>"] for row in rows])
        self.letters = Stream([f" {' '.join(row)} " for row in rows])

        rows_with = Counter(token for row in rows for token in dict.fromkeys(row))
        common = {
            token
            for token, count in rows_with.items()
            if count >= FUNCTION_WORD_SHARE * len(rows)
            or token in function_words
            or not WORD.match(token)
        }
        is_common = np.array([name in common for name in self.tokens.items.names])
        self.function_words = np.flatnonzero(is_common[self.tokens.items.codes])
        """Their places among the tokens."""

    def endings(self, letters: int) -> Column:
        """The last letters of each token."""
        tokens = self.tokens.items
        return Column.of([str(name)[-letters:] for name in tokens.names]).at(tokens.codes)
