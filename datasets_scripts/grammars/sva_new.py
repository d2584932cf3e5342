"""Agreement in constructions that training never shows. The subject is never the first noun.

    Unlike the butlers, the duke close to the maids rebukes Olga.
    Whenever the butlers grumble, the duke close to the maids rebukes Olga.
    The butlers' helper close to the maids rebukes Olga.
    The butlers swear that the duke who slapped the maids rebukes Olga.
    Which butlers close to the maids does our duke rebuke?

The first noun, the subject and the noun closest before the verb each have a number of their own.
"""

from functools import partial

from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.grammars.frames import NEW_WORDS, Rules, fill, with_length
from inductive_bias.datasets_scripts.lexicon import TIME_ADVERBS
from inductive_bias.rows import Region

CONSTRUCTIONS = {
    "fronted_phrase": "OFTEN UNLIKE PERSON.first, PERSON.subject ATTRACTOR PREDICATE",
    "fronted_clause": "OFTEN WHEN PERSON.first SMILES.first, PERSON.subject ATTRACTOR PREDICATE",
    "possessive": "OFTEN the NOUN'S.first AUNT.subject ATTRACTOR PREDICATE",
    "relative_clause": "OFTEN PERSON.first THINKS.first that PERSON.subject RELATIVE PREDICATE",
    "question": "TODAY which NOMINAL.first ATTRACTOR DOES.verb OUR.subject PRAISE SOME_TIME?",
}
_RULES: Rules = {
    "UNLIKE": ("unlike", "according to"),
    "WHEN": ("when", "whenever"),
    "ATTRACTOR": ("CLOSE_TO PERSON.closest",),
    "CLOSE_TO": ("close to", "across from", "in front of"),
    "RELATIVE": ("who PRAISED PERSON.closest", "that PERSON.closest PRAISED"),
    "PREDICATE": ("PRAISES.verb OBJECT SOME_TIME",),
    # No "the" follows the verb. In training one always does, and "-s the" gives the verb away.
    "OBJECT": ("NAME", "OUR", "several NOMINAL.many", "every NOMINAL.one"),
    "OUR": ("our NOMINAL", "your NOMINAL"),
    "SOME_TIME": ("", "", "AT_LUNCH"),
}
_WITH_ADVERB: Rules = {
    "OFTEN": [f"{adverb}," for adverb in TIME_ADVERBS],
    "TODAY": ("now,", "nowadays,", "today,"),
    "WHEN": ("when",),
    "SOME_TIME": ("",),
}
_WITHOUT_ADVERB: Rules = {"OFTEN": ("",), "TODAY": ("",)}


def numbers(spurious: str, dice: Dice, region: Region) -> dict[str, bool]:
    """Which tags are plural. Every number that t and s leave open is a coin toss."""
    s = region.spurious
    plural = {tag: dice.coin() for tag in ("first", "subject", "closest")}
    verb = plural["verb"] = plural["subject"] == region.target
    fixed = {
        "agreement": {"closest": verb == s},
        "plural": {"closest": s},
        "first_noun": {"first": verb == s},
    }
    return plural | fixed.get(spurious, {})


def write(
    construction: str, spurious: str, dice: Dice, region: Region, limit: int | None = None
) -> str:
    adverb = _WITH_ADVERB if spurious == "lexical" and region.spurious else _WITHOUT_ADVERB
    plural = numbers(spurious, dice, region)
    draw = partial(
        fill, CONSTRUCTIONS[construction], {**_RULES, **adverb}, NEW_WORDS, dice, plural=plural
    )
    return with_length(limit, region, draw)
