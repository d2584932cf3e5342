"""Flags made from the fields of a settings class."""

import argparse
import json
import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from typing import Protocol

from inductive_bias.launcher import launcher_rank
from inductive_bias.settings import Option, flag_name


class Result(Protocol):
    def to_dict(self) -> Mapping[str, object]: ...


def add_options(parser: argparse.ArgumentParser, options: Mapping[str, Option]) -> None:
    """Add a flag for each. One that is not given stays out of the parsed namespace."""
    for name, option in options.items():
        flag, text = flag_name(name), option.help.replace("%", "%%")
        if option.kind is bool:
            parser.add_argument(flag, action="store_true", default=argparse.SUPPRESS, help=text)
            continue
        if (default := option.default) is not None:
            shown = " ".join(map(str, default)) if isinstance(default, tuple) else default
            text += f" (default: {shown})"
        metavar = option.metavar or {int: "N", float: "X"}.get(option.kind, "NAME")
        parser.add_argument(
            flag,
            type=option.kind,
            action="extend" if option.many else "store",
            nargs="+" if option.many else None,
            metavar="|".join(option.choices) or metavar,
            default=argparse.SUPPRESS,
            help=text,
        )


def print_sweep(function: Callable[..., Result], args: argparse.Namespace) -> int:
    settings = dict(vars(args))
    as_json = settings.pop("json")
    # A library or a user's pair file that prints must not spoil the results.
    with redirect_stdout(sys.stderr):
        results = function(**settings)
    if launcher_rank() == 0:
        print(json.dumps(results.to_dict(), indent=2, allow_nan=False) if as_json else results)
    return 0
