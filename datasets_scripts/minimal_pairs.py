"""Files of good and bad sentences, in BLiMP's form, for transfer checks."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from inductive_bias.datasets_scripts.tables.reader import read_table
from inductive_bias.errors import InputError
from inductive_bias.records import fingerprint


@dataclass(frozen=True)
class MinimalPairs:
    name: str
    good: tuple[str, ...]
    bad: tuple[str, ...]

    @property
    def content_hash(self) -> str:
        return fingerprint([self.good, self.bad])


def _read(path: Path) -> MinimalPairs:
    table = read_table(path)
    good, bad = (
        tuple(" ".join(text.split()) for text in table.column(name))
        for name in ("sentence_good", "sentence_bad")
    )
    for number, pair in enumerate(zip(good, bad, strict=True), start=1):
        if not all(pair):
            raise InputError(f"Pair {number} of {path} lacks a sentence. Fill it in or remove it.")
    return MinimalPairs(path.stem, good, bad)


def read_minimal_pairs(paths: Iterable[str]) -> list[MinimalPairs]:
    files: dict[str, MinimalPairs] = {}
    for path in paths:
        pairs = _read(Path(path))
        if files.setdefault(pairs.name, pairs) != pairs:
            raise InputError(f"Two transfer files are both named {pairs.name}. Rename one.")
    return list(files.values())
