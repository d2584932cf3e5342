"""Rewrite the tables of the README and docs/results.md from the shipped records.

    python benchmarks/results/tables.py

The text outside the `begin` and `end` comments is kept.
"""

import argparse
import json
import re
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import inductive_bias
from inductive_bias.metrics.correlation import spearman
from inductive_bias.records.shipped import SHIPPED_RESULTS
from inductive_bias.records.store import read_records

ROOT = Path(__file__).parents[2]
PAGES = (ROOT / "README.md", ROOT / "docs" / "results.md")
SUITES = ("core", "full")
LEADERS = 5
HEADLINE_MODELS = {
    "google-bert/bert-base-uncased": "BERT-base",
    "FacebookAI/roberta-base": "RoBERTa-base",
    "openai-community/gpt2": "GPT-2",
    "google-t5/t5-small": "T5-small",
    "glove-lstm": "the LSTM",
    "EleutherAI/pythia-31m": "Pythia-31m",
    "EleutherAI/pythia-14m": "Pythia-14m",
}


def table(heading, rows):
    lines = ["| " + " | ".join(map(str, cells)) + " |" for cells in (heading, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(heading), *lines[1:]])


def short_name(row):
    return row["name"].rpartition("/")[2]


def score_words(row):
    return "{:.3f} ({:.3f} to {:.3f})".format(row["score"], *row["interval"])


def places_words(row):
    return "{} to {}".format(*row["rank_range"])


def rho_words(rho, interval):
    return "undefined" if rho is None else "{:.2f} ({:.2f} to {:.2f})".format(rho, *interval)


def leaders_table(core):
    rows = [[short_name(row), score_words(row), places_words(row)] for row in core[:LEADERS]]
    return table(["model", "score (95% interval)", "possible places"], rows)


def suites_table(core, full):
    on_full = {row["name"]: f"{row['score']:.3f}" for row in full}
    rows = [
        [short_name(row), score_words(row), places_words(row), on_full.get(row["name"], "")]
        for row in core
    ]
    return table(["model", "`core` (95% interval)", "possible places", "`full`"], rows)


def headline_table(correlations):
    on_full = {row["model"]: row for row in correlations if row["suite"] == "full"}
    rows = []
    for model, name in HEADLINE_MODELS.items():
        row = on_full[model]
        published = f"{row['paper']['rho']:.2f}" if row["paper"] else ""
        rows.append([name, rho_words(row["rho"], row["interval"]), published])
    return table(["model", "rho (95% interval)", "the paper's"], rows)


def correlations_table(correlations):
    rows = []
    for row in sorted(correlations, key=lambda row: -row["pairs"]):
        if row["rho"] is not None:
            filtered = row["accurate_probes"]
            words = [rho_words(each["rho"], each["interval"]) for each in (row, filtered)]
            rows.append([short_name(row), row["pairs"], words[0], filtered["pairs"], words[1]])
    return table(["model", "pairs", "rho", "pairs after the filter", "rho"], rows)


def across_models_table(core, records):
    """For each pair, how well the ratio and MDL(t) rank the models' average F."""
    bits = defaultdict(list)
    for record in records:
        if record.kind == "probe":
            job = record.job
            key = job.model.name, job.model.random_weights, job.pair, job.feature
            bits[key].append(record.result.mdl_bits)
    rows = []
    for pair in core[0]["average_f"]:
        spurious, target = (
            [fmean(bits[row["model"], row["random_weights"], pair, feature]) for row in core]
            for feature in ("spurious", "target")
        )
        ratios = [s / t for s, t in zip(spurious, target, strict=True)]
        scores = [row["average_f"][pair] for row in core]
        found = [spearman(column, scores) for column in (ratios, target)]
        rows.append([pair, *(rho_words(each.rho, each.interval) for each in found)])
    return table(["pair", "the ratio", "MDL(t)"], rows)


def blocks():
    with tempfile.TemporaryDirectory() as folder:
        page = inductive_bias.leaderboard(out=folder)
        board = json.loads(page.with_name("leaderboard.json").read_bytes())
    rows = {each["suite"]: each["rows"] for each in board["tables"]}
    core, full = (rows[suite] for suite in SUITES)
    return {
        "leaders": leaders_table(core),
        "headline": headline_table(board["correlations"]),
        "suites": suites_table(core, full),
        "correlations": correlations_table(board["correlations"]),
        "across_models": across_models_table(core, read_records([SHIPPED_RESULTS])),
    }


def filled(text, tables):
    return re.sub(
        r"(<!-- begin (\w+) -->).*?(<!-- end -->)",
        lambda found: f"{found[1]}\n{tables[found[2]]}\n{found[3]}",
        text,
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__.splitlines()[0]).parse_args()
    tables = blocks()
    for page in PAGES:
        page.write_text(filled(page.read_text("utf-8"), tables), "utf-8")
