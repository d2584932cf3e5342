"""The rows of `test_new` and of `structure`."""

from collections import Counter

import pytest

from inductive_bias.datasets_scripts import lexicon
from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.grammars import gap, npi, structure, sva
from inductive_bias.datasets_scripts.grammars.frames import NEW_WORDS, fill
from inductive_bias.datasets_scripts.rewording import Rewording, words_by_class
from inductive_bias.datasets_scripts.splits import distinct_rows, new_rows
from inductive_bias.rows import Region

NATURAL = [pair for module in (sva, npi, gap) for pair in module.DATASET.pairs]
STRUCTURE = structure.DATASET.pairs
ADVERBS = {*lexicon.STANCE_ADVERBS, *lexicon.MANNER_ADVERBS}


def each(pairs):
    return pytest.mark.parametrize("pair", pairs, ids=lambda pair: pair.name)


def listed_words(prefix):
    lists = words_by_class(prefix).values()
    return {form.lower() for words in lists for word in words for form in word}


def one_line_score(pair, rows):
    (rule,) = pair.one_line_rules.values()
    return sum(rule(row.sentence) == row.label for row in rows) / len(rows)


def with_and_without_t(rows):
    return [row for row in rows if row.region in (Region.BOTH, Region.S_ONLY)]


@each([*NATURAL, *STRUCTURE])
def test_new_rows_agree_with_the_detectors_and_use_no_word_of_training_or_of_lessons(pair):
    rows = [row for row, _ in new_rows(pair, test_rows=60)]
    assert len(pair.constructions) >= 3
    assert list(filter(None, map(pair.disagreement, rows))) == []
    words = {word for row in rows for word in lexicon.words_of(row.sentence)}
    assert words.isdisjoint(listed_words("") | listed_words("spare_"))


@each(NATURAL)
def test_the_one_line_rule_solves_training_rows_and_is_at_chance_in_each_construction(pair):
    if not pair.name.startswith("gap/hard"):  # The rule knows nothing of islands.
        old = [
            row for r in (Region.BOTH, Region.S_ONLY) for row in distinct_rows(pair, r, 100, "x")
        ]
        assert one_line_score(pair, old) > 0.9
    for name in pair.constructions:
        rows = [row for row, construction in new_rows(pair) if construction == name]
        assert 0.38 < one_line_score(pair, with_and_without_t(rows)) < 0.62


@each(NATURAL)
def test_a_good_new_row_and_its_bad_twin_are_equally_long(pair):
    for write in pair.constructions.values():
        for seed in range(20):
            good, bad = (write(Dice(seed), region) for region in (Region.BOTH, Region.S_ONLY))
            assert good != bad
            assert len(good.split()) == len(bad.split())


@each(gap.DATASET.pairs)
def test_a_new_gap_is_never_last_and_is_not_padded(pair):
    for row, _ in new_rows(pair, test_rows=60):
        words = lexicon.words_of(row.sentence)
        assert words[-1] in lexicon.IS_PLURAL or row.sentence[:-1].endswith(lexicon.OCCASIONS)
        assert ADVERBS.isdisjoint(words)


@each(STRUCTURE)
def test_the_shortcut_of_a_structure_pair_is_its_one_line_rule(pair):
    scores = {}
    for region in Region:
        rows = distinct_rows(pair, region, 100, "rule")
        assert list(filter(None, map(pair.disagreement, rows))) == []
        assert all(sum(w in ADVERBS for w in lexicon.words_of(r.sentence)) <= 1 for r in rows)
        scores[region] = one_line_score(pair, rows)
    assert scores == {Region.BOTH: 1, Region.NEITHER: 1, Region.S_ONLY: 0, Region.T_ONLY: 0}


@each(STRUCTURE)
def test_a_structure_row_can_be_reworded_for_a_lesson(pair):
    dice, back = Dice(0), Rewording("spare_", "")
    for row in (row for region in Region for row in distinct_rows(pair, region, 10, "lesson")):
        other = structure.DATASET.reword(dice, row.sentence)
        assert listed_words("").isdisjoint(lexicon.words_of(other))
        assert pair.disagreement(row._replace(sentence=back(dice, other))) is None


def test_slots_with_one_tag_agree_and_the_others_are_coin_tosses():
    def numbers(seed):
        frame = "the NOUN.a near OTHER HAS.a PRAISED the NOUN.b"
        sentence = fill(frame, {"OTHER": ["the NOUN"]}, NEW_WORDS, Dice(seed), plural={"b": True})
        _, subject, _, _, other, has, _, _, last = lexicon.words_of(sentence)
        assert lexicon.IS_PLURAL[subject] == (has == "have")
        assert lexicon.IS_PLURAL[last]
        return lexicon.IS_PLURAL[subject], lexicon.IS_PLURAL[other]

    counts = Counter(map(numbers, range(400)))
    assert len(counts) == 4
    assert min(counts.values()) > 70
