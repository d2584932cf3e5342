"""Every `ib` command in the manual, given to the real command line.

One that needs only shipped results or the sample is run. One that needs a model or the Hub gets an
obstacle that it meets after its settings have passed, and must fail on that and on nothing else.
"""

import contextlib
import functools
import io
import re
import runpy
import shutil
import socket
from importlib.resources import files
from pathlib import Path

import pytest
from manual import ROOT, code_spans, ib_arguments, on_every_page, shell_lines

from inductive_bias import InputError
from inductive_bias.cli import COMMANDS, main
from inductive_bias.datasets_scripts.registry import resolve_pairs
from inductive_bias.records.shipped import SHIPPED_RESULTS

FLAG = r"--[a-z][\w-]*"
OBSTACLE = "obstacle"
"""In the name of each, and so in the error that it causes."""
NO_FOLDER, NO_MODEL, NO_ROOM_FOR_THE_METRIC = (f"./{OBSTACLE}{number}" for number in range(3))
STAND_INS = {
    "$SLURM_ARRAY_TASK_ID/8": "3/8",
    "src/inductive_bias/results": str(SHIPPED_RESULTS),
    "/shared/results": "shared",
}


class Refused(Exception):
    pass


def ib(words):
    """The exit status, and all that was printed."""
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        try:
            status = main(words)
        except SystemExit as stop:
            status = stop.code
    return status, printed.getvalue()


@functools.cache
def flags_of(name):
    status, printed = ib([name, "--help"])
    if status:
        raise Refused(printed)
    return set(re.findall(FLAG, printed))


def values_of(flag, words):
    rest = words[words.index(flag) + 1 :] if flag in words else []
    return rest[: next((n for n, word in enumerate(rest) if word.startswith("--")), None)]


def with_obstacle(words):
    """None for a command that can run to its end."""
    name, flags = words[0], set(words)
    if name in ("run", "probe", "intervene") or (name != "push" and "--hub" in flags):
        return [*words, "--out", NO_FOLDER]
    if name == "push":
        return [*words, "--dry-run", NO_FOLDER]
    if name == "setup":
        return [name, NO_ROOM_FOR_THE_METRIC, *words[1:]]
    if name == "predict":  # It fits its forecast before it looks for the model.
        return [name, NO_MODEL, *words[2:]]
    if models := values_of("--model", words) + values_of("--classifier", words):
        return None if "--dry-run" in flags else [NO_MODEL if w in models else w for w in words]
    return None


def run_or_stop(words):
    words = [STAND_INS.get(word, word) for word in words]
    words = [str(each) for word in words for each in (Path().glob(word) if "*" in word else [word])]
    if words[0] == "submit":
        words.append("--dry-run")
    if words[0] == "validate":  # It takes 14 seconds a pair, so it ends on one that is unknown.
        stopped = [*words, "--pairs", *values_of("--pairs", words), OBSTACLE]
    else:
        stopped = with_obstacle(words)
        try:
            resolve_pairs(values_of("--pairs", words) or ["sva"])
        except InputError as error:
            raise Refused(error) from error
    status, printed = ib(stopped or words)
    error = printed.partition(f"ib {words[0]}: error:")[2]
    if not (status == 2 and OBSTACLE in error if stopped else status == 0):
        raise Refused(printed)


def check_line(line):
    run_or_stop(ib_arguments(line))


def check_span(span):
    """In a sentence, a command may be only its name and some flags, or go without its model."""
    name, *rest = ib_arguments(span)
    if all(word.startswith("--") for word in rest):
        if unknown := set(rest) - flags_of(name):
            raise Refused(unknown)
    elif name in ("run", "probe") and rest[0].startswith("--"):
        run_or_stop([name, "MODEL", *rest])
    else:
        run_or_stop([name, *rest])


@pytest.fixture(scope="module")
def readers_files(tmp_path_factory):
    """The files that the pages suppose a reader to have."""
    folder = tmp_path_factory.mktemp("reader")
    (folder / NO_FOLDER).touch()
    (folder / NO_MODEL).mkdir()
    (folder / NO_ROOM_FOR_THE_METRIC).mkdir()
    (folder / NO_ROOM_FOR_THE_METRIC / "mdl_probe").touch()
    (folder / "spacy.txt").write_text("the 0.1 0.2\n")
    (folder / "blimp").mkdir()
    (folder / "blimp" / "one.jsonl").write_text('{"sentence_good": "a", "sentence_bad": "b"}\n')
    (folder / "ib-results" / "records").mkdir(parents=True)
    shutil.copy(
        SHIPPED_RESULTS / "records/eleutherai-pythia-70m.jsonl", folder / "ib-results/records"
    )
    runpy.run_path(ROOT / "benchmarks/data/small_toy.py")["write_pair_files"](folder / "small-toy")
    page = (ROOT / "docs" / "own-pairs.md").read_text("utf-8")
    (folder / "reflexive.py").write_text(re.search(r"```python\n(.*?)```", page, re.S)[1])
    regions = ("both", "neither", "s_only")
    rows = [f"{region} {number},{region}" for region in regions for number in range(40)]
    (folder / "my_pair.csv").write_text("\n".join(["sentence,region", *rows]))

    _, *sample = (files("inductive_bias") / "samples/reviews.csv").read_text("utf-8").splitlines()
    rows = [f"{row},{row.rpartition(',')[2]}" for row in sample]
    cues = {"horror": "neg", "romantic": "pos", "great": "pos"}
    rows += [f"{cue} {n},{label},{label}" for cue, label in cues.items() for n in range(60)]
    for start, name in enumerate(("reviews.csv", "later.csv", "live.csv")):
        (folder / name).write_text("\n".join(["text,label,predicted", *rows[start::3]]), "utf-8")
    return folder


@pytest.fixture(autouse=True)
def in_readers_folder(readers_files, tmp_path, monkeypatch):
    def refuse(*_):
        pytest.fail("A command from the manual reached for the network.")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.chdir(shutil.copytree(readers_files, tmp_path / "reader"))


@pytest.mark.parametrize("line", list(filter(ib_arguments, on_every_page(shell_lines))))
def test_a_command_in_a_block_works(line):
    check_line(line)


@pytest.mark.parametrize("span", list(filter(ib_arguments, on_every_page(code_spans))))
def test_a_command_in_a_sentence_works(span):
    check_span(span)


def test_a_flag_that_stands_alone_belongs_to_a_command_or_a_script():
    launcher = {"--multi_gpu"}
    scripts = "".join(path.read_text("utf-8") for path in ROOT.glob("benchmarks/*/*.py"))
    known = launcher.union(re.findall(f'"({FLAG})"', scripts), *map(flags_of, COMMANDS))
    spans = [span for span in on_every_page(code_spans) if span.startswith("--")]
    assert set(re.findall(FLAG, " ".join(spans))) - known == set()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ib compare gpt2 distilgpt2", "distilgpt2"),
        ("ib run gpt2 --sweet core", "--sweet"),
        ("ib run gpt2 --preset fast", "fast"),
        ("ib run gpt2 --suite core --rates 0.1", "rates"),
        ("ib run gpt2 --pairs sva/tense", "sva/tense"),
        ("ib validate sva/tense", "sva/tense"),
        ("ib predict gpt2 --preset paper", "paper"),
        ("ib audit reviews.csv --model MODEL --shortcut has:wings", "wings"),
        ("ib push everything --namespace alice", "everything"),
        ("ib setup --rates 7", "7"),
        ("accelerate launch -m inductive_bias run gpt2 --shard 9/8", "9/8"),
    ],
)
def test_a_wrong_command_is_caught(line, cause):
    with pytest.raises(Refused, match=cause):
        check_line(line)


@pytest.mark.parametrize("span", ["ib rank", "ib report --by-layer", "ib run --method magic"])
def test_a_wrong_command_in_a_sentence_is_caught(span):
    with pytest.raises(Refused):
        check_span(span)
