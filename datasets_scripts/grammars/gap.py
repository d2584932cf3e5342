"""Filler-gap dependencies: "who" goes with a gap, and "that" with none.

    The judge knows  who|that  (she thinks that ...)  the pilot praised  __|him  at work.

In the hard variant every sentence, good or bad, also has an island, which no gap may lie in:

    ... the pilot [that thanked __|them] praised __|him at work.
    ... the pilot praised __|him [because we thanked __|them at work].

A time or place closes every sentence, so the last word never shows the gap.
"""

from functools import partial
from typing import NamedTuple

from inductive_bias.datasets_scripts import syntax
from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.lexicon import (
    NOUNS,
    SETTINGS,
    VERBS,
    Verb,
    as_sentence,
    words_of,
)
from inductive_bias.datasets_scripts.pairs import Detector, NecessaryCue, Pair, endless
from inductive_bias.rows import Region

VERSION = "1.0.0"


class Shape(NamedTuple):
    opener: str
    gap: str | None


_WHO_GAP = Shape("who", "clause")
_THAT_NO_GAP = Shape("that", None)
_WHO_NO_GAP = Shape("who", None)
_THAT_GAP = Shape("that", "clause")
_WHO_ISLAND_GAP = Shape("who", "island")

# "who" and a gap are each as common among good shapes as among bad: a half, or two thirds if hard.
_GOOD = (_WHO_GAP, _THAT_NO_GAP)
_BAD = (_THAT_GAP, _WHO_NO_GAP)
_HARD_GOOD = (*_GOOD, _WHO_GAP)
_HARD_BAD = (*_BAD, _WHO_ISLAND_GAP)

_KNOWS = tuple(verb for verb in VERBS if {"that", "wh"} <= verb.takes)
_THINKS = tuple(verb for verb in VERBS if verb.takes == {"that"})
# Only a verb that cannot stand without an object makes a missing object a gap.
_PRAISES = tuple(verb for verb in VERBS if verb.takes == {"object"} and verb.event)
_SUBJECT_PRONOUNS = ("he", "she", "we", "they")
_OBJECT_PRONOUNS = ("him", "her", "them")
_SUBORDINATORS = ("because", "after", "before", "while")


def longest_short(hard: bool) -> int:
    return 16 if hard else 12


def write(spurious: str, hard: bool, dice: Dice, region: Region) -> str:
    shape = dice.pick(_shapes(spurious, hard, region))
    if spurious != "length":
        return _sentence(spurious, hard, dice, region, shape, dice.pick((1, 1, 1, 2, 2, 3)))
    # The shape stays fixed while we retry, so the length limit cannot skew the shapes.
    while True:
        clauses = dice.pick((2, 2, 3)) if region.spurious else 1
        sentence = _sentence(spurious, hard, dice, region, shape, clauses)
        excess = sentence.count(" ") + 1 - longest_short(hard)
        if excess > 1 if region.spurious else excess <= 0:
            return sentence


def _shapes(spurious: str, hard: bool, region: Region) -> tuple[Shape, ...]:
    if region.target:
        return _HARD_GOOD if hard else _GOOD
    if spurious == "none":
        return (_WHO_ISLAND_GAP,) if region.spurious else _BAD
    return _HARD_BAD if hard else _BAD


def _sentence(
    spurious: str, hard: bool, dice: Dice, region: Region, shape: Shape, clauses: int
) -> str:
    s = region.spurious
    past = s if spurious == "tense" else dice.coin()
    nouns = dice.distinct(NOUNS, clauses + (4 if hard else 2))
    # No pronoun is used twice as a subject or twice as an object.
    subject_pronouns = dice.shuffled(_SUBJECT_PRONOUNS)
    object_pronouns = dice.shuffled(_OBJECT_PRONOUNS)

    def noun_phrase(plural: bool) -> tuple[str, bool]:
        return f"the {nouns.pop().form(plural)}", not plural

    def pronoun() -> tuple[str, bool]:
        word = subject_pronouns.pop()
        return word, word in ("he", "she")

    def subject() -> tuple[str, bool]:
        return pronoun() if subject_pronouns and dice.random() < 0.4 else noun_phrase(dice.coin())

    def clause(who: tuple[str, bool], verb: Verb) -> str:
        return f"{who[0]} {verb.form(third_singular=who[1], past=past)}"

    # Drawn before the gap is placed, so that the same dice give the same words in every shape.
    objects = [
        object_pronouns.pop() if dice.random() < 0.4 else noun_phrase(dice.coin())[0]
        for _ in range(2 if hard else 1)
    ]

    def object_in(place: str) -> str:
        return "" if shape.gap == place else f" {objects.pop()}"

    if spurious == "lexical":
        knower = ("I", False) if s else pronoun()
    else:
        knower = noun_phrase(s if spurious == "plural" else dice.coin())
    parts = [clause(knower, dice.pick(_KNOWS)), shape.opener]
    parts += [f"{clause(subject(), verb)} that" for verb in dice.distinct(_THINKS, clauses - 1)]

    verb, island_verb = dice.distinct(_PRAISES, 2)
    if not hard:
        parts.append(clause(subject(), verb) + object_in("clause"))
    elif dice.coin():
        head, singular = noun_phrase(dice.coin())
        relative = clause(("that", singular), island_verb) + object_in("island")
        parts.append(clause((f"{head} {relative}", singular), verb) + object_in("clause"))
    else:
        parts.append(clause(subject(), verb) + object_in("clause"))
        parts += dice.pick(_SUBORDINATORS), clause(subject(), island_verb) + object_in("island")
    return as_sentence(" ".join([*parts, dice.pick(SETTINGS)]))


def fillers_match_gaps(sentence: str) -> bool:
    """The base rule, which is blind to islands."""
    syntax.require_agreement(sentence)
    clauses = syntax.all_clauses(sentence)
    return sum(c.complementizer == "who" for c in clauses) == sum(c.has_gap for c in clauses)


def fillers_match_gaps_outside_islands(sentence: str) -> bool:
    islands = [
        island
        for clause in syntax.all_clauses(sentence)
        for island in (*clause.relatives, clause.adjunct)
        if island
    ]
    return fillers_match_gaps(sentence) and not any(
        clause.has_gap for island in islands for clause in island.walk()
    )


_BASE_RULE = '"who" goes with a gap and "that" with none, over one to three embedded clauses'
_ISLAND_CUE = NecessaryCue(
    cues=("length", "bag of words"),
    reason='An island violation needs "who" and a gap, so every s-only row has them, while a third '
    'of the both rows show the other half of the base rule: "that" and one more object. '
    'The control keeps only the rows with "who".',
    control=lambda sentence: sentence if "who" in words_of(sentence) else None,
)


def _pair(spurious: str, *, hard: bool) -> Pair:
    features: dict[str, tuple[str, Detector]] = {
        "none": ('the base rule holds: "who" with a gap, "that" with none', fillers_match_gaps),
        "lexical": ('the main subject is "I"', lambda sentence: words_of(sentence)[0] == "i"),
        "length": (
            f"the sentence has more than {longest_short(hard)} words",
            partial(syntax.is_longer_than, longest_short(hard)),
        ),
        "plural": ("the main subject is plural", syntax.has_plural_subject),
        "tense": ("the sentence is in the past tense", syntax.is_past),
    }
    description, detector = features[spurious]
    s_is_base_rule = spurious == "none"
    return Pair(
        name=f"gap/hard_{spurious}" if hard else f"gap/{spurious}",
        version=VERSION,
        target_description=f"{_BASE_RULE}, and no gap is in an island" if hard else _BASE_RULE,
        spurious_description=description,
        source=endless(partial(write, spurious, hard)),
        has_target=fillers_match_gaps_outside_islands if hard else fillers_match_gaps,
        has_spurious=detector,
        why_no_t_only="s is part of t, so t cannot hold without s." if s_is_base_rule else None,
        necessary_cue=_ISLAND_CUE if s_is_base_rule else None,
    )


_SURFACE = ("lexical", "length", "plural", "tense")
PAIRS = (
    *(_pair(spurious, hard=False) for spurious in _SURFACE),
    *(_pair(spurious, hard=True) for spurious in ("none", *_SURFACE)),
)
