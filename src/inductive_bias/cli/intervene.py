"""`ib intervene MODEL`."""

import argparse

from inductive_bias.api.intervene import intervene
from inductive_bias.cli.options import add_sweep_arguments, print_sweep
from inductive_bias.settings import InterveneSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_sweep_arguments(parser, InterveneSettings)


def main(args: argparse.Namespace) -> int:
    return print_sweep(intervene, args)
