import numpy as np
import pytest
from audit_rows import keyword_rows, planted

from inductive_bias.auditing.fixing.scoring import Scoreboard
from inductive_bias.auditing.verdicts.intervals import wilson
from inductive_bias.cards.audits.fix_result import Outline


def test_a_short_region_is_filled_from_its_own_split_and_a_full_one_is_not(plan_of):
    plan = plan_of(planted(600, 600, s_only=20, t_only=300), "word:great")
    counts = {rows.region: rows for rows in Outline.of(plan).regions}
    assert counts["s_only"].validation < 30 <= counts["s_only"].validation_edits
    assert [r.region for r in counts.values() if r.validation_edits or r.test_edits] == ["s_only"]

    def words(rows):
        return {frozenset(texts[0].split()) - {"great"} for texts in rows.texts}

    train, validation, test = map(words, (plan.train, plan.validation.rows, plan.test.rows))
    assert len(train | validation | test) == len(train) + len(validation) + len(test)
    assert any("filled with cue edits" in note for note in Outline.of(plan).notes)


def test_the_figures_of_a_model_that_follows_the_cue(plan_of):
    held_out = plan_of(planted(900, 900, 100, 100), "word:great").test
    rows, cue = held_out.rows, held_out.rows.has[:, 0].astype(int)
    board = Scoreboard(held_out, {"plain": cue, "right": rows.labels, "same": cue})
    plain, agrees = board.figures("plain"), (cue == rows.labels)[rows.written]
    assert plain.measures.accuracy.value == pytest.approx(agrees.mean())
    assert plain.measures.worst_region_accuracy.value == 0
    assert plain.measures.balanced_accuracy.value == pytest.approx(plain.chance)
    assert plain.chance == pytest.approx(0.5, abs=0.01)
    assert board.change("right").worst_region_accuracy.value == 1
    assert board.change("right").accuracy.value == pytest.approx(1 - agrees.mean())
    same = board.change("same").accuracy
    assert (same.low, same.value, same.high) == pytest.approx((-0.009, 0, 0.009), abs=1e-3)


def test_a_worst_regions_interval_is_no_narrower_than_its_smallest_region_allows(plan_of):
    held_out = plan_of(planted(900, 900, 170, 900), "word:great").test
    smallest, rows = held_out.members.sum(axis=0).min(), held_out.rows
    assert 30 <= smallest <= 45
    board = Scoreboard(held_out, {"plain": rows.has[:, 0].astype(int), "right": rows.labels})
    bound = wilson(int(smallest), int(smallest)).low
    assert board.figures("right").measures.worst_region_accuracy.low == pytest.approx(bound)
    # That is Tango's interval for a paired difference in which every row gains.
    assert board.change("right").worst_region_accuracy.low == pytest.approx(2 * bound - 1)


def test_a_rare_cue_keeps_its_small_share_of_the_balanced_rows(plan_of):
    held_out = plan_of(keyword_rows(rows=2000, cue="zonk", rates=(0.1, 0))).validation
    rows = held_out.rows
    has, weights = rows.has[:, 0], held_out.balancing_weights
    for label in (0, 1):
        members = rows.labels == label
        share = np.average(has[members], weights=weights[members])
        assert share == pytest.approx(has[rows.written].mean())


@pytest.mark.parametrize(("better", "fewest", "most"), [(0.75, 0, 1), (0.95, 18, 20)])
def test_a_gain_is_clear_only_where_there_is_one(plan_of, better, fewest, most):
    held_out = plan_of(planted(400, 400, 400, 400), "word:great").validation
    labels, dice = held_out.rows.labels, np.random.default_rng(0)

    def answers(accuracy):
        return np.where(dice.random(len(labels)) < accuracy, labels, 1 - labels)

    boards = (
        Scoreboard(held_out, {"plain": answers(0.75), "a": answers(better)}) for _ in range(20)
    )
    assert fewest <= sum(b.change("a").worst_region_accuracy.low > 0 for b in boards) <= most
