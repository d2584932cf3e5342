"""The word lists of `nli` and `sentiment`. They are model-written.

Each task has two vocabularies with no word in common: one for training, and one for `test_new`.
"""

import csv
from collections.abc import Mapping
from typing import NamedTuple

from inductive_bias.datasets_scripts.lexicon import NOUNS, read_lines

TOPICS = ("food", "film", "lodging")
LOADED = "loaded"
"""The kind of the adjectives that fit every topic, and are stronger than any topic's own."""


class EventWords(NamedTuple):
    people: tuple[str, ...]
    verbs: tuple[tuple[str, ...], ...]
    """Two synonyms each. They take a person, are not mutual, and are their own participles."""
    predicates: tuple[tuple[str, ...], ...]
    """What one person did, in groups of one shape. None follows from another."""


class ReviewWords(NamedTuple):
    things: Mapping[str, tuple[str, ...]]
    """By topic."""
    praise: Mapping[str, tuple[str, ...]]
    """By topic, and LOADED."""
    blame: Mapping[str, tuple[str, ...]]


def _column(file: str, column: str, **wanted: str) -> tuple[str, ...]:
    rows = csv.DictReader(read_lines(f"{file}.tsv"), delimiter="\t")
    return tuple(row[column] for row in rows if wanted.items() <= row.items())


def _event_words(split: str, people: tuple[str, ...]) -> EventWords:
    synonyms = (_column("nli_verbs", column, split=split) for column in ("past", "synonym"))
    predicates = tuple(
        _column("nli_predicates", "predicate", split=split, article=article)
        for article in ("none", "a", "the")
    )
    return EventWords(people, tuple(zip(*synonyms, strict=True)), predicates)


def _review_words(split: str) -> ReviewWords:
    def adjectives(column: str) -> dict[str, tuple[str, ...]]:
        kinds = (*TOPICS, LOADED)
        return {k: _column("sentiment_adjectives", column, split=split, kind=k) for k in kinds}

    things = {t: _column("sentiment_things", "noun", split=split, topic=t) for t in TOPICS}
    return ReviewWords(things, adjectives("praise"), adjectives("blame"))


EVENTS = _event_words("train", tuple(noun.singular for noun in NOUNS if not noun.relational))
NEW_EVENTS = _event_words("new", read_lines("nli_new_people.txt"))
REVIEWS = _review_words("train")
NEW_REVIEWS = _review_words("new")
COMPANIONS = read_lines("sentiment_companions.txt")
OCCASIONS = {topic: _column("sentiment_occasions", "occasion", topic=topic) for topic in TOPICS}
TIMES = read_lines("sentiment_times.txt")
