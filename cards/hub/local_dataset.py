"""A dataset in a folder on this machine: its files, its card and its cached copy."""

from collections.abc import Iterable
from pathlib import Path

from inductive_bias.cards.hub.contents import README
from inductive_bias.cards.hub.dataset_card import dataset_card
from inductive_bias.cards.terminal.setups import PreparedDataset
from inductive_bias.datasets_scripts.cache import seed_cache
from inductive_bias.datasets_scripts.configs import rates_named_in, standard_configs
from inductive_bias.datasets_scripts.export import ANY_HASH, export
from inductive_bias.datasets_scripts.pairs import Dataset
from inductive_bias.datasets_scripts.registry import LOCAL_NAMESPACE
from inductive_bias.datasets_scripts.splits import TEST_NEW
from inductive_bias.outputs import Output
from inductive_bias.records import fingerprint
from inductive_bias.rows import Splits


def dataset_output(folder: Path) -> Output:
    globs = (f"data/*/{split}-{ANY_HASH}.parquet" for split in (*Splits._fields, TEST_NEW))
    exported = {path for glob in globs for path in folder.glob(glob)}
    ours = exported | {folder / README} if exported else set()
    return Output(folder, [README], ["data/*/*.parquet"], ours.__contains__)


def _prepared_rates(card: Path) -> list[float]:
    lines = card.read_text("utf-8", errors="replace").splitlines() if card.exists() else []
    return rates_named_in(line.partition("config_name:")[2].strip() for line in lines)


def write_dataset(dataset: Dataset, folder: Path, more_rates: Iterable[float]) -> PreparedDataset:
    rates = [*_prepared_rates(folder / README), *more_rates]
    entries, files = export(standard_configs(dataset.pairs, rates))
    card = dataset_card(dataset, entries, "path/to/this/folder")
    dataset_output(folder).write({**files, README: card})
    # Added rates stay out of the hash, so that one set-up does not evict another's.
    standard = {config.name for config in standard_configs(dataset.pairs)}
    rows_hash = fingerprint([entry for entry in entries if entry["config_name"] in standard])
    repo_id, version = f"{LOCAL_NAMESPACE}/{dataset.name}", dataset.pairs[0].version
    seed_cache(repo_id, version, rows_hash, folder, entries)
    names = tuple(entry["config_name"] for entry in entries)
    has_test_new = any(pair.has_test_new for pair in dataset.pairs)
    return PreparedDataset(repo_id, version, tuple(rates_named_in(names)), names, has_test_new)
