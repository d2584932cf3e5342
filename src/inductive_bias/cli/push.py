import argparse

from inductive_bias.cli.leaderboard import add_shipped_option
from inductive_bias.cli.report import add_hub_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "what",
        nargs="+",
        metavar="WHAT",
        help="datasets (or a dataset's name), metric, models, results, leaderboard, "
        "or the file of a pair of your own",
    )
    parser.add_argument(
        "--namespace", required=True, metavar="NAME", help="your user or organisation on the Hub"
    )
    parser.add_argument(
        "--from",
        dest="folders",
        nargs="+",
        action="extend",
        default=[],
        metavar="DIR",
        help="results folders, for models, results and the leaderboard",
    )
    parser.add_argument("--private", action="store_true", help="push only to private repos")
    parser.add_argument(
        "--dry-run", metavar="DIR", help="write the repos' contents here and upload nothing"
    )
    add_hub_option(parser)
    add_shipped_option(parser)


def main(args: argparse.Namespace) -> int:
    from inductive_bias.api.push import push

    for repo in push(**vars(args)):
        print(repo.location)
    return 0
