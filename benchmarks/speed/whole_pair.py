"""Whole pairs under each preset, beside the paper's recipe on a stock `Trainer`.

    OMP_NUM_THREADS=1 python benchmarks/speed/whole_pair.py [MODEL] [--pairs PAIR ...] --out NEW_DIR

Every protocol has the same rates, both probes and one seed. The baseline is timed on 512 rows and
scaled to its 50 epochs. Times are this process's CPU seconds, which other programs hardly change.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from stock_trainer import time_baseline

import inductive_bias
from inductive_bias.datasets_scripts.registry import PAIRS
from inductive_bias.datasets_scripts.splits import task_splits
from inductive_bias.settings.presets import PRESETS
from inductive_bias.trainers.models.checkpoints import quiet_transformers


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", nargs="?", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument(
        "--pairs", nargs="+", default=["npi/lexical"], choices=PAIRS, metavar="PAIR"
    )
    parser.add_argument("--presets", nargs="+", default=["lean", "standard"], choices=PRESETS)
    parser.add_argument("--precision", default="fp32", choices=("fp32", "bf16"))
    parser.add_argument("--no-baseline", action="store_true")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    if any(args.out.glob("records/*")):
        parser.error("--out holds results, which would be reused and not timed.")
    rates, totals = PRESETS["lean"].rates, Counter()
    shared = {"rates": rates, "seeds": 0, "precision": args.precision, "out": args.out}
    shared["jobs"] = 1  # Workers' seconds are not this process's.
    # Imports are paid for here, and not by the first preset.
    inductive_bias.run(args.model, pairs=args.pairs[0], dry_run=True, **shared)
    for pair in args.pairs:
        seconds = {}
        if not args.no_baseline:
            with quiet_transformers():
                baseline = time_baseline(
                    args.model, task_splits(PAIRS[pair], 0.1).train[:512], time.process_time
                )
            seconds["stock"] = baseline.pair_seconds(len(rates))
        for preset in args.presets:
            started = time.process_time()
            inductive_bias.run(args.model, pairs=pair, preset=preset, **shared)
            seconds[preset] = time.process_time() - started
        totals.update(seconds)
        print(pair, *(f"{name} {spent:,.0f} s" for name, spent in seconds.items()), flush=True)
    first = args.presets[0]
    for name, spent in totals.items():
        print(f"{name}: {spent:,.0f} s, {spent / totals[first]:.1f} times {first}'s")


if __name__ == "__main__":
    main()
