"""The tables that a fix hands over: the rows after a remedy, and the rows to label."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count
from math import inf
from pathlib import Path

import numpy as np

from inductive_bias.auditing.fixing.labelling import Suggestion
from inductive_bias.auditing.fixing.plan import Plan
from inductive_bias.auditing.remedies.base import Remedy
from inductive_bias.auditing.remedies.rows import CuedRows
from inductive_bias.cards.audits.fix_result import FORMAT_VERSION
from inductive_bias.cards.audits.fix_words import label_names, task_words
from inductive_bias.cards.pages.csv_tables import not_a_formula
from inductive_bias.datasets_scripts.tables.examples import Classes, Examples
from inductive_bias.datasets_scripts.tables.reader import is_missing

_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")
# Not `007`, nor a number too long for a float, which are names and must stay as they are.
_NUMBER = re.compile(rf"(-0|{_WHOLE_NUMBER.pattern})(\.[0-9]+([eE][-+]?[0-9]{{1,2}})?)?")
_TRUTH = re.compile("true|false", re.IGNORECASE)


def _json_value(value: object) -> object:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return {str(key): _json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        return list(map(_json_value, value))
    if is_missing(value) or value in (inf, -inf):
        return None
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value if isinstance(value, int | float | str) else str(value)


def _typed(examples: Examples, name: str) -> Sequence[object]:
    if examples.table.typed:
        return list(map(_json_value, examples.table.values(name, examples.table_rows.tolist())))
    cells = examples.column(name)
    if any(all(map(kind.fullmatch, filter(None, cells))) for kind in (_NUMBER, _TRUTH)):
        return [json.loads(cell.lower()) if cell else None for cell in cells]
    return cells


def _own_columns(examples: Examples) -> dict[str, Sequence[object]]:
    names = (name for name, times in Counter(examples.table.columns).items() if name and times == 1)
    columns = {name: _typed(examples, name) for name in names}
    return columns | dict(zip(examples.text_columns, examples.texts, strict=True))


def treated_table(plan: Plan, remedy: Remedy) -> bytes:
    """All the table's rows. JSON Lines keeps a text such as "=1" exactly, and is no spreadsheet."""
    treatment = remedy.treat(CuedRows.of(plan.examples, plan.train.shortcuts))
    rows, splits = treatment.rows, np.full(len(plan.examples), "unused", object)
    for name, members in plan.splits.items():
        splits[members] = name
    columns = _own_columns(rows.examples) | {
        "ib_format_version": [FORMAT_VERSION] * len(rows),
        "ib_row": (rows.examples.table_rows + 1).tolist(),
        "ib_split": splits[rows.sources].tolist(),
        "ib_edit": rows.edits,
        "ib_weight": [1.0] * len(rows) if treatment.weights is None else treatment.weights.tolist(),
    }
    if treatment.offsets is not None:
        names = label_names(plan.examples.classes)
        columns["ib_offsets"] = [dict(zip(names, row, strict=True)) for row in treatment.offsets]
    records = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in records)
    return lines.encode(errors="backslashreplace")  # Half of a surrogate pair, as JSON spells it.


def _cells(found: Suggestion, classes: Classes) -> list[str]:
    label = "" if found.label is None else label_names(classes)[found.label]
    task, draft = task_words(found, classes), found.draft or [""] * len(found.texts)
    return [*found.texts, label, task, *draft, found.shortcut.cue.name, str(found.row)]


def suggestions_file(
    suggestions: Sequence[Suggestion], like: Examples, folder: Path
) -> tuple[Path, bytes]:
    """An earlier list may hold someone's labels, so one that differs is never replaced."""
    buffer, texts = io.StringIO(), like.text_columns
    drafts = [f"ib_draft_{name}" for name in texts]
    header = [*texts, like.label_column, "ib_task", *drafts, "ib_shortcut", "ib_row"]
    rows = [_cells(suggestion, like.classes) for suggestion in suggestions]
    csv.writer(buffer).writerows(
        [cell if _WHOLE_NUMBER.fullmatch(cell) else not_a_formula(cell) for cell in row]
        for row in (header, *rows)
    )
    content = buffer.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8.
    paths = (folder / f"to_label{f'_{number}' if number > 1 else ''}.csv" for number in count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    return path, content
