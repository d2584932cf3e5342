"""The one place that reads users' tables: CSV, TSV, JSON Lines, JSON, Parquet, Feather and xlsx."""

import io
import json
import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from inductive_bias.datasets_scripts.tables import limits
from inductive_bias.datasets_scripts.tables.compression import DAMAGED, ZIP, unpacking
from inductive_bias.datasets_scripts.tables.grid import Columns, columns_of_grid, name_key
from inductive_bias.datasets_scripts.tables.text import decode, read_delimited, read_json
from inductive_bias.errors import InputError

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON_START = re.compile(r'(\[\s*)?\{\s*("|$)|\[\s*$')
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "is an old or password-protected Excel file. Save it as .xlsx or CSV",
    b"%PDF-": "is a PDF. Export the table as CSV",
}


def is_missing(value: object) -> bool:
    try:
        return value is None or bool(value != value)  # NaN is how numeric columns say so.
    except TypeError:  # pandas' NA is neither equal nor unequal to itself.
        return True


def _as_text(value: object) -> str:
    if isinstance(value, str):
        if not value.isascii():
            # JSON can hold half of a surrogate pair, which no tokenizer or terminal accepts.
            value = unicodedata.normalize("NFC", value.encode(errors="replace").decode())
            value = value.replace("\N{NO-BREAK SPACE}", " ")
        return value.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").strip()
    if hasattr(value, "tolist") and hasattr(value, "ndim") and value.ndim:
        value = value.tolist()
    if is_missing(value):
        return ""
    if isinstance(value, bytes):
        return _as_text(value.decode(errors="replace"))
    if isinstance(value, bool | list | tuple | set | dict):
        return json.dumps(list(value) if isinstance(value, set) else value, default=str)
    return str(value)


class Table:
    """Named columns of text. Cells lose their outer spaces; a missing cell is ""."""

    def __init__(
        self, source: str, columns: Columns, notes: Sequence[str] = (), *, typed: bool = True
    ) -> None:
        limits.check_width(source, len(columns))
        self.source = source
        self.typed = typed
        """False where every cell was read as text, as in a CSV file."""
        self.columns = [_as_text(name) for name, _ in columns]
        self.notes = list(notes)
        """What had to be guessed or repaired to read the file."""
        self.class_names: dict[str, list[str]] = {}
        """For each column of class numbers, the names that the file gives them."""
        self._cells = [cells for _, cells in columns]
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, name in enumerate(self.columns):
            self._places[name_key(name)].append(place)
        if len(set(map(len, self._cells))) > 1:
            raise InputError(f"The columns of {source} differ in length.")
        if not columns or not len(self):
            raise InputError(f"{source} has no rows. It needs a header, then one row an example.")

    def __len__(self) -> int:
        return len(self._cells[0])

    def __contains__(self, name: str) -> bool:
        return name_key(name) in self._places

    def _place(self, name: str) -> int:
        if name not in self:
            known = ", ".join(repr(column[:60]) for column in self.columns[:40])
            raise InputError(f"{self.source} has no column {name!r}. Its columns are: {known}.")
        found = self._places[name_key(name)]
        exact = [place for place in found if self.columns[place] == name]
        if len(found) > 1 and len(exact) != 1:
            raise InputError(f"{self.source} has {len(found)} columns named {name!r}. Rename one.")
        return (exact or found)[0]

    def name(self, name: str) -> str:
        """The column's name as the table spells it. Case and outer spaces in `name` are ignored."""
        return self.columns[self._place(name)]

    def values(self, name: str, rows: Iterable[int]) -> list[object]:
        """Some of a column's cells, as the source holds them."""
        return list(map(self._cells[self._place(name)].__getitem__, rows))

    def peek(self, name: str, rows: Iterable[int]) -> list[str]:
        """Some of a column's cells, however long."""
        return list(map(_as_text, self.values(name, rows)))

    def column(self, name: str) -> list[str]:
        cells = list(map(_as_text, self._cells[self._place(name)]))
        longest = max(cells, key=len)
        if len(longest) > limits.MAX_CELL_CHARACTERS:
            raise InputError(
                f"{self.source}, data row {cells.index(longest) + 1}: column {name!r} holds "
                f"{len(longest):,} characters, and the limit is {limits.MAX_CELL_CHARACTERS:,}. "
                "Shorten or remove that row."
            )
        return cells


def _read_sheets(path: Path, data: bytes) -> dict[str, list[list[str]]]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    file = io.BytesIO(data)
    size = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
    limits.check_size(path, size, "unpacks to")
    sheets: dict[str, list[list[str]]] = {}
    for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            # Some programs store a wrong size for the sheet, which would cut rows off.
            sheet.reset_dimensions()
            rows = sheets[sheet.title] = []
            for row in sheet.iter_rows(values_only=True):
                limits.check_width(path, len(row) - row.count(None))
                rows.append([unescape(_as_text(cell)) for cell in row])
    return sheets


def _read_workbook(
    path: Path, data: bytes, expected: Sequence[str] | None, notes: list[str]
) -> Columns:
    try:
        sheets = _read_sheets(path, data)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets every zip and XML error through.
        raise InputError(
            f"{path} is a zip archive, but no readable .xlsx workbook ({error}). "
            "Unpack it, or save the table as .xlsx or CSV."
        ) from error
    found = {title: columns_of_grid(grid, expected) for title, grid in sheets.items()}
    tables = {title: table for title, table in found.items() if len(table) > 1 and table[0][1]}
    wanted = set(map(name_key, expected or ()))
    fitting = {
        title: table
        for title, table in tables.items()
        if wanted <= {name_key(name) for name, _ in table}
    }
    if len(fitting) > 1:
        raise InputError(
            f"{path} has several sheets with a table: {', '.join(map(repr, fitting))}. "
            "Save the one that you mean as a file of its own."
        )
    title, columns = next(iter((fitting or tables or found).items()), ("", []))
    if len(sheets) > 1:
        notes.append(f"Read the sheet {title!r}, one of {len(sheets)}.")
    return columns


def is_partitioned(folder: Path) -> bool:
    """Whether the folder holds Parquet files under names such as `label=pos/`."""
    return any(folder.glob("*=*/**/*.parquet"))


def _unpacked(path: Path, data: bytes) -> bytes:
    def only_file(names: list[str]) -> str | None:
        if "[Content_Types].xml" in names:  # A workbook.
            return None
        if len(names) != 1:
            raise InputError(f"{path} holds {len(names)} files: {names!r:.300}. Unpack the table.")
        return names[0]

    if data.startswith(ZIP) and not zipfile.is_zipfile(io.BytesIO(data)):
        return data  # Most likely a damaged workbook, which has a message of its own.
    file: io.BufferedReader = io.BufferedReader(io.BytesIO(data))
    try:
        stream = unpacking(file, only_file)
        data = data if stream is file else stream.read(limits.MAX_FILE_BYTES + 1)
    except DAMAGED as error:
        raise InputError(f"Cannot unpack {path} ({error}). Get a complete copy of it.") from error
    limits.check_size(path, len(data), "unpacks to over")
    return data


def _read_bytes(path: Path) -> bytes:
    try:
        limits.check_size(path, path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(limits.MAX_FILE_BYTES + 1)  # A pipe has no size until it is read.
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    limits.check_size(path, len(data), "has over")
    data = _unpacked(path, data)
    for start, problem in _UNREADABLE.items():
        if data.startswith(start):
            raise InputError(f"{path} {problem}.")
    return data


def read_table(path: str | Path, expected: Sequence[str] | None = ()) -> Table:
    """Read a table in any supported format, which is told from the content.

    `expected` names columns that the caller will ask for. It helps to find the header below a
    title, and the right sheet of a workbook. `None` says that there is no header, and the columns
    are then named 1, 2 and so on.
    """
    path = Path(path).expanduser()
    if path.is_dir() and not is_partitioned(path):
        raise InputError(f"{path} is a folder. Name a CSV, TSV, JSON Lines, Parquet or xlsx file.")
    data = None if path.is_dir() else _read_bytes(path)
    notes: list[str] = []
    is_parquet = data is None or data.startswith(b"PAR1\x15") or path.suffix.lower() == ".parquet"
    if data is None or is_parquet or data.startswith(b"ARROW1\0"):
        from inductive_bias.datasets_scripts.tables.arrow import read_arrow

        columns, class_names = read_arrow(path, data, "Parquet" if is_parquet else "Feather")
        table = Table(str(path), columns)
        table.class_names = class_names
    elif data.startswith(ZIP):
        return Table(str(path), _read_workbook(path, data, expected, notes), notes, typed=False)
    else:
        lines = decode(str(path), data, notes)
        del data
        first = next((line.lstrip() for line in lines if line.strip()), "")
        if path.suffix.lower() not in _JSON_SUFFIXES and not _JSON_START.match(first):
            columns = read_delimited(str(path), lines, expected, notes)
            return Table(str(path), columns, notes, typed=False)
        table = Table(str(path), read_json(str(path), lines), notes)
    if expected is None:
        raise InputError(f"{path} names its columns. Leave out --no-header.")
    return table
