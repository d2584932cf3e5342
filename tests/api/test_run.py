import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import inductive_bias
from inductive_bias.cli import main
from inductive_bias.records.store import Store

SMALL = {
    "pairs": "sva/lexical",
    "rates": [0, 0.5],
    "preset": "quick",
    "epochs": 1,
    "train_rows": 16,
    "validation_rows": 4,
    "test_rows": 4,
    "probe_rows": 16,
}
# A pair whose target is one word, which even a tiny random model learns.
EASY = {"train_rows": 128, "epochs": 8, "learning_rate": 3e-3, "test_rows": 20}


@pytest.fixture
def run(tiny_checkpoint, tmp_path):
    return lambda **more: inductive_bias.run(
        **{"model": tiny_checkpoint(), "out": tmp_path / "out"} | SMALL | more
    )


def test_the_command_and_the_function_agree(run, tiny_checkpoint, tmp_path, capsys):
    flags = [
        str(word)
        for name, value in SMALL.items()
        for word in (f"--{name.replace('_', '-')}", *(value if name == "rates" else [value]))
    ]
    assert main(["run", tiny_checkpoint(), *flags, "--out", str(tmp_path / "cli"), "--json"]) == 0
    printed, results = capsys.readouterr(), run()
    assert json.loads(printed.out) | {"figure": None} == results.to_dict() | {"figure": None}
    assert "left: job 4/4" in printed.err
    assert results.figure.read_bytes().startswith(b"\x89PNG")
    (pair,) = results.to_dict()["pairs"]
    assert pair["relative_extractability"] == pair["mdl_spurious"] / pair["mdl_target"]
    assert "quick+custom protocol" in str(results)


def test_a_second_run_reuses_every_record(run, tmp_path):
    first, stored = run().to_dict(), Store(tmp_path / "out").records()
    assert run(rates=[0.5, -0.0, 0.50]).to_dict() == first
    assert Store(tmp_path / "out").records() == stored


@pytest.mark.parametrize(
    "change",
    [
        {"epochs": 2},
        {"learning_rate": 1e-3},
        {"batch_size": 4},
        {"train_rows": 20},
        {"test_rows": 5},
        {"max_length": 9},
        {"seeds": 1},
        {"method": "head"},
        {"random_weights": True},
    ],
    ids=str,
)
def test_changed_settings_never_reuse_a_record(run, change):
    def finetune_keys(results):
        jobs = results.to_dict()["jobs"]
        return {job["key"] for job in jobs if job["job"].startswith("fine-tune")}

    before, after = finetune_keys(run(dry_run=True)), finetune_keys(run(dry_run=True, **change))
    assert len(before) == len(after) == 2
    assert not before & after


def test_an_edited_pair_file_is_measured_again(run, easy_pair, tmp_path):
    run(pairs=easy_pair)
    easy_pair.write_text(easy_pair.read_text().replace("good", "great"))
    run(pairs=easy_pair)
    assert len(Store(tmp_path / "out").records()) == 8


def test_a_dry_run_lists_the_jobs_and_stores_nothing(run, tmp_path):
    planned = run(dry_run=True)
    assert "4 of 4 jobs to do" in str(planned)
    found = planned.to_dict()
    assert 0 < found["min_seconds"] <= found["seconds"] <= found["max_seconds"]
    assert found["peak_bytes"] > 1e8
    assert not (tmp_path / "out").exists()
    run(rates=0)
    assert "1 of 4 jobs to do" in str(run(dry_run=True))


@pytest.mark.parametrize("shards", [("0/2", "1/2"), ("1/2", "2/2")])
def test_shards_do_each_job_once_and_add_up_to_the_whole(run, tmp_path, shards):
    partial = run(shard=shards[0]).to_dict()["pairs"][0]
    assert (partial["relative_extractability"], partial["average_f"]) == (None, None)
    assert len(Store(tmp_path / "out").records()) == 2
    assert run(shard=shards[1]).to_dict()["pairs"] == run(out=tmp_path / "one").to_dict()["pairs"]


def test_the_search_finds_the_same_evidence_with_fewer_jobs(run, easy_pair):
    # So loud a shortcut that it wins at rate 0, whatever the seed.
    easy_pair.write_text(easy_pair.read_text().replace("yes", "yes " * 4).replace(" no", " no" * 4))
    settings = EASY | {"pairs": easy_pair, "rates": [0, 0.1, 0.2, 0.3, 0.4]}
    (searched,) = run(search=True, **settings).to_dict()["pairs"]
    (whole,) = run(**settings).to_dict()["pairs"]
    assert searched["evidence_needed"] == whole["evidence_needed"] > 0
    assert sum(rate["outcome"] == "not_run" for rate in searched["rates"]) == 2
    assert searched["average_f"] is None


def test_transfer_scores_each_file_beside_the_s_only_error(run, easy_pair, tmp_path):
    good, bad = "good yes 1 2 3", "bad yes 1 2 3"
    files = {"right": (good, bad), "reversed": (bad, good), "same": (good, good)}
    for name, (first, second) in files.items():
        line = json.dumps({"sentence_good": first, "sentence_bad": second})
        (tmp_path / f"{name}.jsonl").write_text(line)
    results = run(pairs=easy_pair, rates=0.4, transfer=sorted(tmp_path.glob("*.jsonl")), **EASY)
    (rate,) = results.to_dict()["pairs"][0]["rates"]
    assert rate["transfer"] == {"right": 1, "reversed": 0, "same": 0.5}
    assert "s-only error  t-only error  reversed" in str(results)


def test_models_that_were_not_saved_at_first_are_saved_on_request(run, tmp_path):
    assert run().to_dict()["pairs"] == run(save_models=True).to_dict()["pairs"]
    assert len(list(tmp_path.glob("out/models/*/README.md"))) == 2


def test_probe_plots_every_layer(tiny_checkpoint, tmp_path):
    results = inductive_bias.probe(
        tiny_checkpoint(), pairs="sva/lexical", by_layer=True, seeds=0, probe_rows=32, out=tmp_path
    )
    assert [pair["probe"]["layer"] for pair in results.to_dict()["pairs"]] == [0, 1, 2]
    assert results.figure.exists()


def test_the_lstm_goes_through_the_same_trainer(run):
    rows = {"train_rows": 1024, "epochs": 2, "batch_size": 64, "test_rows": 50}
    (pair,) = run(model="lstm", pairs="toy/contains_1", rates=0.4, **rows).to_dict()["pairs"]
    assert pair["rates"][0]["s_only_error"] < 0.2
    with pytest.raises(inductive_bias.InputError, match="does not know most of the words"):
        run(model="lstm")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--pairs sva/lexcal", "sva/lexical"),
        ("--rates 10", "--rates must be"),
        ("--rates nan", "--rates must be"),
        ("--preset fast", "Unknown preset"),
        ("--seeds -1", "--seeds must be"),
        ("--shard 3/2", "--shard takes"),
        ("--lora-rank 4", "only with --method lora"),
        ("--layer 2", "only with --probe linear"),
        ("--transfer absent.jsonl", "absent.jsonl"),
        (f"--out {os.devnull}/results", "Cannot write into"),
        ("--epoch 3", "unrecognized arguments"),
    ],
)
def test_bad_input_is_refused_before_torch_is_imported(ib, flags, cause):
    refused = ib("run", "acme/model", *flags.split(), PYTHONPROFILEIMPORTTIME="1")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert cause in refused.stderr
    assert "Traceback" not in refused.stderr
    assert "torch.nn" not in refused.stderr


def test_a_console_that_knows_only_ascii_still_gets_the_table(ib, tiny_checkpoint):
    flags = "--pairs sva/lexical --preset quick --probe-rows 16"
    done = ib("probe", tiny_checkpoint(), *flags.split(), PYTHONIOENCODING="ascii")
    assert done.returncode == 0, done.stderr
    assert "protocol \\xb7 1 seed" in done.stdout


def test_a_tilde_is_the_home_folder_in_every_path(
    run, tiny_checkpoint, easy_pair, tmp_path, monkeypatch
):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    shutil.copytree(tiny_checkpoint(), tmp_path / "model")
    (tmp_path / "t.csv").write_text("sentence_good,sentence_bad\ngood yes,bad no\n")
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    paths = {"model": "~/model", "pairs": "~/easy.csv", "transfer": "~/t.csv", "out": "~/results"}
    assert run(**paths, rates=0, save_models=True).figure.is_relative_to(tmp_path / "results")
    (saved,) = (tmp_path / "results" / "models").iterdir()
    assert inductive_bias.load_classifier(f"~/results/models/{saved.name}").predict(["good"])
    assert inductive_bias.report("~/results", "~/report").is_relative_to(tmp_path / "report")
    assert not list((tmp_path / "here").iterdir())


@pytest.mark.parametrize("form", ["one file a job", "one file a model"])
def test_a_folder_of_format_1_resumes_with_no_job_run_again(tmp_path, form):
    written = Path(__file__).parent / "fixtures" / "finished_sweep_v1"
    if form == "one file a job":
        shutil.copytree(written, tmp_path, dirs_exist_ok=True)
    else:
        Store(tmp_path).add_packed(Store(written).records())
    before = sorted(tmp_path.glob("records/*"))
    sweep = SMALL | {"pairs": "toy/contains_1", "rates": 0.5, "out": tmp_path}
    for more in ({"probe": "finetuned"}, {"method": "head", "layer": 0}):
        assert inductive_bias.run("lstm", **sweep, **more).to_dict()["pairs"][0]["mdl_target"]
    assert sorted(tmp_path.glob("records/*")) == before


def test_an_unknown_argument_names_the_nearest(run):
    with pytest.raises(inductive_bias.InputError, match="Did you mean 'rates'"):
        run(rate=0.1)


def test_help_imports_no_heavy_library():
    code = "import sys, inductive_bias.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "inductive_bias.cli" in loaded
    assert not {"torch", "numpy", "datasets", "pydantic"} & set(loaded)


@pytest.mark.hub
def test_a_real_checkpoint_takes_the_shortcut_when_it_sees_no_evidence(run):
    results = run(
        model="sentence-transformers/all-MiniLM-L6-v2",
        rates=0,
        train_rows=320,
        epochs=2,
        test_rows=50,
        probe_rows=200,
    ).to_dict()
    (pair,) = results["pairs"]
    assert len(results["model"]["revision"]) == 40
    assert pair["mdl_spurious"] < pair["mdl_target"]
    assert pair["rates"][0]["errors"]["both"] < 0.1
    assert pair["rates"][0]["s_only_error"] > 0.9
