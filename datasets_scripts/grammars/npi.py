"""Negative polarity: "ever" needs a negation that c-commands it.

Each frame has a good and a bad form with the same words, and in both the negation comes before
"ever". "No" opens three of the eight good forms and three of the eight bad ones.
"""

from functools import partial
from typing import NamedTuple

from inductive_bias.datasets_scripts import syntax
from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.lexicon import (
    ADJECTIVES,
    NOUNS,
    SETTINGS,
    VERBS,
    Verb,
    as_sentence,
    words_of,
)
from inductive_bias.datasets_scripts.pairs import Detector, Pair, UnreadableSentence, endless
from inductive_bias.rows import Region

VERSION = "1.0.0"
LONGEST_SHORT = 12


class Frame(NamedTuple):
    good: str
    bad: str


# A and B are nouns. `A_verbs` is a transitive verb that agrees with A, `A_acts` a whole verb
# phrase, and `A_act` the same phrase after "do".
_OBJECT_RELATIVE = Frame(
    "{no} {A} that the {B} {B_verbs} ever {A_acts}",
    "the {A} that {no} {B} {B_verbs} ever {A_acts}",
)
_SUBJECT_RELATIVE = Frame(
    "{no} {A} who {A_verbs} the {B} ever {A_acts}",
    "the {A} who {A_verbs} {no} {B} ever {A_acts}",
)
_EVER_IN_RELATIVE = Frame(
    "the {A} that {no} {B} ever {B_verbs} {A_acts}",
    "the {A} that {no} {B} {B_verbs} ever {A_acts}",
)
_NEGATED_VERB = Frame(
    "the {A} who {A_also_acts} {A_does_not}ever {A_act}",
    "the {A} who {A_does_not}{A_also_act} ever {A_acts}",
)
_SECOND_CONJUNCT = Frame(
    "the {A} {A_stands}, {but} {no} {B} ever {B_acts}",
    "{no} {A} {A_stands}, {but} the {B} ever {B_acts}",
)
_FIRST_CONJUNCT = Frame(
    "{no} {A} ever {A_stands}, {but} the {B} {B_acts}",
    "{no} {A} {A_stands}, {but} the {B} ever {B_acts}",
)
FRAMES = (
    _OBJECT_RELATIVE,
    _SUBJECT_RELATIVE,
    _EVER_IN_RELATIVE,
    *[_NEGATED_VERB] * 2,
    *[_SECOND_CONJUNCT] * 2,
    _FIRST_CONJUNCT,
)

_TRANSITIVE = tuple(verb for verb in VERBS if "object" in verb.takes and verb.event)
_INTRANSITIVE = tuple(verb for verb in VERBS if verb.takes == {"bare"})


def write(spurious: str, dice: Dice, region: Region) -> str:
    s = region.spurious
    negated = s or spurious != "lexical"
    long = s and spurious == "length"
    past = s if spurious == "tense" else dice.coin()
    a_plural = s if spurious == "plural" else dice.coin()
    b_plural = dice.coin()
    frame = dice.pick(FRAMES)

    a, b, c = dice.distinct(NOUNS, 3)
    a_words, b_words = a.form(a_plural), b.form(b_plural)
    if long:
        first, second = dice.distinct(ADJECTIVES, 2)
        a_words, b_words = f"{first} {a_words}", f"{second} {b_words}"
    # Without an object, the last word would show which verb follows "do".
    has_objects = long or frame is _NEGATED_VERB or dice.coin()
    b_object, c_object = (
        (f" the {b_words}", f" the {c.form(dice.coin())}") if has_objects else ("", "")
    )
    verb, other_verb = dice.distinct(_TRANSITIVE if has_objects else _INTRANSITIVE, 2)
    transitive = other_verb if has_objects else dice.pick(_TRANSITIVE)
    intransitive = dice.pick(_INTRANSITIVE) if has_objects else other_verb

    def with_a(verb: Verb) -> str:
        return verb.form(third_singular=not a_plural, past=past)

    def with_b(verb: Verb) -> str:
        return verb.form(third_singular=not b_plural, past=past)

    does = "did" if past else "do" if a_plural else "does"
    text = (frame.good if region.target else frame.bad).format(
        no="no" if negated else "the",
        but=dice.pick(("but", "and")),
        A=a_words,
        B=b_words,
        A_verbs=with_a(transitive),
        B_verbs=with_b(transitive),
        A_stands=with_a(intransitive),
        A_acts=with_a(verb) + c_object,
        B_acts=with_b(verb) + c_object,
        A_does_not=f"{does} not " if negated else "",
        A_act=verb.base + c_object,
        A_also_acts=with_a(other_verb) + b_object,
        A_also_act=(other_verb.base if negated else with_a(other_verb)) + b_object,
    )
    return as_sentence(f"{text} {dice.pick(SETTINGS)}" if long else text)


def ever_is_licensed(sentence: str) -> bool:
    syntax.require_agreement(sentence)
    syntax.require_no_gap(sentence)
    if not any(clause.has_ever for clause in syntax.all_clauses(sentence)):
        raise UnreadableSentence("it has no 'ever'")
    return all(_licensed(clause, in_scope=False) for clause in syntax.parse(sentence))


def _licensed(clause: syntax.Clause, *, in_scope: bool) -> bool:
    """Scope runs down the tree: a negation never reaches out of its own clause."""
    under_subject = in_scope or clause.subject.determiner == "no"
    under_verb = under_subject or clause.negated
    inner = [
        (clause.subject.relative, under_subject),
        (clause.complement, under_verb),
        (clause.adjunct, under_verb),
    ]
    if clause.object:
        inner.append((clause.object.relative, under_verb or clause.object.determiner == "no"))
    return (under_verb or not clause.has_ever) and all(
        _licensed(below, in_scope=scope) for below, scope in inner if below
    )


_SPURIOUS: dict[str, tuple[str, Detector]] = {
    "lexical": (
        'a negation ("no" or "not") occurs anywhere',
        lambda sentence: not {"no", "not"}.isdisjoint(words_of(sentence)),
    ),
    "length": (
        f"the sentence has more than {LONGEST_SHORT} words",
        partial(syntax.is_longer_than, LONGEST_SHORT),
    ),
    "plural": ("the first subject is plural", syntax.has_plural_subject),
    "tense": ("the sentence is in the past tense", syntax.is_past),
}
_WHY_NO_T_ONLY = 'A licensed "ever" needs a negation, so t cannot hold without s.'

PAIRS = tuple(
    Pair(
        name=f"npi/{spurious}",
        version=VERSION,
        target_description='"ever" is in the scope of a negation that c-commands it',
        spurious_description=description,
        source=endless(partial(write, spurious)),
        has_target=ever_is_licensed,
        has_spurious=detector,
        why_no_t_only=_WHY_NO_T_ONLY if spurious == "lexical" else None,
    )
    for spurious, (description, detector) in _SPURIOUS.items()
)
