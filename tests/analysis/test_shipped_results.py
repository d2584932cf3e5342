from pathlib import Path

import pytest

import inductive_bias
from inductive_bias.analysis.studies import group_studies
from inductive_bias.records.formats import packed
from inductive_bias.records.shipped import SHIPPED_RESULTS
from inductive_bias.records.store import read_records

RECORDS = Path(__file__).parents[2] / "benchmarks" / "records"


@pytest.mark.parametrize("folder", [SHIPPED_RESULTS, RECORDS], ids=lambda folder: folder.name)
def test_stored_results_are_one_file_a_model_and_read_back_to_the_byte(folder):
    assert not list(folder.rglob("*.json"))
    paths = list(folder.rglob("*.jsonl"))
    assert paths
    for path in paths:
        assert packed(read_records([path])) == {f"records/{path.name}": path.read_text()}


def test_the_leaderboard_has_rows_with_no_results_of_ones_own(tmp_path):
    page = inductive_bias.leaderboard(out=tmp_path).read_text("utf-8")
    for model in (
        "all-MiniLM-L6-v2",
        "pythia-14m",
        "glove-lstm",
        "bert-base",
        "roberta-base",
        "gpt2",
        "t5-base",
    ):
        assert model in page


def test_no_shipped_study_is_on_replaced_rows():
    assert not any(study.superseded for study in group_studies(read_records([SHIPPED_RESULTS])))


def test_each_shipped_pair_has_every_rate_of_its_study():
    """One job at a stray rate would take the average F from every other pair of its study."""
    for study in group_studies(r for r in read_records([SHIPPED_RESULTS]) if r.kind == "finetune"):
        assert all(rate.records for pair in study.pairs for rate in pair.rates), study.model
