import json
import re
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from huggingface_hub import SpaceCard

from inductive_bias import InputError
from inductive_bias.metrics.export import export_metric, install_metric
from inductive_bias.metrics.probes import frozen_code_length

LABELS = np.arange(101) % 2
FEATURES = np.random.default_rng(0).normal(size=(101, 3)) + 2 * LABELS[:, None]

# A `None` in `sys.modules` makes a package as good as not installed.
PRELUDE = """
import json, sys
sys.modules.update(dict.fromkeys(["inductive_bias", "transformers", "sklearn"]))
import evaluate
del sys.modules["transformers"]
import numpy as np
features, labels = np.load(sys.argv[1]).values()
"""


def start(program, folder, environment, *arguments):
    if not (folder / "data.npz").exists():
        np.savez(folder / "data.npz", FEATURES, LABELS)
    code = PRELUDE + textwrap.dedent(program)
    return subprocess.Popen(
        [sys.executable, "-c", code, "data.npz", *map(str, arguments)],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def result(process):
    try:
        output, errors = process.communicate(timeout=240)
    finally:
        process.kill()
    assert process.returncode == 0, errors
    return json.loads(output)


def test_the_bare_name_loads_offline_from_the_folder_and_from_elsewhere(
    tmp_path, offline_environment
):
    install_metric(tmp_path / "project")
    program = """
        import os
        bits = []
        for folder in (".", "project"):
            os.chdir(folder)
            mdl = evaluate.load("mdl_probe")
            bits.append(mdl.compute(predictions=features, references=labels, seed=0)["mdl"])
        print(json.dumps(bits))
    """
    expected = frozen_code_length(FEATURES, LABELS).bits
    assert result(start(program, tmp_path, offline_environment)) == [expected, expected]


def test_two_processes_can_share_one_code_or_each_compute_their_own(tmp_path, offline_environment):
    export_metric(tmp_path / "mdl_probe")
    program = """
        rank = int(sys.argv[2])
        shared = evaluate.load("mdl_probe", num_process=2, process_id=rank)
        own = evaluate.load("mdl_probe")
        mine = slice(37, None) if rank else slice(37)
        own.add_batch(predictions=features[mine], references=labels[mine])
        # The processes meet here, so both hold rows of their own at the same time.
        shared.add_batch(predictions=features[mine], references=labels[mine])
        print(json.dumps([shared.compute(), own.compute()]))
    """
    processes = [start(program, tmp_path, offline_environment, rank) for rank in (0, 1)]
    try:
        (shared, first), (nothing, second) = map(result, processes)
    finally:
        processes[1].kill()
    assert shared["uniform_code_length"] == 101
    assert shared["mdl"] == frozen_code_length(FEATURES, LABELS).bits
    assert nothing is None
    assert first["mdl"] == frozen_code_length(FEATURES[:37], LABELS[:37]).bits
    assert second["mdl"] == frozen_code_length(FEATURES[37:], LABELS[37:]).bits


def test_a_cache_that_cannot_be_written_leaves_the_folder_and_a_warning(
    tmp_path, offline_environment, monkeypatch, caplog
):
    (tmp_path / "file").touch()
    monkeypatch.setenv("HF_MODULES_CACHE", str(tmp_path / "file" / "modules"))
    install_metric(tmp_path)
    assert (tmp_path / "mdl_probe" / "mdl_probe.py").is_file()
    assert "only in the folder" in caplog.text


def test_the_card_parses_back_and_names_every_output(metric_folder, mdl):
    card = SpaceCard.load(metric_folder / "README.md")
    assert card.data.tags == ["evaluate", "metric"]
    assert card.data.sdk == "static"
    assert "null" not in card.content.split("---")[1]
    for name in mdl.compute(predictions=FEATURES, references=LABELS):
        assert f"`{name}`" in card.text


def test_the_example_on_the_card_runs(metric_folder, mdl, monkeypatch):
    monkeypatch.setattr("evaluate.load", {"mdl_probe": mdl}.get)
    example = re.search(r"```python\n(.*?)```", (metric_folder / "README.md").read_text(), re.S)[1]
    names = {}
    exec(example, names)
    low, high = names["out"]["mdl_interval"]
    assert low < names["out"]["mdl"] < high < 500


def test_installing_again_keeps_other_files_and_stops_at_a_changed_one(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_MODULES_CACHE", str(tmp_path / "modules"))
    notes, probes = (tmp_path / "mdl_probe" / name for name in ("notes.txt", "probes.py"))
    notes.parent.mkdir()
    notes.write_text("mine")
    install_metric(tmp_path)
    install_metric(tmp_path)
    probes.write_text("my probe")
    with pytest.raises(InputError, match=r"probes\.py was changed"):
        install_metric(tmp_path)
    assert (notes.read_text(), probes.read_text()) == ("mine", "my probe")


def test_a_scratch_folder_gets_no_ledger(tmp_path):
    export_metric(tmp_path)
    assert (tmp_path / "intervals.py").is_file()
    assert not list(tmp_path.glob(".*"))
