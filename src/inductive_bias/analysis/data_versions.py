"""Results on rows that a later version of a built-in pair has replaced."""

from collections.abc import Sequence

from packaging.version import InvalidVersion, Version

from inductive_bias.datasets_scripts.registry import PAIRS
from inductive_bias.records import Record

_FIRST_VERSION = "1.0.0"


def is_superseded(pair: str, data_version: str) -> bool:
    if pair not in PAIRS or PAIRS[pair].version == data_version:
        return False
    try:
        return Version(data_version) < Version(PAIRS[pair].version)
    except InvalidVersion:
        return True


def generations(records: Sequence[Record]) -> list[list[Record]]:
    """The records on superseded rows apart from those on revised rows.

    A pair that was never revised has the same rows in both, so its records go with each.
    """
    old, new, either = [], [], []
    for record in records:
        job = record.job
        if is_superseded(job.pair, job.data_version):
            old.append(record)
        elif job.pair in PAIRS and job.data_version != _FIRST_VERSION:
            new.append(record)
        else:
            either.append(record)
    return [part + either for part in (new, old) if part] or [either]
