"""An edit keeps its row's label, so a cue that decides the label is never edited."""

import pytest
from audit_rows import keyword_rows

from inductive_bias.cards.audits.fix_result import Outline


def turned_by(word):
    """The word turns a row's label, and mostly comes with "pos" as the key word."""
    other = {"pos": "neg", "neg": "pos"}
    return [
        row | {"label": other[row["label"]]} if word in row["text"].split() else row
        for row in keyword_rows(rows=800, cue=word, rates=(0.4, 0.03))
    ]


def the_only_evidence():
    return [
        row | {"text": row["text"].replace("pos0", "superb")} for row in keyword_rows(rows=1500)
    ]


@pytest.mark.parametrize(
    ("rows", "shortcut", "reason"),
    [
        (turned_by("not"), "has:negation", "it is a negation"),
        (turned_by("not"), "word:not", "it is a negation"),
        (turned_by("isn't"), "regex:isn.t", "it is a negation"),
        (turned_by("nicht"), "word:nicht", "no longer tells"),
        (turned_by("hardly"), "word:hardly", "no longer tells"),
        (the_only_evidence(), "word:superb", "no longer tells"),
    ],
)
def test_a_cue_that_carries_the_label_is_not_edited(plan_of, rows, shortcut, reason):
    plan = plan_of(rows, shortcut)
    assert any(reason in note for note in Outline.of(plan).notes)
    every = [plan.validation.rows, plan.test.rows, *(t.rows for t in plan.treatments.values())]
    assert all(rows.written.all() for rows in every)
    assert "augment" in plan.skipped


@pytest.mark.parametrize("rates", [(0.95, 0.05), (0.5, 0), (1, 0), (0.1, 0.01)])
@pytest.mark.parametrize("classes", [("neg", "pos"), ("ant", "bee", "cat", "dog")])
def test_a_mere_shortcut_is_edited(plan_of, classes, rates):
    plan = plan_of(keyword_rows(classes, 1000, "zonk", rates))
    assert "augment" not in plan.skipped
