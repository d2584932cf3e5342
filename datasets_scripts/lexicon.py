"""The word lists in `words/`. They are model-written."""

import csv
import re
from importlib.resources import files
from typing import NamedTuple


class Noun(NamedTuple):
    singular: str
    plural: str
    relational: bool
    """It takes an "of" phrase: "the aunt of the pilot"."""

    def form(self, plural: bool) -> str:
        return self.plural if plural else self.singular


class Verb(NamedTuple):
    base: str
    third_singular: str
    past: str
    takes: frozenset[str]
    """Its complements: "object", "bare" (none), "that" and "wh" (clauses)."""
    event: bool
    """It names an event, not a state, so it goes with "ever" and with a manner."""

    def form(self, *, third_singular: bool, past: bool = False) -> str:
        if past:
            return self.past
        return self.third_singular if third_singular else self.base


def read_lines(name: str) -> tuple[str, ...]:
    path = files("inductive_bias.datasets_scripts") / "words" / name
    return tuple(path.read_text(encoding="utf-8").splitlines())


def read_nouns(name: str) -> tuple[Noun, ...]:
    return tuple(
        Noun(row["singular"], row["plural"], row["relational"] == "yes")
        for row in csv.DictReader(read_lines(name), delimiter="\t")
    )


def read_verbs(name: str) -> tuple[Verb, ...]:
    return tuple(
        Verb(
            row["base"],
            row["third_singular"],
            row["past"],
            frozenset(row["takes"].split()),
            row["aspect"] == "event",
        )
        for row in csv.DictReader(read_lines(name), delimiter="\t")
    )


NOUNS = read_nouns("nouns.tsv")
VERBS = read_verbs("verbs.tsv")
ADJECTIVES = read_lines("adjectives.txt")
TIME_ADVERBS = read_lines("time_adverbs.txt")
STANCE_ADVERBS = read_lines("stance_adverbs.txt")
MANNER_ADVERBS = read_lines("manner_adverbs.txt")
NAMES = read_lines("names.txt")
FUNCTION_WORDS = read_lines("function_words.txt")
# Listed as needing one object, but also heard with none ("the film surprises") or with two.
LOOSE_VERBS = read_lines("loose_verbs.txt")

_WORD = re.compile(r"\w+")


def words_of(sentence: str) -> list[str]:
    """Lower-cased, without punctuation."""
    return _WORD.findall(sentence.lower())


def as_sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
