"""`ib compare A B`."""

import argparse

from inductive_bias.cli.leaderboard import add_shipped_option
from inductive_bias.cli.options import print_sweep
from inductive_bias.settings.suites import SUITE_NAMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="a model id, a run's label, or MODEL:METHOD")
    parser.add_argument("b", metavar="B", help="the same for the other run")
    parser.add_argument(
        "folders",
        nargs="*",
        metavar="DIR",
        help="results folders (default: the results that ship with the package)",
    )
    parser.add_argument(
        "--suite",
        metavar="|".join(SUITE_NAMES),
        help="compare on this suite (default: the largest that both have run, or all they share)",
    )
    add_shipped_option(parser)
    parser.add_argument(
        "--out",
        default="ib-compare",
        metavar="DIR",
        help="where to write the figure (default: %(default)s)",
    )
    parser.add_argument("--json", action="store_true", help="print the comparison as JSON")


def main(args: argparse.Namespace) -> int:
    from inductive_bias.api.compare import compare

    return print_sweep(compare, args)
