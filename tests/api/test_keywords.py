import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import inductive_bias
from inductive_bias import InputError
from inductive_bias.cli import main

PROGRAM = """
from pathlib import Path
import inductive_bias as ib
ib.run("gpt2", rates=[0.1], seeds=range(3), pairs="sva", method="lora", lora_rank=4, out=Path())
ib.audit("a.csv", counts_only=True, label="y")
ib.fix("a.csv", "gpt2", shortcut="word:a", remedies=["reweight"], max_loss=0.1)
ib.run("gpt2", epoch=3)  # wrong
ib.run("gpt2", preset="fast")  # wrong
ib.audit("a.csv", epochs="3")  # wrong
ib.fix("a.csv", counts_only=True)  # wrong
"""


def test_the_typed_keywords_are_those_that_the_settings_declare():
    # In a process of its own, where no test has registered a method.
    check = "import keywords_file as k; assert k.PATH.read_text() == k.source(), k.__doc__"
    subprocess.run([sys.executable, "-c", check], cwd=Path(__file__).parent, check=True)


def test_help_shows_each_setting_with_its_default():
    parameters = inspect.signature(inductive_bias.fix).parameters
    assert (parameters["max_loss"].default, parameters["lora_rank"].default) == (0.02, 8)
    assert "counts_only" not in parameters


def test_a_checker_finds_the_wrong_calls_and_no_others():
    checker = pytest.importorskip("mypy.api")
    found = checker.run(["-c", PROGRAM])[0]
    lines = {int(line.split(":")[1]) for line in found.splitlines() if ": error:" in line}
    assert lines == {n for n, line in enumerate(PROGRAM.split("\n"), 1) if "# wrong" in line}


def test_an_error_names_the_argument_in_python_and_the_flag_on_the_command_line(capsys):
    assert main(["run", "gpt2", "--lora-rank", "4"]) == 2
    assert "--lora-rank has an effect only with --method lora." in capsys.readouterr().err
    with pytest.raises(InputError, match='`lora_rank` has an effect only with `method="lora"`'):
        inductive_bias.run("gpt2", lora_rank=4)


@pytest.mark.parametrize(
    "message", ["No column '--out' here.", "Run `ib run --out DIR`.", "In models--a--b/--c/d."]
)
def test_commands_and_users_text_stay_as_they_are(message):
    assert str(InputError(message)) == message
