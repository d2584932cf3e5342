"""Time and peak memory of `ib audit` on a million rows.

    python benchmarks/speed/audit_million_rows.py

The baseline reads the same file with pandas and cross-tabulates one word. It does not split the
rows, find repeats or search.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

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


def measure(name, command):
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{name} failed.")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(
        f"{name:<28}{time.perf_counter() - started:6.1f} s wall"
        f"{usage.ru_utime + usage.ru_stime:6.1f} s CPU{peak_bytes / 1e9:6.2f} GB peak"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rows.csv"
        write_rows(path, rows)
        print(f"{rows:,} rows, {path.stat().st_size / 1e6:.0f} MB")
        command = [sys.executable, "-m", "inductive_bias", "audit", path, "--out", folder]
        measure("pandas, one word", [sys.executable, "-c", BASELINE, path])
        measure("ib audit, word:great", [*command, "--counts-only", "--shortcut", "word:great"])
        measure("ib audit --predictions", [*command, "--predictions", "predicted"])


if __name__ == "__main__":
    main()
