"""The edits themselves, and the test that is made of them."""

import zlib
from random import Random

import numpy as np
import pytest
from audit_rows import key_reader, keyword_rows

from inductive_bias import audit
from inductive_bias.auditing.cues import parse_cue
from inductive_bias.auditing.cues.sample import Sample
from inductive_bias.auditing.data import read_data
from inductive_bias.settings.audit import AuditSettings


def edit_test(classifier, rows=None, shortcut="word:zebra"):
    rows = rows or keyword_rows(cue="zebra", rates=(0.3, 0))
    return audit(rows, classifier=classifier, shortcut=shortcut).findings[0]


def test_a_cue_without_one_counterexample_gets_a_verdict():
    relying, sound = edit_test(key_reader("zebra")), edit_test(key_reader())
    assert relying.regions["s_only"] == 0
    assert (relying.verdict, sound.verdict) == ("relies", "little_reliance")
    assert (relying.edits.put_in.turned, relying.edits.put_in.turned_by_control) == (1, 0)
    turn = relying.edits.turns[0]
    assert (turn.after[1], turn.answer_before, turn.answer_after) == ("zebra", "neg", "pos")


def test_a_model_that_any_added_word_turns_does_not_rely_on_the_cue():
    def by_length(texts):
        answers = zip(texts, key_reader()(texts), strict=True)
        return ["pos" if len(text.split()) > 9 else answer for text, answer in answers]

    found = edit_test(by_length)
    assert (found.edits.put_in.turned, found.verdict) == (1, "little_reliance")


def test_a_jumpy_model_is_seldom_said_to_rely_on_a_neutral_word():
    def jumpy(texts):
        answers = zip(texts, key_reader()(texts), strict=True)
        return [int((a == "pos") != (zlib.crc32(t.encode()) % 10 == 0)) for t, a in answers]

    words = [f"word:w{number}" for number in range(20)]
    options = {"shortcut": words, "label_map": {0: "neg", 1: "pos"}}
    verdicts = [f.verdict for f in audit(keyword_rows(), classifier=jumpy, **options).findings]
    assert verdicts.count("relies") <= 1
    assert verdicts.count("little_reliance") >= 15


@pytest.mark.parametrize(("push", "verdict"), [(0.2, "relies"), (0.01, "little_reliance")])
def test_a_move_of_the_probability_counts_though_no_answer_turns(push, verdict):
    def sure(texts):
        answers = zip(texts, key_reader()(texts), strict=True)
        return [0.7 * (a == "pos") + 0.05 + push * ("zebra" in text) for text, a in answers]

    rows = keyword_rows(cue="zebra", rates=(0.3, 0))
    result = audit(rows, classifier=sure, shortcut="word:zebra")
    found = result.findings[0]
    assert bool(result.failure(0.1)) == (verdict == "relies")
    assert (found.edits.put_in.turned, found.verdict) == (0, verdict)
    assert found.edits.put_in.excess_move.value == pytest.approx(push)


def test_a_cue_that_the_model_reads_the_other_way_round_is_named_with_the_models_class():
    found = edit_test(key_reader("zebra", "neg"))
    assert (found.verdict, found.points_to, found.link.points_to) == ("relies", "neg", "pos")
    assert "though in the table it goes with “pos”" in found.text


def test_a_word_that_no_row_has_can_still_be_put_in():
    assert edit_test(key_reader("zebra"), keyword_rows()).verdict == "relies"


@pytest.mark.parametrize(
    ("spec", "piece"),
    [
        ("word:zebra", "Zebra"),
        ("word:far from", "far from"),
        ("word:非常好", "非常好"),
        ("word:कम", "कम"),
        ("regex:!", "!"),
        ("has:link", "https://example.org/a?b=1"),
        ("has:emoji", "\N{THUMBS UP SIGN}"),
        ("has:markup", "<br />"),
        ("has:number", "3.50"),
        ("has:negation", "isn't"),
        ("has:capital_word", "LOUD"),
    ],
)
def test_an_edit_changes_the_cue_and_its_control_does_not(spec, piece):
    rows = keyword_rows(rows=120, cue=piece, rates=(0.5, 0.1))
    rows = [row | {"text": f"{row['text']} again"} for row in rows]
    examples = read_data(rows, AuditSettings(), ()).examples
    cue = parse_cue(spec)
    editor, made = cue.editor(Sample(examples, np.arange(len(rows)))), 0
    assert cue.rows(examples).tolist() == [piece in row["text"] for row in rows]
    for row, had in enumerate(cue.rows(examples)):
        texts = examples.row(row)
        if edit := (editor.take_out if had else editor.put_in)(texts, Random(row)):
            made += 1
            assert (cue.has(edit.texts), cue.has(edit.control)) == (not had, had)
            kept = [w for w in texts[0].lower().split() if w.isalnum() and w not in piece.lower()]
            assert all(word in edit.texts[0].lower() for word in kept)
    assert made >= 0.9 * len(rows)


@pytest.mark.parametrize("reads_the_company", [True, False])
def test_errors_that_no_edit_explains_are_put_down_to_the_cues_company(tmp_path, reads_the_company):
    rows = keyword_rows(rows=1000, cue="zonk topic", rates=(0.6, 0.2))
    model = key_reader("topic" if reads_the_company else "zonk")
    (found,) = audit(rows, classifier=model, shortcut="word:zonk", out=tmp_path).findings
    assert found.verdict == "relies"
    assert ("comes with the cue" in found.text) == reads_the_company


@pytest.mark.parametrize("has_second_sample", [False, True])
def test_a_cue_is_matched_against_each_row_once_among_near_duplicates(has_second_sample):
    def with_copies(rows):
        return rows + [row | {"text": f"{row['text']} !"} for row in rows[:100]]

    table = with_copies(keyword_rows(cue="zonk", rates=(0.6, 0.1)))
    test = with_copies(keyword_rows(cue="zonk", rates=(0.3, 0.3), seed=1)) * has_second_sample
    asked = []

    def has_cue(text):
        asked.append(text)
        return "zonk" in text

    result = audit(table, classifier=key_reader(), test=test or None, shortcut=has_cue)
    errors = result.findings[0].errors
    assert sum(errors.distinct_rows.values()) < sum(errors.rows.values())
    assert errors.rows["both"] + errors.rows["s_only"] == sum(
        "zonk" in row["text"] for row in test or table
    )
    assert sorted(asked) == sorted(row["text"] for row in table + test)
