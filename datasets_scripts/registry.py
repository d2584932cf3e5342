"""From the names that users type to datasets and pairs."""

import os
from collections.abc import Sequence
from pathlib import Path

from inductive_bias.datasets_scripts.grammars import gap, nli, npi, sentiment, structure, sva, toy
from inductive_bias.datasets_scripts.pairs import Dataset, Pair
from inductive_bias.errors import InputError, unknown_name

_GRAMMARS = (sva, npi, gap, toy, structure, nli, sentiment)
DATASETS: dict[str, Dataset] = {each.DATASET.name: each.DATASET for each in _GRAMMARS}
PAIRS = {pair.name: pair for dataset in DATASETS.values() for pair in dataset.pairs}
BUILT_IN = tuple(DATASETS)
LOCAL_NAMESPACE = "ib"
"""The folder that `ib setup` writes. The Hub's namespace of that name is not this project's."""

_NATURAL = (*sva.DATASET.pairs, *npi.DATASET.pairs, *gap.DATASET.pairs)
"""The paper's 20 pairs, whatever is added later."""
# These mean something else to `--pairs` or to `ib push`.
_RESERVED = ("natural", "all", "custom", "datasets", "metric", "models", "results", "leaderboard")


def register_dataset(dataset: Dataset) -> Dataset:
    """Let every function take its name and its pairs'. It replaces one registered before."""
    if dataset.name in (*_RESERVED, *BUILT_IN):
        raise InputError(f"The name {dataset.name!r} is taken. Give the dataset another.")
    for pair in DATASETS.get(dataset.name, dataset).pairs:
        PAIRS.pop(pair.name, None)
    DATASETS[dataset.name] = dataset
    PAIRS.update({pair.name: pair for pair in dataset.pairs})
    return dataset


def dataset_named(name: str) -> Dataset:
    if name not in DATASETS:
        raise unknown_name("dataset", name, DATASETS)
    return DATASETS[name]


def resolve_pairs(names: Sequence[str | os.PathLike[str]]) -> list[Pair]:
    """Each name is a pair, a dataset, "natural", "all", or the path of a user's own pair."""
    groups = {
        **{name: dataset.pairs for name, dataset in DATASETS.items()},
        "natural": _NATURAL,
        "all": list(PAIRS.values()),
        **{name: [pair] for name, pair in PAIRS.items()},
    }
    chosen: dict[str, Pair] = {}
    for name in [names] if isinstance(names, str | os.PathLike) else names:
        for pair in groups.get(os.fspath(name)) or [_own_pair(os.fspath(name), list(groups))]:
            if chosen.setdefault(pair.name, pair).version != pair.version:
                raise InputError(f"Two different files would both be {pair.name}. Rename one.")
    if not chosen:
        raise InputError(f"Name at least one pair. Choose from: {', '.join(groups)}.")
    return list(chosen.values())


def _own_pair(name: str, known_names: Sequence[str]) -> Pair:
    path = Path(name).expanduser()
    if path.is_file():
        from inductive_bias.datasets_scripts.own_pairs import load_pair

        return load_pair(path)
    if path.suffix and name.partition("/")[0] not in DATASETS:
        raise InputError(f"There is no file {name!r}. A pair of your own is a .py file or a table.")
    raise unknown_name("pair", name, known_names)
