"""Each faster preset against long training, beside the difference between two seeds.

    python benchmarks/preset_agreement.py DIR

DIR holds one model's results under `paper` and the other presets, with two or more seeds each.
The pairs and rates are those of `paper`, and each preset has its own kind of probe.
"""

import argparse
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from page_blocks import rho_words, table

from inductive_bias.analysis.entries import counted_f
from inductive_bias.analysis.studies import group_studies
from inductive_bias.errors import InputError
from inductive_bias.metrics.correlation import spearman
from inductive_bias.metrics.effects import Effect, paired_effect
from inductive_bias.records import Adaptation, Outcome
from inductive_bias.records.store import read_records
from inductive_bias.rows import Region
from inductive_bias.settings.presets import PRESETS

REFERENCE, FASTER = "paper", ("standard", "quick")


def s_only_errors(pair):
    """For each rate, each seed's value."""
    return [[r.result.test[Region.S_ONLY].error for r in rate.records] for rate in pair.rates]


def average_fs(pair):
    seeds = zip(*(rate.records for rate in pair.rates), strict=True)
    return [[fmean(map(counted_f, seed)) for seed in seeds]]


MEASURES = {"s-only error": s_only_errors, "average F": average_fs}


@dataclass(frozen=True)
class Agreement:
    difference: float
    """The mean absolute difference between the two presets' means over seeds."""
    reference_spread: float | None
    own_spread: float | None
    """The mean absolute difference between two seeds of one preset. One seed has none."""
    bias: Effect
    """The signed difference, with its interval over pairs."""

    @property
    def within_spread(self):
        return self.difference <= self.reference_spread


def _spread(pairs):
    if len(pairs[0][0]) < 2:
        return None
    return fmean(
        fmean(abs(one - other) for one, other in combinations(seeds, 2))
        for cells in pairs
        for seeds in cells
    )


def agreement(own, reference):
    """Each is a list of pairs, a pair a list of cells, and a cell a list of its seeds' values."""
    gaps = [
        [fmean(mine) - fmean(theirs) for mine, theirs in zip(*cells, strict=True)]
        for cells in zip(own, reference, strict=True)
    ]
    return Agreement(
        fmean(abs(gap) for pair in gaps for gap in pair),
        _spread(reference),
        _spread(own),
        paired_effect([fmean(pair) for pair in gaps], [0] * len(gaps)),
    )


def _study(studies, preset):
    probe = PRESETS[preset].probe
    found = [
        study
        for study in studies
        if (study.protocol, study.adaptation) == (PRESETS[preset].protocol, Adaptation())
        and study.probe is not None
        and study.probe.kind == probe
    ]
    if len(found) != 1 or len({study.model for study in studies}) != 1:
        raise InputError(f"Name a folder with one model's {preset} results and {probe} probes.")
    return found[0]


def matched_pairs(records):
    """For each preset, the reference's pairs at the reference's rates."""
    studies = group_studies(records)
    reference = _study(studies, REFERENCE)
    wanted = [(pair.pair, pair.data_version) for pair in reference.pairs]
    matched = {}
    for preset in (REFERENCE, *FASTER):
        pairs = [
            pair.at_rates(reference.rates)
            for pair in _study(studies, preset).pairs
            if (pair.pair, pair.data_version) in wanted
        ]
        cells = [rate for pair in pairs for rate in pair.rates]
        seeds = {tuple(record.job.seed for record in cell.records) for cell in cells}
        if (
            len(cells) < len(wanted) * len(reference.rates)
            or len(seeds) > 1
            or len(cells[0].records) < 2
            or any(cell.outcome is not Outcome.OK for cell in cells)
            or any(pair.relative_extractability is None for pair in pairs)
        ):
            raise InputError(
                f"{preset} needs both probes of every pair, and the same two or more seeds at "
                "every rate, all of which fitted. Finish the runs, or choose other pairs."
            )
        matched[preset] = pairs
    return matched


def signed_words(found):
    interval = " ({:+.3f} to {:+.3f})".format(*found.bias.interval) if found.bias.interval else ""
    return f"{found.bias.mean:+.3f}{interval}"


def _summary_row(preset, measure, matched):
    found = agreement(*([MEASURES[measure](p) for p in matched[k]] for k in (preset, REFERENCE)))
    return [
        f"`{preset}`",
        measure,
        *(f"{x:.3f}" for x in (found.difference, found.reference_spread, found.own_spread)),
        "yes" if found.within_spread else "no",
        signed_words(found),
    ]


def _rows_trained(pairs):
    results = [record.result for pair in pairs for rate in pair.rates for record in rate.records]
    return fmean(
        result.curve[-1].epoch * sum(counts.rows for counts in result.train.values())
        for result in results
    )


def tables(records):
    matched = matched_pairs(records)
    ratios = {name: [p.relative_extractability for p in pairs] for name, pairs in matched.items()}
    by_pair = [
        [
            same[0].pair,
            f"{rate.rate:g}",
            *(", ".join(f"{e:.2f}" for e in s_only_errors(pair)[place]) for pair in same),
            *(f"{pair.relative_extractability:.2f}" if place == 0 else "" for pair in same),
        ]
        for same in zip(*matched.values(), strict=True)
        for place, rate in enumerate(same[0].rates)
    ]
    spreads = [f"spread of `{REFERENCE}`", "own spread", "within?"]
    return {
        "agreement": table(
            ["preset", "measure", "difference", *spreads, "signed difference"],
            [_summary_row(preset, measure, matched) for preset in FASTER for measure in MEASURES],
        ),
        "ratios": table(
            ["preset", "probe", f"rho of its ratios with `{REFERENCE}`'s", "fewer rows trained"],
            [
                [
                    f"`{preset}`",
                    PRESETS[preset].probe,
                    rho_words(spearman(ratios[preset], ratios[REFERENCE])),
                    f"{_rows_trained(matched[REFERENCE]) / _rows_trained(matched[preset]):.1f}x",
                ]
                for preset in FASTER
            ],
        ),
        "cells": table(
            [
                *("pair", "rate"),
                *(f"{what}, `{name}`" for what in ("errors", "ratio") for name in matched),
            ],
            by_pair,
        ),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder")
    try:
        print(*tables(read_records([parser.parse_args().folder])).values(), sep="\n\n")
    except InputError as error:
        parser.error(str(error))
