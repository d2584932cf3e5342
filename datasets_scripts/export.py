"""The built-in datasets in the two forms that plain `load_dataset` reads: Parquet and its cache."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import datasets
import pyarrow
import pyarrow.parquet

from inductive_bias.datasets_scripts.builders import example_of, features_of
from inductive_bias.datasets_scripts.configs import Config, standard_configs
from inductive_bias.datasets_scripts.registry import DATASETS, resolve_pairs
from inductive_bias.errors import unknown_name
from inductive_bias.files import write_atomically
from inductive_bias.rows import Row, content_hash

_OUR_FILE = re.compile(r"(train|validation|test)-[0-9a-f]{16}\.parquet")


def export_dataset(dataset: str, folder: Path) -> list[dict[str, Any]]:
    """Write every standard config under `folder/data`, and return the card's `configs:` entries.

    A file's name holds the hash of its rows, because `datasets` would otherwise serve cached rows
    for a rewritten file. It also lets a pair's rates share one test file.
    """
    entries: list[dict[str, Any]] = []
    written: set[str] = set()
    for config in _configs(dataset):
        data_files = []
        for split, rows in config.splits().items():
            path = f"data/{config.pair.short_name}/{split}-{content_hash(rows)}.parquet"
            if path not in written:
                write_atomically(folder / path, _parquet(rows))
                written.add(path)
            data_files.append({"split": split, "path": path})
        entries.append({"config_name": config.name, "data_files": data_files})
    return entries


def exported_files(folder: Path) -> list[Path]:
    """What this or any earlier export wrote in `folder`."""
    return [path for path in folder.glob("data/*/*.parquet") if _OUR_FILE.fullmatch(path.name)]


def seed_cache(dataset: str, folder: Path, entries: Sequence[dict[str, Any]], repo_id: str) -> None:
    """Put an export where `load_dataset(repo_id)` looks when the Hub does not serve that name."""
    version = _configs(dataset)[0].pair.version
    bars_were_on = not datasets.are_progress_bars_disabled()
    datasets.disable_progress_bars()
    try:
        for entry in entries:
            files = {file["split"]: folder / file["path"] for file in entry["data_files"]}
            builder = _CacheEntry(files, version, entry["config_name"], repo_id)
            builder.download_and_prepare()
            # Of several cached versions `datasets` takes the one touched last.
            os.utime(builder.cache_dir)
    finally:
        if bars_were_on:
            datasets.enable_progress_bars()


def _configs(dataset: str) -> list[Config]:
    if dataset not in DATASETS:
        raise unknown_name("dataset", dataset, DATASETS)
    return standard_configs(resolve_pairs([dataset]))


def _parquet(rows: Sequence[Row]) -> bytes:
    schema = features_of(rows).arrow_schema
    sink = pyarrow.BufferOutputStream()
    table = pyarrow.Table.from_pylist(list(map(example_of, rows)), schema=schema)
    pyarrow.parquet.write_table(table, sink, compression="zstd")
    return bytes(sink.getvalue())


class _CacheEntry(datasets.ArrowBasedBuilder):  # type: ignore[misc]
    """Copies whole tables, which is far quicker than a row-by-row builder."""

    def __init__(self, files: dict[str, Path], version: str, name: str, repo_id: str) -> None:
        self._files = files
        # Set here, because a version among the config's options would change the config's id.
        self.VERSION = datasets.Version(version)
        super().__init__(
            config_name=name,
            repo_id=repo_id,
            dataset_name=repo_id.partition("/")[2],
            hash="".join(path.stem.partition("-")[2] for path in files.values()),
        )

    def _info(self) -> datasets.DatasetInfo:
        schema = pyarrow.parquet.read_schema(self._files["train"])
        return datasets.DatasetInfo(features=datasets.Features.from_arrow_schema(schema))

    def _split_generators(self, dl_manager: object) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(name, gen_kwargs={"split": name}) for name in self._files]

    def _generate_tables(self, split: str) -> Iterator[tuple[int, pyarrow.Table]]:
        with pyarrow.parquet.ParquetFile(self._files[split]) as file:
            yield 0, file.read()
