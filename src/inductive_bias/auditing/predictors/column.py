"""A classifier's answers, read from a column. No edit can be put to it."""

from collections.abc import Sequence

import numpy as np

from inductive_bias.auditing.predictors.reading import Reading, are_scores
from inductive_bias.auditing.predictors.scores import Scores, scores_of_probabilities
from inductive_bias.datasets_scripts.tables.examples import Classes, Examples
from inductive_bias.datasets_scripts.tables.labels import parse_literal
from inductive_bias.datasets_scripts.tables.numbers import read_numbers
from inductive_bias.errors import InputError

_MISSING = {"", "nan", "n/a", "#n/a", "na", "null", "<na>"}


def _probabilities(cells: list[str], classes: Classes, name: str) -> Scores | None:
    numbers = read_numbers(cells)
    if numbers is None or not np.isfinite(numbers).all():
        return None
    if not are_scores(np.unique(numbers), classes) or all(map(classes.find, set(cells))):
        return None
    if numbers.min() < 0 or numbers.max() > 1:
        raise InputError(
            f"Column {name!r} holds numbers from {numbers.min():g} to {numbers.max():g}, which are "
            "neither labels nor probabilities. Turn logits or percentages into shares from 0 to 1."
        )
    return scores_of_probabilities(numbers[:, None], None, independent=True)


def _cells(examples: Examples, name: str, may_be_empty: bool) -> list[str]:
    cells, classes = examples.column(name), examples.classes
    missing = {
        cell for cell in set(cells) if cell.casefold() in _MISSING and not classes.find(cell)
    }
    if missing := missing - ({""} if may_be_empty else set()):
        rows = [row for row, cell in enumerate(cells) if cell in missing]
        raise InputError(
            f"Column {name!r} of {examples.table.source} has no prediction for {len(rows):,} of "
            f"the rows, first in data row {examples.table_rows[rows[0]] + 1}. Fill those cells, or "
            "remove the rows."
        )
    return cells


def column_scores(samples: Sequence[Examples], name: str, separator: str | None) -> Scores:
    """Of the samples' rows, one after the other."""
    splits, classes = separator not in (None, "none"), samples[0].classes
    cells = [cell for examples in samples for cell in _cells(examples, name, splits)]
    are_lists = separator == "," and any("," in cell for cell in cells)
    if not are_lists and (scores := _probabilities(cells, classes, name)):
        return scores

    def item(cell: str) -> object:
        if (literal := parse_literal(cell)) is not None:
            return literal
        return [part for part in cell.split(separator) if part.strip()] if splits else cell

    places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
    scores = Reading(f"the column {name!r}", classes).read(list(map(item, places)), len(places))
    return scores.take(np.array([places[cell] for cell in cells]))
