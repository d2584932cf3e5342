"""The `ib` command. Each subcommand has a function of its name in `flags`, and in the API."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from inductive_bias.cli import flags
from inductive_bias.cli.calls import call
from inductive_bias.errors import InputError, OperationError, on_command_line
from inductive_bias.version import __version__

COMMANDS = {
    "run": "measure a checkpoint's inductive bias: probe it, then fine-tune it at each rate",
    "probe": "measure how extractable each feature is, without the fine-tuning sweep",
    "predict": "forecast average F and the evidence needed from the probes alone",
    "intervene": "teach a model an intermediate task, and measure its bias again",
    "audit": "find out whether a classifier takes a shortcut on your own data",
    "fix": "remove a shortcut from a classifier, and check that it is gone",
    "setup": "write the datasets and the metric into a folder, to load offline from there",
    "validate": "check the datasets for wrong rows, leaks and unintended cues",
    "report": "write an HTML report, CSV tables and figures from stored results",
    "leaderboard": "build a static leaderboard page from stored results",
    "compare": "tell whether one model, method or named run scores higher than another",
    "submit": "check a finished suite, and open a pull request that adds it to a leaderboard",
    "push": "publish datasets, the metric, models, results or the leaderboard to the Hub",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="ib",
        description="Will a model learn the real feature or a shortcut?",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        # Abbreviations are off: a flag added later must not break a script that relied on one.
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if words[:1] == [name]:
            getattr(flags, name)(command)
    given = vars(parser.parse_args(words))
    name = given.pop("command")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console that lacks a character must not cost the user the result.
        sys.stdout.reconfigure(errors="backslashreplace")
    was_on_command_line = on_command_line.set(True)
    try:
        status = call(name, given)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # Python flushes once more as it exits, which would print a second error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        print(f"ib {name}: the output's reader closed it. Finished work is kept.", file=sys.stderr)
        return 1
    except (InputError, OperationError, OSError) as error:
        print(f"ib {name}: error: {error}", file=sys.stderr)
        return 1 if isinstance(error, OperationError) else 2
    except KeyboardInterrupt:
        print(f"\nib {name}: interrupted. Finished work is kept.", file=sys.stderr)
        return 130
    finally:
        on_command_line.reset(was_on_command_line)
