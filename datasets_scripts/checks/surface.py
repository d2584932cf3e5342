"""Texts as flat arrays of tokens and letters, so that millions of features are counted at once."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow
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

    def __init__(self, items: Column, lengths: Integers) -> None:
        self.items = items
        self.row = np.repeat(np.arange(len(lengths)), lengths)
        self.from_start = np.arange(len(self.row)) - (lengths.cumsum() - lengths)[self.row]
        self.from_end = lengths[self.row] - 1 - self.from_start

    @classmethod
    def of_words(cls, rows: Sequence[Sequence[str]]) -> "Stream":
        return cls(Column.of(list(chain.from_iterable(rows))), _lengths(rows))

    @classmethod
    def of_letters(cls, rows: Sequence[str]) -> "Stream":
        points = np.frombuffer("".join(rows).encode("utf-32-le", "surrogatepass"), "<u4")
        distinct, codes = numbered(points.astype(np.int64))
        return cls(Column(codes, list(map(chr, distinct))), _lengths(rows))

    def starts_of_runs(self, size: int) -> Integers:
        return np.flatnonzero(self.from_end >= size - 1)


def _lengths(rows: Sequence[Sequence[str]]) -> Integers:
    return np.fromiter(map(len, rows), np.int64, len(rows))


def numbered(values: Integers) -> tuple[Integers, Integers]:
    """The distinct values, and each value's place among them. Hashing is quicker than a sort."""
    encoded = pyarrow.array(values).dictionary_encode()
    return encoded.dictionary.to_numpy(), encoded.indices.to_numpy().astype(np.int64)


@lru_cache(maxsize=2**16)
def _tokens(unspaced: str) -> tuple[str, ...]:
    return tuple(map("".join, TOKEN.findall(unspaced)))


@lru_cache(maxsize=2**16)
def _is_word(token: str) -> bool:
    return bool(WORD.match(token))


def tokens_of(text: str) -> list[str]:
    """Lower-cased. A token is a word, a mark, or a letter of a script without spaces."""
    return list(chain.from_iterable(map(_tokens, text.lower().split())))


def words_among(tokens: Sequence[str]) -> list[str]:
    return list(filter(_is_word, tokens))


class Surface:
    """The words, tokens and letters of one text from each row."""

    def __init__(self, texts: Sequence[str], function_words: Collection[str]) -> None:
        whole = list(map(tokens_of, texts))
        rows = [row[:END_TOKENS] + row[END_TOKENS:][-END_TOKENS:] for row in whole]
        words = list(map(words_among, whole))
        self.rows = len(rows)
        self.lengths = _lengths(words)
        self.words = Stream.of_words(words)
        self.tokens = Stream.of_words([["<start>", *row, "<end>"] for row in rows])
        self.letters = Stream.of_letters([f" {' '.join(row)} " for row in rows])

        rows_with = Counter(chain.from_iterable(map(set, rows)))
        common = {
            token
            for token, count in rows_with.items()
            if count >= FUNCTION_WORD_SHARE * len(rows)
            or token in function_words
            or not _is_word(token)
        }
        is_common = np.array([name in common for name in self.tokens.items.names])
        self.function_words = np.flatnonzero(is_common[self.tokens.items.codes])
        """Their places among the tokens."""

    def endings(self, letters: int) -> Column:
        """The last letters of each token."""
        tokens = self.tokens.items
        return Column.of([str(name)[-letters:] for name in tokens.names]).at(tokens.codes)
