"""From rows of cells, as a spreadsheet shows them, to named columns."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

Columns = list[tuple[str, Sequence[object]]]
ClassNames = dict[str, list[str]]
"""For each column of class numbers, the names that they stand for."""

HEADER_SEARCH_ROWS = 100


def name_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def is_blank(row: Sequence[str]) -> bool:
    return not "".join(row).strip()


def find_header(rows: Sequence[Sequence[str]], expected: Sequence[str]) -> int:
    """The first row with the expected names, or else the first that is as full as the data."""
    top = rows[:HEADER_SEARCH_ROWS]
    wanted = set(map(name_key, expected))
    for index, row in enumerate(top):
        if wanted and wanted <= set(map(name_key, row)):
            return index
    filled = [sum(bool(cell.strip()) for cell in row) for row in top]
    frequency = Counter(count for count in filled if count > 1)
    usual = max(frequency, key=lambda count: (frequency[count], count), default=1)
    for index, (row, count) in enumerate(zip(top, filled, strict=True)):
        # pandas and R leave the name of the index column empty.
        unnamed_index = count > 1 and not row[0].strip()
        if count + unnamed_index >= usual:
            return index
    return 0


def numbered_header(rows: Sequence[Sequence[str]]) -> list[str]:
    return [str(number) for number in range(1, 1 + max(map(len, rows[:HEADER_SEARCH_ROWS])))]


def columns_of_grid(rows: Sequence[Sequence[str]], expected: Sequence[str] | None) -> Columns:
    """Titles, empty rows, repeats of the header and columns without a name are left out."""
    rows = [row for row in rows if not is_blank(row)]
    if not rows:
        return []
    start = -1 if expected is None else find_header(rows, expected)
    header = numbered_header(rows) if expected is None else rows[start]
    body = [row for row in rows[start + 1 :] if row != header]
    return [
        (name, [row[index] if index < len(row) else "" for row in body])
        for index, name in enumerate(header)
        if name.strip()
    ]
