"""Negative polarity with licensors, and places for "ever", that training never shows.

    The duke swore that few maids who slapped the butler had ever rebuked the dean.
   *The duke swore that the maids who slapped neither butler had ever rebuked the dean.
    The duke who slapped the butler did not swear that the maid ever rebuked the dean.
   *The duke who did not slap the butler swore that the maid ever rebuked the dean.

HIGH c-commands "ever" and LOW does not. A good row negates HIGH and a bad one LOW. Each comes first
in one of a construction's frames, and neither opens the sentence.
"""

from functools import partial
from typing import NamedTuple

from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.grammars.frames import NEW_WORDS, Rules, fill, with_length
from inductive_bias.rows import Region


class Construction(NamedTuple):
    frames: tuple[str, ...]
    high: tuple[str, str]
    """Plain, and negated."""
    low: tuple[str, str]


CONSTRUCTIONS = {
    "neither_or_few": Construction(
        (
            "SPEAKER.a who PRAISES.a LOW THINKS.a that HIGH.b ever PRAISES.b REST",
            "SPEAKER.a THINKS.a that HIGH.b who PRAISES.b LOW HAS.b ever PRAISED REST",
        ),
        high=("the NOMINAL", "FEW NOMINAL"),
        low=("the NOMINAL", "FEW NOMINAL"),
    ),
    "negated_verb": Construction(
        (
            "SPEAKER.a who LOW.a PERSON HIGH.a that PERSON.b ever PRAISES.b REST",
            "SPEAKER.a HIGH.a that PERSON.b who LOW.b PERSON HAS.b ever PRAISED REST",
        ),
        high=("THINKS", "DOES not THINK"),
        low=("PRAISES", "DOES not PRAISE"),
    ),
    "nobody_will": Construction(
        (
            "SPEAKER.a who PRAISES.a LOW THINKS.a that HIGH WILL ever PRAISE REST",
            "SPEAKER.a THINKS.a that HIGH who PRAISES.one LOW WILL ever PRAISE REST",
        ),
        high=("somebody", "nobody"),
        low=("somebody", "nobody"),
    ),
    # Not "the" or "a" before the relative clause: a generic reading of those would allow "ever".
    "ever_in_relative": Construction(
        (
            "SPEAKER.a who PRAISES.a LOW.many THINKS.a that HIGH.many WHO_EVER SMILES.many",
            "SPEAKER.a THINKS.a that HIGH.many WHO_EVER PRAISES.many LOW.many",
        ),
        high=("several NOMINAL", "no NOMINAL"),
        low=("several NOMINAL", "no NOMINAL"),
    ),
}
_RULES: Rules = {
    "SPEAKER": ("PERSON", "PERSON", "the AUNT of PERSON.c"),
    "OBJECT": ("PERSON", "PERSON", "NAME", "the AUNT of PERSON.d"),
    "REST": ("OBJECT", "OBJECT", "OBJECT AT_LUNCH"),
    "WHO_EVER": ("who HAS.many ever PRAISED REST",),
}


def write(
    construction: str,
    spurious: str,
    dice: Dice,
    region: Region,
    limit: int | None = None,
    opening: str = "",
) -> str:
    s, t = region.spurious, region.target
    frames, high, low = CONSTRUCTIONS[construction]
    low_is_negated = not t and (s or spurious != "lexical")
    rules = {**_RULES, "HIGH": [high[t]], "LOW": [low[low_is_negated]]}
    plural = {"a": s} if spurious == "plural" else {}
    past = s if spurious == "tense" else dice.coin()
    draw = partial(
        fill, f"{opening} {dice.pick(frames)}", rules, NEW_WORDS, dice, plural=plural, past=past
    )
    return with_length(limit, region, draw)
