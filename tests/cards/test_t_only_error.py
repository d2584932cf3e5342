"""A model that demands both t and s has an F of 1, so its t-only error is always shown."""

from pathlib import Path

import pytest
from matplotlib.text import Text
from record_factory import finetune_record, with_t_only

from inductive_bias.analysis.studies import group_studies
from inductive_bias.cards.figures.curves import error_figure
from inductive_bias.cards.pages import csv_tables, findings
from inductive_bias.cards.terminal.results import RunResults
from inductive_bias.datasets_scripts.registry import PAIRS
from inductive_bias.rows import Region

WITHOUT = next(name for name, pair in PAIRS.items() if Region.T_ONLY not in pair.regions)
DEMANDS_BOTH = with_t_only(finetune_record(), 0.95)


@pytest.mark.parametrize(
    ("records", "error", "outcome", "words"),
    [
        ([DEMANDS_BOTH], 0.95, "ok", "0.950"),
        ([finetune_record()], None, "not scored", "not scored"),
        ([DEMANDS_BOTH, finetune_record(seed=1)], None, "not scored", "not scored"),
        ([finetune_record(WITHOUT)], None, "no such rows", "no such rows"),
    ],
)
def test_it_is_in_the_table_the_json_the_csv_and_the_figure(records, error, outcome, words):
    (study,) = group_studies(records)
    results = RunResults(study, (0,), Path("figure.png"))
    (rate,) = results.to_dict()["pairs"][0]["rates"]
    assert (rate["f"], rate["t_only_error"]) == (1, error)
    assert rate["t_only_outcome"] == outcome.replace(" ", "_")
    assert f"t-only {words}" in " ".join(str(results).split())
    (row,) = csv_tables.rate_rows(study)
    assert (row["t_only_error"], row["t_only_outcome"]) == (error, outcome)
    drawn = [text.get_text() for text in error_figure(study).findobj(Text)]
    assert ("t-only error" if error else f"t-only: {outcome}") in drawn


@pytest.mark.parametrize(("error", "count"), [(0.95, 1), (0.05, 0)])
def test_a_report_says_where_a_solved_pair_still_needs_the_shortcut(error, count):
    found = findings.of_study(*group_studies([with_t_only(finetune_record(), error)]), [])
    assert f"good rows that lack the shortcut in {count} of 1 scored case." in found
