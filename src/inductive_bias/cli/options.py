"""Flags made from the fields of a settings class."""

import argparse
import json
import sys
from collections.abc import Callable, Collection
from contextlib import redirect_stdout
from dataclasses import MISSING, fields
from typing import Any

from inductive_bias.launcher import launcher_rank
from inductive_bias.settings import ModelSettings, flag_name


def add_settings(
    parser: argparse.ArgumentParser,
    settings: type[ModelSettings],
    only: Collection[str] | None = None,
) -> None:
    """Add a flag for each field. One that is not given stays out of the parsed namespace."""
    for spec in fields(settings):
        if only is not None and spec.name not in only:
            continue
        rules = spec.metadata
        flag, text = flag_name(spec.name), rules["help"].replace("%", "%%")
        if rules["kind"] is bool:
            parser.add_argument(flag, action="store_true", default=argparse.SUPPRESS, help=text)
            continue
        if spec.default not in (None, MISSING):
            shown = " ".join(spec.default) if rules.get("many") else spec.default
            text += f" (default: {shown})"
        metavar = rules.get("metavar", {int: "N", float: "X"}.get(rules["kind"], "NAME"))
        parser.add_argument(
            flag,
            type=rules["kind"],
            action="extend" if rules.get("many") else "store",
            nargs="+" if rules.get("many") else None,
            metavar="|".join(rules.get("choices", [metavar])),
            default=argparse.SUPPRESS,
            help=text,
        )


def add_sweep_arguments(parser: argparse.ArgumentParser, settings: type[ModelSettings]) -> None:
    model, *rest = fields(settings)
    parser.add_argument("model", metavar="MODEL", help=model.metadata["help"])
    add_settings(
        parser,
        settings,
        only=[spec.name for spec in rest if spec.name not in settings.WITHOUT_EFFECT],
    )
    parser.add_argument("--json", action="store_true", help="print the results as JSON")


def print_sweep(function: Callable[..., Any], args: argparse.Namespace) -> int:
    settings = dict(vars(args))
    as_json = settings.pop("json")
    # A library or a user's pair file that prints must not spoil the results.
    with redirect_stdout(sys.stderr):
        results = function(**settings)
    if launcher_rank() == 0:
        print(json.dumps(results.to_dict(), indent=2, allow_nan=False) if as_json else results)
    return 0
