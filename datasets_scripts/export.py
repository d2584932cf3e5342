"""Configs as Parquet files, which plain `load_dataset` reads."""

from collections.abc import Iterable, Sequence
from typing import NotRequired, TypedDict

import pyarrow
import pyarrow.parquet

from inductive_bias.datasets_scripts.builders import example_of, features_of
from inductive_bias.datasets_scripts.configs import Config
from inductive_bias.rows import NewRow, Row, content_hash

ANY_HASH = "[0-9a-f]" * 16
"""The glob of the hash in a file's name."""


class ConfigEntry(TypedDict):
    """One of a card's `configs:`. Each of its `data_files` has a `split` and a `path`."""

    config_name: str
    version: NotRequired[str]
    data_files: list[dict[str, str]]
    default: NotRequired[bool]


def export(
    configs: Iterable[Config], folder: str = "data/{pair}"
) -> tuple[list[ConfigEntry], dict[str, bytes]]:
    """The card's entries, and the files that they name.

    A file's name holds the hash of its rows, because `datasets` would otherwise serve cached rows
    for a rewritten file. It also lets a pair's rates share one test file.
    """
    entries: list[ConfigEntry] = []
    files = {}
    for config in configs:
        pair, listed = config.pair, []
        for split, rows in config.splits().items():
            path = f"{folder.format(pair=pair.short_name)}/{split}-{content_hash(rows)}.parquet"
            if path not in files:
                files[path] = _parquet(rows, config)
            listed.append({"split": split, "path": path})
        entries.append({"config_name": config.name, "version": pair.version, "data_files": listed})
    return entries, files


def _parquet(rows: Sequence[Row | NewRow], config: Config) -> bytes:
    table = pyarrow.Table.from_pylist(list(map(example_of, rows)), features_of(config).arrow_schema)
    sink = pyarrow.BufferOutputStream()
    pyarrow.parquet.write_table(table, sink, compression="zstd")
    return bytes(sink.getvalue())
