"""Where stored results come from: folders, Hub repos, and those that ship with the package."""

import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from inductive_bias.analysis.entries import Entry, without_audits
from inductive_bias.analysis.ranking import Table, rank
from inductive_bias.analysis.suite_checks import entry_faults, misfiled_keys
from inductive_bias.cards.score_words import unranked_words
from inductive_bias.errors import InputError, OperationError
from inductive_bias.files import check_writable
from inductive_bias.records import FinetuneRecord, Record
from inductive_bias.records.shipped import SHIPPED_RESULTS
from inductive_bias.records.store import Store, each_once, read_records, warn_of_differences

Folders = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
RESULTS_REPO = "inductive-bias-results"


def as_folders(folders: Folders) -> list[Path]:
    named = [folders] if isinstance(folders, str | os.PathLike) else folders
    return [Path(folder).expanduser() for folder in named]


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


def submissions_repo(hub: str | Iterable[str]) -> str:
    """Where a page tells its readers to send results: the first repo that it was built from."""
    return results_repo_id(next(iter(as_names(hub)), "OWNER").partition("@")[0])


def _download(name: str) -> Path:
    from huggingface_hub import HfApi

    from inductive_bias.cards.hub.calls import call_hub
    from inductive_bias.cards.hub.client import check_repo_id

    name, _, revision = name.partition("@")
    repo_id = results_repo_id(name)
    check_repo_id(repo_id)
    api = HfApi()

    def download() -> str:
        # Asking for the commit first keeps an unreachable Hub from passing as an old cached copy.
        commit = api.dataset_info(repo_id, revision=revision or None).sha
        return api.snapshot_download(
            repo_id,
            repo_type="dataset",
            revision=commit,
            allow_patterns=["records/*.json", "records/*.jsonl"],
        )

    return Path(call_hub(f"read the results repo {repo_id}", download))


def _hub_records(name: str, folder: Path) -> list[Record]:
    try:
        records = Store(folder).records()
    except InputError as error:
        raise InputError(f"The Hub repo {name} has a record that cannot be read: {error}") from None
    if not records:
        raise InputError(f"The Hub repo {name} has no results. `ib push results` makes one.")
    return records


def _each_once(local: list[Record], downloads: Mapping[str, Path]) -> list[Record]:
    """Anyone may add to a Hub repo, so its records never displace one's own."""
    if not downloads:
        return local
    own = {record.job.key: record for record in local}
    found = (record for download in downloads.items() for record in _hub_records(*download))
    remote = {record.job.key: record for record in each_once(found)}
    warn_of_differences(((own[key], remote[key]) for key in own.keys() & remote), "local")
    return [record for _, record in sorted((remote | own).items())]


def gather_records(folders: Iterable[Path], hub_repos: Iterable[str] = ()) -> list[Record]:
    """Each job once. Where both have it, a folder's record stands over the Hub's."""
    return _each_once(read_records(folders), {name: _download(name) for name in hub_repos})


def local_folders(
    folders: Folders, *, include_shipped: bool, or_shipped: bool = True
) -> list[Path]:
    """With `or_shipped`, naming no folder means the results that ship with the package."""
    named = as_folders(folders)
    return [SHIPPED_RESULTS] * (include_shipped or (or_shipped and not named)) + named


def ranked_tables(
    folders: Folders, hub: str | Iterable[str], *, include_shipped: bool, check_all: bool = False
) -> list[Table]:
    """Others can add to a Hub repo, so its entries on a suite must pass the checks of `submit`."""
    repos = as_names(hub)
    named = local_folders(folders, include_shipped=include_shipped, or_shipped=not repos)
    local, downloads = read_records(named), {name: _download(name) for name in repos}
    records = without_audits(_each_once(local, downloads))
    if not any(isinstance(record, FinetuneRecord) for record in records):
        raise InputError(
            "These results hold only probes or audits, and a leaderboard ranks fine-tunes. "
            "Use `ib run` to measure some, or `ib report` to see the probes."
        )
    trusted = set() if check_all else set(map(id, local))
    misfiled = misfiled_keys([*downloads.values(), *(named if check_all else [])])

    def check(entry: Entry) -> list[str]:
        is_own = trusted.issuperset(map(id, entry.records))
        return [] if is_own else entry_faults(entry, misfiled)

    tables = rank(records, check)
    failures = [
        unranked_words(table, left)
        for table in tables
        for left in table.unranked
        if left.failed_checks or check_all
    ]
    if failures and check_all:
        raise OperationError("\n".join(failures))
    for failure in failures:
        print(f"{failure} It is not ranked.", file=sys.stderr)
    return tables
