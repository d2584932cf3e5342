"""Gaps and islands that training never shows. No gap is last, and in `gap` no object is a name.

    The duke deduced who|that the maid swore __|the butler rebuked the dean.
    The duke deduced who|that the maid glared at __|the butler during lunch.
    The duke deduced who|that the maid urged __|the butler to rebuke the dean.

An island takes the place of the subject or, where the frame allows it, of the last object:

    the maid that slapped __|the usher,  the helper of __|the usher,  the maid and __|the usher

Good rows have a gap as often as bad ones, so nothing needs to make up for its missing words.
"""

from functools import partial

from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.grammars.frames import NEW_WORDS, Rules, fill, with_length
from inductive_bias.datasets_scripts.grammars.gap_shapes import shapes
from inductive_bias.rows import Region

# What follows the subject. A gap may replace DOER or OBJECT.
CONSTRUCTIONS = {
    "subject_gap": "THINKS.subject DOER.one PRAISES.one LAST",
    "stranded_preposition": "GLARES_AT.subject OBJECT SETTING",
    "before_infinitive": "URGES.subject OBJECT to PRAISE LAST",
}
ISLANDS = {
    "relative_island": "the NOUN that PRAISES INSIDE.inside",
    "subject_island": "the AUNT of INSIDE.inside",
    "coordination_island": "the NOUN.conjunct and INSIDE.inside",
}
_RULES: Rules = {
    "KNOWER": ("PERSON", "PERSON", "NAME"),
    "SUBJECT": ("PERSON", "PERSON", "NAME"),
    "DOER": ("PERSON", "PERSON", "PERSON", "he", "she"),
    "OBJECT": ("PERSON", "PERSON", "PERSON", "him", "them"),
    "INSIDE": ("PERSON",),
    "LAST": ("PERSON", "PERSON", "PERSON AT_LUNCH"),
    "SETTING": ("AT_LUNCH",),
}


def last_phrase(opener: str, region: Region) -> str:
    """Where s is that the row has "who" or ends in a name, but not both."""
    return "NAME" if (opener == "who") != region.spurious else "the NOUN"


def write(
    construction: str,
    spurious: str,
    hard: bool,
    dice: Dice,
    region: Region,
    limit: int | None = None,
) -> str:
    """`construction` names a frame or an island."""
    s = region.spurious
    shape = dice.pick(shapes(spurious, hard, region))
    frame = CONSTRUCTIONS.get(construction) or dice.pick([*CONSTRUCTIONS.values()])
    rules, plural = dict(_RULES), {}
    if spurious == "who_or_name":
        last = last_phrase(shape.opener, region)
        rules |= {"LAST": [last], "SETTING": [f"in front of {last}"]}
    if spurious == "lexical":
        rules["KNOWER"], plural["knower"] = ["I" if s else "HE"], dice.coin() or s
    if spurious == "plural":
        rules["KNOWER"], plural["knower"] = ["PERSON"], s

    if shape.has_island:
        island = construction if construction in ISLANDS else dice.pick([*ISLANDS])
        # The phrase that fills the island in a good row is then the one beside it in a bad row.
        rules["DOER"] = rules["OBJECT"] = rules["INSIDE"]
        if "LAST" in frame and island != "subject_island" and dice.coin():
            rules["LAST"] = [f"{ISLANDS[island]} AT_LUNCH"]
        else:
            rules["SUBJECT"] = [ISLANDS[island]]
            if island == "coordination_island":
                plural["subject"] = True
    gaps = {"clause": ("DOER", "OBJECT"), "island": ("INSIDE",), None: ()}
    rules |= dict.fromkeys(gaps[shape.gap], ("",))

    past = s if spurious == "tense" else dice.coin()
    frame = f"KNOWER.knower KNOWS.knower {shape.opener} SUBJECT.subject {frame}"
    draw = partial(fill, frame, rules, NEW_WORDS, dice, plural=plural, past=past)
    return with_length(limit, region, draw)
