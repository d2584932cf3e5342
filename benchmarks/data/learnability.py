"""Can a model learn a pair at all, and the constructions of its `test_new`?

    python benchmarks/data/learnability.py [MODEL] --out DIR

Each pair of `--pairs` is fine-tuned at rate 0.5. Each of `--new` is fine-tuned on other rows of
its new constructions, in equal regions, and tested on `test_new`. Both follow `lean`.
"""

import argparse

from inductive_bias.datasets_scripts.registry import resolve_pairs
from inductive_bias.datasets_scripts.splits import new_rows, task_splits
from inductive_bias.rows import Splits
from inductive_bias.settings import RunSettings
from inductive_bias.sweeps.experiment import Experiment
from inductive_bias.sweeps.sweep import Sweep

TRAIN_ROWS, VALIDATION_ROWS, TEST_ROWS = 2000, 200, 240
# One pair for each set of constructions.
NEW = ("sva/lexical", "npi/length", "gap/tense", "gap/hard_none", "nli", "sentiment/marker")


def in_new_constructions(pair):
    test = tuple(new.row for new in new_rows(pair, test_rows=TEST_ROWS))
    tested, drawn = set(test), new_rows(pair, test_rows=TRAIN_ROWS // 2, seed=1)
    others = tuple(new.row for new in drawn if new.row not in tested)
    return Splits(others[:TRAIN_ROWS], others[TRAIN_ROWS:][:VALIDATION_ROWS], test)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", nargs="?", default="distilbert/distilbert-base-uncased")
    parser.add_argument("--pairs", nargs="*", default=["structure", "nli", "sentiment"])
    parser.add_argument("--new", nargs="*", default=NEW)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", required=True)
    args = parser.parse_args()
    experiment = Experiment(RunSettings(model=args.model, preset="lean", out=args.out))
    tasks, sizes = [], {"validation_rows": VALIDATION_ROWS, "test_rows": TEST_ROWS}
    for pair in resolve_pairs(args.pairs) if args.pairs else ():
        splits = task_splits(pair, 0.5, **sizes)
        tasks += experiment.finetune_tasks(pair.name, pair.version, 0.5, splits, [args.seed])
    for pair in resolve_pairs(args.new) if args.new else ():
        name, splits = f"{pair.name}:test_new", in_new_constructions(pair)
        tasks += experiment.finetune_tasks(name, pair.new_version, 0, splits, [args.seed])

    def show(record):
        result = record.result
        right = (f"{region} {1 - counts.error:.1%}" for region, counts in result.test.items())
        print(
            record.job.pair, result.outcome, f"{result.steps} steps", *right, sep=", ", flush=True
        )

    sweep = Sweep(experiment, tasks, show)
    with sweep.progress:
        sweep.complete()


if __name__ == "__main__":
    main()
