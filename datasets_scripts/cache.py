"""Copies of an export, where `load_dataset` looks when the Hub does not serve that name."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import datasets
import pyarrow
import pyarrow.parquet

from inductive_bias.datasets_scripts.export import ConfigEntry


def seed_cache(
    repo_id: str, version: str, rows_hash: str, exported: Path, configs: Sequence[ConfigEntry]
) -> None:
    """Cache each config's splits, and remove what an earlier seeding left of other rows.

    The configs share one hash. Only then does `datasets` ask which one is meant, and not take the
    latest, when it is given none.
    """
    entries = [_CacheEntry(repo_id, version, rows_hash, exported, config) for config in configs]
    # A cache is laid out as <dataset>/<config>/<version>/<hash>.
    for info in Path(entries[0].cache_dir).parents[2].glob("*/*/*/dataset_info.json"):
        folder = info.parent
        outdated = folder.parts[-2:] != (version, rows_hash)
        if (
            outdated
            and datasets.DatasetInfo.from_directory(str(folder)).builder_name == entries[0].name
        ):
            shutil.rmtree(folder)
    bars_were_on = not datasets.are_progress_bars_disabled()
    datasets.disable_progress_bars()
    try:
        for entry in entries:
            entry.download_and_prepare()
    finally:
        if bars_were_on:
            datasets.enable_progress_bars()


class _CacheEntry(datasets.ArrowBasedBuilder):  # type: ignore[misc]
    """Copies whole tables, which is far quicker than a row-by-row builder.

    Its name marks the entries that are ours to remove, those of earlier releases too.
    """

    def __init__(
        self, repo_id: str, version: str, rows_hash: str, exported: Path, config: ConfigEntry
    ) -> None:
        self._files = {file["split"]: exported / file["path"] for file in config["data_files"]}
        # Set here, because a version among the config's options would change the config's id.
        self.VERSION = datasets.Version(version)
        super().__init__(
            config_name=config["config_name"],
            repo_id=repo_id,
            dataset_name=repo_id.partition("/")[2],
            hash=rows_hash,
        )

    def _info(self) -> datasets.DatasetInfo:
        schema = pyarrow.parquet.read_schema(self._files["train"])
        return datasets.DatasetInfo(features=datasets.Features.from_arrow_schema(schema))

    def _split_generators(self, dl_manager: object) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(name, gen_kwargs={"split": name}) for name in self._files]

    def _generate_tables(self, split: str) -> Iterator[tuple[int, pyarrow.Table]]:
        with pyarrow.parquet.ParquetFile(self._files[split]) as file:
            yield 0, file.read()
