"""Trained classifiers of every make, and the matching of their labels to the table's."""

import numpy as np
import pytest
from audit_rows import finding, key_reader, keyword_rows

from inductive_bias import InputError, audit

ROWS = keyword_rows(rows=200, cue="zebra", rates=(0.5, 0.25))
READ = key_reader("zebra")
ANSWERS = READ([row["text"] for row in ROWS])
ACCURACY = np.mean([answer == row["label"] for answer, row in zip(ANSWERS, ROWS, strict=True)])
NUMBERED = {"label_map": {0: "neg", 1: "pos"}}

FORMS = {
    "labels": (lambda yes: "pos" if yes else "neg", {}),
    "longer names": (lambda yes: "POSITIVE" if yes else "NEGATIVE", {}),
    "numbers": (int, NUMBERED),
    "placeholders": (lambda yes: f"LABEL_{int(yes)}", NUMBERED),
    "one probability": (lambda yes: 0.9 if yes else 0.2, {}),
    "of the other class": (lambda yes: 0.1 if yes else 0.8, {"positive": "neg"}),
    "probabilities": (lambda yes: [0.1, 0.9] if yes else [0.7, 0.3], NUMBERED),
    "logits": (lambda yes: [-2.5, 1.5] if yes else [0.5, -3.5], {"label_map": ["neg", "pos"]}),
    "dicts": (lambda yes: {"pos": 0.9, "neg": 0.1} if yes else {"pos": 0.4, "neg": 0.6}, {}),
    "winners": (lambda yes: {"label": "pos" if yes else "neg", "score": 0.6}, {}),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_answer_gives_one_result_from_a_function_or_a_column(form):
    spell, options = FORMS[form]
    table = [row | {"guess": spell(a == "pos")} for row, a in zip(ROWS, ANSWERS, strict=True)]
    sources = {
        "predictions": "guess",
        "classifier": lambda texts: [spell(answer == "pos") for answer in READ(texts)],
    }
    for name, source in sources.items():
        result = audit(table, label="label", shortcut="word:zebra", **{name: source}, **options)
        assert result.accuracy == pytest.approx(ACCURACY)
        assert (result.findings[0].verdict, result.findings[0].points_to) == ("relies", "pos")
        assert any("flatter" in note for note in result.notes)


@pytest.mark.parametrize(
    ("classes", "answers", "message"),
    [
        (("neg", "pos"), (0, 1), 'label_map=."0=CLASS", "1=CLASS".`'),
        (("neg", "pos"), ("LABEL_0", "LABEL_1"), '"LABEL_0=CLASS", "LABEL_1=CLASS"'),
        (("ham", "spam"), (0.2, 0.7), "`positive`"),
        (("ham", "spam"), ([0.2, 0.8], [0.6, 0.4]), "`label_map"),
        ((1, 2, 3), (0, 1, 2), '"0=CLASS", "1=CLASS", "2=CLASS"'),
        ((0, 1, 5), ("LABEL_0", "LABEL_1", "LABEL_2"), "label_map=.*LABEL_0=CLASS"),
        (("neg", "pos"), ("pos", ""), "no prediction for 30 of the rows, first in data row 2"),
        (("neg", "pos"), (-3.5, 20.5), "neither labels nor probabilities"),
    ],
)
def test_labels_are_never_matched_by_order_alone(classes, answers, message):
    table = {
        "text": [row["text"] for row in ROWS[:60]],
        "label": classes * (60 // len(classes)),
        "guess": answers * (60 // len(answers)),
    }
    with pytest.raises(InputError, match=message):
        audit(table, predictions="guess")


def test_a_map_the_wrong_way_round_is_pointed_out():
    result = audit(
        ROWS, classifier=READ, shortcut="word:zebra", label_map={"pos": "neg", "neg": "pos"}
    )
    assert result.accuracy == pytest.approx(1 - ACCURACY)
    assert any("swapped" in note for note in result.notes)


@pytest.mark.parametrize(
    ("classifier", "message"),
    [
        (lambda texts: "pos", "one answer for each"),
        (lambda texts: ["pos"], "gave a list of 1"),
        (lambda texts: 1 / 0, "ZeroDivisionError"),
        (lambda texts: [[0.5, np.nan]] * len(texts), "NaN"),
        (3, "Cannot use this int"),
    ],
)
def test_a_broken_classifier_is_named(classifier, message):
    with pytest.raises(InputError, match=message):
        audit(ROWS, classifier=classifier)


def test_a_classifier_with_one_answer_gets_no_clean_bill():
    result = audit(ROWS, classifier=lambda texts: ["pos"] * len(texts), shortcut="word:zebra")
    assert (result.verdict.finding, result.findings[0].verdict) == ("did_not_learn", "inconclusive")
    assert "no verdict" in result.failure(0.9)


def test_a_scikit_learn_model_is_found_out_even_on_the_rows_that_it_trained_on():
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    rows = keyword_rows(cue="zebra", rates=(0.5, 0))
    texts, labels = zip(*(row.values() for row in rows), strict=True)
    model = make_pipeline(TfidfVectorizer(), LogisticRegression(C=10)).fit(texts, labels)
    result = audit(rows, classifier=model, shortcut=["word:zebra", "word:w7"])
    assert result.accuracy == 1
    assert finding(result, "word:zebra").verdict == "relies"
    assert finding(result, "word:w7").verdict == "little_reliance"


def test_a_cue_that_only_the_errors_show_is_found():
    rows = keyword_rows(cue="zebra", rates=(0.2, 0.2))
    first = audit(rows, classifier=READ).findings[0]
    assert (first.shortcut, first.found_in, first.verdict) == ("word:zebra", ("errors",), "relies")
    assert "word:zebra" not in [f.shortcut for f in audit(rows, classifier=key_reader()).findings]


def test_many_classes_get_one_run_with_the_cue_at_its_own_class():
    rows = keyword_rows(("neg", "mid", "pos", "top"), cue="zebra", rates=(0.6, 0.1))
    result = audit(rows, classifier=key_reader("zebra", "top"), shortcut="word:zebra")
    assert (result.findings[0].points_to, result.findings[0].verdict) == ("top", "relies")
    assert sum(result.regions.values()) == len(rows)


def test_several_labels_a_row_are_each_a_class():
    rows = [
        {"text": row["text"], "label": [row["label"], *["odd"] * (number % 3 == 0)]}
        for number, row in enumerate(ROWS)
    ]
    for row in rows:
        row["guess"] = sorted({*row["label"], *["odd"] * ("zebra" in row["text"])})
    result = audit(rows, predictions="guess")
    found = finding(result, "word:zebra")
    assert (found.points_to, found.verdict) == ("odd", "relies")
    assert result.accuracy == np.mean([set(row["label"]) == set(row["guess"]) for row in rows])


@pytest.mark.parametrize(
    ("classes", "answers", "label_map"),
    [
        (("low", "high"), ("<=50K", ">50K"), ["<=50K=low", ">50K=high"]),
        (("<=50K", ">50K"), (0, 1), ["<=50K", ">50K"]),
    ],
)
def test_a_label_may_hold_the_sign_of_the_map(classes, answers, label_map):
    rows = [
        {"text": f"row {n} {'great' * (n % 3 == 0)}", "label": classes[n % 2], "p": answers[n % 2]}
        for n in range(60)
    ]
    found = audit(rows, shortcut="word:great", predictions="p", label_map=label_map)
    assert found.accuracy == 1
