from dataclasses import replace

import numpy as np
import pytest
from record_factory import (
    PROTOCOL,
    finetune_record,
    probe_record,
    records_with_an_erratic_model,
    suite_records,
    sweep_records,
)

from inductive_bias.analysis.ranking import rank
from inductive_bias.cards.terminal.standings import leaderboard_values
from inductive_bias.metrics.regions import f_score
from inductive_bias.records import Adaptation, Outcome, Probe
from inductive_bias.records.shipped import SHIPPED_RESULTS
from inductive_bias.records.store import read_records
from inductive_bias.settings.suites import SUITES

CORE = SUITES["core"]
PAIR, VERSION = next(iter(CORE.pairs.items()))
IN_CORE = {"pair": PAIR, "data_version": VERSION, "protocol": CORE.protocol}
LORA = Adaptation("lora", lora_rank=8)


def ranks(records):
    return [[(row.rank, row.name) for row in table.rows] for table in rank(records)]


def only_entry(records):
    (row,) = rank(records)[0].rows
    return row.entry


def with_outcome(records, outcome):
    """The last fine-tune fails."""
    last = records[-1]
    test = {} if outcome is Outcome.DIVERGED else last.result.test
    return [*records[:-1], replace(last, result=replace(last.result, outcome=outcome, test=test))]


def test_ranks_follow_the_score_however_erratic_a_model_is():
    (table,) = leaderboard_values(rank(records_with_an_erratic_model()))["tables"]
    found = [(row["name"], row["rank"], row["rank_range"]) for row in table["rows"]]
    assert found == [("best", 1, [1, 2]), ("steady", 2, [2, 3]), ("erratic", 3, [1, 3])]


def test_a_range_holds_the_places_of_the_models_that_cannot_be_told_apart():
    luck = np.random.default_rng(1)
    skills = {"strong": 10, "twin": 10, "weak": 0.1}
    records = [r for name, skill in skills.items() for r in suite_records(name, skill, luck=luck)]
    places = [(row.rank, row.rank_range) for row in rank(records)[0].rows]
    assert places == [(1, (1, 2)), (2, (1, 2)), (3, (3, 3))]


def test_equal_scores_share_a_rank():
    assert [place for place, _ in ranks(suite_records("a") + suite_records("b"))[0]] == [1, 1]


def test_failing_improves_neither_a_shipped_models_rank_nor_its_range():
    def distilbert(records):
        return next(row for row in rank(records)[0].rows if "distilbert" in row.name)

    def failed(record):
        job = record.job
        if record.kind == "probe" or "distilbert" not in job.model.name or "npi" not in job.pair:
            return record
        return replace(record, result=replace(record.result, outcome=Outcome.DIVERGED, test={}))

    shipped = read_records([SHIPPED_RESULTS])
    before, after = distilbert(shipped), distilbert(list(map(failed, shipped)))
    assert (before.rank, after.rank) == (3, 12)
    assert all(new >= old for new, old in zip(after.rank_range, before.rank_range, strict=True))


def test_core_comes_first_and_holds_the_runs_of_full():
    records = sweep_records({"sva/a": 1}, model="custom") + suite_records("small", 0.1)
    records += suite_records("large", 10, suite="full")
    assert ranks(records) == [[(1, "large"), (2, "small")], [(1, "large")], [(1, "custom")]]
    assert [table.suite for table in rank(records)] == [CORE, SUITES["full"], None]


@pytest.mark.parametrize(
    "extra",
    [
        finetune_record(**IN_CORE, rate=0.345, s_only_error=1, model="a"),
        finetune_record(**IN_CORE, rate=CORE.rates[0], s_only_error=1, seed=9, model="a"),
        finetune_record(**IN_CORE | {"data_version": "99"}, rate=CORE.rates[0], model="a"),
        finetune_record("toy/contains_1", protocol=CORE.protocol, model="a"),
        finetune_record("audit/shortcut", protocol=CORE.protocol, model="audited"),
        probe_record(**IN_CORE, mdl_bits=1999, model="a"),
    ],
    ids=["rate", "seed", "data", "pair", "audit", "probe"],
)
def test_a_record_outside_the_suite_changes_nothing(extra):
    records = suite_records("a") + suite_records("b", 3)
    assert leaderboard_values(rank([*records, extra])) == leaderboard_values(rank(records))


def test_a_run_that_did_not_fit_counts_with_its_f_and_one_that_diverged_as_zero():
    records = suite_records("a")
    scores = [f_score(record.result.test) for record in records if record.kind == "finetune"]
    unfitted, diverged = (
        only_entry(with_outcome(records, outcome))
        for outcome in (Outcome.DID_NOT_FIT, Outcome.DIVERGED)
    )
    assert unfitted.score == pytest.approx(np.mean(scores))
    assert diverged.score == pytest.approx(np.mean([*scores[:-1], 0]))
    assert (unfitted.count(Outcome.DID_NOT_FIT), diverged.count(Outcome.DIVERGED)) == (1, 1)


def test_seeds_that_disagree_widen_the_interval():
    lucky, unlucky = suite_records("a", 30), suite_records("a", 0.1, seeds=(1,))
    entry = only_entry(lucky + unlucky)
    assert entry.seeds == (0, 1)
    low, high = entry.interval
    assert low < only_entry(unlucky).score < only_entry(lucky).score <= high


def test_an_unfinished_run_is_not_ranked_on_the_suite_and_says_what_it_lacks():
    core = rank(suite_records("a")[:-1])[0]
    assert core.rows == ()
    assert f"lacks 1 of {len(CORE.pairs) * len(CORE.rates)} fine-tunes" in core.unranked[0].reason


@pytest.mark.parametrize(
    "difference",
    [
        {"protocol": replace(PROTOCOL, max_epochs=1)},
        {"pair": "sva/plural"},
        {"data_version": "99"},
        {"rate": 0.5},
    ],
)
def test_custom_runs_that_do_not_compare_are_never_ranked_together(difference):
    records = [finetune_record(model="a"), finetune_record(model="b", **difference)]
    assert ranks(records) == [[], [(1, "a")], [(1, "b")]]


def test_a_run_is_shown_with_the_probe_of_its_own_method_and_never_with_a_control():
    def probes(ratio, probe):
        return sweep_records({"sva/a": ratio}, rates=(), probe=probe)

    records = sweep_records({"sva/a": 2}, probe=Probe("one_pass"))
    records += sweep_records(
        {"sva/a": 3}, adaptation=LORA, probe=Probe("one_pass", adaptation=LORA)
    )
    records += probes(7, Probe("finetuned", shuffled_labels=True))
    found = {r.name: r.entry.study.pairs[0].relative_extractability for r in rank(records)[1].rows}
    assert found == {"acme/encoder": 2, "acme/encoder:lora": 3}
