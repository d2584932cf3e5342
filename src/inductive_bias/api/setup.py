"""`ib setup`: make the datasets and the metric loadable with no network and no import of ours."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from inductive_bias.datasets_scripts.registry import DATASETS, LOCAL_NAMESPACE, dataset_named
from inductive_bias.datasets_scripts.splits import check_rate

if TYPE_CHECKING:
    from inductive_bias.cards.terminal.setups import SetupResults


def setup(
    directory: str | os.PathLike[str] = ".",
    datasets: Sequence[str] | None = None,
    *,
    rates: float | Iterable[float] = (),
) -> "SetupResults":
    """Write `ib/<dataset>` and `mdl_probe` in `directory`, and copy them into the caches.

    Without `datasets`, it writes all but the large ones. `rates` are prepared beside the paper's.
    Running it again brings the folders up to date, and keeps the rates that were added before.
    """
    from inductive_bias.cards.hub.local_dataset import dataset_output, write_dataset
    from inductive_bias.cards.terminal.setups import SetupResults
    from inductive_bias.metrics.export import METRIC_NAME, install_metric, metric_output

    root = Path(directory).expanduser()
    if datasets is None:
        datasets = [name for name, dataset in DATASETS.items() if not dataset.large]
    names = [datasets] if isinstance(datasets, str) else datasets
    added = list(rates) if isinstance(rates, Iterable) and not isinstance(rates, str) else [rates]
    folders = {root / LOCAL_NAMESPACE / name: dataset_named(name) for name in names}
    for folder, dataset in folders.items():
        dataset_output(folder).check()
        for pair in dataset.pairs:
            for rate in added:
                check_rate(pair, rate, pair.sizes.train)
    metric_output(root / METRIC_NAME).check()
    prepared = [
        write_dataset(dataset, folder, added)
        for folder, dataset in tqdm(folders.items(), desc="datasets", disable=None, leave=False)
    ]
    install_metric(root)
    return SetupResults([*folders, root / METRIC_NAME], prepared)
