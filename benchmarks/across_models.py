"""What only several models can show: whether the suites agree, and what predicts within a pair."""

from statistics import fmean

from page_blocks import rho_words, score_words, short_name, table

from inductive_bias.analysis.entries import Entry, Grid
from inductive_bias.metrics.correlation import spearman
from inductive_bias.settings.suites import SUITES


def _standings(ranked, suite):
    return next((found.rows for found in ranked if found.suite is SUITES[suite]), ())


def _suites_table(ranked):
    """`core` is part of `full`, so the other pairs are the independent test of its order."""
    core, rows = SUITES["core"], []
    for standing in _standings(ranked, "full"):
        full = standing.entry
        # Cut from the run of `full`, so that both scores have the same seeds.
        part = Entry.of(full.study, Grid.of(core))
        others = fmean(f for pair, f in full.pair_scores.items() if pair not in core.pairs)
        cells = [score_words(full), f"{part.score:.3f}", f"{others:.3f}"]
        rows.append([str(standing.rank), short_name(full.study), *cells])
    heading = ["rank", "model", "`full` (95% interval)", "`core`'s pairs", "the other pairs"]
    return table(heading, rows)


def _pairs_table(ranked):
    entries = [standing.entry for standing in _standings(ranked, "core")]
    rows = []
    for name in SUITES["core"].pairs:
        scores = [entry.pair_scores[name] for entry in entries]
        pairs = [pair for entry in entries for pair in entry.study.pairs if pair.pair == name]
        ratios = [pair.relative_extractability for pair in pairs]
        target_bits = [pair.target.mdl_bits for pair in pairs]
        found = (rho_words(spearman(column, scores)) for column in (ratios, target_bits))
        rows.append([name, str(len(entries)), *found])
    return table(["pair", "models", "the ratio", "MDL(t)"], rows)


def tables(ranked):
    return {"suites": _suites_table(ranked), "across_models": _pairs_table(ranked)}
