"""`ib setup`: make the datasets and the metric loadable with no network and no import of ours."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from inductive_bias.datasets_scripts.registry import DATASETS, LOCAL_NAMESPACE, resolve_pairs
from inductive_bias.datasets_scripts.splits import check_rate
from inductive_bias.errors import unknown_name

if TYPE_CHECKING:
    from inductive_bias.cards.terminal.setups import SetupResults

# toy has 200,000 training rows in each of 28 configs, so it is written only when asked for.
DEFAULT_DATASETS = ("sva", "npi", "gap")


def setup(
    directory: str | os.PathLike[str] = ".",
    datasets: Sequence[str] = DEFAULT_DATASETS,
    *,
    rates: float | Iterable[float] = (),
) -> "SetupResults":
    """Write `ib/<dataset>` and `mdl_probe` in `directory`, and copy them into the caches.

    `rates` are prepared beside the paper's. Running it again brings the folders up to date, and
    keeps the rates that were added before.
    """
    from inductive_bias.cards.hub.local_dataset import dataset_output, write_dataset
    from inductive_bias.cards.terminal.setups import SetupResults
    from inductive_bias.metrics.export import METRIC_NAME, install_metric, metric_output

    root = Path(directory).expanduser()
    names = [datasets] if isinstance(datasets, str) else datasets
    added = list(rates) if isinstance(rates, Iterable) and not isinstance(rates, str) else [rates]
    folders = {name: root / LOCAL_NAMESPACE / name for name in names}
    for name, folder in folders.items():
        if name not in DATASETS:
            raise unknown_name("dataset", name, DATASETS)
        dataset_output(folder).check()
        for pair in resolve_pairs([name]):
            for rate in added:
                check_rate(pair, rate, pair.sizes.train)
    metric_output(root / METRIC_NAME).check()
    prepared = [
        write_dataset(name, folder, f"{LOCAL_NAMESPACE}/{name}", added)
        for name, folder in tqdm(folders.items(), desc="datasets", disable=None, leave=False)
    ]
    install_metric(root)
    return SetupResults([*folders.values(), root / METRIC_NAME], prepared)
