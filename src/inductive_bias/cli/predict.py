"""`ib predict MODEL`."""

import argparse

from inductive_bias.api.predict import predict
from inductive_bias.cli.options import add_sweep_arguments, print_sweep
from inductive_bias.settings import PredictSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_sweep_arguments(parser, PredictSettings)


def main(args: argparse.Namespace) -> int:
    return print_sweep(predict, args)
