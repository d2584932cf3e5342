"""Does `ib fix` remove a shortcut, and leave a model alone that has none?

    python benchmarks/audits/fix_shortcuts.py DATA --out DIR

DATA holds `reviews/` (train, test and test_revised.tsv, of Kaushik et al., 2020) and `intents/`
(train and test.csv, of BANKING77). Every case gets one seed before any gets a second. It resumes,
and `--report` prints what has finished.
"""

import argparse
import json
import shutil
import time
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import pandas as pd
from tabulate import tabulate

import inductive_bias
from inductive_bias.auditing.cues import parse_cues
from inductive_bias.auditing.fixing.models import Models
from inductive_bias.auditing.fixing.plan import make_plan
from inductive_bias.auditing.fixing.results import PLAIN
from inductive_bias.auditing.fixing.scoring import Scoreboard
from inductive_bias.auditing.remedies.rows import CuedRows
from inductive_bias.auditing.verdicts.intervals import mean_of
from inductive_bias.cards.audits.fix_words import label_names
from inductive_bias.files import write_atomically
from inductive_bias.records import fingerprint
from inductive_bias.settings.fix import FixSettings

INTENTS = 6
"""The commonest ones."""


class Planted(NamedTuple):
    shortcut: str
    form: str
    place: int
    """Of its class, among the sorted labels."""
    inside: float
    outside: float
    """The shares of the rows that get it, in that class and in the others."""


WORD = "{start} tuesday {rest}"
CASES = {
    "word": ("reviews", [Planted("word:tuesday", WORD, 1, 0.95, 0.05)]),
    "no counterexample": ("intents", [Planted("word:via app", "{text} via app", 0, 1, 0)]),
    "two cues": (
        "intents",
        [
            Planted("word:hello", "Hello, {text}", 0, 0.95, 0.01),
            Planted("word:cheers", "{text} Cheers", 1, 0.95, 0.01),
        ],
    ),
    "control": ("intents", [Planted("word:hello", "Hello, {text}", 0, 0.5, 0.5)]),
    "horror and romantic": ("reviews", []),
}
REAL_SHORTCUTS = ["word:horror", "word:romantic"]


def read(folder, data, split, words):
    if data == "intents":
        rows = pd.read_csv(folder / data / f"{split}.csv")
        counts = pd.read_csv(folder / data / "train.csv").category.value_counts().sort_index()
        rows = rows[rows.category.isin(counts.nlargest(INTENTS).index)]
        return pd.DataFrame({"text": rows.text.str.strip(), "label": rows.category})
    rows = pd.read_csv(folder / data / f"{split}.tsv", sep="\t")
    texts = [" ".join(text.split()[:words]) for text in rows.Text]
    return pd.DataFrame({"text": texts, "label": rows.Sentiment})


def plant(rows, cues, dice, *, linked):
    """Where it is not `linked`, each cue falls on half the rows of every class."""
    labels, texts = sorted(set(rows.label)), []
    for text, label in zip(rows.text, rows.label, strict=True):
        for cue in cues:
            share = cue.inside if label == labels[cue.place] else cue.outside
            if dice.random() < (share if linked else 0.5):
                words = text.split()
                cut = dice.randint(1, len(words))
                start, rest = " ".join(words[:cut]), " ".join(words[cut:])
                text = cue.form.format(text=text, start=start, rest=rest).strip()
        texts.append(text)
    return rows.assign(text=texts)


def beside_a_clean_model(result, tables, clean_tables, shortcuts, options):
    """That model trains on the very same rows, as they were before anything was planted."""
    settings = FixSettings(**options)
    plan = make_plan(*tables, parse_cues(shortcuts), settings)
    texts = clean_tables[0].text.iloc[plan.examples.table_rows].tolist()
    examples = replace(plan.examples, texts=(texts,))
    train = CuedRows.of(examples.take(plan.splits["train"]), plan.train.shortcuts)
    clean = Models(replace(plan, examples=examples, train=train), settings, print).plain()
    board = Scoreboard(plan.test, {PLAIN: clean.classes(plan.test.rows.texts)})

    test, delivered = clean_tables[1], inductive_bias.load_classifier(result.model)
    names, labels = np.array(label_names(examples.classes)), test.label.to_numpy()
    ours = names[np.argmax(delivered.probabilities(test.text.tolist()), axis=1)] == labels
    theirs = names[clean.classes([(text,) for text in test.text])] == labels
    return {
        "worst_region_accuracy": board.figures(PLAIN).measures.worst_region_accuracy.value,
        "accuracy": theirs.mean(),
        "delivered_accuracy": ours.mean(),
        "difference": mean_of(ours.astype(float) - theirs).points,
        "rows": len(test),
    }


def measure(name, seed, args, scratch):
    (data, cues), dice = CASES[name], Random(f"{name} {seed}")
    options = {"model": args.model, "out": str(scratch), "seeds": (seed,), "epochs": args.epochs}
    options |= {"learning_rate": args.learning_rate, "validation_rows": args.validation_rows}
    if cues:
        clean = [read(args.data, data, split, args.words) for split in ("train", "test")]
        tables = [plant(rows, cues, dice, linked=rows is clean[0]) for rows in clean]
        shortcuts, options["train_rows"] = [cue.shortcut for cue in cues], args.train_rows
    else:
        tables = [read(args.data, data, s, args.real_words) for s in ("train", "test_revised")]
        has_cue = tables[0].text.str.contains(r"(?i)\b(?:horror|romantic)\b")
        others = tables[0][~has_cue].sample(frac=1, random_state=seed)[: args.other_reviews]
        shortcuts, tables[0] = REAL_SHORTCUTS, pd.concat([tables[0][has_cue], others])
    started = time.process_time()
    result = inductive_bias.fix(tables[0], test=tables[1], shortcut=shortcuts, **options)
    record = {"case": name, "seed": seed, "cpu_seconds": round(time.process_time() - started)}
    print(result)
    if any(cue.inside != cue.outside for cue in cues):
        record["clean"] = beside_a_clean_model(result, tables, clean, shortcuts, options)
    return record | {"fix": result.to_dict()}


def written_right(model):
    scores = [score for score in model["test"]["regions"] if score["region"] == "s_only"]
    return "/".join(str(sum(s[key] for s in scores)) for key in ("written_right", "written_rows"))


def summary(record):
    fix, clean = record["fix"], record.get("clean")
    after = next((r for r in fix["remedies"] if r["name"] == fix["chosen"]), fix["before"])
    plain, fixed = fix["before"]["worst_region_accuracy"], after["worst_region_accuracy"]
    row = {"case": record["case"], "seed": record["seed"], "chosen": fix["chosen"] or "nothing"}
    row |= {"worst region: plain": f"{plain:.0%}", "delivered": f"{fixed:.0%}"}
    row |= {r["name"]: f"{r['worst_region_accuracy']:.0%}" for r in fix["remedies"]}
    if record["case"] == "horror and romantic":
        row["real counterexamples right"] = " to ".join(map(written_right, (fix["before"], after)))
        row["accuracy"] = f"{fix['before']['accuracy']:.0%} to {after['accuracy']:.0%}"
    if clean:
        gap = clean["worst_region_accuracy"] - plain
        row["clean model"] = f"{clean['worst_region_accuracy']:.0%}"
        row["gap won back"] = f"{(fixed - plain) / gap:.0%}" if gap > 0 else "no gap"
        row["clean rows"] = (
            f"{clean['delivered_accuracy']:.1%} against {clean['accuracy']:.1%}: "
            f"{clean['difference']}"
        )
    return row | {"CPU s": record["cpu_seconds"]}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("data", type=Path)
    add("--out", type=Path, required=True)
    add("--model", default="sentence-transformers/all-MiniLM-L6-v2")
    add("--cases", nargs="+", default=list(CASES), choices=list(CASES))
    add("--seeds", nargs="+", type=int, default=[0, 1, 2])
    add("--epochs", type=int, default=3)
    add("--learning-rate", type=float)
    add("--validation-rows", type=int, default=2000)
    add("--train-rows", type=int, help="of the planted cases and the control (default: all)")
    add("--words", type=int, help="cut their reviews to this many (default: whole)")
    add("--real-words", type=int, help="the same, for horror and romantic")
    add("--other-reviews", type=int, help="there, keep this many that have neither (default: all)")
    add("--report", action="store_true", help="run nothing")
    args = parser.parse_args()
    rows = []
    for seed in args.seeds:
        for name in args.cases:
            own = ("train_rows", "words") if CASES[name][1] else ("other_reviews", "real_words")
            flags = ("model", "epochs", "learning_rate", "validation_rows", *own)
            sizes = {flag: getattr(args, flag) for flag in flags}
            path = args.out / f"{name.replace(' ', '-')}-{seed}-{fingerprint(sizes)[:8]}.json"
            if not path.exists() and not args.report:
                record = measure(name, seed, args, path.with_suffix(""))
                write_atomically(path, json.dumps({"sizes": sizes} | record, indent=1))
                shutil.rmtree(path.with_suffix("") / "classifiers")
            if path.exists():
                rows.append(summary(json.loads(path.read_bytes())))
    print(tabulate(rows, "keys", "github"))
    print(f"{len(rows)} of {len(args.seeds) * len(args.cases)} runs have finished.")


if __name__ == "__main__":
    main()
