"""`mdl_probe` against the same code length by scikit-learn, and its growth with the rows.

    python benchmarks/speed/metric.py [--features FILE.npz] [--repeats N]

The baseline shares the blocks, order, standardisation, folds, penalties and calibration. Only the
logistic regressions are scikit-learn's: L-BFGS at its default tolerance, in single precision,
warm-started along the penalties as `LogisticRegressionCV` does. Its time leaves out `evaluate`;
ours includes it. FILE.npz holds arrays `features` and `labels`.
"""

import argparse
import cProfile
import json
import pstats
import tempfile
import time
import tracemalloc
import warnings
from pathlib import Path

import evaluate
import numpy as np
import sklearn
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from inductive_bias.metrics.export import export_metric
from inductive_bias.metrics.linear_probe import LOGIT_VARIANCES
from inductive_bias.metrics.probes import code_length_with, frozen_code_length

ROWS, COLUMNS = 2_000, 768


def fit_scikit_learn(features, labels, prior, trains_on, rng):
    """Two classes only."""
    columns = features.shape[1]
    weights = np.zeros((len(LOGIT_VARIANCES), len(trains_on), columns), np.float32)
    intercepts = np.zeros((*weights.shape[:2], 1), np.float32)
    for fold, chosen in enumerate(trains_on):
        inputs, targets = features[chosen], labels[chosen]
        if targets.min() == targets.max():
            continue
        model = LogisticRegression(warm_start=True)
        for candidate, variance in enumerate(LOGIT_VARIANCES):
            # Its one weight vector is the difference of two classes', with twice the variance.
            model.set_params(C=2 * variance / columns).fit(inputs, targets)
            weights[candidate, fold] = model.coef_[0]
            intercepts[candidate, fold] = model.intercept_[0] - np.log(prior[1] / prior[0])

    def logits(new):
        margins = (weights.reshape(-1, columns) @ new.T).reshape(*weights.shape[:2], -1)
        margins += intercepts
        return np.stack([-margins / 2, margins / 2], axis=2)

    return logits


def embedding_like(rows):
    """Correlated columns with a power-law spectrum, as a network's features have."""
    rng = np.random.default_rng(0)
    rotation, _ = np.linalg.qr(rng.normal(size=(COLUMNS, COLUMNS)))
    factors = rng.normal(size=(rows, COLUMNS))
    labels = (factors[:, 10:40].sum(axis=1) + rng.normal(size=rows) > 0).astype(int)
    return ((factors * np.arange(1, COLUMNS + 1) ** -0.75) @ rotation).astype(np.float32), labels


def independent_columns(rows):
    """The easiest case for L-BFGS, which has no correlations to undo."""
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=rows)
    return (rng.normal(size=(rows, COLUMNS)) + 0.1 * labels[:, None]).astype(np.float32), labels


def timed(function, *args, **kwargs):
    wall, cpu = time.perf_counter(), time.process_time()
    result = function(*args, **kwargs)
    return time.perf_counter() - wall, time.process_time() - cpu, result


def compare(metric, features, labels, repeats):
    """Each repeat is another seed. Times are medians and bits are means."""
    ours, direct, theirs = [], [], []
    for seed in range(repeats):
        *times, out = timed(metric.compute, predictions=features, references=labels, seed=seed)
        ours.append([*times, out["mdl"]])
        direct.append(timed(frozen_code_length, features, labels, seed=seed)[:2])
        *times, code = timed(code_length_with, fit_scikit_learn, features, labels, seed)
        theirs.append([*times, code.bits])
    our_time, their_time = np.median(ours, axis=0), np.median(theirs, axis=0)
    return {
        "shape": list(features.shape),
        "seconds": our_time[0],
        "scikit_learn_seconds": their_time[0],
        "speed_up": their_time[0] / our_time[0],
        "speed_up_in_cpu_time": their_time[1] / our_time[1],
        "bits": np.mean(ours, axis=0)[2],
        "scikit_learn_bits": np.mean(theirs, axis=0)[2],
        "share_in_evaluate": 1 - np.median(direct, axis=0)[0] / our_time[0],
    }


def growth(metric, repeats):
    """Memory is the peak of Python's and numpy's allocations, without the caller's own array."""
    costs = []
    for rows in (ROWS, 10 * ROWS):
        inputs = dict(zip(("predictions", "references"), embedding_like(rows), strict=True))
        wall, cpu = np.median([timed(metric.compute, **inputs)[:2] for _ in range(repeats)], axis=0)
        tracemalloc.start()
        metric.compute(**inputs)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        costs.append({"rows": rows, "seconds": wall, "cpu_seconds": cpu, "peak_mb": peak / 1e6})
    return {"runs": costs, "growth": {key: costs[1][key] / costs[0][key] for key in costs[0]}}


def profile(metric, features, labels):
    """The functions that take the most time themselves, as shares."""
    with cProfile.Profile() as profiler:
        metric.compute(predictions=features, references=labels)
    found = pstats.Stats(profiler).get_stats_profile()
    shares = {name: each.tottime / found.total_tt for name, each in found.func_profiles.items()}
    return dict(sorted(shares.items(), key=lambda item: -item[1])[:8])


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--features", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    data = {make.__name__: make(ROWS) for make in (embedding_like, independent_columns)}
    if args.features:
        with np.load(args.features) as stored:
            data[args.features.name] = stored["features"], stored["labels"]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "mdl_probe")
        export_metric(folder)
        metric = evaluate.load(str(folder), cache_dir=temporary)
        results = {name: compare(metric, *arrays, args.repeats) for name, arrays in data.items()}
        results["profile_on_independent_columns"] = profile(metric, *data["independent_columns"])
        results["ten_times_the_rows"] = growth(metric, args.repeats)
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
