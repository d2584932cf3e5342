"""The four regions, and the rows that every dataset, trainer and metric passes around."""

import hashlib
import json
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple


class Feature(StrEnum):
    TARGET = "target"
    SPURIOUS = "spurious"


class Region(StrEnum):
    BOTH = "both"
    NEITHER = "neither"
    S_ONLY = "s_only"
    T_ONLY = "t_only"

    @classmethod
    def of(cls, *, target: bool, spurious: bool) -> "Region":
        if target:
            return cls.BOTH if spurious else cls.T_ONLY
        return cls.S_ONLY if spurious else cls.NEITHER

    @property
    def target(self) -> bool:
        return self in (Region.BOTH, Region.T_ONLY)

    @property
    def spurious(self) -> bool:
        return self in (Region.BOTH, Region.S_ONLY)


class Row(NamedTuple):
    """`label` is t in a task, and the probed feature in a probing set."""

    sentence: str
    label: int
    region: Region
    second_sentence: str | None = None


class NewRow(NamedTuple):
    """A row of `test_new`, in a construction that training never shows."""

    row: Row
    construction: str


class Splits(NamedTuple):
    train: tuple[Row, ...]
    validation: tuple[Row, ...]
    test: tuple[Row, ...]


def content_hash(*row_sets: Iterable[Row | NewRow]) -> str:
    """A fingerprint of the rows and their order, the same on any machine."""
    text = json.dumps([list(rows) for rows in row_sets], separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:16]
