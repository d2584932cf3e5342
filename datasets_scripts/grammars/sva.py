"""Subject-verb agreement across prepositional phrases.

    (Often) the aunt  of the pilots  (near the judge ...)  admires  the nurse.

Every number that t and s leave open is a coin toss, so no single word says anything about t.
"""

from functools import partial
from typing import NamedTuple

from inductive_bias.datasets_scripts import syntax
from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.grammars import sva_new
from inductive_bias.datasets_scripts.grammars.english import english_dataset
from inductive_bias.datasets_scripts.lexicon import (
    IS_PLURAL,
    NOUNS,
    TIME_ADVERBS,
    VERB_OF,
    VERBS,
    as_sentence,
    words_of,
)
from inductive_bias.datasets_scripts.pairs import Detector, Pair, UnreadableSentence
from inductive_bias.rows import Region

VERSION = "1.0.0"
LONGEST_SHORT = 12
ONE_LINE_RULE = "the verb agrees with the first noun"

_RELATIONAL = tuple(noun for noun in NOUNS if noun.relational)
_TRANSITIVE = tuple(verb for verb in VERBS if "object" in verb.takes)
_PREPOSITIONS = ("of", "of", "of", "near", "behind", "beside")


def write(spurious: str, hard: bool, dice: Dice, region: Region) -> str:
    s = region.spurious
    subject_plural = dice.coin()
    verb_plural = subject_plural == region.target
    if spurious == "agreement":
        closest_plural = verb_plural == s
    else:
        closest_plural = s if spurious == "plural" else dice.coin()
    if spurious == "length":
        depth = dice.pick((3, 4) if s else (1, 2))
    else:
        depth = dice.pick((1, 2, 3, 4)) if hard else 1

    words = [dice.pick(TIME_ADVERBS)] if spurious == "lexical" and s else []
    closest, patient = nouns = dice.distinct(NOUNS, 2)
    for level in range(depth):
        preposition = dice.pick(_PREPOSITIONS)
        while (noun := dice.pick(_RELATIONAL if preposition == "of" else NOUNS)) in nouns:
            pass
        nouns.append(noun)
        words += "the", noun.form(subject_plural if level == 0 else dice.coin()), preposition
    words += "the", closest.form(closest_plural)
    words += dice.pick(_TRANSITIVE).form(third_singular=not verb_plural), "the"
    return as_sentence(" ".join([*words, patient.form(dice.coin())]))


def verb_agrees_with_subject(sentence: str) -> bool:
    """Under any reading, so that a sentence that fails has none."""
    return any(map(syntax.agrees, syntax.without_gaps(syntax.readings(sentence))))


class _Numbers(NamedTuple):
    """Which of these words are plural."""

    first_noun: bool
    closest_noun: bool
    verb: bool


def _numbers(sentence: str) -> _Numbers:
    """By the order of the words alone. The verb is a form of "do", or else the last one."""
    words = words_of(sentence)
    verbs = [at for at, word in enumerate(words) if word in ("do", "does")]
    verbs = verbs or [at for at, word in enumerate(words) if word in VERB_OF]
    nouns = [IS_PLURAL[word] for word in words[: max(verbs, default=0)] if word in IS_PLURAL]
    if not nouns:
        raise UnreadableSentence("expected a noun phrase and then a verb")
    verb = words[verbs[-1]]
    return _Numbers(nouns[0], nouns[-1], verb == (VERB_OF[verb].base if verb in VERB_OF else "do"))


def verb_agrees_with_first_noun(sentence: str) -> bool:
    numbers = _numbers(sentence)
    return numbers.verb == numbers.first_noun


def _verb_agrees_with_closest_noun(sentence: str) -> bool:
    numbers = _numbers(sentence)
    return numbers.verb == numbers.closest_noun


_SPURIOUS: dict[str, tuple[str, Detector]] = {
    "lexical": (
        "the sentence opens with a time adverb",
        lambda sentence: words_of(sentence)[0] in TIME_ADVERBS,
    ),
    "agreement": (
        "the verb agrees with the closest noun before it",
        _verb_agrees_with_closest_noun,
    ),
    "plural": (
        "the closest noun before the verb is plural",
        lambda sentence: _numbers(sentence).closest_noun,
    ),
    "length": (
        f"the sentence has more than {LONGEST_SHORT} words",
        partial(syntax.is_longer_than, LONGEST_SHORT),
    ),
}
_ON_THE_SURFACE = """the first noun's ending together with the verb's: "-s" on just one of them"""


def _pair(spurious: str, *, hard: bool) -> Pair:
    across = "one to four nested prepositional phrases" if hard else "a prepositional phrase"
    description, detector = _SPURIOUS[spurious]
    write_new = partial(sva_new.write, limit=LONGEST_SHORT if spurious == "length" else None)
    return Pair(
        f"hard_{spurious}" if hard else spurious,
        version=VERSION,
        target_description=f"the verb agrees with its subject, across {across}",
        spurious_description=description,
        write=partial(write, spurious, hard),
        constructions={name: partial(write_new, name, spurious) for name in sva_new.CONSTRUCTIONS},
        check_when_drawn=False,
        has_target=verb_agrees_with_subject,
        has_spurious=detector,
        target_on_the_surface=_ON_THE_SURFACE,
    )


PAIRS = (
    *(_pair(spurious, hard=False) for spurious in ("lexical", "agreement", "plural")),
    *(_pair(spurious, hard=True) for spurious in _SPURIOUS),
)
DATASET = english_dataset(
    "sva",
    title="Subject-verb agreement",
    short_title="Agreement",
    description="A verb must agree with its subject, whatever nouns stand between them.",
    pairs=PAIRS,
    one_line_rules={ONE_LINE_RULE: verb_agrees_with_first_noun},
)
