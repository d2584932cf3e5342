"""The commands that take a model, and whose flags are a settings class's fields."""

import argparse
from typing import NamedTuple

import inductive_bias
from inductive_bias import settings
from inductive_bias.cli.options import add_options, print_sweep
from inductive_bias.trainers.choices import options_of


class Sweep(NamedTuple):
    function: str
    kind: type[settings.ModelSettings]

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        options = options_of(self.kind)
        parser.add_argument("model", metavar="MODEL", help=options.pop("model").help)
        add_options(parser, options)
        parser.add_argument("--json", action="store_true", help="print the results as JSON")

    def main(self, args: argparse.Namespace) -> int:
        return print_sweep(getattr(inductive_bias, self.function), args)


SWEEPS = {
    "run": Sweep("run", settings.RunSettings),
    "probe": Sweep("probe", settings.ProbeSettings),
    "predict": Sweep("predict", settings.PredictSettings),
    "intervene": Sweep("intervene", settings.InterveneSettings),
}
