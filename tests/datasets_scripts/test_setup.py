"""After `ib setup`, programs that know nothing of this package can load the data and the metric."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from inductive_bias.api.setup import setup
from inductive_bias.cli import main
from inductive_bias.datasets_scripts.configs import standard_configs
from inductive_bias.datasets_scripts.export import export
from inductive_bias.datasets_scripts.pairs import Sizes
from inductive_bias.datasets_scripts.registry import DATASETS, PAIRS
from inductive_bias.datasets_scripts.splits import new_rows, task_splits

# Loads in each folder given: the first is the one set up, and any other has only the cache.
PLAIN_PROGRAM = """
import json, os, sys
sys.modules["inductive_bias"] = None
from datasets import load_dataset

for folder in sys.argv[1:]:
    os.chdir(folder)
    splits = load_dataset("ib/sva", "lexical_rate0.1")
    probe = load_dataset("ib/sva", "lexical_probe_target", split="train")
    assert probe.features["label"].num_classes == splits["test"].features["label"].num_classes == 2
    print(json.dumps({name: rows[:]["sentence"] for name, rows in splits.items()}))
"""
METRIC_PROGRAM = """
import evaluate

for folder in sys.argv[1:]:
    os.chdir(folder)
    assert evaluate.load("mdl_probe").name == "mdl_probe"
"""


def run_plainly(program, *folders):
    done = subprocess.run(
        [sys.executable, "-c", program, *map(str, folders)], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def sentences(pair):
    splits = task_splits(pair, 0.1)._asdict()
    if pair.has_test_new:
        splits["test_new"] = [row for row, _ in new_rows(pair)]
    return {name: [row.sentence for row in rows] for name, rows in splits.items()}


def small_pair(sentence_start="", new_start=""):
    pair = PAIRS["sva/lexical"]

    def write(dice, region):
        return sentence_start + pair.write(dice, region)

    def write_new(dice, region):
        return new_start + pair.write(dice, region)

    constructions = {"fronted": write_new} if new_start else {}
    return replace(pair, write=write, constructions=constructions, sizes=Sizes(500, 10, 10, 10))


def make_sva(monkeypatch, pair):
    monkeypatch.setitem(DATASETS, "sva", replace(DATASETS["sva"], pairs=[pair]))


def test_plain_loading_works_offline_from_any_folder(offline, tmp_path, capsys):
    assert main(["setup", str(tmp_path / "set up"), "--datasets", "sva"]) == 0
    printed = capsys.readouterr().out
    assert 'load_dataset("ib/sva", "lexical_rate0.1")' in printed
    assert f"offline, in {tmp_path / 'set up'}:" in printed
    assert "safe only there" in printed
    loaded = run_plainly(PLAIN_PROGRAM + METRIC_PROGRAM, tmp_path / "set up", tmp_path)
    assert loaded == [sentences(PAIRS["sva/lexical"])] * 2


def test_setting_up_again_never_leaves_stale_rows(offline, tmp_path, monkeypatch):
    monkeypatch.setattr("inductive_bias.metrics.export.install_metric", lambda directory: None)
    folder = tmp_path / "project"
    first, extended = small_pair(), small_pair(new_start="New. ")
    # Going back to the first meets a cache entry that exists, but is not the newest.
    for pair in (first, extended, small_pair(new_start="Newer. "), small_pair("Changed. "), first):
        make_sva(monkeypatch, pair)
        setup(folder, ["sva"])
        assert run_plainly(PLAIN_PROGRAM, folder, tmp_path) == [sentences(pair)] * 2
        assert len(list(folder.rglob("test-*.parquet"))) == 1
        assert len(list(folder.rglob("test_new-*.parquet"))) == pair.has_test_new


ATTEMPTS_PROGRAM = """
import json, os, sys
from datasets import load_dataset

def attempt(config):
    try:
        rows = load_dataset("ib/sva", config, split="train")
    except ValueError as error:
        return str(error)
    return [str(rows.version), rows[0]["sentence"][:4], rows["region"][:].count("s_only")]

for folder in sys.argv[1:]:
    os.chdir(folder)
    print(json.dumps([attempt(name) for name in (None, "lexical_rate0.3", "lexical_rate0.4")]))
"""


def test_an_upgrade_keeps_added_rates_and_serves_no_old_row(offline, tmp_path, monkeypatch):
    monkeypatch.setattr("inductive_bias.metrics.export.install_metric", lambda directory: None)
    folder = tmp_path / "project"
    make_sva(monkeypatch, small_pair("Old "))
    setup(folder, ["sva"], rates=0.3)
    setup(tmp_path / "another", ["sva"], rates=[0.4])
    new = replace(small_pair("New "), version="7.0.0")
    make_sva(monkeypatch, new)
    results = setup(folder, ["sva"])
    assert results == [folder / "ib" / "sva", folder / "mdl_probe"]
    (described,) = results.to_dict()["datasets"]
    assert (described["version"], described["rates"][-2:]) == ("7.0.0", [0.3, 0.5])
    card = (folder / "ib" / "sva" / "README.md").read_text()
    assert ("--rates 0.3" in card, "ib/sva" in card) == (True, False)
    for unnamed, added, stale in run_plainly(ATTEMPTS_PROGRAM, folder, tmp_path):
        assert "Config name is missing" in unnamed or "specify which configuration" in unnamed
        assert added == ["7.0.0", "New ", 150]
        assert "Available" in stale


@pytest.mark.parametrize("rate", ["30", "-0.1", "nan", "0.0001"])
def test_a_bad_rate_is_refused_before_anything_is_written(offline, tmp_path, capsys, rate):
    assert main(["setup", str(tmp_path / "new"), "--rates", rate]) == 2
    assert rate in capsys.readouterr().err
    assert not (tmp_path / "new").exists()


def test_an_export_has_the_same_bytes_each_time():
    configs, files = export(standard_configs([small_pair()]))
    assert (configs, files) == export(standard_configs([small_pair()]))
    assert len(configs) == 9
    assert len(files) > 9


@pytest.mark.parametrize("in_the_way", ["ib", "ib/npi/README.md", "mdl_probe"])
def test_a_users_own_files_are_not_overwritten(offline, tmp_path, capsys, in_the_way):
    mine = tmp_path / in_the_way
    mine.parent.mkdir(parents=True, exist_ok=True)
    mine.write_text("mine")
    assert main(["setup", str(tmp_path)]) == 2
    assert "another folder" in capsys.readouterr().err
    assert mine.read_text() == "mine"
    assert not list(tmp_path.rglob("*.parquet"))
