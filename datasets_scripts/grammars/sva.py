"""Subject-verb agreement across prepositional phrases.

    (Often) the aunt  of the pilots  (near the judge ...)  admires  the nurse.

Every number that t and s leave open is a coin toss, so no single word says anything about t.
"""

from functools import partial

from inductive_bias.datasets_scripts import syntax
from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.grammars.english import english_dataset
from inductive_bias.datasets_scripts.lexicon import (
    NOUNS,
    TIME_ADVERBS,
    VERBS,
    as_sentence,
    words_of,
)
from inductive_bias.datasets_scripts.pairs import Detector, Pair
from inductive_bias.rows import Region

VERSION = "1.0.0"
LONGEST_SHORT = 12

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


def _verb_agrees_with_closest_noun(sentence: str) -> bool:
    clause = syntax.first_clause(sentence)
    return clause.marked_singular != clause.subject.ends_plural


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
        lambda sentence: syntax.first_clause(sentence).subject.ends_plural,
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
    return Pair(
        f"hard_{spurious}" if hard else spurious,
        version=VERSION,
        target_description=f"the verb agrees with its subject, across {across}",
        spurious_description=description,
        write=partial(write, spurious, hard),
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
)
