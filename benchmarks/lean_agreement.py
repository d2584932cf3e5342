"""`lean` against `standard`, and bf16 against fp32, without the runs that `lean` was tuned on.

The criteria are those of `preset_agreement.py`. Fine-tunes are compared on every pair that both
sides have finished. Each side counts with the seeds that it has on all those pairs. Ratios are
compared at seed 0.
"""

from page_blocks import rho_words, short_name, table
from preset_agreement import MEASURES, agreement, s_only_errors, signed_words

from inductive_bias.analysis.entries import Entry, Grid, cells_of
from inductive_bias.analysis.studies import group_studies
from inductive_bias.datasets_scripts.registry import PAIRS
from inductive_bias.metrics.correlation import spearman
from inductive_bias.settings.presets import PRESETS

TUNED = "EleutherAI/pythia-14m"
TUNED_ON = ("sva/lexical", "sva/plural", "npi/lexical", "npi/plural", "gap/length", "gap/tense")
RATES = PRESETS["lean"].rates


def _counts(record, preset, precision):
    job = record.job
    tuned_on = job.model.name == TUNED and not job.model.random_weights and job.pair in TUNED_ON
    return (
        (job.protocol, job.precision) == (PRESETS[preset].protocol, precision)
        and job.data_version == PAIRS[job.pair].version
        and not tuned_on
        and (record.kind == "finetune" or (job.probe.kind, job.seed) == (PRESETS[preset].probe, 0))
    )


def _matched(records, own, reference):
    """For each model that has both, its study under each of two (preset, precision)."""
    owns, references = (
        group_studies(record for record in records if _counts(record, *side))
        for side in (own, reference)
    )
    return [
        (one, other)
        for one in owns
        for other in references
        if (one.model, one.adaptation) == (other.model, other.adaptation)
    ]


def _on_shared_pairs(matched):
    for studies in matched:
        shared = set.intersection(*map(cells_of, studies))
        pairs = {cell[:2] for cell in shared if all((*cell[:2], rate) in shared for rate in RATES)}
        if pairs:
            yield [Entry.of(study, Grid(tuple(sorted(pairs)), RATES)) for study in studies]


def _agreement_rows(entries):
    sizes = [str(len(entries[0].grid.pairs)), " and ".join(str(len(e.seeds)) for e in entries)]
    for name, measure in MEASURES.items():
        found = agreement(*([measure(pair) for pair in entry.study.pairs] for entry in entries))
        spread = ["not measured", "unknown"]
        if found.reference_spread is not None:
            spread = [f"{found.reference_spread:.3f}", "yes" if found.within_spread else "no"]
        verdicts = [f"{found.difference:.3f}", *spread, signed_words(found)]
        yield [short_name(entries[0].study), *sizes, name, *verdicts]


def _agreement_table(matched, reference):
    verdicts = ["difference", f"spread of {reference}", "within?", "signed difference"]
    return table(
        ["model", "pairs", "seeds", "measure", *verdicts],
        [row for entries in _on_shared_pairs(matched) for row in _agreement_rows(entries)],
    )


def _ratio_row(studies):
    ratios = [{p.pair: p.relative_extractability for p in study.pairs} for study in studies]
    pairs = [pair for pair in ratios[0] if all(each.get(pair) is not None for each in ratios)]
    found = spearman(*([each[pair] for pair in pairs] for each in ratios))
    return [short_name(studies[0]), str(found.pairs), rho_words(found)]


def _error_words(pair):
    return "; ".join(", ".join(f"{error:.2f}" for error in seeds) for seeds in s_only_errors(pair))


def _cell_rows(matched):
    for own, reference in _on_shared_pairs(matched):
        for pairs in zip(own.study.pairs, reference.study.pairs, strict=True):
            yield [short_name(own.study), pairs[0].pair, *map(_error_words, pairs)]


def tables(records):
    presets = _matched(records, ("lean", "fp32"), ("standard", "fp32"))
    precisions = _matched(records, ("lean", "bf16"), ("lean", "fp32"))
    return {
        "lean": _agreement_table(presets, "`standard`"),
        "lean_ratios": table(["model", "pairs", "rho of the ratios"], map(_ratio_row, presets)),
        "lean_cells": table(["model", "pair", "`lean`", "`standard`"], _cell_rows(presets)),
        "bf16": _agreement_table(precisions, "fp32"),
    }
