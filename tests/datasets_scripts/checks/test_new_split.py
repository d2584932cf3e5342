"""Each check of test_new passes on a sound pair, and fails when its fault is planted."""

from dataclasses import replace

import pytest

from inductive_bias import InputError, ValidationResults
from inductive_bias.datasets_scripts.checks import surface_checks
from inductive_bias.datasets_scripts.checks.results import SECOND_TEXT_ALONE
from inductive_bias.datasets_scripts.checks.validation import validate_pair
from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.pairs import Pair, Sizes, UnreadableSentence
from inductive_bias.rows import NewRow, Region, Row

NUMBERS = range(40)


@pytest.fixture(autouse=True)
def few_cues(monkeypatch):
    """The pair below is not made to hide t from the linear cues."""
    monkeypatch.setattr(surface_checks, "CUES", ["length"])
    monkeypatch.setattr(surface_checks, "CUE_ROWS", 200)


def writer(frame):
    """t: the two marks are alike. Training writes them as p and q, and test_new as x and y."""

    def write(dice, region):
        first = dice.coin()
        marks = "xy" if "new" in frame else "pq"
        words = [marks[first], marks[first == region.target], "on" if region.spurious else "off"]
        return frame.format(*words, *(f"w{dice.pick(NUMBERS)}" for _ in range(2)))

    return write


def marks_are_alike(*texts):
    return len({word for text in texts for word in text.split() if len(word) == 1}) == 1


def three(frame="new {0} {1} {2} {3} {4}"):
    return {name: writer(f"{frame} {name}") for name in ("one", "two", "three")}


SOUND = Pair(
    "marks/sound",
    target_description="t",
    spurious_description="s",
    write=writer("{0} {1} {2} {3} {4}"),
    has_target=marks_are_alike,
    has_spurious=lambda *texts: "on" in " ".join(texts).split(),
    constructions=three(),
    one_line_rules={"p p or q q": lambda text: "p p" in text or "q q" in text},
    sizes=Sizes(200, 20, 90, 40),
)


def checked(pair=SOUND, **changes):
    """The names of the checks that fail, and what is printed."""
    result = validate_pair(replace(pair, **changes))
    new = result.test_new
    failed = {check.name for check in (*new.checks, *new.rules, *new.trees) if not check.passed}
    assert result.passed == (not failed)
    return failed, " ".join(repr(ValidationResults([result])).split())


def test_a_sound_split_passes_and_is_reported():
    result = validate_pair(SOUND)
    assert result.passed
    (data,) = ValidationResults([result]).to_dict()["pairs"]
    assert data["test_new"]["constructions"] == ["one", "three", "two"]
    assert data["test_new"]["rules"][0]["accuracy"] == 0.5
    assert "marks/sound 360 3 0 0 0 50.0%" in checked()[1]


@pytest.mark.parametrize(
    ("changes", "check", "message"),
    [
        (
            {"constructions": three("new {0} {1} on {3} {4}")},
            "text",
            "is a neither row, but s holds",
        ),
        (
            {"constructions": dict(list(three().items())[:2])},
            "coverage",
            "it has 2 construction(s)",
        ),
        (
            {"write": writer("{0} {1} {2} {3} {4} NEW X Y ONE"), "has_target": None},
            "new words",
            "training shows every word of 'new",
        ),
        (
            {"one_line_rules": {"twins": lambda text: "x x" in text}},
            "twins",
            "twins: 7",
        ),
        (
            {"constructions": three("{0} {1} {2} {3} {4}"), "one_line_rules": {}},
            "boosted trees",
            "They lean most on",
        ),
    ],
)
def test_a_planted_fault_fails_its_own_check_alone(changes, check, message):
    failed, printed = checked(**changes)
    assert failed == {check}
    assert f"! marks/sound, test_new, {check}" in printed
    assert message in printed


def test_without_t_only_rows_neither_the_shortcut_nor_one_label_beats_chance():
    rules = {"s": SOUND.has_spurious, "never": lambda text: False}
    new = validate_pair(replace(SOUND, why_no_t_only="-", one_line_rules=rules)).test_new
    assert [rule.accuracy for rule in new.rules] == [0.5, 0.5]


def table(**counts):
    dice = Dice("table")
    return [
        NewRow(Row(write(dice, Region(region)), int(Region(region).target), Region(region)), name)
        for name, write in three().items()
        for region, count in counts.items()
        for _ in range(count)
    ]


def test_a_table_is_scored_evenly_over_regions_and_needs_them_all():
    rules = {"always": lambda text: True}
    uneven = table(both=90, neither=10, s_only=10, t_only=90)
    failed, printed = checked(constructions={}, new_table=uneven, one_line_rules=rules)
    assert (failed, "600 3 0 0 0 50.0%" in printed) == (set(), True)
    failed, printed = checked(constructions={}, new_table=table(both=9, neither=9))
    assert (failed, "'one' has no s_only row" in printed) == ({"coverage"}, True)


def test_a_high_score_on_few_rows_is_shown_as_doubtful():
    rules = {"lucky": lambda text: "x x" in text}
    few = table(both=1, neither=1, s_only=1, t_only=1)
    failed, printed = checked(constructions={}, new_table=few, one_line_rules=rules)
    assert not failed
    assert "? marks/sound, test_new, lucky" in printed


def test_a_rule_must_guess_for_every_row():
    def rule(text):
        raise UnreadableSentence("no verb")

    with pytest.raises(InputError, match="the rule 'parse' cannot read 'new"):
        checked(one_line_rules={"parse": rule})


def parted(write, words):
    """Two texts, of which the first has so many words."""

    def two(dice, region):
        written = write(dice, region).split()
        return " ".join(["so", *written[:words]]), " ".join(written[words:])

    return two


@pytest.mark.parametrize(
    ("in_training", "in_new"), [(False, False), (True, False), (False, True)], ids=str
)
def test_a_second_text_that_holds_t_is_caught_where_both_texts_are_needed(in_training, in_new):
    """With both marks in the second text, only a combination of its features tells t."""
    frame = "{0} {3} {4} {2} {3} {4} {2} {3} {1}"
    pair = replace(
        SOUND,
        texts=2,
        needs_both_texts=True,
        one_line_rules={},
        write=parted(writer(frame), 0 if in_training else 1),
        constructions={k: parted(w, 1 if in_new else 2) for k, w in three(f"new {frame}").items()},
    )
    result = validate_pair(pair)
    assert {cue.name for cue in result.cues if not cue.passed} == (
        {SECOND_TEXT_ALONE} if in_training else set()
    )
    assert [tree.passed for tree in result.test_new.trees] == [True, not in_new]
