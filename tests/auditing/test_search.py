"""What the search finds, what it leaves alone, and what a second sample says of each cue."""

import random

import numpy as np
import pytest
from audit_rows import FILLER, counts, finding, key_reader, keyword_rows

from inductive_bias import InputError, audit
from inductive_bias.auditing.data import read_data
from inductive_bias.auditing.search.association import Tables, holding
from inductive_bias.settings.audit import AuditSettings

PLANTED = (120, 80, 20, 180)
LETTERS = [f"{a}{b}{c}" for a in "bdfg" for b in "aeiou" for c in "klmps"]
HAN = [chr(0x4E00 + 7 * number) for number in range(100)]
HINDI = ["कमी", "कमा", "कमीज़", *(f"{a}{b}" for a in "गचजटतनपबरल" for b in "ािीुूेो")]


def table(mark, words=LETTERS, gap=" "):
    """`mark` gives a row its cue."""
    generator, rows = random.Random(0), []
    kinds = [("pos", True), ("pos", False), ("neg", True), ("neg", False)]
    for (label, has), size in zip(kinds, PLANTED, strict=True):
        for _ in range(size):
            text = gap.join(generator.sample(words, generator.randint(4, 14)))
            rows.append({"text": mark(text, generator) if has else text, "label": label})
    return rows


def beyond_filler(result):
    """One table in twenty may show a word of the filler by chance."""
    listed = [found.shortcut for found in result.findings]
    return listed[:1] + [spec for spec in listed[1:] if spec.removeprefix("word:") not in LETTERS]


def search(rows, **options):
    return audit(rows, counts_only=True, **options)


@pytest.mark.parametrize(
    ("expected", "rows"),
    [
        ("word:कम", table(lambda text, _: f"कम {text}", HINDI)),
        ("word:非常好", table(lambda text, _: f"{text[:2]}非常好{text[2:]}", HAN, "")),
        ("has:capitals", table(lambda text, _: text.upper())),
        ("has:number", table(lambda text, g: f"{text} {g.randrange(9999)}")),
        ("has:link", table(lambda text, g: f"{text} https://example.org/{g.choice(LETTERS)}")),
        ("has:emoji", table(lambda text, g: text + chr(0x1F600 + g.randrange(40)))),
        ("has:markup", table(lambda text, g: f"<{g.choice('biu')}>{text}")),
        ("has:negation", table(lambda text, g: f"{g.choice(['no', 'not', 'never'])} {text}")),
        ("word:don't", table(lambda text, _: f"don't {text}")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_planted_cue_is_the_one_finding(expected, rows):
    result = search(rows)
    assert (beyond_filler(result), counts(result)) == ([expected], PLANTED)


def test_columns_that_leak_the_label_are_found_and_others_are_not():
    generator, rows = random.Random(0), table(lambda text, _: text)
    for number, row in enumerate(rows):
        row["source"] = "partner" if number < 120 or 200 <= number < 220 else "web"
        row["shop"], row["price"] = generator.choice("abc"), generator.random()
    result = search(rows)
    assert beyond_filler(result) == ["column:source=partner"]
    assert counts(result) == PLANTED
    numbered = [row | {"id": number} for number, row in enumerate(table(lambda text, _: text))]
    assert search(numbered).shortcut.startswith("column:id")


def test_words_of_the_topic_do_not_crowd_out_a_weaker_cue_of_another_kind():
    rows = keyword_rows(rows=1000, cue="https://example.org", rates=(0.1, 0))
    listed = [found.shortcut for found in search(rows, max_cues=3).findings]
    assert len(listed) == 3
    assert listed[-1] == "has:link"


def copies(seed):
    generator, rows = random.Random(seed), []
    for group in range(120):
        words, label = generator.sample(FILLER, 14), generator.choice(["pos", "neg"])
        for _ in range(8):
            changed = [*words]
            changed[generator.randrange(14)] = generator.choice(FILLER)
            rows.append({"text": " ".join(changed), "label": label, "group": f"g{group}"})
    return rows


def test_near_duplicates_count_once_in_the_tests_and_fully_in_the_regions():
    rows = copies(0)
    assert search(rows).findings == ()
    named = search(rows, shortcut="word:w1")
    assert sum(named.regions.values()) == len(rows)
    assert any("near-duplicates" in note for note in named.notes)


def test_near_duplicates_never_straddle_training_and_test():
    rows = copies(1)
    parts = read_data(rows, AuditSettings(), ()).parts
    train, test = ({rows[row]["group"] for row in part} for part in (parts.train, parts.test))
    assert len(test) > 20
    assert not train & test


@pytest.mark.parametrize("gap", ["  ", "\t", " \n", "\N{IDEOGRAPHIC SPACE}"])
def test_texts_that_differ_in_spaces_and_case_alone_are_repeats(gap):
    rows = keyword_rows()
    again = [row | {"text": row["text"].upper().replace(" ", gap)} for row in rows]
    assert search(rows + again).data.duplicates == search(rows).data.duplicates + len(rows)


def test_texts_that_are_merely_alike_are_not_taken_for_copies():
    assert search(keyword_rows()).data.near_duplicates == 0


def test_many_classes_and_a_models_errors_do_not_raise_the_false_alarms():
    generator, alarms = np.random.default_rng(0), 0
    texts = [row["text"] for row in keyword_rows(rows=600)]
    for _ in range(30):
        labels, guesses = generator.integers(12, size=(2, 600)).tolist()
        result = audit({"text": texts, "label": labels, "guess": guesses}, predictions="guess")
        alarms += bool(result.findings)
    assert alarms <= 3


def test_a_cue_that_breaks_in_the_second_sample_leads_and_fair_ones_hold():
    first = keyword_rows(rows=1000, cue="zebra", rates=(0.15, 0))
    alone = search(first)
    assert {found.holds_in_test for found in alone.findings} == {None}
    assert any("not yet a fault" in note for note in alone.notes)
    broken = search(first, test=keyword_rows(cue="zebra", rates=(0.1, 0.1), seed=1))
    assert (broken.findings[0].shortcut, broken.findings[0].holds_in_test) == ("word:zebra", False)
    assert {found.holds_in_test for found in broken.findings[1:]} == {True}
    same = search(first, test=keyword_rows(cue="zebra", rates=(0.15, 0), seed=1))
    assert finding(same, "word:zebra").holds_in_test is True
    absent = search(first, test=keyword_rows(seed=1))
    assert finding(absent, "word:zebra").holds_in_test is None


@pytest.mark.parametrize(("later", "low", "high"), [((0.2, 0.04), 0, 0.02), ((0.1, 0.1), 0.9, 1)])
def test_a_link_is_said_to_break_when_it_does_and_seldom_otherwise(later, low, high):
    generator, outcome = np.random.default_rng(0), np.arange(800) % 2 == 0

    def draw(rates):
        return Tables.of(generator.random(800) < np.where(outcome, *rates), outcome)

    broke = [holding(draw((0.2, 0.04)), draw(later), 1).holds is False for _ in range(100)]
    assert low <= np.mean(broke) <= high


def test_a_second_sample_must_have_the_same_labels():
    with pytest.raises(InputError, match="Give both the same labels"):
        search(keyword_rows(), test=keyword_rows(("bad", "good")))


def test_the_check_spares_a_fair_cue_and_fails_on_a_shortcut():
    first = keyword_rows(cue="zebra", rates=(0.3, 0))
    test = keyword_rows(cue="zebra", rates=(0.2, 0.2), seed=1)
    assert audit(first, test=test, classifier=key_reader()).failure(0.2) is None
    assert "word:zebra" in audit(first, test=test, classifier=key_reader("zebra")).failure(0.2)


def test_each_of_two_texts_is_scored_alone():
    telling, silent = keyword_rows(), keyword_rows(("any",), seed=1)
    rows = [
        {"premise": other["text"], "hypothesis": row["text"], "label": row["label"]}
        for row, other in zip(telling, silent, strict=True)
    ]
    premise, hypothesis = search(rows).texts_alone
    assert premise.accuracy.low < premise.commonest_class < 0.9 < hypothesis.accuracy.low
