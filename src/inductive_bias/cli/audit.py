"""`ib audit`: does a classifier take a shortcut on the user's own data?"""

import argparse
import json
import sys
from contextlib import redirect_stdout

from inductive_bias.cli.options import add_options
from inductive_bias.errors import InputError, OperationError
from inductive_bias.settings.audit import AuditSettings
from inductive_bias.shell import shell_word
from inductive_bias.trainers.choices import options_of

FILE_HELP = "a CSV, TSV, JSON Lines, Parquet, Feather or xlsx file, a dataset, or sample:reviews"
_EXAMPLES = ("word:great", "regex:!$", "has:link", "length>20", "overlap>0.8")
SHORTCUT_FORMS = (
    f"{', '.join(map(shell_word, _EXAMPLES))}, column:NAME[=VALUE] or python:FILE.py:FUNCTION; "
    "with two texts, first: or second: may go in front"
)
_SHORTCUT_HELP = f"{SHORTCUT_FORMS} (default: search)"
_CLASSIFIER_HELP = "a trained classifier: a Hub id, a folder, or python:FILE.py:NAME"
_FAIL_HELP = (
    "exit 1 if a shortcut's counterexamples are wrong, or its edits turn answers, more often than "
    "this share, or if there is no verdict"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", nargs="?", metavar="FILE", help=FILE_HELP)
    add("--classifier", metavar="MODEL", help=_CLASSIFIER_HELP)
    add("--model", help="a Hub id or a local folder, to fine-tune afresh")
    add("--test", metavar="FILE", help="a second sample, from where the model will be used")
    add("--shortcut", action="append", nargs="+", metavar="SPEC", help=_SHORTCUT_HELP)
    add("--fail-above", type=float, metavar="X", help=_FAIL_HELP)
    add("--json", action="store_true", help="print the result as JSON")
    add_options(
        parser, {name: o for name, o in options_of(AuditSettings).items() if name != "model"}
    )


def table_and_shortcuts(
    data: str | None, groups: list[list[str]] | None
) -> tuple[str | None, list[str]]:
    groups = groups or []
    if data is None:  # `--shortcut SPEC FILE` takes the file for a second spec.
        data = next((group.pop() for group in groups[::-1] if len(group) > 1), None)
    return data, [spec for group in groups for spec in group]


def main(args: argparse.Namespace) -> int:
    options = dict(vars(args))
    as_json, limit = options.pop("json"), options.pop("fail_above")
    options["data"], specs = table_and_shortcuts(options["data"], options.pop("shortcut"))
    if options["data"] is None:
        raise InputError("Name the table to audit, as in `ib audit sample:reviews --counts-only`.")
    if limit is not None and not 0 <= limit < 1:
        raise InputError(f"--fail-above takes a share from 0 to below 1, such as 0.2, not {limit}.")
    if limit is not None and "counts_only" in options and "predictions" not in options:
        raise InputError("--fail-above checks a model's error, so it cannot go with --counts-only.")

    from inductive_bias.api.audit import audit

    # A user's function that prints must not spoil the result.
    with redirect_stdout(sys.stderr):
        result = audit(**options, shortcut=specs or None)
    print(json.dumps(result.to_dict(), indent=2) if as_json else result)
    if limit is not None and (failure := result.failure(limit)):
        raise OperationError(f"The check failed: {failure}.")
    return 0
