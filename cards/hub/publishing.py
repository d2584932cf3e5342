"""From what a user asks to publish, to repos on the Hub or in a folder."""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from inductive_bias.cards.hub import repos
from inductive_bias.cards.hub.client import Hub, check_namespace, check_repo_id
from inductive_bias.cards.hub.contents import DryRunFolder, Pushed, Repo
from inductive_bias.cards.hub.sources import RESULTS_REPO, Sources, results_repo_id
from inductive_bias.cards.wording import counted
from inductive_bias.datasets_scripts.pairs import Pair
from inductive_bias.datasets_scripts.registry import DATASETS, resolve_pairs
from inductive_bias.errors import InputError, unknown_name
from inductive_bias.records import FinetuneRecord
from inductive_bias.records.store import Store, read_records

KINDS = ("datasets", "metric", "models", "results", "leaderboard")


@dataclass(frozen=True)
class Publication:
    kinds: Sequence[str]
    """Any of `KINDS`, datasets' names, and the files of a user's own pairs."""
    namespace: str
    sources: Sources

    def __post_init__(self) -> None:
        kinds, sources = self.kinds, self.sources
        if not kinds:
            raise InputError(f"Say what to push. Choose from: {', '.join(KINDS)}.")
        for name in self._pair_files:
            if not (Path(name).suffix or Path(name).expanduser().is_file()):
                raise unknown_name("thing to push", name, (*KINDS, *DATASETS))
        for kind in ("models", "results"):
            if kind in kinds and not sources.folders:
                raise InputError(f"To push {kind}, name their results folder with --from DIR.")
        if sources.folders and not {"models", "results", "leaderboard"} & set(kinds):
            raise InputError(
                "--from is for models, results and the leaderboard. Add one, or drop it."
            )
        if (sources.hub or sources.include_shipped) and "leaderboard" not in kinds:
            raise InputError(
                "--hub and --include-shipped are for the leaderboard. Add it, or drop them."
            )
        check_namespace(self.namespace)

    @property
    def _pair_files(self) -> list[str]:
        return [name for name in self.kinds if name not in (*KINDS, *DATASETS)]

    def _own_pairs(self) -> dict[str, Pair]:
        found = {}
        for pair in resolve_pairs(self._pair_files) if self._pair_files else ():
            if pair.short_name.lower() in (*DATASETS, RESULTS_REPO):
                raise InputError(f"{pair.short_name} names another repo here. Rename the file.")
            repo_id = f"{self.namespace}/{pair.short_name}"
            check_repo_id(repo_id, "Rename the pair's file, with only a-z, 0-9, - and _.")
            found[repo_id] = pair
        return found

    def _model_repos(self) -> list[Repo]:
        found = {
            record.job.key: repos.model_repo(self.namespace, record, saved)
            for folder in self.sources.folders
            for record in read_records([folder])
            if isinstance(record, FinetuneRecord)
            and (saved := Store(folder).model_folder(record.job)).is_dir()
        }
        if not found:
            raise InputError(
                "These folders hold no saved model. `ib run --save-models` saves them."
            )
        return list(found.values())

    def _repos(self, destination: Hub | DryRunFolder, scratch: Path) -> Iterator[Repo]:
        kinds, namespace, own_pairs = self.kinds, self.namespace, self._own_pairs()
        if "results" in kinds:
            yield repos.results_repo(results_repo_id(namespace), read_records(self.sources.folders))
        if "models" in kinds:
            yield from self._model_repos()
        if "leaderboard" in kinds:
            yield repos.leaderboard_repo(namespace, self.sources)
        if "metric" in kinds:
            yield repos.metric_repo(namespace, scratch / "metric")
        datasets = [DATASETS[name] for name in DATASETS if name in kinds or "datasets" in kinds]
        if own_pairs or datasets:  # Building and validating rows takes slow imports.
            from inductive_bias.cards.hub.dataset_repos import dataset_repo, own_pair_repo
        for repo_id, pair in own_pairs.items():
            print(f"Building and validating {pair.name}", file=sys.stderr)
            yield own_pair_repo(repo_id, pair)
        for dataset in datasets:
            repo_id = f"{namespace}/{dataset.name}"
            # A missing permission is found before the slow part.
            destination.open(Repo(repo_id, "dataset", None))
            print(f"Building and validating {dataset.name}", file=sys.stderr)
            yield dataset_repo(repo_id, dataset)

    def push(self, destination: Hub | DryRunFolder) -> list[Pushed]:
        """Every repo is built before any is uploaded, so bad input uploads nothing."""
        pushed = []
        with tempfile.TemporaryDirectory() as scratch:
            for repo in list(self._repos(destination, Path(scratch))):
                pushed.append(destination.push(repo))
                changes = counted(pushed[-1].changed_files, "file")
                print(f"{repo.path}: {changes} changed", file=sys.stderr)
        return pushed
