"""`ib audit`: does a classifier take a shortcut on the user's own data?"""

import argparse
import json
from dataclasses import fields

from inductive_bias.cli.options import add_settings
from inductive_bias.errors import InputError, OperationError
from inductive_bias.settings import ModelSettings

_FILE_HELP = "a CSV, TSV, JSON Lines, Parquet or xlsx file, a dataset, or sample:reviews"
_SHORTCUT_HELP = (
    "word:great, 'regex:!$', 'length>20', 'overlap>0.8', column:NAME[=VALUE] or "
    "python:FILE.py:FUNCTION; with two texts, first: or second: may go in front (default: search)"
)
_DECLARED_HERE = ("model", "preset", "out", "validation_rows", "test_rows")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "data",
        metavar="FILE",
        help=_FILE_HELP,
    )
    add("--model", help="a Hub id or a local folder")
    add("--text", nargs="+", action="extend", metavar="COL", help="one text column, or two")
    add("--label", metavar="COL", help="the label column")
    add("--positive", metavar="CLASS", help="the class to set against the rest")
    add("--shortcut", action="append", metavar="SPEC", help=_SHORTCUT_HELP)
    add("--counts-only", action="store_true", help="the regions and the search, with no model")
    add("--rates", nargs="+", action="extend", type=float, metavar="X", help="s-only rates to try")
    add(
        "--fail-above",
        type=float,
        metavar="X",
        help="exit 1 if the s-only error is above this share, or if there is no verdict",
    )
    add("--json", action="store_true", help="print the result as JSON")
    add("--config", metavar="NAME", help="a dataset's configuration")
    add("--split", metavar="NAME", help="a dataset's split (default: train)")
    add(
        "--out",
        default=argparse.SUPPRESS,
        metavar="DIR",
        help="the folder for audit.html and finished jobs (default: ib-audit)",
    )
    add(
        "--preset",
        default=argparse.SUPPRESS,
        metavar="quick|standard|paper",
        help="the protocol (default: quick)",
    )
    others = [spec.name for spec in fields(ModelSettings) if spec.name not in _DECLARED_HERE]
    add_settings(parser, ModelSettings, only=others)


def main(args: argparse.Namespace) -> int:
    options = dict(vars(args))
    as_json, limit = options.pop("json"), options.pop("fail_above")
    shortcut, *more = options.pop("shortcut") or [None]
    if more:
        raise InputError("An audit tests one --shortcut. For any of several words: word:no,never.")
    if limit is not None and not 0 <= limit < 1:
        raise InputError(f"--fail-above takes a share from 0 to below 1, such as 0.2, not {limit}.")
    if limit is not None and args.counts_only:
        raise InputError("--fail-above checks a model's error, so it cannot go with --counts-only.")

    from inductive_bias.api.audit import audit, describe

    result = audit(**options, shortcut=shortcut)
    print(json.dumps(result.to_dict(), indent=2) if as_json else describe(result))
    if limit is not None and (failure := result.failure(limit)):
        raise OperationError(f"The check failed: {failure}.")
    return 0
