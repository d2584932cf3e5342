"""Time everything that users call, on a small input and on one ten times as large.

    python benchmarks/speed/commands.py [--only NAME ...]

A command starts Python afresh, and the functions share this process. The model is a two-layer BERT,
so that the time around training shows. pandas only reads the table and cross-tabulates one word.
"""

import argparse
import csv
import functools
import io
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path

import numpy as np
from tabulate import tabulate
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import inductive_bias
from inductive_bias.datasets_scripts.registry import PAIRS, resolve_pairs
from inductive_bias.datasets_scripts.splits import task_splits
from inductive_bias.records.shipped import SHIPPED_RESULTS
from inductive_bias.settings import flag_name

MODEL = "google/bert_uncased_L-2_H-128_A-2"
BASELINE = r"""
import sys, pandas
rows = pandas.read_csv(sys.argv[1], keep_default_na=False)
print(pandas.crosstab(rows.text.str.contains(r"\bgreat\b", case=False), rows.label))
"""


def write_rows(path, rows):
    """Texts of 10 to 30 words, drawn by Zipf's law from 50,000 made-up words.

    The predictions are 90% right, except that "great" always makes them "pos".
    """
    generator = np.random.default_rng(0)
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    words = np.array(["".join(generator.choice(letters, 3 + n % 5)) for n in range(50_000)], object)
    weights = 1 / np.arange(1, len(words) + 1)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["text", "label", "predicted"])
        for start in range(0, rows, 10_000):
            size = (min(10_000, rows - start), 30)
            for number, drawn in enumerate(
                generator.choice(words, size, p=weights / weights.sum())
            ):
                positive = number % 2 == 0
                end = ", great." if generator.random() < (0.6 if positive else 0.05) else "."
                text = " ".join(drawn[: generator.integers(10, 31)]) + end
                right = generator.random() < 0.9
                predicted = end != "." or positive == right
                writer.writerow([text, *("pos" if yes else "neg" for yes in (positive, predicted))])


@functools.cache
def table(folder, rows):
    write_rows(path := folder / f"{rows}.csv", rows)
    return str(path)


@functools.cache
def results(folder, models):
    """The shipped records of that many models, with the two that `compare` names."""
    (records := folder / f"results{models}" / "records").mkdir(parents=True)
    files = sorted(
        (SHIPPED_RESULTS / "records").iterdir(), key=lambda f: f.stem[-3:] not in ("31m", "70m")
    )
    for file in files[:models]:
        shutil.copy(file, records)
    return str(records.parent)


def cases(folder, n):
    """By name: the small input in words, the function, its arguments and its keywords."""
    pairs = [pair.name for pair in resolve_pairs(["natural"])][1 : 2 * n : 2]
    lean = {"preset": "lean", "pairs": "npi/tense", "probe_rows": 100 * n}
    sweep = lean | {"train_rows": 200 * n, "test_rows": 50 * n, "epochs": 2}
    lesson = {"teach": "target", "rates": 0.5, "lesson_rows": 100 * n}
    cue, model = {"shortcut": "word:great"}, {"model": MODEL, "epochs": 1}
    small, large = (functools.partial(table, folder, rows * n) for rows in (500, 100_000))
    some, two = (functools.partial(results, folder, n + more) for more in (0, 1))
    # A table or a folder is made only if its case is run.
    return {
        "run": ("200 rows a rate", "run", [MODEL], sweep),
        "probe": ("100 rows a probe", "probe", [MODEL], lean),
        "predict": ("1 pair", "predict", [MODEL], {"pairs": pairs}),
        "intervene": ("200 rows a rate", "intervene", [MODEL], sweep | lesson),
        "counts": ("100,000 rows", "audit", [large], cue | {"counts_only": True}),
        "predictions": ("100,000 rows", "audit", [large], {"predictions": "predicted"}),
        "audit": ("500 rows", "audit", [small], cue | model),
        "fix": ("500 rows", "fix", [small], cue | model),
        "setup": ("1 more rate", "setup", [], {"rates": [0.3 + k / 100 for k in range(n)]}),
        "validate": ("1 pair", "validate", [], {"pairs": pairs}),
        "report": ("1 model", "report", [some], {}),
        "leaderboard": ("1 model", "leaderboard", [some], {}),
        "compare": ("2 models", "compare", ["pythia-31m", "pythia-70m", two], {}),
        "submit": ("1 model", "submit", [some], {"to": "acme", "dry_run": True}),
        "push": (
            "1 model",
            "push",
            ["results"],
            {"namespace": "acme", "folders": some, "dry_run": "out"},
        ),
    }


def flags(keywords):
    for name, value in keywords.items():
        yield flag_name("from" if name == "folders" else name)
        if value is not True:
            yield from map(str, value if isinstance(value, list) else [value])


def seconds(work):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            started = time.perf_counter()
            work()
        return round(time.perf_counter() - started, 1)


def python(*words):
    return seconds(
        lambda: subprocess.run([sys.executable, *words], check=True, capture_output=True)
    )


def both_ways(function, arguments, keywords):
    arguments = [each() if callable(each) else each for each in arguments]
    keywords = {name: each() if callable(each) else each for name, each in keywords.items()}
    return (
        python("-m", "inductive_bias", function, *arguments, *flags(keywords)),
        seconds(lambda: getattr(inductive_bias, function)(*arguments, **keywords)),
    )


def train_with_region_trainer(rows):
    train = task_splits(PAIRS["npi/tense"], 0.1, train_rows=rows).train
    inductive_bias.RegionTrainer(
        AutoModelForSequenceClassification.from_pretrained(MODEL),
        inductive_bias.RegionTrainerConfig("out", num_train_epochs=2, eval_strategy="no"),
        processing_class=AutoTokenizer.from_pretrained(MODEL),
        train_dataset=[{"sentence": row.sentence, "label": row.label} for row in train],
    ).train()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    names = [*cases(Path(), 1), "pandas", "RegionTrainer"]
    parser.add_argument("--only", nargs="+", default=names, choices=names, metavar="NAME")
    rows = []
    with tempfile.TemporaryDirectory() as made:
        folder = Path(made)
        for name in parser.parse_args().only:
            if name == "pandas":
                size = "100,000 rows"
                found = [(python("-c", BASELINE, table(folder, n)), None) for n in (10**5, 10**6)]
            elif name == "RegionTrainer":
                trainings = (functools.partial(train_with_region_trainer, n) for n in (200, 2000))
                size, found = "200 rows", [(None, seconds(each)) for each in trainings]
            else:
                (size, *small), (_, *large) = (cases(folder, n)[name] for n in (1, 10))
                found = [both_ways(*small), both_ways(*large)]
            rows.append([name, size, *(each[way] for way in (0, 1) for each in found)])
            print(*rows[-1], file=sys.stderr)
    heading = ["", "small input", "command", "ten times", "function", "ten times"]
    print(tabulate(rows, heading, "github"))


if __name__ == "__main__":
    main()
