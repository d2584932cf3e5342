"""The lesson for each pair: a built-in one, or the user's table."""

from pathlib import Path

from inductive_bias.datasets_scripts.lessons import HELD_OUT_ROWS, Lesson, built_in_lesson
from inductive_bias.datasets_scripts.tables.columns import choose_columns
from inductive_bias.datasets_scripts.tables.examples import read_examples
from inductive_bias.datasets_scripts.tables.partition import MIN_ROWS_TO_SPLIT, partition
from inductive_bias.datasets_scripts.tables.sources import open_table
from inductive_bias.errors import InputError
from inductive_bias.rows import Feature, Region, Row
from inductive_bias.settings import InterveneSettings
from inductive_bias.sweeps.pair_rows import PairRows


def _own_lesson(data: str, chosen: InterveneSettings) -> Lesson:
    texts = list(chosen.text or ())
    table, names = open_table(data, texts + ([chosen.label] if chosen.label else []), None, None)
    text_columns, label = choose_columns(table, texts, chosen.label, None)
    examples = read_examples(table, text_columns, label, chosen.positive, names.get(label, ()))

    def row(index: int) -> Row:
        first, *second = (column[index] for column in examples.texts)
        positive = bool(examples.positive[index])
        return Row(first, int(positive), Region.of(target=positive, spurious=positive), *second)

    parts = partition(examples)
    train = tuple(map(row, parts.train[: chosen.lesson_rows]))
    held_out = tuple(map(row, parts.test[:HELD_OUT_ROWS]))
    if any(len({row.label for row in part}) < 2 for part in (train, held_out)):
        raise InputError(
            f"{data} has too few rows for a lesson. It needs {MIN_ROWS_TO_SPLIT} distinct ones, "
            "with both classes among the training rows and among the held-out ones."
        )
    return Lesson(f"the labels of {Path(data).name}", train, held_out)


def lessons_for(chosen: InterveneSettings, pairs: list[PairRows]) -> list[Lesson]:
    if chosen.data is not None:
        return [_own_lesson(chosen.data, chosen)] * len(pairs)
    feature = Feature(str(chosen.teach))
    return [built_in_lesson(rows.pair, feature, chosen.lesson_rows) for rows in pairs]
