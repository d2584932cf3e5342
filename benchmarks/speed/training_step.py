"""The training step on one core, beside a stock `Trainer`'s and the machine's best product.

    python benchmarks/speed/training_step.py [MODEL ...] [--profile] [--release PYTHON]

Both trainers get the same model, batches and precision, each in a process of its own. Work counts
6 operations for each weight of the body's linear layers and each real token.
"""

import argparse
import multiprocessing
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import torch
from stock_trainer import StepTimes, stock_trainer

from inductive_bias.datasets_scripts.registry import PAIRS
from inductive_bias.datasets_scripts.splits import task_splits
from inductive_bias.rows import Splits
from inductive_bias.settings import ModelSettings
from inductive_bias.sweeps.experiment import Experiment
from inductive_bias.trainers.learners.course import Course
from inductive_bias.trainers.learners.labelled import LabelledRows
from inductive_bias.trainers.memory import peak_bytes
from inductive_bias.trainers.models.checkpoints import quiet_transformers
from inductive_bias.trainers.speed.kernels import KERNELS
from inductive_bias.trainers.speed.linears import shape_of

MODELS = (
    *("sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-uncased"),
    *("EleutherAI/pythia-70m", "openai-community/gpt2"),
    *("google-t5/t5-small", "google-t5/t5-base"),
)
TYPES = {"fp32": torch.float32, "bf16": torch.bfloat16}
MAIN_JOB = "run EleutherAI/pythia-14m --preset lean --pairs sva/agreement sva/plural sva/lexical"
WARM_STEPS = 4  # They allocate the optimiser's state, and grow the heap.


def peak_gflops(precision):
    """The best single product, over the libraries and several shapes."""
    torch.set_num_threads(1)
    best = 0.0
    for rows, inner, columns in ((768, 768, 3072), (768, 3072, 768), (2048, 2048, 2048)):
        left, right = (torch.randn(n, inner).to(TYPES[precision]) for n in (rows, columns))
        kinds = [left, left.to_mkldnn()] if len(KERNELS) > 1 and precision == "fp32" else [left]
        for first in kinds * 10:
            started = time.perf_counter()
            torch.nn.functional.linear(first, right)
            best = max(best, 2 * rows * inner * columns / (time.perf_counter() - started))
    return best / 1e9


def profile_of(trainer, times):
    profile = torch.profiler.profile()
    times.after = {WARM_STEPS: profile.start}
    trainer.train()
    profile.stop()
    spent = Counter({event.key: event.self_cpu_time_total for event in profile.key_averages()})
    return ", ".join(f"{name} {each / spent.total():.0%}" for name, each in spent.most_common(12))


def measure(model, precision, way, args):
    """GFLOPS and the peak memory, or a profile."""
    torch.set_num_threads(1)
    size, times = args.batch_size, StepTimes()
    rows = task_splits(PAIRS[args.pair], 0.1).train[: size * (WARM_STEPS + args.steps)]
    with quiet_transformers(), tempfile.TemporaryDirectory() as out:
        experiment = Experiment(ModelSettings(model=model, precision=precision, out=out))
        (task,) = experiment.finetune_tasks("timed", "1", 0, Splits(rows, (), ()), seeds=[0])
        recipe, train = experiment.runner.recipe, LabelledRows.of(rows)
        start = recipe.untrained(task.job)
        encoded = start.encode(train.texts)
        if way == "stock":
            examples = [e.columns | {"labels": r.label} for e, r in zip(encoded, rows, strict=True)]
            options = {"per_device_train_batch_size": size, "bf16": precision == "bf16"}
            options |= {"train_sampling_strategy": "sequential", "num_train_epochs": 1}
            trainer = stock_trainer(
                start.model, experiment.checkpoint.tokenizer, examples, **options
            )
        else:
            batches = [list(range(first, first + size)) for first in range(0, len(rows), size)]
            trainer = recipe.learner(Course(task.job, train, batches=batches), start)
        trainer.add_callback(times)
        if way == "profile":
            return profile_of(trainer, times)
        trainer.train()
    weights = sum(ins * outs for ins, outs in map(shape_of, start.model.base_model.modules()))
    tokens = sum(len(row.ids) for row in encoded[size * WARM_STEPS :])
    return 6 * weights * tokens / (times.ends[-1] - times.ends[WARM_STEPS - 1]) / 1e9, peak_bytes()


def afresh(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def main_job_seconds(python):
    with tempfile.TemporaryDirectory() as folder:
        started, command = time.perf_counter(), [python, "-m", "inductive_bias", *MAIN_JOB.split()]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("models", nargs="*", default=MODELS)
    parser.add_argument("--precisions", nargs="+", default=list(TYPES), choices=TYPES)
    parser.add_argument("--pair", default="gap/hard_lexical", choices=PAIRS, metavar="PAIR")
    parser.add_argument("--batch-size", type=int, default=32)
    parser.add_argument("--steps", type=int, default=4)
    parser.add_argument("--profile", action="store_true")
    parser.add_argument("--release", help="another release's Python, to time the README's job")
    args = parser.parse_args()
    for precision in args.precisions:
        peak = afresh(peak_gflops, precision)
        print(f"{precision}: the best product has {peak:.0f} GFLOPS")
        for model in args.models:
            ours, memory = afresh(measure, model, precision, "ours", args)
            stock, _ = afresh(measure, model, precision, "stock", args)
            print(
                f"{model:<40}{ours:4.0f} GFLOPS, {ours / peak:.0%} of it, "
                f"{ours / stock:.2f} times a stock Trainer's, {memory / 1e9:.1f} GB",
                flush=True,
            )
            if args.profile:
                print(" ", afresh(measure, model, precision, "profile", args))
    if args.release:
        then, now = map(main_job_seconds, (args.release, sys.executable))
        print(f"The README's job: {now:.0f} s, against that release's {then:.0f} s")


if __name__ == "__main__":
    main()
