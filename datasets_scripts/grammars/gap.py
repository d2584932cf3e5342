"""Filler-gap dependencies: "who" goes with a gap, and "that" with none.

    The judge knows  who|that  (she thinks that ...)  the old pilot  openly praised __|praised Mary.

In the hard variant a third of the sentences, good or bad, have an island, which no gap may lie in.
It comes first as often as last:

    ... the old pilot praised __|Mary near the king [when the shy nun thanked __|John].
    ..., [when the shy nun thanked __|John near the king], the old pilot praised __|Mary.

An object is one name, and a clause with a gap has one more adverb, so a gap moves no function word
and leaves the length as it was. Three words or more part each verb and its adverbs from "who",
"that" and the island's edges, so no short window holds both a gap and what decides its fate.
"""

from functools import partial
from typing import NamedTuple

from inductive_bias.datasets_scripts import syntax
from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.grammars import gap_new
from inductive_bias.datasets_scripts.grammars.english import english_dataset
from inductive_bias.datasets_scripts.grammars.gap_shapes import shapes
from inductive_bias.datasets_scripts.lexicon import (
    ADJECTIVES,
    MANNER_ADVERBS,
    NAMES,
    NEW_NAMES,
    NOUNS,
    STANCE_ADVERBS,
    VERBS,
    Verb,
    as_sentence,
    words_of,
)
from inductive_bias.datasets_scripts.pairs import Detector, Pair
from inductive_bias.datasets_scripts.trees import Reading
from inductive_bias.rows import Region

VERSION = "2.0.0"
# Of a sentence with one embedded clause and no island. Any other has more words.
LONGEST_SHORT = 10
ONE_LINE_RULE = 'there is a "who", or the last word is a name, but not both'


class Subject(NamedTuple):
    words: str
    third_singular: bool


_KNOWS = tuple(verb for verb in VERBS if {"that", "wh"} <= verb.takes)
_THINKS = tuple(verb for verb in VERBS if verb.takes == {"that"})
_PRAISES = tuple(verb for verb in VERBS if verb.needs_one_object and verb.event)
_EVERY_NAME = frozenset(map(str.lower, NAMES + NEW_NAMES))
_PRONOUNS = ("he", "she", "we", "they")
_PREPOSITIONS = ("near", "behind", "beside")
# Not "before" or "after": as prepositions they give a sentence with a gap a reading with none.
_SUBORDINATORS = ("because", "although", "when", "while")


def write(spurious: str, hard: bool, dice: Dice, region: Region) -> str:
    s = region.spurious
    shape = dice.pick(shapes(spurious, hard, region))
    past = s if spurious == "tense" else dice.coin()
    depths: tuple[int, ...] = (1, 1, 1, 2, 2, 3)
    if spurious == "length" and not shape.has_island:
        depths = (2, 2, 3) if s else (1,)
    nouns, names = dice.distinct(NOUNS, 6), dice.distinct(NAMES, 4)
    pronouns, adjectives = dice.shuffled(_PRONOUNS), dice.distinct(ADJECTIVES, 2)
    stances, manners = dice.distinct(STANCE_ADVERBS, 2), dice.distinct(MANNER_ADVERBS, 2)
    praises = dice.distinct(_PRAISES, 2)

    def noun_phrase(plural: bool, opening: str = "the") -> Subject:
        return Subject(f"{opening} {nouns.pop().form(plural)}", not plural)

    def pronoun() -> Subject:
        word = pronouns.pop()
        return Subject(word, word in ("he", "she"))

    def name() -> Subject:
        return Subject(names.pop(), True)

    def person() -> Subject:
        return noun_phrase(dice.coin())

    def clause(subject: Subject, verb: Verb, *adverbs: str) -> str:
        form = verb.form(third_singular=subject.third_singular, past=past)
        return " ".join([subject.words, *adverbs, form])

    def transitive_clause(place: str) -> str:
        # All is drawn before the gap is placed, so the same dice give the same words in any shape.
        subject, patient = noun_phrase(dice.coin(), f"the {adjectives.pop()}"), names.pop()
        both = (stances.pop(), manners.pop())
        one = (dice.pick(both),)
        with_object, with_gap = dice.pick((((), one), (one, both)))
        if shape.gap == place:
            return clause(subject, praises.pop(), *with_gap)
        return f"{clause(subject, praises.pop(), *with_object)} {patient}"

    if spurious == "lexical":
        knower = Subject("I", False) if s else pronoun()
    else:
        knower = noun_phrase(s if spurious == "plural" else dice.coin())
    start = f"{clause(knower, dice.pick(_KNOWS))} {shape.opener}"
    for verb in dice.distinct(_THINKS, dice.pick(depths) - 1):
        thinker = dice.pick((pronoun, name, person))
        start += f" {clause(thinker(), verb)} that"

    main = transitive_clause("clause")
    if not shape.has_island:
        return as_sentence(f"{start} {main}")
    island = f"{dice.pick(_SUBORDINATORS)} {transitive_clause('island')}"
    place = f"{dice.pick(_PREPOSITIONS)} {noun_phrase(dice.coin()).words}"
    if dice.coin():
        return as_sentence(f"{start} {main} {place} {island}")
    return as_sentence(f"{start}, {island} {place}, {main}")


def fillers_match_gaps(sentence: str) -> bool:
    """The base rule, which is blind to islands, under any reading."""
    return any(map(_matched, syntax.agreeing(syntax.readings(sentence))))


def fillers_match_gaps_outside_islands(sentence: str) -> bool:
    return any(
        _matched(reading) and not _has_gap_in_island(reading)
        for reading in syntax.agreeing(syntax.readings(sentence))
    )


def _matched(reading: Reading) -> bool:
    clauses = syntax.all_clauses(reading)
    return sum(c.complementizer == "who" for c in clauses) == sum(c.gaps for c in clauses)


def _has_gap_in_island(reading: Reading) -> bool:
    return any(
        inner.gaps
        for clause in syntax.all_clauses(reading)
        for inner in syntax.all_clauses(clause.islands)
    )


def has_who_or_ends_in_name(sentence: str) -> bool:
    words = words_of(sentence)
    return ("who" in words) != (words[-1] in _EVERY_NAME)


_BASE_RULE = '"who" goes with a gap and "that" with none, over one to three embedded clauses'
_ON_THE_SURFACE = (
    '"who" together with a gap, which shows as a verb before the full stop or a preposition, and '
    "with the commas, which show whether an island comes first"
)


def _pair(spurious: str, *, hard: bool) -> Pair:
    features: dict[str, tuple[str, Detector]] = {
        "none": ('the base rule holds: "who" has a gap, wherever it lies', fillers_match_gaps),
        "lexical": ('the main subject is "I"', lambda sentence: words_of(sentence)[0] == "i"),
        "length": (
            f"the sentence has more than {LONGEST_SHORT} words",
            partial(syntax.is_longer_than, LONGEST_SHORT),
        ),
        "plural": ("the main subject is plural", syntax.has_plural_subject),
        "tense": ("the sentence is in the past tense", syntax.is_past),
    }
    description, detector = features[spurious]
    s_is_base_rule = spurious == "none"
    names = gap_new.ISLANDS if s_is_base_rule else gap_new.CONSTRUCTIONS
    write_new = partial(gap_new.write, limit=LONGEST_SHORT if spurious == "length" else None)
    return Pair(
        f"hard_{spurious}" if hard else spurious,
        version=VERSION,
        target_description=f"{_BASE_RULE}, and no gap is in an island" if hard else _BASE_RULE,
        spurious_description=description,
        write=partial(write, spurious, hard),
        constructions={name: partial(write_new, name, spurious, hard) for name in names},
        check_when_drawn=False,
        has_target=fillers_match_gaps_outside_islands if hard else fillers_match_gaps,
        has_spurious=detector,
        target_on_the_surface=_ON_THE_SURFACE,
        why_no_t_only="s is part of t, so t cannot hold without s." if s_is_base_rule else None,
    )


_SURFACE = ("lexical", "length", "plural", "tense")
PAIRS = (
    *(_pair(spurious, hard=False) for spurious in _SURFACE),
    *(_pair(spurious, hard=True) for spurious in ("none", *_SURFACE)),
)
DATASET = english_dataset(
    "gap",
    title="Filler-gap dependencies",
    short_title="Gaps",
    description='A clause that opens with "who" needs a gap, and one with "that" has none.',
    pairs=PAIRS,
    one_line_rules={ONE_LINE_RULE: has_who_or_ends_in_name},
)
