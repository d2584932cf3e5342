"""Where stored results come from: folders, Hub repos, and those that ship with the package."""

import os
import sys
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from inductive_bias.analysis.entries import Entry, without_audits
from inductive_bias.analysis.ranking import Table, rank
from inductive_bias.analysis.suite_checks import entry_faults, misfiled_keys
from inductive_bias.cards.score_words import failed_checks
from inductive_bias.errors import InputError, OperationError
from inductive_bias.files import check_writable
from inductive_bias.records import FinetuneRecord, Record
from inductive_bias.records.shipped import SHIPPED_RESULTS
from inductive_bias.records.store import Store, each_once, read_records, warn_of_differences

Folders = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
RESULTS_REPO = "inductive-bias-results"


def as_names(names: Folders) -> list[str]:
    named = [names] if isinstance(names, str | os.PathLike) else names
    return list(dict.fromkeys(os.fspath(name) for name in named))


def output_folder(out: str | os.PathLike[str]) -> Path:
    folder = Path(out).expanduser()
    check_writable(folder)
    return folder


def results_repo_id(name: str) -> str:
    """A namespace alone means its default results repo."""
    return name if "/" in name else f"{name}/{RESULTS_REPO}"


def _download(name: str) -> Path:
    from inductive_bias.cards.hub.client import download_records

    name, _, revision = name.partition("@")
    return download_records(results_repo_id(name), revision or None)


def _hub_records(name: str, folder: Path) -> list[Record]:
    try:
        records = Store(folder).records()
    except InputError as error:
        raise InputError(f"The Hub repo {name} has a record that cannot be read: {error}") from None
    if not records:
        raise InputError(f"The Hub repo {name} has no results. `ib push results` makes one.")
    return records


class Sources:
    """What a command was told to read. Naming nothing means the results that ship."""

    def __init__(self, folders: Folders, hub: Folders = (), include_shipped: bool = False) -> None:
        self.folders = [Path(folder).expanduser() for folder in as_names(folders)]
        self.hub, self.include_shipped = as_names(hub), include_shipped
        reads_shipped = include_shipped or not (self.folders or self.hub)
        self._local_folders = [SHIPPED_RESULTS] * reads_shipped + self.folders

    @cached_property
    def _local(self) -> list[Record]:
        return read_records(self._local_folders)

    @cached_property
    def _downloads(self) -> dict[str, Path]:
        return {name: _download(name) for name in self.hub}

    def submissions_repo(self, otherwise: str = "OWNER") -> str:
        """Where a page tells its readers to send results: the first repo that it was built from."""
        return results_repo_id(self.hub[0].partition("@")[0] if self.hub else otherwise)

    def records(self) -> list[Record]:
        """Each job once. Anyone may add to a Hub repo, so its records never displace one's own."""
        if not self.hub:
            return self._local
        own = {record.job.key: record for record in self._local}
        found = (record for each in self._downloads.items() for record in _hub_records(*each))
        remote = {record.job.key: record for record in each_once(found)}
        warn_of_differences(((own[key], remote[key]) for key in own.keys() & remote), "local")
        return [record for _, record in sorted((remote | own).items())]

    def tables(self, *, check_all: bool = False) -> list[Table]:
        """Others can add to a Hub repo, so its entries on a suite must pass `submit`'s checks."""
        records = without_audits(self.records())
        if not any(isinstance(record, FinetuneRecord) for record in records):
            raise InputError(
                "These results hold only probes or audits, and a leaderboard ranks fine-tunes. "
                "Use `ib run` to measure some, or `ib report` to see the probes."
            )
        trusted = set() if check_all else set(map(id, self._local))
        misfiled = misfiled_keys([*self._downloads.values(), *self._local_folders * check_all])

        def check(entry: Entry) -> list[str]:
            is_own = trusted.issuperset(map(id, entry.records))
            return [] if is_own else entry_faults(entry, misfiled)

        tables = rank(records, check)
        failures = failed_checks(tables, unfinished_too=check_all)
        if failures and check_all:
            raise OperationError("\n".join(failures))
        for failure in failures:
            print(f"{failure} It is not ranked.", file=sys.stderr)
        return tables
