"""The reader of reviews on rows that no template wrote, and what the templates hold equal."""

import re
from collections import Counter

import pytest

from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.grammars import sentiment, sentiment_reader
from inductive_bias.datasets_scripts.grammars.task_words import NEW_REVIEWS, REVIEWS
from inductive_bias.datasets_scripts.lexicon import words_of
from inductive_bias.datasets_scripts.pairs import UnreadableSentence
from inductive_bias.rows import Region

each_writer = pytest.mark.parametrize(
    ("pair", "write"),
    [
        pytest.param(pair, write, id=f"{pair.name} {name}")
        for pair in sentiment.DATASET.pairs
        for name, write in {"train": pair.write, **pair.constructions}.items()
    ],
)


def all_of(*lists):
    return {word for by_kind in lists for words in by_kind.values() for word in words}


@pytest.mark.parametrize(
    ("review", "favorable"),
    [
        ("The soup was tasty.", True),
        ("The soup was not tasty.", False),
        ("It is wrong to say that the soup was not tasty.", True),
        ("My aunt found the film superb. It was dull.", False),
        ("My aunt did not find the film gripping, but I found it superb.", True),
        ("At first the room seemed cozy; my son called it charming, but it was awful.", False),
        ("Was the hotel cozy? No.", False),
    ],
)
def test_the_reader_composes_what_no_template_does(review, favorable):
    assert sentiment_reader.is_favorable(review) == favorable


@pytest.mark.parametrize(
    ("review", "fault"),
    [
        ("My aunt thought the soup was tasty.", "no verdict"),
        ("The soup was tasty. The soup was bland.", "more than one verdict"),
        ("The soup was tasty and bland.", "more than one opinion"),
    ],
)
def test_a_review_without_one_clear_verdict_is_refused(review, fault):
    with pytest.raises(UnreadableSentence, match=fault):
        sentiment_reader.is_favorable(review)


@each_writer
def test_the_reader_agrees_with_every_writer(pair, write):
    dice = Dice(0)
    for region in [*Region] * 150:
        assert pair.disagreement(pair.row(write(dice, region), region)) is None


@each_writer
def test_twins_differ_only_in_the_order_of_their_adjectives(pair, write):
    for seed in range(50):
        good, bad = (
            words_of(re.sub(r"\ban\b", "a", write(Dice(seed), region)))
            for region in (Region.BOTH, Region.S_ONLY)
        )
        assert sorted(good) == sorted(bad)
        assert sum(one != other for one, other in zip(good, bad, strict=True)) == 2


@pytest.mark.parametrize("templates", [sentiment.TEMPLATES, *sentiment.NEW_TEMPLATES.values()])
def test_the_verdict_comes_first_as_often_as_last(templates):
    first = Counter(template.index("{own}") < template.index("{other}") for template in templates)
    assert first[True] == first[False]


def test_an_is_as_common_before_praise_as_before_blame():
    """Otherwise its distance from "I" would tell t."""
    shares = {
        sum(adjective[0] in "aeiou" for adjective in adjectives) / len(adjectives)
        for adjectives in (*REVIEWS.praise.values(), *REVIEWS.blame.values())
    }
    assert len(shares) == 1


def test_a_word_is_praise_or_blame_and_is_for_training_or_for_test_new():
    groups = [all_of(by_kind) for words in (REVIEWS, NEW_REVIEWS) for by_kind in words]
    assert len(set.union(*groups)) == sum(map(len, groups))
