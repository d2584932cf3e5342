"""The word lists in `words/`. They are model-written.

Training rows use the plain lists, `test_new` those named `new_*`, and lessons `spare_*`.
"""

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
    """Its complements: "object", "bare" (none), "that" and "wh" (clauses), "infinitive" (after
    an object: "urge him to go"), or a preposition."""
    event: bool
    """It names an event, not a state, so it goes with "ever" and with a manner."""

    def form(self, *, third_singular: bool, past: bool = False) -> str:
        if past:
            return self.past
        return self.third_singular if third_singular else self.base

    @property
    def needs_one_object(self) -> bool:
        """Only then is a missing object a gap, and a present one none."""
        return self.takes == {"object"} and self.base not in LOOSE_VERBS

    @property
    def past_is_participle(self) -> bool:
        return self.base not in ("forget", "know", "see", "sing", "speak", "swear", "swim")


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

NEW_NOUNS = read_nouns("new_nouns.tsv")
NEW_VERBS = read_verbs("new_verbs.tsv")
NEW_ADJECTIVES = read_lines("new_adjectives.txt")
NEW_NAMES = read_lines("new_names.txt")
OCCASIONS = read_lines("occasions.txt")

IS_PLURAL = {noun.form(plural): plural for noun in NOUNS + NEW_NOUNS for plural in (False, True)}
VERB_OF = {form: verb for verb in VERBS + NEW_VERBS for form in verb[:3]}
PREPOSITIONS_OF_VERBS = frozenset(("at", "into", "to", "with"))
NEGATIONS = frozenset(("no", "not", "neither", "few", "nobody"))

_WORD = re.compile(r"\w+")


def words_of(sentence: str) -> list[str]:
    """Lower-cased, without punctuation."""
    return _WORD.findall(sentence.lower())


def as_sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}{'' if text.endswith('?') else '.'}"
