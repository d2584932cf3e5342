import math
import shutil

import pytest

import inductive_bias
from inductive_bias.records.store import Store

SMALL = {
    "preset": "quick",
    "rates": 0.5,
    "epochs": 1,
    "train_rows": 16,
    "validation_rows": 4,
    "test_rows": 4,
    "probe_rows": 16,
    "lesson_rows": 32,
    "lesson_epochs": 1,
}


@pytest.fixture
def intervene(tiny_checkpoint, tmp_path):
    return lambda **more: inductive_bias.intervene(
        **{"model": tiny_checkpoint(), "out": tmp_path / "out", "pairs": "npi/tense"} | SMALL | more
    )


def test_a_lesson_makes_its_feature_easier_and_the_control_does_not(intervene, easy_pair, tmp_path):
    lines = [
        f"{word} {cue} {' '.join(f'{number:03}')} a,{word}"
        for word in ("good", "bad")
        for cue in ("yes", "no")
        for number in range(100)
    ]
    (tmp_path / "lesson.csv").write_text("\n".join(["text,label", *lines]))
    results = intervene(
        pairs=easy_pair,
        data=tmp_path / "lesson.csv",
        seeds=[0, 1, 2],
        lesson_rows=192,
        lesson_epochs=5,
        probe_rows=64,
        learning_rate=3e-3,
    )
    (found,) = results.to_dict()["pairs"]
    assert found["lesson"]["lesson_accuracy"] > 0.95
    assert found["lesson"]["lesson_steps"] == found["control"]["lesson_steps"] == [60] * 3
    assert found["lesson"]["mdl_target"] < found["no_lesson"]["mdl_target"]
    assert found["lesson"]["mdl_target"] < found["control"]["mdl_target"]
    probes = [record for record in Store(tmp_path / "out").records() if record.kind == "probe"]
    signs = {"lesson.csv": 1, "shuffled": -1, "tiny-bert": 0, "spurious": 1, "target": -1}
    total = sum(
        signs[record.job.model.name.split()[-1]]
        * signs[record.job.feature]
        * math.log2(record.result.mdl_bits)
        for record in probes
    )
    assert found["lesson_minus_control"]["log2_ratio"]["mean"] == pytest.approx(total / 3)
    assert "easy, taught the labels of lesson.csv" in str(results)


@pytest.mark.parametrize("kind", ["bert", "gpt2", "t5"])
def test_the_arm_without_a_lesson_is_a_plain_run(intervene, tiny_checkpoint, tmp_path, kind):
    (found,) = intervene(model=tiny_checkpoint(kind), teach="target").to_dict()["pairs"]
    settings = {name: value for name, value in SMALL.items() if not name.startswith("lesson")}
    plain = inductive_bias.run(
        tiny_checkpoint(kind), pairs="npi/tense", out=tmp_path / "plain", **settings
    )
    assert plain.to_dict()["pairs"][0].items() <= found["no_lesson"].items()
    keys = {found[arm]["rates"][0]["seeds"][0]["record"] for arm in ("lesson", "control")}
    assert len(keys | {plain.to_dict()["pairs"][0]["rates"][0]["seeds"][0]["record"]}) == 3


def test_it_resumes_to_the_same_numbers_and_never_reuses_another_lesson(intervene, tmp_path):
    assert "11 of 11 jobs to do" in str(intervene(teach="target", dry_run=True))
    first = intervene(teach="target").to_dict()
    assert "0 of 9 jobs to do" in str(intervene(teach="target", dry_run=True))
    for change in ({"teach": "spurious"}, {"teach": "target", "lesson_epochs": 2}):
        assert "8 of 11 jobs to do" in str(intervene(dry_run=True, **change))
    store = Store(tmp_path / "out")
    stored = {record.job.key: record.result for record in store.records()}
    for path in sorted(store.folder.glob("records/*"))[::2]:
        path.unlink()
    shutil.rmtree(store.folder / "lessons")
    assert intervene(teach="target").to_dict() == first
    assert {record.job.key: record.result for record in store.records()} == stored


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "Choose one lesson"),
        ({"teach": "target", "data": "rows.csv"}, "Choose one lesson"),
        ({"teach": "target", "label": "y"}, "only with `data`"),
        ({"teach": "target", "model": "lstm"}, "forget the lesson"),
        ({"teach": "target", "method": "lora"}, "Unknown setting"),
        ({"data": "absent.csv"}, "absent.csv"),
    ],
)
def test_bad_input_names_its_cause(intervene, settings, cause):
    with pytest.raises(inductive_bias.InputError, match=cause):
        intervene(**settings)
