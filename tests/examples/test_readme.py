"""The README's snippets, run as written but for a tiny model and fewer rows."""

import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from inductive_bias.cli import main
from inductive_bias.settings.presets import PRESETS
from inductive_bias.settings.suites import SUITES

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def command(start):
    """The words after the program's name, of the one line that holds `start`."""
    shell = "".join(re.findall(r"```sh\n(.*?)```", README, re.S))
    (line,) = re.findall(f"{start}.*", shell)
    return shlex.split(line)[1:]


def with_model(words, checkpoint):
    hub_id = re.compile(r"(EleutherAI|sentence-transformers)/")
    return [str(checkpoint) if hub_id.match(word) else word for word in words]


@pytest.fixture(scope="module")
def in_set_up_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    environment |= {"HF_HOME": str(folder / "hf"), "HF_HUB_OFFLINE": "1"}

    def python(*words):
        done = subprocess.run(
            [sys.executable, *words], cwd=folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    python("-m", "inductive_bias", "setup", "--datasets", "sva")
    return python


def test_the_python_snippets_load_rows_and_find_the_shortcut_cheap(in_set_up_folder):
    printed = in_set_up_folder("-c", "".join(re.findall(r"```python\n(.*?)```", README, re.S)))
    assert "'region':" in printed
    bits, guessing = re.search(r"(\S+) bits, against (\S+)", printed).groups()
    assert float(bits) < 0.75 * float(guessing)


def test_the_launch_reports_each_region(in_set_up_folder, tiny_checkpoint):
    _, script, *flags = with_model(command("accelerate launch"), tiny_checkpoint("gpt_neox"))
    flags += ["--max_samples", "64", "--num_train_epochs", "1"]
    printed = in_set_up_folder("-m", "accelerate.commands.launch", ROOT / script, *flags)
    assert "test_s_only_error" in printed


@pytest.fixture
def short_lean(monkeypatch, tmp_path):
    sizes = {"train_rows": 100, "validation_rows": 100, "test_rows": 10, "probe_rows": 32}
    lean = PRESETS["lean"]
    protocol = replace(lean.protocol, max_epochs=1, skipping=None, **sizes)
    monkeypatch.setitem(PRESETS, "lean", replace(lean, protocol=protocol))
    for name in ("core", "core@1"):
        monkeypatch.setitem(SUITES, name, replace(SUITES[name], preset=PRESETS["lean"]))
    monkeypatch.chdir(tmp_path)


def test_the_main_job_prints_the_columns_and_pairs_shown(short_lean, tiny_checkpoint, capsys):
    words = command("ib run EleutherAI/pythia-14m")
    assert f"\\ib {' '.join(words)}\n" in README  # the form for Windows
    assert main(with_model(words, tiny_checkpoint("gpt_neox"))) == 0

    def outline(text):
        heading = re.search("^pair .*", text, re.M)[0].split()
        return heading, sorted(re.findall(r"^sva/\w+", text, re.M))

    assert outline(capsys.readouterr().out) == outline(README)


def test_a_run_of_the_suite_is_ranked_on_the_leaderboard(short_lean, tiny_checkpoint, tmp_path):
    assert main(with_model(command("ib run EleutherAI/pythia-70m"), tiny_checkpoint())) == 0
    assert main(command("ib leaderboard")) == 0
    core = json.loads((tmp_path / "leaderboard" / "leaderboard.json").read_text())["tables"][0]
    assert (core["suite"], len(core["pairs"])) == ("core", len(SUITES["core"].pairs))
    assert [row["rank"] for row in core["rows"] if "tiny-bert" in row["model"]] == [1]


def test_audit_then_fix_write_their_pages(tiny_checkpoint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, shorter in (("audit", ["--no-sweep"]), ("fix", ["--remedies", "reweight"])):
        words = with_model(command(f"ib {name}"), tiny_checkpoint())
        assert main([*words, "--epochs", "1", *shorter]) == 0
        assert "honestly" in (tmp_path / f"ib-{name}" / f"{name}.html").read_text("utf-8")
