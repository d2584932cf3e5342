"""The rows of an audit: the user's table, and a second sample if there is one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inductive_bias.auditing.cues import Cue
from inductive_bias.auditing.evidence import Portion
from inductive_bias.auditing.results import DataSummary
from inductive_bias.datasets_scripts.tables.columns import choose_columns
from inductive_bias.datasets_scripts.tables.examples import Classes, Examples, read_examples
from inductive_bias.datasets_scripts.tables.partition import Partition, partition, shared_rows
from inductive_bias.datasets_scripts.tables.reader import Table
from inductive_bias.datasets_scripts.tables.sources import is_dataset, open_table
from inductive_bias.errors import InputError
from inductive_bias.settings.audit import AuditSettings

_ROWS_TO_COMPARE = 50_000


@dataclass(frozen=True)
class Data:
    examples: Examples
    parts: Partition
    repeats: Portion | None = None
    """Of a second sample, the rows that have a text of the first table, or nearly so."""

    @property
    def summary(self) -> DataSummary:
        examples = self.examples
        return DataSummary(
            source=examples.table.source,
            text_columns=examples.text_columns,
            label_column=examples.label_column,
            rows=len(examples),
            dropped=examples.dropped,
            duplicates=self.parts.duplicates,
            classes=dict(examples.counts.most_common()),
            near_duplicates=self.parts.near_duplicates,
        )


def _examples(
    table: Table, texts: Sequence[str], label: str, settings: AuditSettings, like: Classes | None
) -> Examples:
    numbered = table.class_names.get(label, ())
    separator, minus_one = settings.label_separator, settings.minus_one
    return read_examples(
        table, texts, label, settings.positive, numbered, separator, minus_one, like
    )


def read_data(source: object, settings: AuditSettings, cues: Sequence[Cue]) -> Data:
    texts, label = list(settings.text or ()), settings.label
    expected = None if settings.no_header else texts + ([label] if label else [])
    table, _ = open_table(source, expected, settings.config, settings.split)
    reserved = (settings.predictions, *(cue.column(table) for cue in cues))
    text_columns, label = choose_columns(table, texts, label, *reserved)
    if settings.predictions and table.name(settings.predictions) in (label, *text_columns):
        raise InputError("--predictions must name another column than --text and --label.")
    examples = _examples(table, text_columns, label, settings, like=None)
    for cue in cues:
        cue.check(examples)
    return Data(examples, partition(examples))


def read_test(source: object, settings: AuditSettings, first: Data) -> Data:
    """It has the first table's columns and classes."""
    like = first.examples
    names = [*like.text_columns, like.label_column]
    config, split = settings.config if is_dataset(source) else None, settings.test_split
    expected = None if settings.no_header else names
    table, _ = open_table(source, expected, config, split, usual_split="test")
    *text_columns, label = map(table.name, names)
    if settings.predictions is not None and settings.predictions not in table:
        raise InputError(
            f"{table.source} has no column {settings.predictions!r}, so the classifier cannot be "
            "judged on it. Add its answers there, or compare the labels alone with --counts-only "
            "and no --predictions."
        )
    examples = _examples(table, text_columns, label, settings, like.classes)
    parts = partition(examples)
    some = examples.take(parts.independent[:_ROWS_TO_COMPARE])
    seen = like.take(first.parts.independent[:_ROWS_TO_COMPARE])
    return Data(examples, parts, Portion(int(shared_rows(some, seen).sum()), len(some)))


def unseen(test: Data, used: Examples, most: int) -> tuple[Examples, int]:
    """The rows of a second sample that have no text of `used`, and the number that have."""
    rows = test.examples.take(test.parts.independent[:most])
    seen = shared_rows(rows, used)
    if seen.all():
        raise InputError("Every row of --test is among the training rows. Give it other rows.")
    return rows.take(np.flatnonzero(~seen)), int(seen.sum())
