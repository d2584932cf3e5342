"""Negative polarity: "ever" needs a negation that c-commands it.

    No judge who praised the pilot has ever smiled; the nun who thanked no king laughed.
   *The judge who praised no pilot has ever smiled; no nun who thanked the king laughed.
    No nun laughed and the king cried; the judge smiled and no pilot has ever lied.
   *The nun laughed and no king cried; no judge smiled and the pilot has ever lied.

A sentence has two halves, each with one "no". In one half "no" c-commands the last verb, and in
the other it does not. So good and bad rows hold the same phrases, and differ in which half has
"ever". Any of a half's determiners can be the one that c-commands, so the place of "no" and
its distance from "ever" say nothing either. In a few rows the two halves are alike, or the half
without "ever" would be enough to tell t.

"ever" always follows "has", so it cannot be read as the end of the clause before it.
"""

import re
from functools import partial

from inductive_bias.datasets_scripts import syntax
from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.grammars import npi_new
from inductive_bias.datasets_scripts.grammars.english import english_dataset
from inductive_bias.datasets_scripts.lexicon import (
    ADJECTIVES,
    NEGATIONS,
    NOUNS,
    VERBS,
    as_sentence,
    words_of,
)
from inductive_bias.datasets_scripts.pairs import Detector, Pair, UnreadableSentence
from inductive_bias.datasets_scripts.trees import Clause
from inductive_bias.rows import Region

VERSION = "2.0.0"
LONGEST_SHORT = 18
ONE_LINE_RULE = 'the conjunct with "ever" starts with "no"'

# A half, up to its last verb. HIGH is the determiner that c-commands that verb, and LOW one that
# does not. The frames of a family are equally long, and each place is HIGH in one of them.
_SUBJECT_RELATIVE = (
    "HIGH NOUN who PRAISES LOW NOUN",
    "LOW NOUN SMILES and HIGH NOUN",
)
_OBJECT_RELATIVE = (
    "HIGH OLD NOUN that LOW NOUN PRAISES",
    "LOW NOUN SMILES and HIGH OLD NOUN",
)
# With three places, the nearest determiner alone cannot tell whether HIGH is "no".
_THREE_NOUNS = (
    "HIGH NOUN who PRAISES LOW NOUN who PRAISES LOW NOUN",
    "LOW NOUN SMILES and HIGH NOUN who PRAISES LOW NOUN",
    "LOW NOUN SMILES and LOW NOUN SMILES and HIGH NOUN",
)
FRAMES = (*_SUBJECT_RELATIVE * 2, *_OBJECT_RELATIVE * 2, *_THREE_NOUNS)
# What may stand around the frame of the half with "ever": "no" can be in an embedded clause, and
# a phrase or the edge of a clause can part it from "ever".
_SURROUNDINGS = (
    *["{}"] * 3,
    "the NOUN THINKS that {}",
    "{} THINKS that the NOUN",
    "{} NEAR the NOUN",
)
# Counting the kinds of "no" gets these rows right, and so can beat chance by half this share.
ALIKE_HALVES = 0.02

_PRAISES = tuple(verb for verb in VERBS if "object" in verb.takes)
_THINKS = tuple(verb for verb in VERBS if verb.takes == {"that"})
_SMILES = tuple(verb for verb in VERBS if verb.takes == {"bare"} and verb.past_is_participle)
_PREPOSITIONS = ("near", "behind", "beside")


def write(spurious: str, dice: Dice, region: Region) -> str:
    while True:
        sentence = _sentence(spurious, dice, region)
        if spurious != "length" or _is_long(sentence) == region.spurious:
            return sentence


def _sentence(spurious: str, dice: Dice, region: Region) -> str:
    s = region.spurious
    no = "no" if s or spurious != "lexical" else "the"
    past = s if spurious == "tense" else dice.coin()
    first_plural = s if spurious == "plural" else dice.coin()
    ever_first = dice.coin()
    other_half_negated = region.target == (dice.random() < ALIKE_HALVES)
    nouns, adjectives = dice.distinct(NOUNS, 7), dice.distinct(ADJECTIVES, 2)
    verbs = {
        "PRAISES": dice.distinct(_PRAISES, 4),
        "SMILES": dice.distinct(_SMILES, 6),
        "THINKS": [dice.pick(_THINKS)],
    }

    # A half has one number throughout, or agreement would show which noun is the subject.
    def fill(slot: str, plural: bool) -> str:
        if slot in verbs:
            return verbs[slot].pop().form(third_singular=not plural, past=past)
        if slot == "NOUN":
            return nouns.pop().form(plural)
        if slot == "OLD":
            return adjectives.pop()
        if slot == "NEAR":
            return dice.pick(_PREPOSITIONS)
        return "the" if slot in ("HIGH", "LOW") else slot

    def half(has_ever: bool, plural: bool) -> str:
        frame = dice.pick(FRAMES)
        if has_ever:
            has = "had" if past else "have" if plural else "has"
            frame = f"{dice.pick(_SURROUNDINGS).format(frame)} {has} ever"
        slots = [*frame.split(), verbs["SMILES"].pop().past if has_ever else "SMILES"]
        low = dice.pick([place for place, slot in enumerate(slots) if slot == "LOW"])
        negated = region.target if has_ever else other_half_negated
        slots[slots.index("HIGH") if negated else low] = no
        return " ".join(fill(slot, plural) for slot in slots)

    return as_sentence(f"{half(ever_first, first_plural)}; {half(not ever_first, dice.coin())}")


def _is_long(sentence: str) -> bool:
    return syntax.is_longer_than(LONGEST_SHORT, sentence)


def ever_is_licensed(sentence: str) -> bool:
    """Under any reading, so that a sentence that fails has none."""
    readings = syntax.without_gaps(syntax.agreeing(syntax.readings(sentence)))
    if "ever" not in words_of(sentence):
        raise UnreadableSentence("it has no 'ever'")
    return any(all(_licensed(clause, in_scope=False) for clause in mains) for mains in readings)


def _licensed(clause: Clause, *, in_scope: bool) -> bool:
    """Scope runs down the tree: a negation never reaches out of its own clause."""
    under_subject = in_scope or clause.subject.negative
    under_verb = under_subject or clause.negated
    under_objects = under_verb or any(phrase.negative for phrase in clause.phrases)
    inner = [
        *((below, under_subject) for below in clause.subject.relatives),
        *((below, under_objects) for phrase in clause.phrases for below in phrase.relatives),
        *((below, under_objects) for below in (*clause.complements, *clause.adjuncts)),
    ]
    return (
        (under_verb or not clause.ever_before_verb)
        and (under_objects or not clause.ever_at_end)
        and all(_licensed(below, in_scope=scope) for below, scope in inner)
    )


def conjunct_with_ever_starts_with_no(sentence: str) -> bool:
    conjuncts = map(words_of, re.split(r";|\band\b|\bbut\b", sentence))
    return any(words[0] == "no" for words in conjuncts if "ever" in words)


_SPURIOUS: dict[str, tuple[str, Detector]] = {
    "lexical": (
        'a negation ("no") occurs anywhere',
        lambda sentence: not NEGATIONS.isdisjoint(words_of(sentence)),
    ),
    "length": (f"the sentence has more than {LONGEST_SHORT} words", _is_long),
    "plural": ("the first subject is plural", syntax.has_plural_subject),
    "tense": ("the sentence is in the past tense", syntax.is_past),
}
_WHY_NO_T_ONLY = 'A licensed "ever" needs a negation, so t cannot hold without s.'
_ON_THE_SURFACE = (
    'the place of "no" together with that of "and", "who" or "that", which shows its scope, and '
    'the side of ";" that has "ever"'
)


def _pair(spurious: str) -> Pair:
    description, detector = _SPURIOUS[spurious]
    write_new = partial(npi_new.write, limit=LONGEST_SHORT if spurious == "length" else None)
    return Pair(
        spurious,
        version=VERSION,
        target_description='"ever" is in the scope of a negation that c-commands it',
        spurious_description=description,
        write=partial(write, spurious),
        constructions={name: partial(write_new, name, spurious) for name in npi_new.CONSTRUCTIONS},
        check_when_drawn=False,
        has_target=ever_is_licensed,
        has_spurious=detector,
        target_on_the_surface=_ON_THE_SURFACE,
        why_no_t_only=_WHY_NO_T_ONLY if spurious == "lexical" else None,
    )


PAIRS = tuple(map(_pair, _SPURIOUS))
DATASET = english_dataset(
    "npi",
    title="Negative polarity items",
    short_title="Negation",
    description='The word "ever" needs a negation that c-commands it.',
    pairs=PAIRS,
    one_line_rules={ONE_LINE_RULE: conjunct_with_ever_starts_with_no},
)
