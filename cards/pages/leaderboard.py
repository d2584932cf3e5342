"""The leaderboard as one static page, and its numbers as JSON."""

import json
from collections.abc import Sequence
from pathlib import Path

from inductive_bias.analysis.ranking import Table
from inductive_bias.cards.pages.leaderboard_data import page_data, pair_example
from inductive_bias.cards.pages.rendering import is_our_page, render_page
from inductive_bias.cards.terminal.standings import leaderboard_values
from inductive_bias.datasets_scripts.registry import DATASETS
from inductive_bias.outputs import Output, opens_with

PAGE_NAME = "index.html"
JSON_NAME = "leaderboard.json"
# Its rule and its shortcut need no linguistics.
_OPENING_PAIR = "sva/lexical"


def leaderboard_files(tables: Sequence[Table], results_repo: str) -> dict[str, bytes]:
    shown = {name for table in tables for name in table.grid.datasets}
    page = render_page(
        "leaderboard.html",
        first=tables[0],
        data=page_data(tables),
        example=pair_example(_OPENING_PAIR),
        datasets=[dataset for name, dataset in DATASETS.items() if name in shown],
        results_repo=results_repo,
    )
    values = json.dumps(leaderboard_values(tables), indent=2, allow_nan=False)
    return {JSON_NAME: f"{values}\n".encode(), PAGE_NAME: page.encode()}


def leaderboard_output(folder: Path) -> Output:
    return Output(
        folder,
        [PAGE_NAME, JSON_NAME],
        looks_ours=lambda path: (
            is_our_page(path) or opens_with(path, b'"tables": [\n    {\n      "suite"')
        ),
    )
