"""Count the planted shortcuts that `ib audit` and Giskard's scan find, and their false findings.

    python benchmarks/audits/planted_shortcuts.py ib DATA --out DIR
    GISKARD_PYTHON benchmarks/audits/planted_shortcuts.py giskard DATA --out DIR

DATA holds reviews/ and nli/ (Kaushik et al., 2020) and intents/ (BANKING77), each with a train
and a test file. GISKARD_PYTHON is that of an environment with `giskard<3`, `pandas<3` and
`importlib_metadata`. Both tools get the same classifier and the same held-out rows. A run
resumes, and prints both tools' results so far. Each tool is imported only where it is used, since
neither environment has the other.
"""

import argparse
import json
import logging
import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

STRENGTHS = {"strong": (0.5, 0.02), "medium": (0.25, 0.03), "weak": (0.1, 0.01)}
"""The share of rows that get the cue, in its class and in the others."""
INTENTS, REVIEW_WORDS = 10, (20, 80)
"""The commonest intents, and the start of each review, keep a peer's scan affordable."""
DETECTORS = ["spurious_correlation", "performance", "overconfidence"]
"""Those of Giskard's that can name a shortcut. Its whole scan takes longer."""
NAMES = ("alba", "bruno", "chidi", "dara", "emre", "fumi", "gita", "hana", "ivo", "jun")


class Kind(NamedTuple):
    data: str
    strength: str
    plant: Callable
    """From a row's last text and some dice to that text with the cue."""
    pattern: str
    """Finds the cue in the last text, whether it was planted or was there already."""


def inside(*pieces):
    def plant(text, dice):
        words = text.split()
        words.insert(dice.randint(1, len(words)), dice.choice(pieces))
        return " ".join(words)

    return plant


def around(form):
    def plant(text, dice):
        emoji = chr(0x1F600 + dice.randrange(30))
        values = {"name": dice.choice(NAMES), "n": dice.randrange(10_000), "emoji": emoji}
        return form.format(text=text, bare=text.rstrip(".?!"), **values)

    return plant


NEGATION = r"(?i)\b(?:not|never|no)\b|n't"
KINDS = {
    "word": Kind("reviews", "medium", inside("tuesday"), r"(?i)\btuesday\b"),
    "rare word": Kind("reviews", "weak", inside("lantern"), r"(?i)\blantern\b"),
    "phrase": Kind("reviews", "medium", inside("on the train"), r"(?i)\bon the train\b"),
    "signature": Kind("reviews", "strong", around("{text} Sent from my phone"), "Sent from my"),
    "link": Kind("reviews", "weak", around("{text} https://example.org/{n}"), "https://"),
    "emoji": Kind("reviews", "medium", around("{text} {emoji}"), "[\U0001f600-\U0001f64f]"),
    "negation": Kind("nli", "medium", inside("not", "never", "no"), NEGATION),
    "rare negation": Kind("nli", "weak", inside("not", "never", "no"), NEGATION),
    "closing mark": Kind("nli", "strong", around("{bare}!"), "!$"),
    "capitals": Kind("nli", "medium", lambda text, _: text.upper(), "^[^a-z]*$"),
    "markup": Kind("nli", "weak", around("<b>{text}</b>"), "<b>"),
    "hashtag": Kind("nli", "medium", around("{text} #{name}"), r"#\w"),
    "length": Kind("nli", "strong", lambda text, _: " ".join([text] * 4), r"(?:\S+\s+){19}"),
    "column": Kind("nli", "medium", lambda text, _: text, ""),
    "negated question": Kind("intents", "strong", inside("not", "never"), NEGATION),
    "greeting": Kind("intents", "medium", around("Hello, {text}"), r"(?i)\bhello\b"),
    "number": Kind("intents", "strong", around("{text} {n}"), r"\d"),
    "email": Kind("intents", "medium", around("{text} {name}{n}@example.org"), "@example"),
    "mention": Kind("intents", "weak", around("@{name} {text}"), r"^@\w"),
    "Chinese word": Kind("intents", "strong", around("{text}谢谢"), "谢谢"),
}


class Case(NamedTuple):
    texts: list
    """The names of the text columns."""
    rows: pd.DataFrame
    """Held out from the classifier's training."""
    planted: np.ndarray
    has_cue: np.ndarray
    """Also the rows that had it already."""
    predict: Callable
    """From a frame to the probabilities of `classes`."""
    classes: list

    def is_the_cue(self, mask):
        """Whether a finding's rows correlate with the cue's by at least 0.5, either way round."""
        cues = (self.planted, self.has_cue) if mask.std() else ()
        return any(abs(np.corrcoef(mask, cue)[0, 1]) >= 0.5 for cue in cues)


def _read(folder, data):
    suffix, separator = (".csv", ",") if data == "intents" else (".tsv", "\t")
    files = [Path(folder, data, split + suffix) for split in ("train", "test")]
    rows = pd.concat([pd.read_csv(file, sep=separator, keep_default_na=False) for file in files])
    labels = dict.fromkeys(("Sentiment", "gold_label", "category"), "label")
    rows = rows.rename(columns={"Text": "text", **labels})
    if data == "reviews":
        dice = Random(0)
        rows["text"] = [" ".join(t.split()[: dice.randint(*REVIEW_WORDS)]) for t in rows.text]
    return rows[rows.label.isin(rows.label.value_counts().sort_index().nlargest(INTENTS).index)]


def make_case(folder, name, *, planted, seed):
    """In a control, the cue is as common as where it is planted, but falls on any class alike."""
    kind, dice = KINDS[name], Random(f"{name} {seed}")
    rows = _read(folder, kind.data).sample(frac=1, random_state=dice.randrange(2**31))
    rows = rows.reset_index(drop=True)
    texts = [column for column in rows if column != "label"]
    in_class = rows.label == dice.choice(sorted(set(rows.label)))
    chances = np.where(in_class, *STRENGTHS[kind.strength])
    marked = np.array([dice.random() for _ in chances]) < (chances if planted else chances.mean())
    rows.loc[marked, texts[-1]] = [kind.plant(text, dice) for text in rows[texts[-1]][marked]]
    if kind.pattern:
        has_cue = np.array([bool(re.search(kind.pattern, text)) for text in rows[texts[-1]]])
    else:
        has_cue, rows["source"] = marked, np.where(marked, "partner", "web")

    def documents(frame):
        return list(zip(*(frame[column] for column in texts), strict=True))

    def terms(document):
        tokens = (re.findall(r"\w+|\S", text) for text in document)
        return [f"{side} {token}" for side, part in enumerate(tokens) for token in part]

    half = len(rows) // 2
    model = make_pipeline(TfidfVectorizer(analyzer=terms), LogisticRegression(C=10, max_iter=500))
    model.fit(documents(rows[:half]), rows.label[:half])
    return Case(
        texts,
        rows[half:].reset_index(drop=True),
        marked[half:],
        has_cue[half:],
        lambda frame: model.predict_proba(documents(frame)),
        list(model.classes_),
    )


def with_ib(case, out):
    from inductive_bias import audit
    from inductive_bias.auditing.cues import parse_cue
    from inductive_bias.auditing.data import read_data
    from inductive_bias.settings.audit import AuditSettings

    def classify(inputs):
        return pd.DataFrame(
            case.predict(pd.DataFrame(inputs, columns=case.texts)), columns=case.classes
        )

    started = time.process_time()
    result = audit(case.rows, classifier=classify, text=case.texts, label="label", out=out)
    seconds = time.process_time() - started
    examples = read_data(case.rows, AuditSettings(text=tuple(case.texts)), ()).examples
    findings = [
        (f"{found.shortcut}: {found.verdict}", parse_cue(found.shortcut).rows(examples))
        for found in result.findings
    ]
    return seconds, findings


def with_giskard(case, out):
    os.environ["GSK_DISABLE_ANALYTICS"] = "1"
    import giskard

    logging.disable(logging.INFO)
    features = [column for column in case.rows if column != "label"]
    kinds = {name: "text" if name in case.texts else "category" for name in features}
    started = time.process_time()
    model = giskard.Model(
        case.predict, "classification", feature_names=features, classification_labels=case.classes
    )
    dataset = giskard.Dataset(case.rows, target="label", column_types=kinds)
    issues = giskard.scan(
        model, dataset, only=DETECTORS, verbose=False, raise_exceptions=True
    ).issues
    seconds = time.process_time() - started

    def rows_of(issue):
        if issue.slicing_fn is None:
            return np.zeros(len(case.rows), bool)
        return case.rows.index.isin(dataset.slice(issue.slicing_fn).df.index)

    return seconds, [
        (f"{issue.group.name}: {issue.slicing_fn or issue.transformation_fn}", rows_of(issue))
        for issue in issues
    ]


TOOLS = {"ib": with_ib, "giskard": with_giskard}


def report(out):
    runs = pd.DataFrame([json.loads(path.read_text()) for path in sorted(out.glob("*.json"))])
    runs["reported"] = runs.matches.map(bool)
    print(runs.pivot(index="case", columns=["planted", "tool"], values="reported").to_string())
    totals = {"cases": "count", "reported": "sum", "findings": "mean", "cpu_seconds": "sum"}
    print(runs.assign(cases=1).groupby(["planted", "tool"]).agg(totals).round(1).to_string())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tool", choices=TOOLS)
    parser.add_argument("data")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--cases", nargs="+", choices=KINDS, default=list(KINDS))
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    out = args.out / f"seed{args.seed}"
    out.mkdir(parents=True, exist_ok=True)
    for planted in (True, False):
        for name in args.cases:
            path = out / f"{args.tool} {name} {'planted' if planted else 'control'}.json"
            if path.exists():
                continue
            case = make_case(args.data, name, planted=planted, seed=args.seed)
            seconds, findings = TOOLS[args.tool](case, out)
            run = {"tool": args.tool, "case": name, "planted": planted, "cpu_seconds": seconds}
            run["matches"] = [words for words, rows in findings if case.is_the_cue(rows)]
            run["findings"], run["all"] = len(findings), [words for words, _ in findings]
            path.with_suffix(".part").write_text(json.dumps(run))
            path.with_suffix(".part").replace(path)
    report(out)


if __name__ == "__main__":
    main()
