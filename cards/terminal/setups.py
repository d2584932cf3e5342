"""What `setup` returns: a summary when printed, and plain data from `to_dict()`."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from inductive_bias.cards import wording
from inductive_bias.cards.terminal.json_values import JSON_FORMAT_VERSION, JsonObject, as_json
from inductive_bias.cards.terminal.text_tables import grid
from inductive_bias.datasets_scripts.registry import DATASETS


@dataclass(frozen=True)
class PreparedDataset:
    name: str
    """What `load_dataset` takes, such as "ib/sva"."""
    version: str
    rates: tuple[float, ...]
    configs: tuple[str, ...]
    has_test_new: bool


class SetupResults(list[Path]):
    """The folders that were written."""

    def __init__(self, folders: Iterable[Path], datasets: Sequence[PreparedDataset]) -> None:
        super().__init__(folders)
        self.datasets = tuple(datasets)

    def to_dict(self) -> JsonObject:
        return as_json(
            {
                "format_version": JSON_FORMAT_VERSION,
                "folders": list(map(str, self)),
                "datasets": list(map(asdict, self.datasets)),
            }
        )

    def __repr__(self) -> str:
        rows = [["dataset", "data version", "rates", "configs", "test_new"]]
        rows += [
            [
                found.name,
                found.version,
                wording.rates_words(found.rates),
                str(len(found.configs)),
                "yes" if found.has_test_new else "no",
            ]
            for found in self.datasets
        ]
        examples = [
            f'  datasets.load_dataset("{found.name}", "{config}")'
            for found in self.datasets
            for config in found.configs
            if config.endswith("_rate0.1")
        ]
        written = {folder.name for folder in self}
        left_out = [name for name in DATASETS if DATASETS[name].large and name not in written]
        return "\n".join(
            [
                *(f"Wrote {folder}" for folder in self),
                "",
                *grid(rows, text_columns=3),
                "",
                f"These calls now work offline, in {wording.plain(self[-1].parent.resolve())}:",
                *examples[:1],
                '  evaluate.load("mdl_probe")',
                "The short name ib/... is safe only there, or with HF_HUB_OFFLINE=1. Elsewhere",
                "`datasets` asks the Hub first, whose namespace ib is not this project's. So from",
                "another folder, give the dataset's whole path.",
                "For another rate, run this again with --rates, such as --rates 0.3.",
                *(f"For ib/{name}, run this again with --datasets {name}." for name in left_out),
            ]
        )
