"""From the names that users type to pairs."""

import os
from collections.abc import Sequence
from pathlib import Path

from inductive_bias.datasets_scripts.grammars import gap, npi, sva, toy
from inductive_bias.datasets_scripts.pairs import Pair
from inductive_bias.errors import InputError, unknown_name

LOCAL_NAMESPACE = "ib"
"""The folder that `ib setup` writes. The Hub's namespace of that name is not this project's."""
DATASETS = ("sva", "npi", "gap", "toy")
PAIRS = {pair.name: pair for grammar in (sva, npi, gap, toy) for pair in grammar.PAIRS}

_GROUPS = {
    **{name: [pair for pair in PAIRS.values() if pair.dataset == name] for name in DATASETS},
    "natural": [pair for pair in PAIRS.values() if pair.dataset != "toy"],
    "all": list(PAIRS.values()),
    **{name: [pair] for name, pair in PAIRS.items()},
}


def resolve_pairs(names: Sequence[str | os.PathLike[str]]) -> list[Pair]:
    """Each name is a pair, a dataset, "natural", "all", or the path of a user's own pair."""
    chosen: dict[str, Pair] = {}
    for name in [names] if isinstance(names, str | os.PathLike) else names:
        for pair in _resolve(os.fspath(name)):
            if chosen.setdefault(pair.name, pair).version != pair.version:
                raise InputError(f"Two different files would both be {pair.name}. Rename one.")
    if not chosen:
        raise InputError(f"Name at least one pair. Choose from: {', '.join(_GROUPS)}.")
    return list(chosen.values())


def _resolve(name: str) -> list[Pair]:
    if name in _GROUPS:
        return _GROUPS[name]
    path = Path(name).expanduser()
    if path.is_file():
        from inductive_bias.datasets_scripts.own_pairs import load_pair

        return [load_pair(path)]
    if path.suffix and name.partition("/")[0] not in DATASETS:
        raise InputError(f"There is no file {name!r}. A pair of your own is a .py file or a table.")
    raise unknown_name("pair", name, _GROUPS)
