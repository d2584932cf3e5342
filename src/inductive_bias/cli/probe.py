"""`ib probe MODEL`."""

import argparse

from inductive_bias.api.probe import probe
from inductive_bias.cli.options import add_sweep_arguments, print_sweep
from inductive_bias.settings import ProbeSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_sweep_arguments(parser, ProbeSettings)


def main(args: argparse.Namespace) -> int:
    return print_sweep(probe, args)
