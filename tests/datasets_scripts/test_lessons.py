import pytest

from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.lessons import built_in_lesson
from inductive_bias.datasets_scripts.lexicon import words_of
from inductive_bias.datasets_scripts.registry import PAIRS, resolve_pairs
from inductive_bias.datasets_scripts.rewording import Rewording, words_by_class
from inductive_bias.datasets_scripts.splits import task_splits
from inductive_bias.errors import InputError
from inductive_bias.rows import Feature

NATURAL = resolve_pairs(["natural"])
FUNCTION_WORDS = set(
    """the no ever has have had who that and of near behind beside because although when while i
    he she we they frequently now nowadays occasionally often sometimes today usually""".split()  # noqa: SIM905
)


def test_no_word_form_is_listed_twice():
    lists = (words for prefix in ("", "spare_") for words in words_by_class(prefix).values())
    forms = [form for words in lists for word in words for form in word]
    assert len(forms) == len(set(forms)) > 1000


@pytest.mark.parametrize("pair", NATURAL, ids=lambda pair: pair.name)
@pytest.mark.parametrize("feature", Feature)
def test_a_lesson_has_right_labels_and_shares_only_function_words(pair, feature):
    lesson = built_in_lesson(pair, feature, rows=40)
    rows = [*lesson.train, *lesson.held_out]
    assert len({row.sentence for row in rows}) == 240
    used = {word for row in task_splits(pair, 0.5).train for word in words_of(row.sentence)}
    assert {word for row in rows for word in words_of(row.sentence)} & used <= FUNCTION_WORDS
    # The checkers know only the datasets' own words.
    back, dice = Rewording("spare_", ""), Dice(0)
    has_feature = pair.has_target if feature is Feature.TARGET else pair.has_spurious
    assert [has_feature(back(dice, row.sentence)) for row in rows] == [row.label for row in rows]


def test_the_control_keeps_the_sentences_and_loses_the_labels():
    lesson = built_in_lesson(PAIRS["npi/tense"], Feature.TARGET, rows=400)
    control = lesson.shuffled()
    both = list(zip(lesson.train, control.train, strict=True))
    assert all(real.sentence == fake.sentence for real, fake in both)
    assert sum(row.label for row in control.train) == 200
    assert 160 < sum(real.label == fake.label for real, fake in both) < 240
    assert control.held_out == lesson.held_out


def test_a_pair_without_words_has_no_built_in_lesson():
    with pytest.raises(InputError, match="`data`"):
        built_in_lesson(PAIRS["toy/first_last"], Feature.TARGET, rows=40)
