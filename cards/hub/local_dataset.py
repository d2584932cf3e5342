"""A built-in dataset in a folder on this machine: its files, its card and its cached copy."""

from collections.abc import Iterable
from pathlib import Path

from inductive_bias.cards.hub.dataset_card import dataset_card
from inductive_bias.cards.terminal.setups import PreparedDataset
from inductive_bias.datasets_scripts.configs import rates_named_in
from inductive_bias.datasets_scripts.export import cache_export, export_dataset, exported_files
from inductive_bias.files import write_atomically
from inductive_bias.outputs import Output

_CARD = "README.md"


def dataset_output(folder: Path) -> Output:
    def looks_ours(path: Path) -> bool:
        files = exported_files(folder)
        return bool(files) if path.name == _CARD else path in files

    return Output(folder, [_CARD], ["data/*/*.parquet"], looks_ours)


def _prepared_rates(card: Path) -> list[float]:
    lines = card.read_text("utf-8", errors="replace").splitlines() if card.exists() else []
    return rates_named_in(line.partition("config_name:")[2].strip() for line in lines)


def write_dataset(
    dataset: str, folder: Path, repo_id: str, more_rates: Iterable[float]
) -> PreparedDataset:
    rates = [*_prepared_rates(folder / _CARD), *more_rates]
    with dataset_output(folder).writing() as staged:
        configs = export_dataset(dataset, staged, rates)
        write_atomically(staged / _CARD, str(dataset_card(dataset, configs, "path/to/this/folder")))
    cache_export(dataset, folder, configs, repo_id)
    names = tuple(config["config_name"] for config in configs)
    return PreparedDataset(repo_id, configs[0]["version"], tuple(rates_named_in(names)), names)
