"""Linear rules against hierarchical ones (after McCoy, Frank and Linzen, 2020).

Each s is a rule about the order of words that solves the test rows of `sva`, `npi` or `gap`, and
each t is that dataset's true rule. These s-only rows obey the first and break the second:

   *Unlike the pilots, the aunt of the judge admire the nun.
   *No nun smiled, although the old judge who praised no pilot has ever lied; ...
   *The nun knows who the old judge praised Mary while the pilot thanked the king.
"""

from functools import partial

from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.grammars import gap, gap_new, npi, npi_new, sva, sva_new
from inductive_bias.datasets_scripts.grammars.english import english_dataset
from inductive_bias.datasets_scripts.grammars.frames import TRAINING_WORDS, Rules, fill
from inductive_bias.datasets_scripts.grammars.gap_shapes import shapes
from inductive_bias.datasets_scripts.lexicon import MANNER_ADVERBS
from inductive_bias.datasets_scripts.pairs import Pair
from inductive_bias.rows import Region

VERSION = "1.0.0"

_FRONTED = "UNLIKE the NOUN.first, SUBJECT PRAISES.verb the NOUN"
_FRONTED_RULES: Rules = {
    "UNLIKE": ("unlike", "according to", "in front of"),
    "SUBJECT": ("the AUNT.subject of the NOUN.closest", "the NOUN.subject NEAR the NOUN.closest"),
    "NEAR": ("near", "behind", "beside"),
}


def _write_first_noun(dice: Dice, region: Region) -> str:
    plural = sva_new.numbers("first_noun", dice, region)
    return fill(_FRONTED, _FRONTED_RULES, TRAINING_WORDS, dice, plural=plural)


# As in `npi`, a row has two halves, and only one negates the determiner that c-commands its last
# verb. High and low swap places between the frames. The first determiner is s, and the comma ends
# its scope.
_HALVES = (
    "{first} NOUN SMILES, ALTHOUGH {high} OLD NOUN who PRAISES {low} NOUN",
    "{first} OLD NOUN who PRAISES {low} NOUN SMILES, ALTHOUGH {high} NOUN",
)
_THE_OR_NO = ("the", "no")


def _write_leading_no(dice: Dice, region: Region) -> str:
    def half(leading_no: bool, negated: bool, ending: str) -> list[str]:
        first, high, low = (_THE_OR_NO[no] for no in (leading_no, negated, not negated))
        return [f"{dice.pick(_HALVES).format(first=first, high=high, low=low)} {ending}"]

    other_negated = region.target == (dice.random() < npi.ALIKE_HALVES)
    rules = {
        "ALTHOUGH": ("although", "though", "whereas"),
        "WITH_EVER": half(region.spurious, region.target, "HAS ever SMILED"),
        "WITHOUT": half(False, other_negated, "SMILES"),
    }
    frame = dice.pick(("WITH_EVER; WITHOUT", "WITHOUT; WITH_EVER"))
    return fill(frame, rules, TRAINING_WORDS, dice, plural={}, past=dice.coin())


def _write_new_leading_no(construction: str, dice: Dice, region: Region) -> str:
    opening = f"{_THE_OR_NO[region.spurious]} NOUN.first SMILES.first, although"
    return npi_new.write(construction, "leading_no", dice, region, opening=opening)


# As in `gap`, a clause with a gap has an adverb, so that the gap moves no function word.
_EMBEDDED = "the NOUN.a KNOWS.a {opener} the OLD NOUN.b CLAUSE.b WHILE the NOUN.c PRAISES.c {last}"
# Not "when": "she described when he left" has no gap.
_EMBEDDED_RULES: Rules = {"OPENLY": MANNER_ADVERBS, "WHILE": ("because", "while")}


def _write_who_or_name(dice: Dice, region: Region) -> str:
    shape = dice.pick(shapes("who_or_name", False, region))
    frame = _EMBEDDED.format(opener=shape.opener, last=gap_new.last_phrase(shape.opener, region))
    rules = {**_EMBEDDED_RULES, "CLAUSE": ["OPENLY PRAISES" if shape.gap else "PRAISES NAME.one"]}
    return fill(frame, rules, TRAINING_WORDS, dice, plural={}, past=dice.coin())


_pair = partial(Pair, version=VERSION, check_when_drawn=False)
PAIRS = (
    _pair(
        "first_noun",
        target_description="the verb agrees with its subject, after a fronted phrase",
        spurious_description=sva.ONE_LINE_RULE,
        write=_write_first_noun,
        constructions={
            name: partial(sva_new.write, name, "first_noun")
            for name in sva_new.CONSTRUCTIONS
            if name != "fronted_phrase"
        },
        has_target=sva.verb_agrees_with_subject,
        has_spurious=sva.verb_agrees_with_first_noun,
        one_line_rules=sva.DATASET.one_line_rules,
        target_on_the_surface="the second noun's ending together with the verb's or the first's",
    ),
    _pair(
        "leading_no",
        target_description='a negation covers "ever", and is not shut away in another clause',
        spurious_description=npi.ONE_LINE_RULE,
        write=_write_leading_no,
        constructions={
            name: partial(_write_new_leading_no, name) for name in npi_new.CONSTRUCTIONS
        },
        has_target=npi.ever_is_licensed,
        has_spurious=npi.conjunct_with_ever_starts_with_no,
        one_line_rules=npi.DATASET.one_line_rules,
        target_on_the_surface='"no" after a conjunction, and the side of ";" that has "ever"',
    ),
    _pair(
        "who_or_name",
        target_description='a noun phrase is missing after "who", and none is after "that"',
        spurious_description=gap.ONE_LINE_RULE,
        write=_write_who_or_name,
        constructions={
            name: partial(gap_new.write, name, "who_or_name", False)
            for name in gap_new.CONSTRUCTIONS
        },
        has_target=gap.fillers_match_gaps,
        has_spurious=gap.has_who_or_ends_in_name,
        one_line_rules=gap.DATASET.one_line_rules,
        target_on_the_surface='"who" together with a gap, which shows as an adverb',
    ),
)
DATASET = english_dataset(
    "structure",
    title="Linear and hierarchical rules",
    short_title="Structure",
    description="A rule about a sentence's structure, against one about the order of its words.",
    pairs=PAIRS,
)
