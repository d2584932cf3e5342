"""What the one-line rules and the boosted trees score on `test`, beside `test_new`.

    python benchmarks/data/familiar_and_new.py [PAIR ...]

A low score on `test_new` says something only where the score on `test` is high.
"""

import argparse

from inductive_bias.datasets_scripts.checks.new_split import NewSplitChecks
from inductive_bias.datasets_scripts.configs import SEEN
from inductive_bias.datasets_scripts.registry import resolve_pairs
from inductive_bias.datasets_scripts.splits import new_rows, task_splits
from inductive_bias.rows import NewRow


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pairs", nargs="*", default=["all"])
    for pair in resolve_pairs(parser.parse_args().pairs):
        if not pair.has_test_new:
            continue
        train, _, test = task_splits(pair, 0.5)
        familiar, new = (
            NewSplitChecks(pair, rows, train, train).result()
            for rows in ([NewRow(row, SEEN) for row in test], new_rows(pair))
        )
        for old, now in zip(familiar.rules + familiar.trees, new.rules + new.trees, strict=True):
            print(f"{pair.name}, {old.name}: test {old.accuracy:.1%}, test_new {now.accuracy:.1%}")


if __name__ == "__main__":
    main()
