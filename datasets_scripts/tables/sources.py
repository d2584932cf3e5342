"""A table from whatever the user has: a file, a dataset's name, or an object in memory."""

import os
import re
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path

from inductive_bias.datasets_scripts.tables.grid import ClassNames
from inductive_bias.datasets_scripts.tables.limits import MAX_FILE_BYTES, check_size, check_width
from inductive_bias.datasets_scripts.tables.reader import Table, is_partitioned, read_table
from inductive_bias.errors import InputError, unknown_name

SAMPLES = {"sample:reviews": Path(str(files("inductive_bias"))) / "samples" / "reviews.csv"}
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
_FILE_NAME = re.compile(
    r".*\.(csv|tsv|txt|tab|jsonl?|ndjson|parquet|feather|arrow|xlsx?|gz|bz2|xz|zst|lz4|zip)",
    re.IGNORECASE,
)


def _load(name: str, config: str | None) -> object:
    import datasets

    from inductive_bias.datasets_scripts.builders import load_rows

    try:
        if any((Path(name) / marker).exists() for marker in ("state.json", "dataset_dict.json")):
            return datasets.load_from_disk(name)
        return load_rows(name, config)
    except Exception as error:  # Each loader and the Hub's client has errors of its own.
        reason = " ".join(str(error).split())[:400]
        raise InputError(
            f"{name!r} is no file, and does not load as a dataset ({reason}). Check the name."
        ) from error


def _table_of_dataset(source: str, dataset: object, split: str | None, usual_split: str) -> Table:
    import datasets

    if isinstance(dataset, datasets.DatasetDict):
        names = list(map(str, dataset))
        split = split or (names[0] if len(names) == 1 else usual_split)
        if split not in names:
            raise unknown_name("split", split, names)
        source, dataset = f"{source} ({split})", dataset[split]
    if not isinstance(dataset, datasets.Dataset):
        raise InputError("A stream cannot be audited. Pass `list(dataset.take(100_000))`.")
    check_width(source, len(dataset.features))
    # A list's kind is that of its items.
    kinds = {name: getattr(kind, "feature", kind) for name, kind in dataset.features.items()}
    plain = [
        name for name in kinds if isinstance(kinds[name], datasets.Value | datasets.ClassLabel)
    ]
    arrow = dataset.select_columns(plain).with_format("arrow")[:]
    if arrow.nbytes > MAX_FILE_BYTES:  # Embeddings and token ids are not worth a refusal.
        short = [n for n in plain if kinds[n] is dataset.features[n] or hasattr(kinds[n], "names")]
        arrow = arrow.select(short)
    check_size(source, arrow.nbytes)
    columns = arrow.to_pydict()
    class_names = {n: kinds[n].names for n in columns if isinstance(kinds[n], datasets.ClassLabel)}
    for name, names in class_names.items():
        named = dict(enumerate(names)).get  # Unlabelled rows have the number -1, and get no name.
        columns[name] = [
            list(map(named, cell)) if isinstance(cell, list) else named(cell)
            for cell in columns[name]
        ]
    table = Table(source, list(columns.items()))
    table.class_names = class_names
    return table


def _columns_of_object(data: object) -> Mapping[str, Sequence[object]]:
    if hasattr(data, "notna") and hasattr(data, "astype") and hasattr(data, "columns"):
        return dict(data.astype(object).where(data.notna(), None).to_dict("list"))
    if isinstance(data, Mapping) and not any(
        isinstance(cells, str) or not hasattr(cells, "__len__") for cells in data.values()
    ):
        return {name: list(cells) for name, cells in data.items()}
    if isinstance(data, Sequence) and all(isinstance(row, Mapping) for row in data):
        names = dict.fromkeys(name for row in data for name in row)
        return {name: [row.get(name) for row in data] for name in names}
    raise InputError(
        f"Cannot audit this {type(data).__name__}. Pass a path, a dataset or its name, a pandas "
        "DataFrame, a list of rows as dicts, or a dict of columns."
    )


def is_dataset(data: object) -> bool:
    if not isinstance(data, str | os.PathLike):
        return any(kind.__module__.startswith("datasets.") for kind in type(data).__mro__)
    path = Path(data).expanduser()
    if path.exists() or not isinstance(data, str):
        return path.is_dir() and not is_partitioned(path)
    return bool(_HUB_NAME.fullmatch(data)) and not _FILE_NAME.fullmatch(data)


def open_table(
    data: object,
    expected: Sequence[str] | None,
    config: str | None,
    split: str | None,
    usual_split: str = "train",
) -> tuple[Table, ClassNames]:
    """`expected` is as for `read_table`."""
    name = str(os.fspath(data)) if isinstance(data, str | os.PathLike) else None
    if expected is None and (is_dataset(data) or name is None):
        raise InputError("--no-header is for CSV, TSV and xlsx files. Leave it out.")
    if is_dataset(data):
        dataset = data if name is None else _load(os.path.expanduser(name), config)  # noqa: PTH111
        table = _table_of_dataset(name or "the dataset", dataset, split, usual_split)
    elif config or split:
        raise InputError(
            "--config, --split and --test-split are for datasets. Leave them out for a table."
        )
    elif name is None:
        columns = [(str(key), cells) for key, cells in _columns_of_object(data).items()]
        table = Table("the test table" if usual_split == "test" else "the table", columns)
    else:
        table = read_table(SAMPLES.get(name, name), expected)
        table.source = name
    return table, table.class_names
