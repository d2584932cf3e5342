"""How far two protocols' results differ, beside the difference between two seeds.

    python benchmarks/results/agreement.py

It reads the shipped records and those in benchmarks/records. Two sides are compared on the pairs
and rates that both have, each with the seeds that it has on all of them.
"""

import argparse
from collections import defaultdict
from itertools import combinations, product
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy import stats

from inductive_bias import Region
from inductive_bias.metrics.correlation import FEWEST_PAIRS, spearman
from inductive_bias.metrics.regions import f_score
from inductive_bias.records.shipped import SHIPPED_RESULTS
from inductive_bias.records.store import read_records

RECORDS = Path(__file__).parents[1] / "records"
PYTHIA, MINILM = "EleutherAI/pythia-14m", "sentence-transformers/paraphrase-MiniLM-L3-v2"
LEAN_WAS_TUNED_ON = (
    *("sva/lexical", "sva/plural"),
    *("npi/lexical", "npi/plural"),
    *("gap/length", "gap/tense"),
)
"""With Pythia-14m, so those runs are no test of it."""


class Side(NamedTuple):
    preset: str
    precision: str = "fp32"


class Comparison(NamedTuple):
    model: str
    own: Side
    reference: Side
    left_out: tuple[str, ...] = ()
    random_weights: bool = False

    def records_of(self, side, records):
        return [
            record
            for record in records
            if Side(record.job.protocol.name, record.job.precision) == side
            and record.job.model.name == self.model
            and record.job.model.random_weights == self.random_weights
            and record.job.pair not in self.left_out
        ]


COMPARISONS = (
    Comparison(PYTHIA, Side("lean"), Side("standard"), LEAN_WAS_TUNED_ON),
    Comparison(MINILM, Side("lean"), Side("standard")),
    Comparison(PYTHIA, Side("standard"), Side("paper")),
    Comparison(PYTHIA, Side("quick"), Side("paper")),
    Comparison(MINILM, Side("lean", "bf16"), Side("lean")),
    Comparison(PYTHIA, Side("lean", "bf16"), Side("lean"), random_weights=True),
)


class Agreement(NamedTuple):
    difference: float
    """The mean absolute difference between the two sides' means over seeds."""
    spread: float | None
    """The mean absolute difference between two seeds of the reference. One seed has none."""
    bias: float
    interval: tuple[float, float]
    """Of the signed difference, over pairs."""


def agreement(own, reference):
    """Each is an array of pairs by cells by seeds."""
    gaps = own.mean(axis=2) - reference.mean(axis=2)
    seeds = np.moveaxis(reference, 2, 0)
    spreads = [np.abs(one - other).mean() for one, other in combinations(seeds, 2)]
    low, high = stats.ttest_1samp(gaps.mean(axis=1), 0).confidence_interval()
    spread = fmean(spreads) if spreads else None
    return Agreement(np.abs(gaps).mean(), spread, gaps.mean(), (low, high))


def shared_finetunes(*sides):
    """For each side's records, the test counts by pair, rate and seed."""
    counts = [
        {(r.job.pair, r.job.rate, r.job.seed): r.result.test for r in side if r.kind == "finetune"}
        for side in sides
    ]
    cells = set.intersection(*({key[:2] for key in side} for side in counts))
    rates = sorted({rate for _, rate in cells})
    pairs = sorted({pair for pair, _ in cells if all((pair, rate) in cells for rate in rates)})
    for side in counts:
        started = sorted({seed for *_, seed in side})
        seeds = [s for s in started if all(key in side for key in product(pairs, rates, [s]))]
        yield [[[side[pair, rate, seed] for seed in seeds] for rate in rates] for pair in pairs]


def measures(finetunes):
    def each(measure):
        return np.array([[list(map(measure, cell)) for cell in pair] for pair in finetunes])

    return {
        "s-only error": each(lambda counts: counts[Region.S_ONLY].error),
        "average F": each(f_score).mean(axis=1, keepdims=True),
    }


def ratios(records):
    """By pair, at seed 0. The stored probes of a preset are all of its own kind."""
    bits = defaultdict(dict)
    for record in records:
        if record.kind == "probe" and record.job.seed == 0:
            bits[record.job.pair][record.job.feature] = record.result.mdl_bits
    return {pair: own["spurious"] / own["target"] for pair, own in bits.items() if len(own) == 2}


def lines(comparison, records):
    sides = [comparison.records_of(s, records) for s in (comparison.own, comparison.reference)]
    own, reference = map(measures, shared_finetunes(*sides))
    pairs, rates, seeds = own["s-only error"].shape
    yield (
        f"{comparison.model}{', random weights' if comparison.random_weights else ''}: "
        f"{' '.join(comparison.own)} against {' '.join(comparison.reference)}, {pairs} pairs, "
        f"{rates} rates, {seeds} and {reference['s-only error'].shape[2]} seeds"
    )
    for name in own:
        found = agreement(own[name], reference[name])
        spread = "not measured" if found.spread is None else f"{found.spread:.3f}"
        yield (
            f"  {name}: difference {found.difference:.3f}, spread {spread}, "
            f"signed {found.bias:+.3f} ({found.interval[0]:+.3f} to {found.interval[1]:+.3f})"
        )
    first, second = map(ratios, sides)
    if len(probed := sorted(first.keys() & second.keys())) >= FEWEST_PAIRS:
        found = spearman([first[pair] for pair in probed], [second[pair] for pair in probed])
        low, high = found.interval
        yield f"  ratios: rho {found.rho:.2f} ({low:.2f} to {high:.2f}) over {len(probed)} pairs"


def stored_records():
    return read_records([SHIPPED_RESULTS, RECORDS / "presets", RECORDS / "bf16"])


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__.splitlines()[0]).parse_args()
    records = stored_records()
    for comparison in COMPARISONS:
        print(*lines(comparison, records), sep="\n")
