"""The built-in pairs pass, and each check fails when its fault is planted."""

import json
from dataclasses import replace
from zlib import crc32

import pytest

import inductive_bias
from inductive_bias.cli import main
from inductive_bias.datasets_scripts.checks import surface_checks
from inductive_bias.datasets_scripts.checks.cues import Contrast, CueScore
from inductive_bias.datasets_scripts.checks.features import CUES
from inductive_bias.datasets_scripts.checks.results import (
    SECOND_TEXT_ALONE,
    CueCheck,
    PairValidation,
)
from inductive_bias.datasets_scripts.checks.surface_checks import CUE_ROWS, SurfaceChecks
from inductive_bias.datasets_scripts.checks.validation import check_rows, validate_pair
from inductive_bias.datasets_scripts.pairs import NecessaryCue, Sizes
from inductive_bias.datasets_scripts.registry import PAIRS
from inductive_bias.datasets_scripts.splits import probe_rows, task_splits
from inductive_bias.rows import Feature, Region, Row

SMALL = replace(PAIRS["sva/lexical"], sizes=Sizes(200, 40, 40, 100), constructions={})


@pytest.fixture(autouse=True)
def few_cue_rows(monkeypatch):
    monkeypatch.setattr(surface_checks, "CUE_ROWS", 600)


def check_cues(pair):
    return [cue for contrast in SurfaceChecks.of(pair) for cue in contrast.cues()]


def rewritten(pair, region, edit):
    """The pair, with `edit` applied to three in four sentences of one region."""

    def write(dice, asked):
        sentence = pair.write(dice, asked)
        return edit(sentence) if asked == region and crc32(sentence.encode()) % 4 else sentence

    return replace(pair, write=write)


def contrast_of(*classes):
    return Contrast(*([Row(text, 0, Region.BOTH) for text in texts] for texts in classes), ())


def failed(checks):
    return {check.name for check in checks if not check.passed}


@pytest.mark.parametrize("name", PAIRS)
def test_built_in_pairs_are_clean(name, monkeypatch):
    """On fewer rows than the command takes, but for those with "ever", which are near the limit."""
    rows = CUE_ROWS if name.startswith(("npi/", "structure/leading_no")) else 1000
    monkeypatch.setattr(surface_checks, "CUE_ROWS", rows)
    monkeypatch.setattr(SurfaceChecks, "tree", lambda self: None)
    result = validate_pair(PAIRS[name], train_rows=2000)
    assert [check.faults for check in result.checks] == [0] * 5
    alone = {SECOND_TEXT_ALONE} if name.startswith("nli/") else set()
    assert {cue.name for cue in result.cues if cue.held_out_rows == rows} == {*CUES, *alone}
    assert name.startswith("toy/") or result.test_new.passed
    assert any(cue.reason for cue in result.cues) == (name == "toy/contains_1")
    assert not failed(result.cues)


@pytest.mark.parametrize(
    ("name", "region", "edit", "message"),
    [
        ("sva/lexical", Region.NEITHER, lambda s: f"Often {s}", "s holds"),
        ("npi/tense", Region.BOTH, lambda s: s.lower().replace("no ", "the "), "t does not hold"),
        ("gap/plural", Region.BOTH, lambda s: s.replace(" who ", " that "), "t does not hold"),
        ("gap/lexical", Region.T_ONLY, lambda s: s.replace("We ", "She "), "does not agree"),
        ("toy/first_last", Region.NEITHER, lambda s: f"{s} {s.split()[0]}", "t holds"),
    ],
)
def test_a_row_that_disagrees_with_its_text_is_caught(name, region, edit, message):
    result = validate_pair(rewritten(replace(PAIRS[name], sizes=SMALL.sizes), region, edit))
    assert failed(result.checks) == {"text"}
    assert message in result.checks[0].example
    assert not result.passed


def leak_a_test_row(splits):
    leaked = next(row for row in splits.test if row.region == splits.train[0].region)
    return splits._replace(train=(leaked, *splits.train[1:]))


def repeat_a_row(splits):
    return splits._replace(test=(*splits.test[:4], *splits.test[:-4]))


def flip_a_label(splits):
    return splits._replace(test=(splits.test[0]._replace(label=0), *splits.test[1:]))


@pytest.mark.parametrize(
    ("plant", "check"),
    [
        (lambda splits: splits, None),
        (leak_a_test_row, "leaks"),
        (repeat_a_row, "leaks"),
        (flip_a_label, "labels"),
        (lambda splits: splits._replace(train=splits.train[:-1]), "counts"),
        (lambda splits: splits._replace(test=splits.test[:-1]), "counts"),
        (lambda splits: task_splits(SMALL, 0.105), "counts"),
        (lambda splits: task_splits(SMALL, 0.1, seed=1), "shared rows"),
    ],
)
def test_a_fault_in_the_splits_is_caught(plant, check):
    by_rate = {0.0: task_splits(SMALL, 0), 0.1: plant(task_splits(SMALL, 0.1))}
    probes = {feature: probe_rows(SMALL, feature) for feature in Feature}
    found = failed(check_rows(SMALL, by_rate, probes, train_rows=200))
    assert check in found if check else not found


CUE_FAULTS = {
    "length": lambda s: s.replace(" the ", " the the ", 1),
    "first word": lambda s: "Seldom " + s.partition(" ")[2],
    "last word": lambda s: s.rpartition(" ")[0] + " cat.",
    "bag of words": lambda s: s.replace(" the ", " my ", 1),
}


@pytest.mark.parametrize("region", [Region.BOTH, Region.NEITHER])
@pytest.mark.parametrize("cue", CUE_FAULTS)
def test_a_planted_cue_is_caught(cue, region):
    cues = check_cues(rewritten(SMALL, region, CUE_FAULTS[cue]))
    # A bag of words sees every one of these faults.
    assert failed(cues) & set(CUE_FAULTS) == {cue, "bag of words"}


def written(frames):
    """A pair whose rows are one of the good or the bad frames, with a rare word for each "_"."""

    def write(dice, region):
        words = dice.pick(frames[not region.target].split("|")).split()
        rare = ("".join(dice.pick("bcdfghklm") for _ in range(6)) for _ in words)
        return " ".join(map(str.replace, words, "_" * len(words), rare))

    return replace(SMALL, write=write, target_on_the_surface=None, why_no_t_only="-")


@pytest.mark.parametrize(
    ("cue", "frames", "blind", "named"),
    [
        ("word n-grams", ("_ p q r _|_ x q z _", "_ p q z _|_ x q r _"), "positions", "q r'"),
        ("character n-grams", ("_ _s near _", "_ _x near _"), "word n-grams", "s"),
        ("neighbours", ("_ no _ _ ever _", "_ ever _ _ no _"), "word n-grams", "' 3 "),
        ("positions", ("_ _ _ _ no _ _ _ _ _", "_ _ _ _ _ no _ _ _ _"), "neighbours", "'no' "),
        (
            "distances",
            (
                "_ _ _ no _ _ _ _ _ ever _ _ _ _ _|_ _ _ _ no _ _ _ _ _ ever _ _ _ _",
                "_ _ _ no _ _ _ _ _ _ ever _ _ _ _|_ _ _ _ no _ _ _ _ ever _ _ _ _ _",
            ),
            "neighbours",
            "'no' 6 before 'ever'",
        ),
    ],
)
def test_each_finer_check_catches_a_fault_that_coarser_ones_miss(cue, frames, blind, named):
    cues = {check.name: check for check in check_cues(written(frames))}
    assert cues[cue].accuracy > 0.95
    assert not cues[cue].passed
    assert any(named in feature for feature in cues[cue].strongest)
    assert not failed(cues.values()) & {blind, *CUE_FAULTS}


def test_trees_name_a_combination_that_no_cue_shows_and_fail_no_pair():
    frames = "_ up _ _ _ _ _ _ _ _ _ _|_ _ _ _ _ _ _ _ _ _ _ _"
    ending = ("_ up _ _ _ _ _ _ing _|_ _ _ _ _ _ _ _ _", "_ up _ _ _ _ _ _ _|_ _ _ _ _ _ _ _ing _")
    (combined,), (blank,) = (SurfaceChecks.of(written(each)) for each in (ending, (frames, frames)))
    assert not failed(combined.cues())
    assert combined.tree().accuracy > 0.75
    assert any("up" in feature for feature in combined.tree().strongest)
    assert blank.tree().strongest == ()


@pytest.mark.parametrize("texts", [["?", "!", "...", "!?"], ["好", "坏", "नमस्ते", "é " * 5000]])
def test_texts_of_any_kind_get_a_score(texts):
    contrast = contrast_of(texts, texts)
    scores = [contrast.tree_score(), *map(contrast.linear_score, CUES)]
    assert {score.accuracy for score in scores} == {0.5}


def test_a_script_without_spaces_has_a_first_word():
    def texts(first):
        return [f"{first}{chr(0x4E00 + number)}的书" for number in range(200)]

    score = contrast_of(texts("他"), texts("她")).linear_score("first word")
    assert (score.accuracy, set(score.strongest)) == (1, {"'他' first", "'她' first"})


def test_a_declared_reason_does_not_excuse_another_cue():
    pair = rewritten(SMALL, Region.BOTH, CUE_FAULTS["bag of words"])
    true = NecessaryCue(tuple(CUES), "my", lambda s: s.replace(" my ", " the "))
    false = NecessaryCue(tuple(CUES), "of", lambda s: s.replace(" of ", " near "))
    assert failed(check_cues(replace(pair, necessary_cue=true))) == set()
    assert "bag of words" in failed(check_cues(replace(pair, necessary_cue=false)))


def test_twins_with_the_other_label_show_as_far_below_chance():
    first, second = [f"a{i}" for i in range(100)], [f"b{i}" for i in range(100)]
    score = contrast_of(first + second, second + first).linear_score("bag of words")
    assert (score.accuracy, score.informative(0.55)) == (0, True)


def test_luck_on_few_rows_is_no_cue():
    assert not CueScore(correct=13, held_out=20).informative(0.55)
    assert CueScore(correct=1300, held_out=2000).informative(0.55)
    assert not CueScore(correct=10_900, held_out=20_000).informative(0.55)


def test_a_doubtful_score_on_few_rows_is_shown_and_passes():
    cues = (CueCheck("positions", "both/s_only", 0.75, 8, passed=True),)
    printed = repr(inductive_bias.ValidationResults([PairValidation("a/b", "1", 9, (), cues)]))
    assert "? a/b, positions: off chance, but 8 rows" in printed
    assert printed.endswith("1 of 1 pairs pass.")


def test_the_command_prints_a_necessary_cue_with_its_reason(capsys):
    assert main(["validate", "toy/contains_1", "--train-rows", "1000"]) == 0
    printed = capsys.readouterr().out
    assert "100.0%*" in printed
    assert "t is the presence of one symbol" in printed
    assert printed.endswith("1 of 1 pairs pass.\n")


def test_the_command_exits_with_1_on_a_faulty_pair(pair_file, capsys):
    path = str(pair_file("plural == target", "target"))
    assert main(["validate", "--pairs", path]) == 1
    assert "! custom/reflexive, text: 'The " in capsys.readouterr().out
    assert main(["validate", path, "--json"]) == 1
    (result,) = json.loads(capsys.readouterr().out)["pairs"]
    assert result["checks"][0]["faults"] > 1000
    assert not result["passed"]


def test_a_cue_in_a_users_pair_is_named_in_the_table_and_the_data(pair_file):
    path = pair_file("{reflexive} {time}", "{reflexive} {'not so' if target else 'so not'} {time}")
    results = inductive_bias.validate([path])
    (result,) = results
    assert not results.passed
    assert "bag of words" not in failed(result.cues)
    assert "! custom/reflexive, word n-grams, both/s_only: 100.0%" in repr(results)
    assert "a model can pass without t" in repr(results)
    (data,) = json.loads(json.dumps(results.to_dict()))["pairs"]
    assert "'so not'" in data["cues"][4]["strongest"]
    assert data["tree"]["accuracy"] == 1
