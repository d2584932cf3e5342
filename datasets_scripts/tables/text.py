"""Tables stored as text: their delimiters and their stray quotes."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from bs4 import UnicodeDammit

from inductive_bias.datasets_scripts.tables.grid import (
    HEADER_SEARCH_ROWS,
    Columns,
    find_header,
    is_blank,
    numbered_header,
)
from inductive_bias.datasets_scripts.tables.limits import check_width
from inductive_bias.errors import InputError

_DELIMITERS = "\t,;|"


def decode(source: str, data: bytes, notes: list[str]) -> list[str]:
    """The file's lines, each with "\\n" for its ending."""
    if not data:
        return []
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    if not str(decoded.original_encoding).startswith("utf"):
        notes.append(
            f"The file is not UTF-8, and was read as {decoded.original_encoding}. If its letters "
            "look wrong, save it as UTF-8."
        )
    text = decoded.unicode_markup or ""
    # StringIO would take four bytes a character.
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8").readlines()
    # Joining files leaves their byte-order marks in the middle, and DOS ends a file with Ctrl-Z.
    if "\ufeff" in text or "\x1a" in text:
        lines = [line.strip("\ufeff\x1a") for line in lines]
    if any(re.search(r"[\x00-\x08]", line) for line in lines[:1]):
        raise InputError(
            f"{source} is not text. Use CSV, TSV or JSON Lines in UTF-8, or Parquet or xlsx."
        )
    places = range(len(lines))
    ends = [next((p for p in order if lines[p].strip()), 0) for order in (places, places[::-1])]
    if lines and lines[ends[0]].startswith("```") and lines[ends[1]].strip() == "```":
        lines[ends[0]] = lines[ends[1]] = "\n"
    return lines


def _split_loosely(line: str, delimiter: str) -> list[str]:
    """Split one line, taking a quote as text unless it and a later one enclose a whole cell."""
    mark = re.escape(delimiter)
    cell = re.compile(rf'(?: *"(.*?)" *|([^{mark}]*)){mark}')
    found = cell.findall(line.rstrip("\n") + delimiter)
    return [quoted.replace('""', '"') or bare for quoted, bare in found]


def _records(lines: Sequence[str], delimiter: str) -> Iterator[tuple[int, int, list[str], bool]]:
    """Each record's first line, the line after its last, its cells, and whether quotes are stray.

    A lenient parser would let one stray quote swallow the rows below it without a word.
    """
    start = 0
    while start < len(lines):
        offset = start
        rest = map(lines.__getitem__, range(offset, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                end = offset + reader.line_num
                yield start, end, cells, False
                start = end
        except csv.Error:
            yield start, start + 1, _split_loosely(lines[start], delimiter), True
            start += 1


def _choose_delimiter(lines: Sequence[str]) -> str:
    def agreement(delimiter: str) -> float:
        top = islice(_records(lines, delimiter), HEADER_SEARCH_ROWS)
        widths = [len(cells) for _, _, cells, _ in top if not is_blank(cells)]
        usual = Counter(width for width in widths if width > 1).most_common(1)
        return usual[0][1] / len(widths) if usual else 0

    best = max(_DELIMITERS, key=agreement)
    return best if agreement(best) else ","


def _check_no_rows_were_swallowed(
    source: str, columns: Sequence[list[str]], suspects: dict[int, list[list[str]]]
) -> None:
    """Two stray quotes make valid CSV of the rows between them. Those rows' labels give it away."""
    for column, cells in enumerate(columns if suspects else ()):
        counts = Counter(filter(None, cells))
        if 2 * len(counts) > counts.total() + 4:  # Mostly distinct cells are no labels.
            continue
        for start, parts in suspects.items():
            labelled = [column < len(part) and part[column] in counts for part in parts]
            if labelled[0] and labelled[-1] and 2 * sum(labelled) >= len(parts):
                raise InputError(
                    f"{source}, lines {start + 1} to {start + len(parts)}: quotes join these lines "
                    "into one row, but each looks like a row of its own. Put each text in quotes, "
                    'and double the quotes inside it ("").'
                )


def read_delimited(
    source: str, lines: list[str], expected: Sequence[str] | None, notes: list[str]
) -> Columns:
    declared = re.fullmatch(r'"?sep=([^"\n])"?\s*', lines[0], re.IGNORECASE) if lines else None
    if declared:
        lines[0] = "\n"
    delimiter = declared[1] if declared else _choose_delimiter(lines)
    records = (record for record in _records(lines, delimiter) if not is_blank(record[2]))
    top = list(islice(records, HEADER_SEARCH_ROWS))
    if not top:
        return []
    top_cells = [cells for _, _, cells, _ in top]
    position = -1 if expected is None else find_header(top_cells, expected)
    header = numbered_header(top_cells) if expected is None else top_cells[position]
    check_width(source, sum(map(bool, header)))
    width = len(header)
    named = max(index for index, name in enumerate(header, 1) if name.strip())
    # Some programs leave a row's last cells out when they are empty.
    shortest = min(
        (len(cells) for _, _, cells, stray in top[position + 1 :] if not stray), default=named
    )
    # One list of all cells, since a million rows would keep the garbage collector busy.
    grid, repaired, suspects = list(header[:named]), [], {}
    for batch in (top[position + 1 :], records):
        for start, end, cells, stray in batch:
            if end - start > 1:
                parts = [line.rstrip("\n").split(delimiter) for line in lines[start:end]]
                if all(1 < len(part) <= width for part in (parts[0], parts[-1])):
                    suspects[start] = parts
            if stray and not min(named, max(2, shortest)) <= len(cells) <= width:
                raise InputError(
                    f"{source}, line {start + 1}: a quote is never closed, or the text is too "
                    'long. Put the text in quotes, and double the quotes inside it ("").'
                )
            if len(cells) > named and not is_blank(cells[named:]):
                raise InputError(
                    f"{source}, line {start + 1} has {len(cells)} cells, and the header names "
                    f"{named}. Put a text that holds {delimiter!r} in quotes, or name the column."
                )
            if stray:
                repaired.append(start + 1)
            if cells != header or expected is None:
                grid += cells if len(cells) == named else (cells + [""] * named)[:named]
    lines.clear()
    columns = [grid[index::named] for index in range(named)]
    _check_no_rows_were_swallowed(source, columns, suspects)
    if repaired:
        notes.append(
            f"Stray quotes were kept as text on {len(repaired):,} of the lines, "
            f"first on line {repaired[0]}."
        )
    return [(column[0], column[1:]) for column in columns if column[0].strip()]


def _parse_json(source: str, text: str, first_line: int) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + min(error.lineno, text.rstrip().count("\n") + 1) - 1
        raise InputError(
            f"{source}, line {line}: invalid JSON ({error.msg}). Correct that line."
        ) from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{source}, line {first_line}: unreadable JSON ({error}).") from error


def _rows_of_document(document: object) -> object:
    """Unwrap `{"data": [rows]}`, `{column: [cells]}` and pandas' `{column: {index: cell}}`."""
    if not isinstance(document, dict) or not document:
        return document
    values = list(document.values())
    lists = [value for value in values if isinstance(value, list)]
    tables = [value for value in lists if value and isinstance(value[0], dict)]
    if len(tables) == 1:
        return tables[0]
    if not tables and len(lists) == len(values) and len(set(map(len, lists))) == 1:
        return [dict(zip(document, cells, strict=True)) for cells in zip(*lists, strict=True)]
    if all(isinstance(value, dict) and value.keys() == values[0].keys() for value in values):
        return [{name: document[name][index] for name in document} for index in values[0]]
    return [document]


def _json_rows(source: str, lines: list[str]) -> Iterator[tuple[str, object]]:
    lines = ["\n" if line.lstrip().startswith(("//", "#")) else line for line in lines]
    top = list(islice((line.strip() for line in lines if line.strip()), 2))
    if len(top) == 2 and top[0].startswith("{") and top[1].startswith("{") and "}" in top[0]:
        for number, line in enumerate(lines, 1):
            if line.strip():
                yield f"line {number}", _parse_json(source, line, number)
    elif top:
        rows = _rows_of_document(_parse_json(source, "".join(lines), 1))
        for number, row in enumerate(rows if isinstance(rows, list) else [rows], 1):
            yield f"item {number}", row


def read_json(source: str, lines: list[str]) -> Columns:
    columns: dict[str, list[object]] = {}
    for count, (place, row) in enumerate(_json_rows(source, lines)):
        if not isinstance(row, dict):
            raise InputError(f'{source}, {place}: each row must be an object, as {{"text": ...}}.')
        for name in row:
            if name not in columns:
                columns[name] = [None] * count
        check_width(source, len(columns))
        for name, cells in columns.items():
            cells.append(row.get(name))
    return list(columns.items())
