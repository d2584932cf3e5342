import re
import zlib
from pathlib import Path

import pytest
from audit_rows import key_reader, keyword_rows

from inductive_bias import OperationError, fix

ROWS = keyword_rows(rows=1000, cue="zonk", rates=(0.6, 0.02))
FOLLOWER, READER = key_reader("zonk"), key_reader()


def run(rows=ROWS, shortcut="word:zonk", **settings):
    return fix(rows, "scripted", shortcut=shortcut, **settings)


def careless(rule, percent):
    """Wrong on about so many texts in a hundred, whether they have the cue or not."""

    def slips(text):
        return zlib.crc32(" ".join(sorted(set(text.split()) - {"zonk"})).encode()) % 100 < percent

    other = {"pos": "neg", "neg": "pos"}
    return lambda texts: [
        other[a] if slips(t) else a for t, a in zip(texts, rule(texts), strict=True)
    ]


def objections(result):
    return {remedy.name: remedy.objection for remedy in result.remedies}


def test_the_best_worst_region_is_chosen_and_the_edit_test_is_repeated(scripted):
    scripted(FOLLOWER, reweight=careless(READER, 10), last_layer=READER)
    result = run()
    assert result.chosen == "last_layer"
    assert objections(result)["reweight"] is None
    assert objections(result)["augment"] == "no clear gain"
    assert (result.before.worst_region_accuracy, result.after.worst_region_accuracy) == (0, 1)
    (reliance,) = result.reliance
    assert (reliance.before.edits.put_in.turned, reliance.after.edits.put_in.turned) == (1, 0)
    assert "relies little" in result.text


def test_a_remedy_that_costs_too_much_is_ruled_out_until_the_user_allows_it(scripted):
    scripted(FOLLOWER, augment=careless(READER, 20))
    rare = keyword_rows(rows=1000, cue="zonk", rates=(0.1, 0))
    result = run(rare)
    assert result.chosen is None
    assert objections(result)["augment"].startswith("costs")
    assert run(rare, max_loss=0.3).chosen == "augment"


def test_guessing_is_no_cure(scripted):
    def the_cue_alone(texts):
        return ["pos" if "zonk" in text else "neg" for text in texts]

    scripted(the_cue_alone, augment=careless(READER, 50))
    result = run(keyword_rows(rows=1000, cue="zonk", rates=(1, 0)), max_loss=1)
    assert (result.chosen, objections(result)["augment"]) == (None, "no better than chance")


def test_without_a_shortcut_not_even_a_better_model_is_chosen(scripted):
    scripted(careless(READER, 25), augment=READER)
    result = run(keyword_rows(rows=1000, cue="zonk", rates=(0.4, 0.4)))
    assert result.remedies[1].validation.change.worst_region_accuracy.low > 0
    assert result.chosen is None
    assert "nothing to remove" in result.text


def test_a_model_that_takes_any_word_in_the_cues_place_for_it_is_fixed_too(scripted):
    def by_length(texts):
        return ["pos" if len(text.split()) > 9 else "neg" for text in texts]

    scripted(by_length, augment=READER)
    rows = [r | {"text": r["text"] + " zonk" * (r["label"] == "pos")} for r in keyword_rows()]
    result = run(rows)
    assert result.reliance[0].before.verdict == "little_reliance"
    assert result.chosen == "augment"


def test_test_rows_have_no_say_and_are_seen_only_after_the_choice(scripted):
    asked = scripted(FOLLOWER, augment=READER)
    second = keyword_rows(rows=300, cue="zonk", rates=(0.4, 0.4), seed=1)
    flipped = [
        {"text": row["text"] + " second", "label": "pos" if "zonk" in row["text"] else row["label"]}
        for row in second
    ]
    result = run(test=flipped)
    assert result.chosen == "augment"
    assert result.after.worst_region_accuracy < result.before.worst_region_accuracy + 0.5
    assert result.after.accuracy < result.before.accuracy == 1
    of_test = ["second" in text for text in asked]
    validation = sum(rows.validation + rows.validation_edits for rows in result.outline.regions)
    assert of_test.index(True) >= 5 * validation


@pytest.mark.parametrize(("rates", "warned"), [((0.6, 0.02), True), ((0.3, 0.3), False)])
def test_a_cue_that_holds_in_the_second_sample_may_be_fair(rates, warned):
    planned = run(test=keyword_rows(rows=300, cue="zonk", rates=rates, seed=1), dry_run=True)
    assert ("may be a fair cue" in " ".join(str(planned).split())) is warned


def test_nothing_is_chosen_where_no_counterexample_can_check_it(scripted):
    scripted(FOLLOWER, product_of_experts=READER)
    result = run(keyword_rows(rows=600, cue="zonk", rates=(1, 0)), lambda text: "zonk" in text)
    assert (result.chosen, objections(result)) == (
        None,
        {"product_of_experts": "cannot be checked"},
    )


def test_a_diverged_model_has_no_figures(scripted):
    def diverged(texts):
        return [None] * len(texts)

    scripted(FOLLOWER, reweight=diverged, augment=READER)
    result = run()
    assert result.chosen == "augment"
    assert "reweight" not in objections(result)
    assert "diverged" in result.outline.skipped["reweight"]
    scripted(diverged)
    with pytest.raises(OperationError, match="diverged"):
        run()


def test_the_conclusion_counts_the_real_counterexamples_apart_from_the_edits(scripted):
    scripted(FOLLOWER, augment=READER)
    result = run()
    (real,) = (r.test for r in result.outline.regions if r.region == "s_only")
    assert 0 < real < 30
    on_real_rows = result.text.index(f"it gets {real} of {real} right, and the plain model 0.")
    assert on_real_rows < result.text.index("With edited rows added, the worst region")
    assert re.search(r"model +real +worst region", str(result))
    none = run(keyword_rows(rows=1000, cue="zonk", rates=(0.6, 0)))
    assert none.text.startswith("Chose augment. No real test row is a counterexample")
    plenty = run(keyword_rows(rows=2000, cue="zonk", rates=(0.7, 0.25)))
    assert plenty.chosen
    assert "real counterexamples" not in plenty.text


@pytest.mark.parametrize("share", [0.05, 0.16])
def test_a_gain_on_edits_that_the_real_counterexamples_contradict_is_not_chosen(scripted, share):
    rows = keyword_rows(rows=1000, cue="zonk", rates=(0.6, share))
    real = {row["text"] for row in rows}

    def by_origin(on_real_rows, on_edits):
        return lambda texts: [(on_real_rows if t in real else on_edits)([t])[0] for t in texts]

    cures = {"reweight": by_origin(FOLLOWER, READER), "augment": READER}
    scripted(by_origin(READER, FOLLOWER), **cures)
    result = run(rows, remedies=list(cures))
    assert objections(result) == dict.fromkeys(cures, "real rows disagree")
    assert (result.chosen, list(Path("ib-fix").glob("train_*"))) == (None, [])
    scripted(FOLLOWER, augment=READER)
    assert run(rows).chosen == "augment"
