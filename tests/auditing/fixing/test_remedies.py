import numpy as np
import pytest
from audit_rows import keyword_rows

from inductive_bias import InputError
from inductive_bias.auditing.remedies import find_remedies

CLASSES = ("ant", "bee", "cat", "dog")


def two_cues():
    rows = keyword_rows(CLASSES, 1200, "zonk", (0.9, 0.05))
    for number, row in enumerate(rows):
        if (row["label"] == "ant") != (number % 11 == 0):
            row["text"] += " blip"
    return rows


def treatment(plan, name):
    return plan.treatments[find_remedies([name])[0]]


def links(rows, weights=None):
    """For each cue, how much more of its class has it than of the other classes."""
    weights = np.ones(len(rows)) if weights is None else weights
    found = []
    for shortcut, has in zip(rows.shortcuts, rows.has.T, strict=True):
        inside = rows.labels == shortcut.place
        found.append(
            np.subtract(*(np.average(has[m], weights=weights[m]) for m in (inside, ~inside)))
        )
    return np.array(found)


def class_shares(rows, weights=None):
    totals = np.bincount(rows.labels, weights)
    return totals / totals.sum()


@pytest.mark.parametrize("name", ["reweight", "augment", "last_layer"])
def test_it_unlinks_two_cues_from_four_classes_and_keeps_the_classes_shares(plan_of, name):
    plan = plan_of(two_cues(), ["word:zonk", "word:blip"])
    treated = treatment(plan, name)
    assert links(plan.train).min() > 0.7
    assert np.abs(links(treated.rows, treated.weights)).max() < 0.1
    shares = class_shares(treated.rows, treated.weights)
    assert shares[[0, 3]] == pytest.approx(class_shares(plan.train)[[0, 3]], abs=0.01)


def test_an_added_row_differs_from_its_source_by_the_cue_alone(plan_of):
    plan = plan_of(keyword_rows(cue="zonk", rates=(1, 0)))
    rows = treatment(plan, "augment").rows
    assert rows.texts[: len(plan.train)] == plan.train.texts
    assert len(rows) == 2 * len(plan.train)
    for row in np.flatnonzero(~rows.written):
        source = rows.sources[row]
        assert set(rows.texts[row][0].split()) ^ set(rows.texts[source][0].split()) == {"zonk"}
        assert rows.labels[row] == rows.labels[source]


def test_the_cue_only_expert_explains_what_the_cue_tells(plan_of):
    plan = plan_of(keyword_rows(CLASSES, 4000, "zonk", (0.8, 0.1)))
    train, offsets = plan.train, treatment(plan, "product_of_experts").offsets
    for has in (True, False):
        rows = train.has[:, 0] == has
        expert = np.exp(offsets[rows][0]) * class_shares(train)
        assert expert == pytest.approx(np.bincount(train.labels[rows]) / rows.sum(), abs=0.01)


def test_a_remedy_that_cannot_work_is_skipped_with_its_reason(plan_of):
    perfect = keyword_rows(cue="zonk", rates=(1, 0))
    plan = plan_of(perfect)
    assert list(plan.skipped) == ["reweight"]
    assert np.isfinite(treatment(plan, "product_of_experts").offsets).all()
    skipped = plan_of(perfect, lambda text: "zonk" in text).skipped
    assert list(skipped) == ["reweight", "augment", "last_layer"]
    with pytest.raises(InputError, match=r"No remedy can work.*needs counterexamples"):
        plan_of(perfect, remedies=("reweight",))


def test_ten_cues_are_evened_with_a_bounded_number_of_rows(plan_of):
    rows, dice = keyword_rows(rows=1000), np.random.default_rng(0)
    cues = [f"cue{letter}" for letter in "abcdefghij"]
    for row in rows:
        shares = np.where((np.arange(10) % 2 == 0) == (row["label"] == "pos"), 0.8, 0.05)
        row["text"] = " ".join([row["text"], *np.array(cues)[dice.random(10) < shares]])
    plan = plan_of(rows, [f"word:{cue}" for cue in cues])
    even = treatment(plan, "augment").rows
    assert min(links(plan.train)) > 0.6
    assert len(even) <= 4 * len(plan.train)
    assert np.abs(links(even)).max() < 0.02
    assert even.texts[: len(plan.train)] == plan.train.texts
