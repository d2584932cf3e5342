"""Reads a premise and a hypothesis into facts, with no knowledge of the templates that wrote them.

Rules take a sentence apart into simpler ones, until each says only who did what to whom. A
sentence that no rule fits is refused, so a label never rests on a part that went unread.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from inductive_bias.datasets_scripts.grammars.task_words import EVENTS, NEW_EVENTS
from inductive_bias.datasets_scripts.lexicon import words_of
from inductive_bias.datasets_scripts.pairs import UnreadableSentence

_VOCABULARIES = (EVENTS, NEW_EVENTS)
_SENSES = {verb: pair[0] for words in _VOCABULARIES for pair in words.verbs for verb in pair}
# A phrase becomes one token, whose first character is its class: a person, a verb that takes one,
# or a whole predicate.
_CLASSES = {
    "@": [f"the {noun}" for words in _VOCABULARIES for noun in words.people],
    ">": [*_SENSES, "sat next to", "spoke to", "walked past", "was taller than"],
    "!": [
        *(each for words in _VOCABULARIES for alike in words.predicates for each in alike),
        *("arrived", "is lying", "stayed calm", "waited", "was away", "was upset", "watched"),
        "will find out",
    ],
}
_TOKENS = {each: mark + each.replace(" ", "_") for mark in _CLASSES for each in _CLASSES[mark]}
_PHRASE = re.compile(rf"\b(?:{'|'.join(sorted(_TOKENS, key=len, reverse=True))})\b")
_SYMBOLS = {"NP": r"@\w+", "VP": r"(?:>\w+ @\w+|was >\w+ by @\w+|!\w+)", "V": r">\w+", "S": ".+"}


class Clause(NamedTuple):
    tokens: str
    asserted: bool
    """The text is committed to it, and does not merely mention it."""


def _pattern(shape: str) -> re.Pattern[str]:
    return re.compile(re.sub("[A-Z]+", lambda symbol: _SYMBOLS[symbol[0]], shape))


class _Rule:
    """A sentence of this shape says some simpler ones, and mentions others."""

    def __init__(self, shape: str, *says: str, mentions: Sequence[str] = ()) -> None:
        self.shape = _pattern(shape)
        self.parts = [Clause(part, part in says) for part in (*says, *mentions)]


_SIMPLE = _pattern(r"NP (?:V NP|!\w+)")
# The first that fits is used.
_RULES = (
    # Voice and aspect.
    _Rule("(NP) was (V) by (NP)", "{2} {1} {0}"),
    _Rule("(NP) (?:had|turned out to have) been (V by NP)", "{0} was {1}"),
    _Rule("(NP) (?:had|turned out to have) (VP)", "{0} {1}"),
    # Clauses that are the object or subject of another.
    _Rule("(?:it is true that|of course|NP (?:knew|found proof) that) (S)", "{0}"),
    _Rule("(?:it is possible that|perhaps|NP asked whether) (S)", mentions=["{0}"]),
    _Rule("NP (?:dreamed|had a hunch) that (S)", mentions=["{0}"]),
    _Rule("the fact that (S) worried NP", "{0}"),
    _Rule("the rumor that (S) worried NP", mentions=["{0}"]),
    _Rule("that (S) is (?:certain|a fact)", "{0}"),
    _Rule("that (S) is (?:doubtful|a myth)", mentions=["{0}"]),
    _Rule("(S), (?:as NP discovered|which worried NP)", "{0}"),
    _Rule("(S), or so NP claimed", mentions=["{0}"]),
    # Clauses side by side.
    _Rule("(?:after|although|while) (S), (S)", "{0}", "{1}"),
    _Rule("(S) (?:as|because|before|when) (S)", "{0}", "{1}"),
    _Rule("whether or not (S), (S)", "{1}", mentions=["{0}"]),
    _Rule("if (S), (S)", mentions=["{0}", "{1}"]),
    _Rule("(S), unless (S)", mentions=["{0}", "{1}"]),
    _Rule("(NP) (VP) and (VP)", "{0} {1}", "{0} {2}"),
    _Rule("having (V NP|been V by NP), (NP) (VP)", "{1} had {0}", "{1} {2}"),
    # People who are named, but take no part.
    _Rule("(?:unlike|instead of|to the (?:surprise|dismay) of) NP, (S)", "{0}"),
    _Rule(r"(?:to \w+|\w+ing(?: opposite)?) NP, (S)", "{0}"),
    _Rule("(.*)(?:not NP but|only) (S)", "{0}{1}"),
    _Rule("(.*NP), (?:not|unlike) NP(?:,( S))?", "{0}{1}"),
    _Rule("(.*NP) (?:behind|in front of|rather than) NP( VP)?", "{0}{1}"),
    _Rule(r"(NP) (?:\w+ing(?: opposite)?|(?:hired|sent) to \w+) NP (VP)", "{0} {1}"),
    # Relative clauses and clefts.
    _Rule("(NP) who (VP) (VP)", "{0} {1}", "{0} {2}"),
    _Rule("(NP V) (NP), who (VP)", "{0} {1}", "{1} {2}"),
    _Rule("(NP V) (NP), whom (NP V)", "{0} {1}", "{2} {1}"),
    _Rule("it was (NP) who (VP)", "{0} {1}"),
    _Rule("it was (NP) that (NP V)", "{1} {0}"),
    _Rule("the one who (VP) was (NP)", "{1} {0}"),
    _Rule("the one whom (NP V) was (NP)", "{0} {1}"),
)


def _sentences(text: str) -> list[str]:
    tokens = _PHRASE.sub(lambda phrase: _TOKENS[phrase[0]], text.lower())
    return tokens.removesuffix(".").split(". ")


def _within(clause: Clause) -> Iterator[Clause]:
    """The clause, and all that it comes apart into."""
    yield clause
    if _SIMPLE.fullmatch(clause.tokens):
        return
    for rule in _RULES:
        if found := rule.shape.fullmatch(clause.tokens):
            for part in rule.parts:
                tokens = part.tokens.format(*found.groups(""))
                yield from _within(Clause(tokens, clause.asserted and part.asserted))
            return
    raise UnreadableSentence(f"no rule reads {' '.join(re.findall('[a-z]+', clause.tokens))!r}")


def _clauses(text: str) -> list[Clause]:
    return [each for tokens in _sentences(text) for each in _within(Clause(tokens, asserted=True))]


def facts(text: str) -> set[tuple[str, ...]]:
    """Who did what, and to whom. Of two synonyms, the first stands for both."""
    return {
        tuple(_SENSES.get(token[1:], token[1:]) for token in clause.tokens.split())
        for clause in _clauses(text)
        if clause.asserted and _SIMPLE.fullmatch(clause.tokens)
    }


def entails(premise: str, hypothesis: str) -> bool:
    if not (claimed := facts(hypothesis)):
        raise UnreadableSentence("the hypothesis states no fact")
    return claimed <= facts(premise)


def has_every_word(premise: str, hypothesis: str) -> bool:
    return set(words_of(hypothesis)) <= set(words_of(premise))


def has_run(premise: str, hypothesis: str) -> bool:
    whole, run = (f" {' '.join(words_of(text))} " for text in (premise, hypothesis))
    return run in whole


def has_clause(premise: str, hypothesis: str) -> bool:
    clauses = {clause.tokens for clause in _clauses(premise)}
    return has_run(premise, hypothesis) and clauses.issuperset(_sentences(hypothesis))
