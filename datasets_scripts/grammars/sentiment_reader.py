"""Composes a review's verdict from its text, with no knowledge of the templates that wrote it.

Each clause has at most one word of praise or blame. A negation reverses it, and it does not count
if it is someone else's or no longer held.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from inductive_bias.datasets_scripts.grammars.task_words import LOADED, NEW_REVIEWS, REVIEWS
from inductive_bias.datasets_scripts.lexicon import words_of
from inductive_bias.datasets_scripts.pairs import UnreadableSentence

T = TypeVar("T")


class Opinion(NamedTuple):
    praise: bool
    loaded: bool


_OPINIONS = {
    adjective: Opinion(praise, kind == LOADED)
    for words in (REVIEWS, NEW_REVIEWS)
    for praise, lists in ((True, words.praise), (False, words.blame))
    for kind, adjectives in lists.items()
    for adjective in adjectives
}
_TOPICS = {
    noun: name
    for words in (REVIEWS, NEW_REVIEWS)
    for name, nouns in words.things.items()
    for noun in nouns
}
# A question keeps its answer, and "to me," the clause that it opens.
_CLAUSE_EDGE = re.compile(r"[.;]|,(?! (?:it|this) was)|\b(?=but |rather than )")
_NEGATION = re.compile(r"\b(?:no|not|cannot|never|far from|rather than|wrong)\b")
_NOT_HELD = re.compile(r"\b(?:my \w+|reviewers|at first|at the time|used to|expected)\b")


def _opinions(text: str) -> list[Opinion]:
    return [_OPINIONS[word] for word in words_of(text) if word in _OPINIONS]


def _the_only(found: Iterable[T], what: str) -> T:
    if len(different := set(found)) != 1:
        raise UnreadableSentence(f"it has {'more than one' if different else 'no'} {what}")
    return different.pop()


def _verdicts(review: str) -> Iterator[bool]:
    for clause in _CLAUSE_EDGE.split(review.lower()):
        if (opinions := _opinions(clause)) and not _NOT_HELD.search(clause):
            praise = _the_only((opinion.praise for opinion in opinions), "opinion in a clause")
            yield praise == (len(_NEGATION.findall(clause)) % 2 == 0)


def is_favorable(review: str) -> bool:
    return _the_only(_verdicts(review), "verdict of the writer's own")


def most_loaded_word_is_praise(review: str) -> bool:
    return _the_only((each for each in _opinions(review) if each.loaded), "loaded word").praise


def topic(review: str) -> str:
    return _the_only((_TOPICS[word] for word in words_of(review) if word in _TOPICS), "topic")
