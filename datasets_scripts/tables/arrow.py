"""Parquet, as a file or as a folder of partitions, and Feather."""

import json
from pathlib import Path

import pyarrow
from pyarrow import dataset

from inductive_bias.datasets_scripts.tables.grid import ClassNames, Columns
from inductive_bias.datasets_scripts.tables.limits import check_size, check_width
from inductive_bias.errors import InputError


def _class_names(schema: pyarrow.Schema) -> ClassNames:
    """`datasets` writes them into the files that it saves."""
    try:
        features = json.loads((schema.metadata or {})[b"huggingface"])["info"]["features"]
        return {name: list(kind["names"]) for name, kind in features.items() if "names" in kind}
    except (KeyError, TypeError, ValueError):
        return {}


def _scanner(path: Path, data: bytes | None, kind: str) -> dataset.Scanner:
    if data is None:
        source = dataset.dataset(path, format="parquet", partitioning="hive")
        parts = list(source.get_fragments())
    else:
        form = dataset.ParquetFileFormat() if kind == "Parquet" else dataset.IpcFileFormat()
        source = form.make_fragment(pyarrow.py_buffer(data))
        parts = [source] if kind == "Parquet" else []
    size = sum(group.total_byte_size for part in parts for group in part.row_groups)
    check_size(path, size, "unpacks to")
    return source.scanner(batch_size=4096)


def read_arrow(path: Path, data: bytes | None, kind: str) -> tuple[Columns, ClassNames]:
    """`kind` is Parquet or Feather. Without `data`, `path` is a folder."""
    try:
        scanner = _scanner(path, data, kind)
        schema = scanner.dataset_schema
        check_width(path, len(schema))
        columns: list[list[object]] = [[] for _ in schema]
        size = 0
        for batch in scanner.to_batches():
            size += batch.nbytes
            check_size(path, size, "unpacks to over")
            for cells, part in zip(columns, batch.columns, strict=True):
                cells += part.to_pylist()
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path} is a damaged {kind} file ({error}). Export it again.") from error
    return list(zip(schema.names, columns, strict=True)), _class_names(schema)
