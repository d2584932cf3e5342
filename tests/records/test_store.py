import json
from dataclasses import replace
from functools import reduce
from pathlib import Path

import pytest
from record_factory import finetune_record, probe_record, store_records

from inductive_bias.errors import InputError
from inductive_bias.files import write_atomically
from inductive_bias.records import Adaptation, Outcome, Probe
from inductive_bias.records.formats import dump_record
from inductive_bias.records.store import Store, read_record, read_records

FORMAT_1 = Path(__file__).parent / "fixtures" / "results_v1"
FORMAT_2 = FORMAT_1.with_name("results_v2")


@pytest.mark.parametrize(
    "record", [finetune_record(), finetune_record(outcome=Outcome.DIVERGED), probe_record()]
)
def test_a_record_reads_back_equal(tmp_path, record):
    Store(tmp_path).put(record)
    assert Store(tmp_path).get(record.job) == record
    assert Store(tmp_path).get(replace(record.job, seed=9)) is None


def test_records_of_format_1_open_whole_under_their_own_keys():
    paths = sorted(FORMAT_1.glob("records/*.json"))
    assert {read_record(path).kind for path in paths} == {"finetune", "probe"}
    for path in paths:
        record = read_record(path)
        assert json.loads(dump_record(record)) == json.loads(path.read_text())
        assert record.job.key == path.stem


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"format_version": 3}', "Upgrade"),
        ('{"format_version": 1, "kind": "probe"}', "damaged"),
        ('{"format_ver', "damaged"),
        ("[]", "damaged"),
    ],
)
def test_an_unreadable_record_is_named_not_skipped(tmp_path, content, cause):
    write_atomically(tmp_path / "records" / "x.json", content)
    with pytest.raises(InputError, match=rf"x\.json.*{cause}"):
        read_records([tmp_path])


@pytest.mark.parametrize("place", ["", "job", "job.protocol", "job.adaptation", "result"])
def test_a_field_from_a_later_release_asks_for_an_upgrade(tmp_path, place):
    stored = json.loads(dump_record(finetune_record()))
    reduce(dict.get, place.split(".") if place else [], stored)["dropout"] = 0.3
    write_atomically(tmp_path / "records" / "x.json", json.dumps(stored))
    with pytest.raises(InputError, match=r"dropout.*Upgrade"):
        read_records([tmp_path])


def test_a_later_field_changes_the_key_and_the_format_only_when_it_is_used(tmp_path):
    plain = finetune_record(adaptation=Adaptation("own"))
    extended = finetune_record(adaptation=Adaptation("own", options=(("sizes", (1, 2.5, True)),)))
    assert "options" not in dump_record(plain)
    assert [json.loads(dump_record(r))["format_version"] for r in (plain, extended)] == [1, 2]
    assert plain.job.key != extended.job.key
    Store(tmp_path).put(extended)
    assert repr(Store(tmp_path).get(extended.job)) == repr(extended)


def test_records_of_format_2_open_whole_under_their_own_keys():
    (path,) = FORMAT_2.glob("records/*.jsonl")
    records = read_records([path])
    assert "".join(map(dump_record, records)) == path.read_text()
    assert [record.job.key for record in records] == (FORMAT_2 / "keys.txt").read_text().split()


def test_one_file_a_model_reads_as_one_file_a_job_does(tmp_path):
    records = [
        finetune_record(),
        probe_record(),
        probe_record(model="acme/other", probe=Probe("mlp")),
    ]
    packed = Store(tmp_path / "packed")
    packed.add_packed(records[:1])
    packed.add_packed(records)
    names = sorted(path.name for path in packed.folder.glob("records/*"))
    assert names == ["acme-encoder.jsonl", "acme-other.jsonl"]
    assert packed.records() == read_records([store_records(tmp_path / "single", records)])
    assert packed.get(records[1].job) == records[1]
    again = finetune_record(s_only_error=0.5)
    packed.put(again)
    assert again in packed.records()
    assert len(packed.records()) == 3


def test_a_damaged_line_is_named(tmp_path):
    write_atomically(tmp_path / "records" / "m.jsonl", dump_record(finetune_record()) + "\r\n{")
    with pytest.raises(InputError, match=r"m\.jsonl, line 3, is damaged"):
        read_records([tmp_path])


def test_a_renamed_record_is_not_taken_for_another_job(tmp_path):
    store, record = Store(tmp_path), finetune_record()
    other = replace(record.job, seed=1)
    write_atomically(store.record_path(other), dump_record(record))
    with pytest.raises(InputError, match="another job"):
        store.get(other)


def test_a_failed_write_leaves_the_old_content(tmp_path):
    write_atomically(tmp_path / "model" / "weights", "whole")
    with pytest.raises(UnicodeEncodeError):
        write_atomically(tmp_path / "model" / "weights", "\ud800")
    assert [path.name for path in tmp_path.rglob("*")] == ["model", "weights"]
    assert (tmp_path / "model" / "weights").read_text() == "whole"


@pytest.mark.parametrize("finished", ["2025-01-02T03:04:05+00:00", "2026-01-01T00:00:00+00:00"])
def test_of_two_records_of_a_job_the_order_of_the_folders_never_decides(tmp_path, caplog, finished):
    first, second = finetune_record(s_only_error=0.1), finetune_record(s_only_error=0.9)
    second = replace(second, provenance=replace(second.provenance, finished_at=finished))
    for name, record in (("a", first), ("b", second), ("copy", first)):
        Store(tmp_path / name).put(record)
    assert read_records([tmp_path / "a", tmp_path / "copy"]) == [first]
    assert not caplog.text
    (kept,) = read_records([tmp_path / "a", tmp_path / "b"])
    assert read_records([tmp_path / "b", tmp_path / "a"]) == [kept]
    assert kept.provenance.finished_at == finished
    assert "differ, for 1 of the jobs, such as acme/encoder: fine-tune sva/lexical" in caplog.text
