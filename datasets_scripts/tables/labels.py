"""From the cells of a label column to each row's classes."""

import ast
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from inductive_bias.errors import InputError
from inductive_bias.shell import shell_word

LabelSet = tuple[str, ...]
"""The keys of one row's classes."""

_DECIMAL = re.compile(r"\+?(-?\d+)(?:\.(\d*?)0*|,00?)?")
_MISSING_NUMBER = re.compile(r"n/?a|nan|null|none|<na>|#\S+|[-?.]")
_MISSING_WORD = re.compile(r"[-\N{EN DASH}\N{EM DASH}]+|\?+|#n/a")
_SEPARATORS = ",;|"
TRUTH_AS_NUMBER = {"true": "1", "false": "0"}


def label_key(label: str) -> str:
    """One spelling for `POS`, ` pos.` and `pos`, and one for `1`, `1.0` and `1,0`."""
    key = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    key = key.replace("\N{MINUS SIGN}", "-")
    if number := _DECIMAL.fullmatch(key):
        return f"{number[1]}.{number[2]}" if number[2] else number[1]
    return key.removesuffix(".") or key


def label_keys(cells: Sequence[str]) -> list[str]:
    keys = {cell: label_key(cell) for cell in set(cells)}
    return [keys[cell] for cell in cells]


def listed(counts: Counter[str]) -> str:
    shown = ", ".join(f"{name[:40]!r} ({count:,})" for name, count in counts.most_common(10))
    return shown + (f" and {len(counts) - 10:,} more" if len(counts) > 10 else "")


def parse_literal(cell: str) -> object:
    """A list or a dict as JSON, Python or NumPy writes it, or `None`."""
    if cell[:1] + cell[-1:] not in ("[]", "{}"):
        return None
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        with_commas = cell if "," in cell else re.sub(r"""(?<=[\d.'"])\s+(?=[-\d'"])""", ",", cell)
    try:
        return ast.literal_eval(with_commas)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def listed_labels(cells: Iterable[str]) -> dict[str, list[str]] | None:
    """Each cell's labels, if every cell that is not empty holds a list."""
    lists = {}
    for cell in filter(None, cells):
        if cell not in lists:
            if not isinstance(items := parse_literal(cell), list):
                return None
            lists[cell] = [str(item) for item in items if item is not None]
    widths = {len(items) for items in lists.values()}
    flags = all(label_key(item) in ("0", "1") for items in lists.values() for item in items)
    if flags and len(widths) == 1 and min(widths) > 1:  # One place for each class.
        return {
            cell: [str(place) for place, item in enumerate(items) if label_key(item) == "1"]
            for cell, items in lists.items()
        }
    return lists or None


def _split(cells: Collection[str], separator: str | None, column: str) -> dict[str, list[str]]:
    if lists := listed_labels(cells):
        if separator not in (None, "none"):
            raise InputError(f"Column {column!r} holds lists. Leave out --label-separator.")
        return lists
    if separator not in (None, "none"):
        return {cell: cell.split(separator) for cell in cells if cell}
    keys = set(map(label_key, cells))
    for mark in _SEPARATORS if separator is None else ():
        joined = {key: set(map(label_key, key.split(mark))) for key in keys if mark in key}
        if shown := [
            key for key, parts in joined.items() if len(parts) > 1 and parts & keys - {""}
        ]:
            raise InputError(
                f"Column {column!r} holds {min(shown)[:60]!r}, which may be several labels. Pass "
                f"`--label-separator {shell_word(mark)}` to an audit to split such cells, or "
                "--label-separator none if each is one class."
            )
    return {cell: [cell] for cell in cells if cell}


def _missing(keys: set[str], minus_one: str | None, column: str) -> set[str]:
    """Among numbers, `NA` is a missing label. Among words it may be a class, as `none` often is."""
    missing = set(filter(_MISSING_NUMBER.fullmatch, keys))
    if not all(map(_DECIMAL.fullmatch, keys - missing - TRUTH_AS_NUMBER.keys())):
        missing = set() if "+" in keys else set(filter(_MISSING_WORD.fullmatch, keys))
    if len(keys - missing) < 2:
        missing = set()
    others = keys - missing - {"-1"}
    if "-1" not in keys or minus_one == "class":
        return missing
    if minus_one == "missing":
        return missing | {"-1"}
    if len(others) > 1 and not any(key.startswith("-") for key in others):
        raise InputError(
            f"Column {column!r} holds -1 beside {', '.join(sorted(others)[:5]):.100}. In Hub data "
            "sets, -1 marks a row with no label. Pass --minus-one missing to an audit to leave "
            "those rows out, or --minus-one class if it is a class."
        )
    return missing


def label_sets(
    cells: Collection[str], column: str, separator: str | None, minus_one: str | None
) -> tuple[Mapping[str, LabelSet], dict[str, str]]:
    """The classes in each distinct cell that has a label, and each class as it was first spelled.

    An empty list is a row of no class, and not a missing label.
    """
    parts = _split(cells, separator, column)
    keys = {part: label_key(part) for items in parts.values() for part in items}
    found = set(keys.values()) - {""}
    missing = _missing(found, minus_one, column) | {""}
    if found - missing <= {"0", "1", *TRUTH_AS_NUMBER} and found & {"0", "1"}:
        keys = {part: TRUTH_AS_NUMBER.get(key, key) for part, key in keys.items()}
    sets = {
        cell: tuple(sorted({keys[part] for part in items} - missing))
        for cell, items in parts.items()
    }
    spellings = {key: part.strip() for part, key in reversed(keys.items())}
    return {cell: found for cell, found in sets.items() if found or not parts[cell]}, spellings
