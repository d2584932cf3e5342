"""Label columns as people have them."""

from pathlib import Path

import pytest
from audit_rows import counts

from inductive_bias import InputError, audit

TEXTS = ["A great day", "GREAT!", "The greatest", "A great waste", "Dull", "Flat", "Not good"]
RIGHT = (2, 1, 1, 3)


def count(labels, **options):
    data = {"text": [*TEXTS, "great too", "so so"][: len(labels)], "label": labels}
    return audit(data, shortcut="word:great", counts_only=True, **options)


def test_minus_one_is_asked_about_unless_it_is_plainly_a_class():
    labels = [1, 1, 1, 0, 0, 0, 0, -1, -1]
    with pytest.raises(InputError, match='minus_one="missing"'):
        count(labels, positive=1)
    missing = count(labels, positive=1, minus_one="missing")
    assert (counts(missing), missing.data.dropped["no_label"]) == (RIGHT, 2)
    assert count(labels, minus_one="class").data.classes == {"0": 4, "1": 3, "-1": 2}
    assert counts(count([1, 1, 1, -1, -1, -1, -1])) == RIGHT


def test_a_dash_is_no_label_unless_the_other_class_is_a_plus():
    result = count([*["pos"] * 3, *["neg"] * 4, "-", "-"])
    assert (counts(result), result.data.dropped["no_label"]) == (RIGHT, 2)
    assert counts(count([*"+++----"], positive="+")) == RIGHT


def test_true_beside_one_is_one_class():
    assert counts(count([1, True, "true", 0, False, 0, 0], positive=1)) == RIGHT


def test_a_row_may_have_several_labels_or_none():
    lists = [["joy"], ["joy", "awe"], ["awe", "joy"], ["awe"], [], ["awe"], ["fear"]]
    assert counts(count(lists, positive="joy")) == RIGHT
    assert counts(count(list(map(str, lists)), positive="joy")) == RIGHT
    joined = [";".join(labels) or "fear" for labels in lists]
    with pytest.raises(InputError, match='label_separator=";"'):
        count(joined, positive="joy")
    assert counts(count(joined, positive="joy", label_separator=";")) == RIGHT


def test_a_file_without_a_header_is_read_with_the_flag_that_the_message_names():
    Path("bare.tsv").write_text("\n".join(map("{}\t{}".format, TEXTS, ["pos"] * 3 + ["neg"] * 4)))
    with pytest.raises(InputError, match="`no_header`"):
        audit("bare.tsv", counts_only=True)
    assert (
        counts(audit("bare.tsv", shortcut="word:great", counts_only=True, no_header=True)) == RIGHT
    )


def test_the_only_other_column_is_the_label_up_to_the_limit_on_classes():
    def table(classes):
        return {"text": [f"row {n}" for n in range(classes)], "category": range(classes)}

    assert len(audit(table(77), counts_only=True).data.classes) == 77
    with pytest.raises(InputError, match="1,001 classes, and the limit is 1,000"):
        audit(table(1001), counts_only=True)
