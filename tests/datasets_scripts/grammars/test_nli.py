"""The entailment reader on rows that no template wrote, and what the templates hold equal."""

from itertools import pairwise

import pytest

from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.grammars import nli, nli_reader
from inductive_bias.datasets_scripts.grammars.task_words import EVENTS, NEW_EVENTS
from inductive_bias.datasets_scripts.lexicon import words_of
from inductive_bias.datasets_scripts.pairs import UnreadableSentence
from inductive_bias.rows import Region

OVERLAP, SUBSEQUENCE, CONSTITUENT = PAIRS = nli.DATASET.pairs
each_writer = pytest.mark.parametrize(
    ("pair", "write"),
    [
        pytest.param(pair, write, id=f"{pair.name} {name}")
        for pair in PAIRS
        for name, write in {"train": pair.write, **pair.constructions}.items()
    ],
)


def drawn(write, region, count=400):
    dice = Dice(region)
    return [write(dice, region) for _ in range(count)]


@pytest.mark.parametrize(
    ("premise", "follows", "does_not"),
    [
        (
            "The nun was helped by the king.",
            "The king assisted the nun.",
            "The nun helped the king.",
        ),
        ("The nun helped the king.", "The king was helped by the nun.", "The nun mocked the king."),
        ("The nun who helped the king laughed.", "The nun helped the king.", "The king laughed."),
        (
            "The nun, not the king, helped the spy.",
            "The nun helped the spy.",
            "The king helped the spy.",
        ),
        (
            "Whether or not the nun laughed, the king nodded.",
            "The king nodded.",
            "The nun laughed.",
        ),
        (
            "The spy nodded. If the nun laughed, the king nodded.",
            "The spy nodded.",
            "The king nodded.",
        ),
        (
            "The spy nodded. Perhaps the king knew that the nun laughed.",
            "The spy nodded.",
            "The nun laughed.",
        ),
        (
            "It is true that the spy knew that the nun in front of the king laughed.",
            "The nun laughed.",
            "The king laughed.",
        ),
    ],
)
def test_the_reader_composes_what_no_template_does(premise, follows, does_not):
    assert nli_reader.entails(premise, follows)
    assert not nli_reader.entails(premise, does_not)


@pytest.mark.parametrize(
    ("premise", "hypothesis", "fault"),
    [
        ("The nun never laughed.", "The nun laughed.", "no rule reads 'the nun never laughed'"),
        ("The nun laughed.", "Perhaps the king nodded.", "states no fact"),
    ],
)
def test_the_reader_refuses_what_it_cannot_read(premise, hypothesis, fault):
    with pytest.raises(UnreadableSentence, match=fault):
        nli_reader.entails(premise, hypothesis)


@pytest.mark.parametrize(
    ("premise", "shortcuts"),
    [
        ("Perhaps the king laughed.", (True, True, True)),
        ("The nun in front of the king laughed.", (True, True, False)),
        ("The king in front of the nun laughed.", (True, False, False)),
        ("The knight laughed.", (False, False, False)),
    ],
)
def test_each_shortcut_is_narrower_than_the_last(premise, shortcuts):
    assert tuple(pair.has_spurious(premise, "The king laughed.") for pair in PAIRS) == shortcuts


@each_writer
def test_the_reader_agrees_with_every_writer(pair, write):
    for region in Region:
        for texts in drawn(write, region, 150):
            assert pair.disagreement(pair.row(texts, region)) is None


@each_writer
def test_a_premise_has_a_hypothesis_for_every_region(pair, write):
    for seed in range(50):
        premises, hypotheses = zip(*(write(Dice(seed), region) for region in Region), strict=True)
        assert len(set(premises)) == 1
        assert len(set(hypotheses)) == 4


def shares_a_neighbour_of_the_verb(premise, hypothesis):
    _, agent, verb, _, patient = words_of(hypothesis)
    pairs = set(pairwise(word for word in words_of(premise) if word != "the"))
    return (agent, verb) in pairs or (verb, patient) in pairs


def keeps_the_order(premise, hypothesis):
    _, agent, _, _, patient = words_of(hypothesis)
    return words_of(premise).index(agent) < words_of(premise).index(patient)


def opens_a_sentence(premise, hypothesis):
    return hypothesis.removesuffix(".") in premise


def ends_a_sentence(premise, hypothesis):
    return hypothesis.lower() in premise.lower()


def accuracy(cue, write):
    true, false = (drawn(write, region, 2000) for region in (Region.BOTH, Region.S_ONLY))
    return (sum(cue(*texts) for texts in true) + sum(not cue(*texts) for texts in false)) / 4000


@pytest.mark.parametrize(
    ("pair", "cue"),
    [
        (OVERLAP, shares_a_neighbour_of_the_verb),
        (OVERLAP, keeps_the_order),
        (OVERLAP, nli_reader.has_run),
        (SUBSEQUENCE, opens_a_sentence),
        (SUBSEQUENCE, ends_a_sentence),
        (CONSTITUENT, opens_a_sentence),
        (CONSTITUENT, ends_a_sentence),
    ],
)
def test_cues_across_the_two_texts_do_not_tell_t(pair, cue):
    """`ib validate` counts the features of each text apart, and cannot see these."""
    assert accuracy(cue, pair.write) == pytest.approx(0.5, abs=0.03)


def test_a_careless_template_would_show_such_a_cue():
    def careless(dice, region):
        return nli.write_overlap(["{a} {verb} {b}"], EVENTS, dice, region)

    assert accuracy(nli_reader.has_run, careless) == 1


def test_no_person_verb_or_predicate_of_test_new_is_in_training():
    def vocabulary(words):
        phrases = [
            *words.people,
            *(each for group in words.verbs + words.predicates for each in group),
        ]
        return set(words_of(" ".join(phrases))) - {"a", "the"}

    assert vocabulary(EVENTS).isdisjoint(vocabulary(NEW_EVENTS))
