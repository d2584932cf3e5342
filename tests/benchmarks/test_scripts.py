import json
import re
import sys
from random import Random

import pytest
from manual import ROOT, code_spans, on_every_page, shell_lines

FOLDER = ROOT / "benchmarks"
FILES = sorted(FOLDER.rglob("*.py"))
SCRIPTS = [path for path in FILES if "__main__" in path.read_text("utf-8")]
COMMANDS = on_every_page(shell_lines) + on_every_page(code_spans)


def test_there_are_few_and_each_has_a_topic():
    assert len(FILES) <= 20
    assert {path.parent.parent for path in FILES} == {FOLDER}


@pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: path.stem)
def test_a_script_is_in_the_manual_starts_and_takes_the_flags_shown(
    path, script, monkeypatch, capsys
):
    start = f"python {path.relative_to(ROOT).as_posix()}"
    shown = [command for command in COMMANDS if start in command]
    assert shown
    shown += [line for line in path.read_text("utf-8").splitlines() if start in line]
    monkeypatch.setattr(sys, "argv", [str(path), "--help"])
    with pytest.raises(SystemExit, match="0"):
        script(path, "__main__")
    flags = re.compile(r"--[a-z][\w-]*")
    assert set(flags.findall(" ".join(shown))) <= set(flags.findall(capsys.readouterr().out))


def test_a_planted_word_counts_as_found_and_its_control_does_not(script, monkeypatch, tmp_path):
    dice, words = Random(0), [f"w{number}" for number in range(500)]
    (tmp_path / "reviews").mkdir()
    for split in ("train", "test"):
        rows = [
            f"{label}\t{label} {' '.join(dice.sample(words, 8))}" for label in ["good", "bad"] * 200
        ]
        (tmp_path / "reviews" / f"{split}.tsv").write_text("\n".join(["Sentiment\tText", *rows]))
    arguments = ["ib", str(tmp_path), "--out", str(tmp_path), "--cases", "word"]
    monkeypatch.setattr(sys, "argv", ["planted_shortcuts.py", *arguments])
    script("audits/planted_shortcuts.py", "__main__")
    runs = [json.loads(path.read_bytes()) for path in (tmp_path / "seed0").glob("*.json")]
    assert {run["planted"]: bool(run["matches"]) for run in runs} == {True: True, False: False}
