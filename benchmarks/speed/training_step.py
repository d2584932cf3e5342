"""The training step beside a stock `Trainer`'s, as a share of the matrix-multiply peak.

    python benchmarks/speed/training_step.py [MODEL] [--pairs PAIR ...]

Work is counted as 6 operations for each weight of the linear layers and each real token.
"""

import argparse
import time
from collections import Counter

import torch
from stock_trainer import StepTimes, time_baseline

from inductive_bias.datasets_scripts.registry import resolve_pairs
from inductive_bias.datasets_scripts.splits import task_splits
from inductive_bias.rows import Splits
from inductive_bias.settings import ModelSettings
from inductive_bias.sweeps.experiment import Experiment
from inductive_bias.trainers.learners.course import Course
from inductive_bias.trainers.learners.labelled import LabelledRows
from inductive_bias.trainers.models.checkpoints import Checkpoint, quiet_transformers

PRESETS = ("paper", "standard", "quick")


def peak_gflops():
    """The best single product, over torch and numpy and several shapes: no one of them is best."""
    best = 0.0
    for rows, inner, columns in ((768, 768, 3072), (768, 3072, 768), (2048, 2048, 2048)):
        left, right = torch.randn(rows, inner), torch.randn(columns, inner)
        for first, second in ((left, right.T), (left.numpy(), right.numpy().T)):
            for _ in range(10):
                started = time.perf_counter()
                first @ second
                best = max(best, 2 * rows * inner * columns / (time.perf_counter() - started))
    return best / 1e9


def our_trainer(checkpoint, model, preset, rows, epochs):
    settings = ModelSettings(model=model, preset=preset)
    experiment = Experiment(settings).variant(settings, checkpoint)
    (task,) = experiment.finetune_tasks("timed", "1", 0, Splits(rows, (), ()), seeds=[0])
    return experiment.runner.recipe.learner(
        Course(task.job, LabelledRows.of(rows)), num_train_epochs=epochs
    )


def print_profile(trainer):
    with torch.profiler.profile() as profile:
        trainer.train()
    times = Counter({event.key: event.self_cpu_time_total for event in profile.key_averages()})
    for name, spent in times.most_common(8):
        print(f"  {spent / times.total():6.1%}  {name}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", nargs="?", default="distilbert/distilbert-base-uncased")
    parser.add_argument("--pairs", nargs="+", default=["sva/lexical", "npi/length"])
    parser.add_argument("--rows", type=int, default=256)
    args = parser.parse_args()
    checkpoint, peak = Checkpoint(ModelSettings(model=args.model)), peak_gflops()
    layers = checkpoint.fresh(0).model.base_model.modules()
    weights = sum(layer.weight.numel() for layer in layers if isinstance(layer, torch.nn.Linear))
    print(f"{args.model}, {torch.get_num_threads()} threads, peak {peak:.0f} GFLOPS")
    for pair in resolve_pairs(args.pairs):
        rows = task_splits(pair, 0.1).train[: args.rows]
        tokens = sum(len(checkpoint.tokenizer(row.sentence).input_ids) for row in rows) / len(rows)
        speeds = {"stock Trainer": time_baseline(args.model, rows).rows_per_second}
        for preset in PRESETS:
            trainer, times = our_trainer(checkpoint, args.model, preset, rows, 2), StepTimes()
            trainer.add_callback(times)
            trainer.train()
            speeds[preset] = len(rows) / times.second_epoch_seconds()
        for name, speed in speeds.items():
            share = 6 * weights * tokens * speed / 1e9 / peak
            print(f"{pair.name:<14}{name:<15}{speed:6.1f} rows/s{share:6.0%} of the peak")
    for preset in ("standard", "quick"):
        print(f"Profile of {preset} on {pair.name}:")
        print_profile(our_trainer(checkpoint, args.model, preset, rows, 1))


if __name__ == "__main__":
    with quiet_transformers():
        main()
