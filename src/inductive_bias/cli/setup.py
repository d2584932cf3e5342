"""`ib setup`"""

import argparse

from inductive_bias.api.setup import DEFAULT_DATASETS, NAMESPACE, setup
from inductive_bias.datasets_scripts.registry import DATASETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "directory", nargs="?", default=".", metavar="DIR", help="where to write (default: here)"
    )
    parser.add_argument(
        "--datasets",
        nargs="+",
        choices=DATASETS,
        default=DEFAULT_DATASETS,
        help=f"default: {' '.join(DEFAULT_DATASETS)}; toy is far larger than the rest",
    )


def main(args: argparse.Namespace) -> int:
    from inductive_bias.datasets_scripts.configs import Config
    from inductive_bias.datasets_scripts.registry import resolve_pairs

    for folder in setup(args.directory, args.datasets):
        print(f"Wrote {folder}")
    example = Config(resolve_pairs(args.datasets)[0], 0.1)
    print("These calls now work offline:")
    print(f'  datasets.load_dataset("{NAMESPACE}/{example.pair.dataset}", "{example.name}")')
    print('  evaluate.load("mdl_probe")')
    if "toy" not in args.datasets:
        print(f"For {NAMESPACE}/toy, run this again with --datasets toy.")
    return 0
