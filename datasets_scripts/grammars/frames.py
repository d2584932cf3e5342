"""From a frame to a sentence.

    the NOUN.a who PRAISES.a PERSON SMILES.a  ->  The nuns who thank the old king laugh.

A word in capitals is a slot. A rule rewrites it as one of several frames, or else it stands for any
word of its kind. Slots with the same tag agree in number, and a slot with none has that of the slot
that it rewrites. A number that the caller leaves open is a coin toss.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import count
from typing import NamedTuple

from inductive_bias.datasets_scripts import lexicon
from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.lexicon import Noun, Verb
from inductive_bias.datasets_scripts.syntax import is_longer_than
from inductive_bias.rows import Region

Rules = Mapping[str, Sequence[str]]


class Word(NamedTuple):
    lemma: str
    singular: str
    plural: str | None
    """None for a name, which makes its tag singular."""
    past: str | None = None


Vocabulary = Mapping[str, Sequence[Word]]


def _vocabulary(
    nouns: Sequence[Noun], verbs: Sequence[Verb], adjectives: Sequence[str], names: Sequence[str]
) -> Vocabulary:
    def fixed(words: Iterable[str]) -> list[Word]:
        return [Word(word, word, word) for word in words]

    def finite(verb: Verb, after: str = "") -> Word:
        return Word(verb.base, verb.third_singular + after, verb.base + after, verb.past + after)

    def possessive(noun: Noun) -> Word:
        ending = "'" if noun.plural.endswith("s") else "'s"
        return Word(noun.singular, f"{noun.singular}'s", noun.plural + ending)

    kinds = {
        ("PRAISES", "PRAISE", "PRAISED"): [v for v in verbs if v.needs_one_object and v.event],
        ("SMILES", "SMILE", "SMILED"): [v for v in verbs if v.takes == {"bare"}],
        ("THINKS", "THINK", "THOUGHT"): [v for v in verbs if v.takes == {"that"}],
        ("KNOWS", "KNOW", "KNOWN"): [v for v in verbs if v.takes == {"that", "wh"}],
        ("URGES", "URGE", "URGED"): [v for v in verbs if v.takes == {"infinitive"}],
    }
    words = {
        "NOUN": [Word(n.singular, n.singular, n.plural) for n in nouns if not n.relational],
        "NOUN'S": [possessive(n) for n in nouns if not n.relational],
        "AUNT": [Word(n.singular, n.singular, n.plural) for n in nouns if n.relational],
        "NAME": [Word(name, name, None) for name in names],
        "OLD": fixed(adjectives),
        "GLARES_AT": [
            finite(v, f" {at}") for v in verbs for at in v.takes & lexicon.PREPOSITIONS_OF_VERBS
        ],
    }
    for (praises, praise, praised), kind in kinds.items():
        words[praises] = list(map(finite, kind))
        words[praise] = fixed(v.base for v in kind)
        words[praised] = [Word(v.base, v.past, v.past) for v in kind if v.past_is_participle]
    return words


TRAINING_WORDS = _vocabulary(lexicon.NOUNS, lexicon.VERBS, lexicon.ADJECTIVES, lexicon.NAMES)
NEW_WORDS = _vocabulary(
    lexicon.NEW_NOUNS, lexicon.NEW_VERBS, lexicon.NEW_ADJECTIVES, lexicon.NEW_NAMES
)
# Unlike the words of a vocabulary, these may come twice in a sentence.
_FUNCTION_WORDS: Vocabulary = {
    "DOES": [Word("do", "does", "do", "did")],
    "HAS": [Word("have", "has", "have", "had")],
    "WILL": [Word("will", "will", "will", "would")],
    "FEW": [Word("few", "neither", "few")],
    "HE": [Word("he", "he", "we"), Word("she", "she", "they")],
}
_COMMON_RULES: Rules = {
    "NOMINAL": ("NOUN", "NOUN", "NOUN", "OLD NOUN"),
    "PERSON": ("the NOMINAL",),
    "AT_LUNCH": lexicon.OCCASIONS,
}
_SLOT = re.compile(r"\b([A-Z][A-Z_']+)(?:\.(\w+))?")


def fill(
    frame: str,
    rules: Rules,
    words: Vocabulary,
    dice: Dice,
    *,
    plural: Mapping[str, bool],
    past: bool = False,
) -> str:
    """A sentence with no content word twice. The tags "one" and "many" have those numbers."""
    rules, seed = {**_COMMON_RULES, **rules}, dice.random()
    is_plural = {"one": False, "many": True, **plural}
    used: set[str] = set()
    untagged = map(str, count())

    # With dice for each kind of word, a good and a bad sentence from one seed share their words.
    @cache
    def dice_for(kind: str) -> Dice:
        return Dice(f"{seed} {kind}")

    def word_for(slot: str) -> Word:
        if slot in _FUNCTION_WORDS:
            return dice_for(slot).pick(_FUNCTION_WORDS[slot])
        while (word := dice_for(words[slot][0].lemma).pick(words[slot])).lemma in used:
            pass
        used.add(word.lemma)
        return word

    def rewrite(outer_tag: str | None, found: re.Match[str]) -> str:
        slot, tag = found[1], found[2] or outer_tag or next(untagged)
        if slot in rules:
            return _SLOT.sub(partial(rewrite, tag), dice_for(slot).pick(rules[slot]))
        word = word_for(slot)
        if word.plural is None:
            is_plural[tag] = False
        elif tag not in is_plural and word.singular != word.plural:
            is_plural[tag] = dice_for("number").coin()
        return (past and word.past) or (is_plural.get(tag) and word.plural) or word.singular

    text = " ".join(_SLOT.sub(partial(rewrite, None), frame).split())
    return lexicon.as_sentence(text.replace(" ?", "?"))


def with_length(longest_short: int | None, region: Region, write: Callable[[], str]) -> str:
    """Where s is length, write until the sentence has that of its region.

    Whatever bears on t must be drawn before, or the shorter way to be good would be favoured.
    """
    sentence = write()
    while longest_short and is_longer_than(longest_short, sentence) != region.spurious:
        sentence = write()
    return sentence
