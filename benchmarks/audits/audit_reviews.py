"""The edit test and the second sample, on film reviews whose shortcuts are known.

    python benchmarks/audits/audit_reviews.py REVIEWS --out DIR

REVIEWS holds train.tsv, test.tsv and test_revised.tsv of Kaushik, Hovy and Lipton (2020).
"""

import argparse
from pathlib import Path

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from inductive_bias import audit

CUES = [f"word:{word}" for word in ("horror", "romantic", "table", "window", "yesterday")]


def show(title, result):
    print(f"\n{title}: accuracy {result.model.accuracy.share}")
    for found in result.findings:
        edits = found.edits and found.edits.put_in
        moves = f"turned {edits.excess.points}, moved {edits.excess_move.points}" if edits else ""
        print(f"  {found.shortcut:<16}{found.points_to:<10}{found.verdict:<17}{moves}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("reviews", type=Path)
    parser.add_argument("--out", required=True)
    parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2")
    args = parser.parse_args()
    train, test, revised = (args.reviews / f"{n}.tsv" for n in ("train", "test", "test_revised"))

    found = audit(train, test=revised, counts_only=True).findings
    for holds in (False, None, True):
        print(f"Holds {holds}:", *(f.shortcut for f in found if f.holds_in_test is holds))

    table, options = pd.read_csv(train, sep="\t"), {"shortcut": CUES, "out": args.out}
    tf_idf = make_pipeline(TfidfVectorizer(), LogisticRegression(C=10, max_iter=1000))
    tf_idf.fit(table["Text"], table["Sentiment"])
    show("TF-IDF on test rows", audit(test, classifier=tf_idf, **options))
    show(args.model, audit(train, args.model, epochs=3, max_length=128, **options))


if __name__ == "__main__":
    main()
