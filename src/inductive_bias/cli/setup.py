"""`ib setup`"""

import argparse
import json

from inductive_bias.api.setup import setup
from inductive_bias.datasets_scripts.registry import DATASETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "directory", nargs="?", default=".", metavar="DIR", help="where to write (default: here)"
    )
    large = ", ".join(name for name, dataset in DATASETS.items() if dataset.large)
    what = f"default: all but the large ones ({large})"
    parser.add_argument("--datasets", nargs="+", choices=DATASETS, help=what)
    parser.add_argument(
        "--rates",
        nargs="+",
        type=float,
        default=(),
        metavar="X",
        help="s-only rates to prepare beside the paper's, as shares: 0.3 is 30%%",
    )
    parser.add_argument("--json", action="store_true", help="print what was written as JSON")


def main(args: argparse.Namespace) -> int:
    results = setup(args.directory, args.datasets, rates=args.rates)
    print(json.dumps(results.to_dict(), indent=2) if args.json else results)
    return 0
