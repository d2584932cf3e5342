"""Flags made from the fields of a settings class."""

import argparse
from collections.abc import Collection
from dataclasses import MISSING, fields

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
