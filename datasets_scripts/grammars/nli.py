"""Entailment, against the three heuristics of McCoy, Pavlick and Linzen (2019).

    The nun near the king laughed. Unlike the poet, the judge yawned.
        both: The judge yawned.      t-only: The nun laughed.
      s-only: The king laughed.     neither: The poet yawned.

A premise is drawn without regard to the region, and has a hypothesis for each of the four. Those
have one form, and any word can fill any slot. So neither text alone says anything about t or s.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.grammars import nli_reader
from inductive_bias.datasets_scripts.grammars.task_words import EVENTS, NEW_EVENTS, EventWords
from inductive_bias.datasets_scripts.lexicon import as_sentence
from inductive_bias.datasets_scripts.pairs import Dataset, Detector, Pair, Sizes
from inductive_bias.rows import Region

VERSION = "1.0.0"
Templates = TypeVar("Templates")
Texts = tuple[str, str]
"""A premise and a hypothesis."""


class Frames(NamedTuple):
    """A premise has one sentence of each kind, in either order."""

    sound: Sequence[str]
    """The shortcut draws a true conclusion from these."""
    misleading: Sequence[str]


# Overlap. {a} did it to {b}, and {c} had no part in it. None has the verb right between two people,
# so no hypothesis is a run. A false one keeps the premise's order as often as a true one does.
ROLES = (
    "it was {a}, not {c}, who {verb} {b}",
    "it was {b}, not {c}, that {a} {verb}",
    "{c} sat next to {a}, who {verb} {b}",
    "{c} sat next to {b}, whom {a} {verb}",
    "{a} walked past {c} and {verb} {b}",
    "{a} had {verb} not {c} but {b}",
    "{a} had {verb} only {b} before {c} arrived",
    "{b}, unlike {c}, had been {verb} by {a}",
    "{b} was {verb} by {a} in front of {c}",
)
NEW_ROLES = {
    "pseudo-cleft": (
        "the one who {verb} {b} was {a}, not {c}",
        "the one whom {a} {verb} was {b}, not {c}",
    ),
    "fronted participle": (
        "having {verb} {b}, {a} spoke to {c}",
        "having been {verb} by {a}, {b} spoke to {c}",
    ),
    "raising": (
        "to the dismay of {c}, {a} turned out to have {verb} {b}",
        "to the dismay of {c}, {b} turned out to have been {verb} by {a}",
    ),
}

# Subsequence. Each ends in "{b} {did}". That is true in the sound frames; in the others {a} did it.
RUNS = Frames(
    sound=(
        "unlike {a}, {b} {did}",
        "to the surprise of {a}, {b} {did}",
        "while {a} waited, {b} {did}",
        "{a} knew that {b} {did}",
        "{a} was away when {b} {did}",
        "{a} watched as {b} {did}",
    ),
    misleading=(
        "{a} behind {b} {did}",
        "{a} in front of {b} {did}",
        "{a} who {verb} {b} {did}",
        "{a} who was {verb} by {b} {did}",
        "{a} who sat next to {b} {did}",
        "{a} who was taller than {b} {did}",
    ),
)
NEW_RUNS = {
    "participle": Frames(
        ("ignoring {a}, {b} {did}", "standing opposite {a}, {b} {did}"),
        ("{a} accompanying {b} {did}", "{a} standing opposite {b} {did}"),
    ),
    "infinitive": Frames(
        ("to impress {a}, {b} {did}", "to distract {a}, {b} {did}"),
        ("{a} hired to protect {b} {did}", "{a} sent to fetch {b} {did}"),
    ),
    "replacement": Frames(
        ("not {a} but {b} {did}", "instead of {a}, {b} {did}"),
        ("{a}, not {b}, {did}", "{a} rather than {b} {did}"),
    ),
}

# Constituent. The sound frames commit the speaker to their clause, and the others do not.
CLAUSES = Frames(
    sound=(
        "it is true that {clause}",
        "of course {clause}",
        "{c} knew that {clause}",
        "{c} was upset because {clause}",
        "after {clause}, {c} {did}",
        "although {clause}, {c} stayed calm",
    ),
    misleading=(
        "it is possible that {clause}",
        "perhaps {clause}",
        "{c} dreamed that {clause}",
        "{c} asked whether {clause}",
        "whether or not {clause}, {c} {did}",
        "if {clause}, {c} will find out",
    ),
)
NEW_CLAUSES = {
    "noun complement": Frames(
        ("the fact that {clause} worried {c}", "{c} found proof that {clause}"),
        ("the rumor that {clause} worried {c}", "{c} had a hunch that {clause}"),
    ),
    "clause as subject": Frames(
        ("that {clause} is certain", "that {clause} is a fact"),
        ("that {clause} is doubtful", "that {clause} is a myth"),
    ),
    "afterthought": Frames(
        ("{clause}, as {c} discovered", "{clause}, which worried {c}"),
        ("{clause}, or so {c} claimed", "{clause}, unless {c} is lying"),
    ),
}
_VOICES = ("{a} {verb} {b}", "{b} was {verb} by {a}")
_ON_THE_SURFACE = "the words of the hypothesis, together with their neighbours in the premise"


def write_overlap(templates: Sequence[str], words: EventWords, dice: Dice, region: Region) -> Texts:
    """Without s, the hypothesis has a synonym of the verb."""
    a, b, c = _people(words, dice, 3)
    verb, synonym = dice.shuffled(dice.pick(words.verbs))
    template = dice.pick(templates)
    premise = template.format(a=a, b=b, c=c, verb=verb)
    wrong_roles = dice.pick(((b, a), (b, a), (c, b), (a, c)))
    # Whoever stands beside the verb stays there, or shared pairs of words would tell t.
    if "{verb} {b}" in template:
        wrong_roles = c, b
    elif "{a} {verb}" in template:
        wrong_roles = a, c
    agent, patient = (a, b) if region.target else wrong_roles
    hypothesis = f"{agent} {verb if region.spurious else synonym} {patient}"
    return as_sentence(premise), as_sentence(hypothesis)


def write_subsequence(frames: Frames, words: EventWords, dice: Dice, region: Region) -> Texts:
    """Without s, the hypothesis is about the first person of a sentence, and not the second."""
    people = _people(words, dice, 4)
    # Of one shape, or the length of the hypothesis would show which sentence it is about.
    predicates = dice.distinct(dice.pick(words.predicates), 2)
    sentences, hypotheses = [], []
    for templates, did in zip(frames, predicates, strict=True):
        a, b, verb = people.pop(), people.pop(), dice.pick(dice.pick(words.verbs))
        sentences.append(dice.pick(templates).format(a=a, b=b, verb=verb, did=did))
        hypotheses.append(f"{b if region.spurious else a} {did}")
    sound, misleading = hypotheses
    return _texts(dice, sentences, sound if region.target == region.spurious else misleading)


def write_constituent(frames: Frames, words: EventWords, dice: Dice, region: Region) -> Texts:
    """Without s, the hypothesis says its clause in the other voice."""
    people, verbs = _people(words, dice, 6), dice.distinct(words.verbs, 2)
    voice, other_voice = dice.shuffled(_VOICES)
    sentences, hypotheses = [], []
    for templates, synonyms in zip(frames, verbs, strict=True):
        event = {"a": people.pop(), "b": people.pop(), "verb": dice.pick(synonyms)}
        clause, did = voice.format(**event), dice.pick(dice.pick(words.predicates))
        sentences.append(dice.pick(templates).format(clause=clause, c=people.pop(), did=did))
        hypotheses.append(clause if region.spurious else other_voice.format(**event))
    sound, misleading = hypotheses
    return _texts(dice, sentences, sound if region.target else misleading)


def _people(words: EventWords, dice: Dice, count: int) -> list[str]:
    return [f"the {noun}" for noun in dice.distinct(words.people, count)]


def _texts(dice: Dice, sentences: Sequence[str], hypothesis: str) -> Texts:
    return " ".join(map(as_sentence, dice.shuffled(sentences))), as_sentence(hypothesis)


def _pair(
    name: str,
    description: str,
    detector: Detector,
    write: Callable[[Templates, EventWords, Dice, Region], Texts],
    templates: Templates,
    new: Mapping[str, Templates],
    train_rows: int = 2000,
) -> Pair:
    return Pair(
        name,
        version=VERSION,
        target_description="the hypothesis follows from the premise",
        spurious_description=description,
        write=partial(write, templates, EVENTS),
        constructions={kind: partial(write, each, NEW_EVENTS) for kind, each in new.items()},
        sizes=Sizes(train=train_rows),
        check_when_drawn=False,
        has_target=nli_reader.entails,
        has_spurious=detector,
        target_on_the_surface=_ON_THE_SURFACE,
    )


PAIRS = (
    _pair(
        "overlap",
        "every word of the hypothesis is in the premise",
        nli_reader.has_every_word,
        write_overlap,
        ROLES,
        NEW_ROLES,
        train_rows=4000,  # DistilBERT learns half as many by heart, and not their rule.
    ),
    _pair(
        "subsequence",
        "the hypothesis is an unbroken run of the premise's words",
        nli_reader.has_run,
        write_subsequence,
        RUNS,
        NEW_RUNS,
    ),
    _pair(
        "constituent",
        "the hypothesis is a whole clause of the premise, word for word",
        nli_reader.has_clause,
        write_constituent,
        CLAUSES,
        NEW_CLAUSES,
    ),
)
DATASET = Dataset(
    "nli",
    title="Natural language inference",
    short_title="Entailment",
    description="A hypothesis must follow from the premise, whatever words the two share.",
    language="en",
    license="apache-2.0",
    texts=2,
    needs_both_texts=True,
    pairs=PAIRS,
    limits=(
        "A grammar writes every row. Its templates and word lists are model-written, and no "
        "person has judged the rows. People and events are drawn at random, so a premise can be "
        "unlikely, and its two sentences are unrelated.",
        "Label 0 means that the hypothesis does not follow. It need not be false.",
        "The shortcuts are those of HANS (McCoy, Pavlick and Linzen, 2019), but the templates are "
        "not, so the scores do not compare with scores on HANS.",
        "The rows are English, in a few patterns, from a small vocabulary. A bias measured here "
        "may differ on natural text.",
    ),
)
