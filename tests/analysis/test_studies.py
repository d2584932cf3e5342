import json
from dataclasses import replace
from pathlib import Path

import pytest
from record_factory import PROTOCOL, finetune_record, probe_record, sweep_records

from inductive_bias.analysis.studies import group_studies, ids_of
from inductive_bias.analysis.summaries import summarise_pair
from inductive_bias.cards import wording
from inductive_bias.cards.hub.model_card import model_card
from inductive_bias.cards.pages.csv_tables import rate_rows
from inductive_bias.cards.terminal.results import RunResults
from inductive_bias.cards.terminal.text_tables import probe_table, run_table
from inductive_bias.datasets_scripts.registry import PAIRS
from inductive_bias.records import Adaptation, Confusion, Outcome
from inductive_bias.records.shipped import SHIPPED_RESULTS
from inductive_bias.records.store import read_records
from inductive_bias.rows import Feature, Region

RATES = (0, 0.1, 0.5)


def summary(*cells):
    """Each cell is an s-only error, a failed outcome, or `None` for a job that did not run."""
    records = [
        finetune_record(rate=rate, outcome=cell)
        if isinstance(cell, Outcome)
        else finetune_record(rate=rate, s_only_error=cell)
        for rate, cell in zip(RATES, cells, strict=True)
        if cell is not None
    ]
    return summarise_pair("sva/lexical", PAIRS["sva/lexical"].version, records, RATES)


def shown(records):
    (study,) = group_studies(records)
    results = RunResults(study, (0,), Path("figure.png"))
    return str(results), json.loads(json.dumps(results.to_dict(), allow_nan=False))


def test_average_f_is_the_mean_over_rates():
    assert summary(1.0, 0.5, 0.0).average_f == pytest.approx((2 / 3 + 0.8 + 1) / 3)


def test_mdl_is_averaged_over_seeds_before_the_ratio():
    bits = {Feature.SPURIOUS: (100, 300), Feature.TARGET: (400, 100)}
    records = [
        probe_record(feature=feature, mdl_bits=value, seed=seed)
        for feature, values in bits.items()
        for seed, value in enumerate(values)
    ]
    assert (
        summarise_pair(
            "sva/lexical", PAIRS["sva/lexical"].version, records, ()
        ).relative_extractability
        == 200 / 250
    )


@pytest.mark.parametrize(
    ("cells", "evidence", "outcome"),
    [
        ((0.0, 0.0, 0.0), 0, Outcome.OK),
        ((1.0, 0.02, 0.0), 0.1, Outcome.OK),
        ((1.0, 0.021, 0.0), 0.5, Outcome.OK),
        ((None, 0.5, 0.0), 0.5, Outcome.OK),
        ((1.0, 0.5, 0.1), None, Outcome.NEVER_SOLVED),
        ((1.0, 0.5, Outcome.DID_NOT_FIT), None, Outcome.NEVER_SOLVED),
        ((1.0, 0.5, Outcome.DIVERGED), None, Outcome.DIVERGED),
        ((1.0, Outcome.DIVERGED, 0.0), None, Outcome.DIVERGED),
        ((1.0, None, 0.0), None, Outcome.NOT_RUN),
    ],
)
def test_evidence_needed_is_the_lowest_rate_with_f_above_99_percent(cells, evidence, outcome):
    assert (summary(*cells).evidence_needed, summary(*cells).evidence_outcome) == (
        evidence,
        outcome,
    )


@pytest.mark.parametrize("outcome", [Outcome.DID_NOT_FIT, Outcome.DIVERGED])
def test_a_failed_seed_is_shown_in_words_and_never_averaged_away(outcome):
    table, found = shown([finetune_record(), finetune_record(seed=1, outcome=outcome)])
    assert f"{outcome.words} (1/2)" in table
    (pair,) = found["pairs"]
    assert (pair["average_f"], pair["outcome"]) == (None, outcome)
    assert (pair["rates"][0]["s_only_error"], pair["rates"][0]["f"]) == (None, None)


def test_rho_is_printed_and_keeps_the_never_solved_pairs():
    table, found = shown(sweep_records({f"sva/p{n}": 10.0**-n for n in range(5)}))
    assert "never solved (> 0.5)" in table
    assert "average F: 1.00" in table
    assert found["spearman"]["evidence_needed"]["pairs"] == 5
    assert found["pairs"][-1]["outcome"] == "never_solved"


@pytest.mark.parametrize(
    "change",
    [
        {"protocol": replace(PROTOCOL, max_epochs=3)},
        {"protocol": replace(PROTOCOL, algorithm_version=0)},
        {"adaptation": Adaptation("head")},
        {"model": "acme/other"},
    ],
)
def test_different_settings_are_never_pooled(change):
    studies = group_studies([finetune_record(), finetune_record(s_only_error=1, seed=1, **change)])
    assert sorted(study.pairs[0].rates[0].s_only_error for study in studies) == [0, 1]


@pytest.mark.parametrize(("target_bits", "warns"), [(1990, True), (1500, False)])
def test_a_ratio_from_a_probe_that_only_guessed_is_named(target_bits, warns):
    bits = {Feature.SPURIOUS: 300, Feature.TARGET: target_bits}
    studies = group_studies(probe_record("a/b", feature, bits[feature]) for feature in Feature)
    assert ("its ratio says little: a/b" in probe_table(studies, [0])) is warns


def test_rho_says_so_when_every_pair_failed():
    records = sweep_records({f"a/{n}": n for n in range(1, 5)}, rates=[0])
    records += [finetune_record(f"a/{n}", outcome=Outcome.DID_NOT_FIT) for n in range(1, 5)]
    (study,) = group_studies(records)
    assert "average F: undefined: every pair failed" in run_table(study, [0])


@pytest.mark.parametrize(("rejected", "marked"), [(700, True), (50, False)])
def test_a_model_that_rejects_good_rows_gets_no_credit_for_its_s_only_error(rejected, marked):
    record = finetune_record(s_only_error=0)
    both = Confusion(true_positives=1000 - rejected, false_negatives=rejected)
    record = replace(
        record, result=replace(record.result, test=record.result.test | {Region.BOTH: both})
    )
    (study,) = group_studies([record, finetune_record(seed=1)])
    results, card = RunResults(study, (0, 1), "figure.png"), model_card(record)
    assert ("0.000!" in str(results)) is marked
    for text in (str(results), str(card), " ".join(wording.row_notes(study.pairs[0]))):
        assert ("means nothing" in text) is marked
    assert results.to_dict()["pairs"][0]["rates"][0]["s_only_error_means_nothing"] is marked
    assert next(rate_rows(study))["s_only_error_means_nothing"] is marked
    assert ("s_only_error" not in card.data.to_yaml()) is marked


def test_study_ids_are_those_of_the_first_release():
    records = [r for r in read_records([SHIPPED_RESULTS]) if r.job.model.name.endswith("/gpt2")]
    assert "openai-community-gpt2-81552474" in ids_of(group_studies(records))
