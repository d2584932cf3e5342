import json
from dataclasses import replace

import pytest
from record_factory import on_real_rows, store_records, suite_records, sweep_records

import inductive_bias
from inductive_bias.analysis.suite_checks import record_fault
from inductive_bias.errors import OperationError
from inductive_bias.records import Confusion, ModelIdentity, Outcome
from inductive_bias.records.store import Store, read_records
from inductive_bias.rows import Region
from inductive_bias.settings.suites import SUITES


@pytest.fixture(scope="module")
def honest():
    return list(map(on_real_rows, suite_records("acme/model")))


def check(folder, records=(), **options):
    Store(folder).add_packed(records)
    return inductive_bias.submit(folder, "acme", dry_run=True, **options)


def edited(records, place, part, **changes):
    record = records[place]
    others = [other for other in records if other is not record]
    return [*others, replace(record, **{part: replace(getattr(record, part), **changes)})]


def with_s_only(records, change):
    test = records[-1].result.test
    return edited(records, -1, "result", test=test | {Region.S_ONLY: change(test[Region.S_ONLY])})


def of_model(records, *identity):
    return [replace(r, job=replace(r.job, model=ModelIdentity(*identity))) for r in records]


FAULTS = {
    "lacks 1 of": lambda records: records[:-1],
    "lacks a probe": lambda records: records[1:],
    "not those of the current data": lambda r: edited(r, -1, "job", data_hash="0" * 16),
    "differ in their learning rate": lambda r: edited(r, -1, "job", learning_rate=0.1),
    "test rows, and the data has": lambda r: with_s_only(r, lambda _: Confusion(true_negatives=7)),
    "region's label": lambda r: with_s_only(r, lambda c: Confusion(true_positives=c.rows)),
    "negative": lambda r: with_s_only(r, lambda c: Confusion(0, -1, c.rows + 1)),
    "outcome disagrees": lambda r: edited(r, -1, "result", outcome=Outcome.DID_NOT_FIT),
    "do not add up": lambda r: edited(r, 0, "result", mdl_bits=1.0),
    "neither a Hub commit nor built in": lambda r: of_model(r, "my-folder", "f" * 16),
    "which is no suite": lambda _: sweep_records({"sva/a": 1}),
}


@pytest.mark.parametrize("message", FAULTS)
def test_each_fault_stops_a_submission_and_is_named(honest, tmp_path, message):
    with pytest.raises(OperationError, match=message):
        check(tmp_path, FAULTS[message](honest))


def test_a_hub_commit_and_a_built_in_model_pass_and_so_does_a_run_that_diverged(honest, tmp_path):
    lstm = edited(honest, -1, "result", outcome=Outcome.DIVERGED, test={}, train={})
    lstm = of_model(lstm, "glove-lstm", "f" * 16)
    found = check(tmp_path, honest + lstm + of_model(honest[:-1], "acme/half", "b" * 40)).to_dict()
    assert [(e["model"], e["diverged"]) for e in found["entries"]] == [
        ("acme/model", 0),
        ("glove-lstm", 1),
    ]
    assert [reason.split()[:2] for reason in found["left_out"]] == [["acme/half", "lacks"]]


def test_one_run_can_be_submitted_from_a_folder_whose_others_fail(honest, tmp_path):
    with pytest.raises(OperationError, match="`run`"):
        check(tmp_path, honest + of_model(honest, "my-folder", "f" * 16))
    assert "acme/model: 0." in str(check(tmp_path, run="model"))


def test_an_edited_job_no_longer_agrees_with_its_key_here_or_in_the_rebuild(honest, tmp_path):
    store_records(tmp_path, honest)
    inductive_bias.leaderboard(tmp_path, tmp_path / "page", check=True)
    for path in tmp_path.glob("records/*.json"):
        stored = json.loads(path.read_text())
        stored["job"]["model"]["name"] = "acme/famous"
        path.write_text(json.dumps(stored))
    with pytest.raises(OperationError, match="its key disagrees"):
        inductive_bias.submit(tmp_path, "acme", dry_run=True)
    with pytest.raises(OperationError, match="its key disagrees"):
        inductive_bias.leaderboard(tmp_path, tmp_path / "page", check=True)


def test_a_few_unfitted_counterexamples_count_by_their_share_as_they_do_in_training(honest):
    record = min((r for r in honest if r.kind == "finetune"), key=lambda r: r.job.rate)
    sample = {
        Region.BOTH: Confusion(true_positives=10),
        Region.NEITHER: Confusion(true_negatives=10),
        Region.S_ONLY: Confusion(false_positives=10),
    }
    assert record_fault(replace(record, result=replace(record.result, train=sample))) is None


def test_the_records_of_a_real_run_pass(tiny_checkpoint, tmp_path):
    sizes = {"train_rows": 40, "validation_rows": 8, "test_rows": 6, "probe_rows": 40, "epochs": 1}
    preset = SUITES["core"].protocol.name
    inductive_bias.run(
        tiny_checkpoint(), preset=preset, pairs="sva/lexical", rates=0.5, out=tmp_path, **sizes
    )
    assert list(map(record_fault, read_records([tmp_path]))) == [None] * 3
