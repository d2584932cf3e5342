import argparse

from inductive_bias.cli.report import add_sources


def add_shipped_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--include-shipped",
        action="store_true",
        help="also rank the results that ship with the package, as is done when none are named",
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_sources(parser)
    add_shipped_option(parser)
    parser.add_argument(
        "--out", default="leaderboard", metavar="DIR", help="where to write (default: %(default)s)"
    )


def main(args: argparse.Namespace) -> int:
    from inductive_bias.api.leaderboard import leaderboard

    print(leaderboard(**vars(args)))
    return 0
