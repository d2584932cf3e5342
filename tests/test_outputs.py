"""Every command replaces only what it wrote itself, and nobody has changed since."""

import shutil
from pathlib import Path

import pytest
from record_factory import store_records, suite_records

from inductive_bias import InputError, OperationError, outputs
from inductive_bias.cli import main
from inductive_bias.outputs import LEDGER, Output

TINY = "--pairs sva/lexical --preset quick --probe-rows 8 --precision fp32 --out out"
RUN = "--rates 0 --epochs 1 --train-rows 8 --test-rows 2 --validation-rows 2"
# Each command, and one of the files that it writes.
COMMANDS = {
    "report": ("report results --out out", "pairs.csv"),
    "leaderboard": ("leaderboard results --out out", "index.html"),
    "compare": ("compare a b results --out out", "*.png"),
    "audit": (
        "audit sample:reviews --counts-only --shortcut word:honestly --out out",
        "audit.html",
    ),
    "push": ("push metric --namespace acme --dry-run out", "spaces/acme/*/probes.py"),
    "setup": ("setup out --datasets npi", "mdl_probe/README.md"),
    "run": (f"run MODEL {TINY} {RUN}", "figures/*.png"),
    "probe": (f"probe MODEL --by-layer {TINY}", "figures/*.png"),
}


def held(folder):
    found = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in found if ".inductive-bias" not in path.parts}


def forget():
    for ledger in list(Path("out").rglob(".inductive-bias")):
        shutil.rmtree(ledger)


@pytest.fixture(params=COMMANDS)
def command(request, tmp_path, monkeypatch, tiny_checkpoint):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("inductive_bias.metrics.export._seed_modules_cache", lambda: None)
    monkeypatch.setattr("inductive_bias.cards.hub.local_dataset.seed_cache", lambda *_: None)
    store_records(
        "results", suite_records("a") + suite_records("b", 3) * (request.param == "compare")
    )
    line, pattern = COMMANDS[request.param]
    return [str(tiny_checkpoint()) if word == "MODEL" else word for word in line.split()], pattern


def test_each_command_replaces_its_own_files_and_no_other(command, capsys):
    words, pattern = command
    assert main(words) == 0
    (path,) = Path("out").glob(pattern)
    own = path.read_bytes()
    assert main(words) == 0
    assert not list(Path("out").rglob("previous"))

    path.write_bytes(own + b"my remark")
    before = held("out")
    capsys.readouterr()
    assert main(words) == 2
    assert f"{path} was changed" in capsys.readouterr().err
    assert held("out") == before

    forget()  # As in a folder from a release that kept no ledger.
    assert main(words) == 0
    assert own + b"my remark" in held("out").values()

    shutil.rmtree("out")
    path.parent.mkdir(parents=True)
    path.write_text("mine")
    assert main(words) == 2
    assert f"{path} exists" in capsys.readouterr().err
    assert path.read_text() == "mine"
    assert not list(Path("out").glob("records/*"))


def test_each_command_refuses_a_folder_that_cannot_be_written(command, monkeypatch, capsys):
    def read_only(**_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("inductive_bias.files.tempfile.TemporaryFile", read_only)
    assert main(command[0]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "Cannot write into out" in line


def test_a_saved_model_that_is_made_again_keeps_what_was_added(
    tiny_checkpoint, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    words = ["run", str(tiny_checkpoint()), "--save-models", *f"{TINY} {RUN}".split()]
    assert main(words) == 0
    (folder,) = Path("out/models").iterdir()
    (folder / "notes.txt").write_text("mine")
    for has_ledger in (True, False):
        shutil.rmtree("out/records")
        has_ledger or forget()
        assert main(words) == 0
        assert (folder / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("moves", range(6))
def test_a_failure_at_any_move_puts_everything_back(tmp_path, monkeypatch, moves):
    output, move, left = Output(tmp_path, ["a", "b/c"]), shutil.move, [moves]

    def failing(*paths):
        left[0] -= 1
        if left[0] == -1:
            raise OSError(28, "No space left on device")
        return move(*paths)

    output.write({"a": "old", "b/c": "old"})
    monkeypatch.setattr(outputs.shutil, "move", failing)
    with pytest.raises(OperationError, match="nothing there was replaced"):
        output.write({"a": "new", "b/c": "new"})
    assert held(tmp_path) == {tmp_path / "a": b"old", tmp_path / "b/c": b"old"}
    output.check()


def test_a_link_a_folder_and_a_file_that_came_during_the_work_are_in_the_way(tmp_path):
    (tmp_path / "link").symlink_to("gone")
    (tmp_path / "folder").mkdir()
    for name in ("link", "folder"):
        with pytest.raises(InputError, match=f"{name} exists"):
            Output(tmp_path, [name], looks_ours=lambda _: True).check()
    output = Output(tmp_path, ["late"])
    output.check()
    (tmp_path / "late").write_text("mine")
    with pytest.raises(InputError, match="late exists"):
        output.write({"late": "ours"})
    assert (tmp_path / "late").read_text() == "mine"


def test_a_ledger_of_format_1_opens_and_a_later_or_damaged_one_is_named(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "fixtures/written_v1", tmp_path / "out")
    output = Output(folder, ["page.html"])
    output.write({"page.html": "second"})
    assert held(folder) == {folder / "page.html": b"second"}
    for text, words in (('{"format_version": 2}', "Upgrade"), ("{", "damaged")):
        (folder / LEDGER).write_text(text)
        with pytest.raises(InputError, match=words):
            output.check()
