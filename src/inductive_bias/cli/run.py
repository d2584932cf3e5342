"""`ib run MODEL`."""

import argparse

from inductive_bias.api.run import run
from inductive_bias.cli.options import add_sweep_arguments, print_sweep
from inductive_bias.settings import RunSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_sweep_arguments(parser, RunSettings)


def main(args: argparse.Namespace) -> int:
    return print_sweep(run, args)
