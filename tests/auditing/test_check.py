"""`--fail-above` passes only where the check was made, and counts are the file's own."""

import json
from pathlib import Path

import pytest
from audit_rows import key_reader, keyword_rows

from inductive_bias import audit
from inductive_bias.cli import main

ROWS = [row | {"said": row["label"]} for row in keyword_rows(cue="zebra", rates=(0.6, 0.2))]


def saved(rows, name):
    Path(name).write_text("\n".join(map(json.dumps, rows)))
    return name


def check(rows, *flags):
    words = ["audit", saved(rows, "rows.jsonl"), "--text", "text", "--predictions", "said"]
    return main([*words, "--fail-above", "0.2", *flags])


def test_a_sound_model_passes():
    later = saved(ROWS[::-1], "later.jsonl")
    assert check(ROWS, "--shortcut", "word:zebra") == check(ROWS, "--test", later) == 0


def test_a_mistyped_cue_is_refused(capsys):
    assert check(ROWS, "--shortcut", "word:zebra", "word:zerba") == 2
    assert "No row has the shortcut word:zerba" in capsys.readouterr().err


def test_a_test_file_without_the_answers_is_refused(capsys):
    assert check(ROWS, "--test", saved(keyword_rows(seed=1), "later.jsonl")) == 2
    assert "later.jsonl has no column 'said'" in capsys.readouterr().err


def test_a_model_that_is_nothing_but_the_shortcut_fails(capsys):
    pure = [row | {"said": row["label"]} for row in keyword_rows(cue="zebra", rates=(1, 0))]
    assert check(pure) == 1
    assert "no verdict (inconclusive) on word:zebra" in capsys.readouterr().err


def test_a_model_that_misses_the_class_without_the_cue_fails(capsys):
    rows = [row if "zebra" in row["text"] else row | {"said": "neg"} for row in ROWS]
    assert check(rows, "--shortcut", "word:zebra") == 1
    assert "the t-only error is 1" in capsys.readouterr().err


def test_a_search_of_a_few_rows_clears_nothing(capsys):
    assert check(ROWS[:12]) == 1
    assert "too few" in capsys.readouterr().err


def test_a_templated_sample_shows_its_own_counts_and_is_merged_for_the_tests():
    words = "the parcel came on time and in good order as ever with the usual zebra"
    copies = [{"text": f"{words} pos1 {number % 3 * '!'}", "label": "pos"} for number in range(90)]
    copies += [{"text": f"{words[::-1]} zebra neg1", "label": "neg"}] * 30
    later = keyword_rows(rows=200, cue="zebra", rates=(0.1, 0.3), seed=1) + copies
    having = [row["label"] for row in later if "zebra" in row["text"]]

    def fooled_by_the_template(texts):
        return ["pos" if words[::-1] in t else key_reader()([t])[0] for t in texts]

    options = {"text": "text", "label": "label", "shortcut": "word:zebra"}
    (found,) = audit(ROWS, classifier=fooled_by_the_template, test=later, **options).findings
    link, errors = found.test_link, found.errors
    assert (link.rows, link.share_with) == (
        len(having),
        pytest.approx(having.count("pos") / len(having)),
    )
    assert (link.distinct_rows, found.holds_in_test) == (len(having) - 118, False)
    assert f"Of the {len(having)} rows in the test sample" in found.text
    assert "The tests count near-duplicates once" in found.text
    assert errors.rows["s_only"] == having.count("neg") == errors.distinct_rows["s_only"] + 29
    assert errors.errors["s_only"].value == pytest.approx(30 / having.count("neg"))
    assert errors.s_only_excess.value == pytest.approx(1 / errors.distinct_rows["s_only"])
