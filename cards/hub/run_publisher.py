"""Publishing while a sweep runs."""

import sys
import time

from inductive_bias.cards.hub import repos
from inductive_bias.cards.hub.calls import ATTEMPTS, RateLimited
from inductive_bias.cards.hub.client import Hub, check_namespace
from inductive_bias.cards.hub.sources import results_repo_id
from inductive_bias.errors import InputError, OperationError
from inductive_bias.records import FinetuneRecord, Record
from inductive_bias.records.store import Store
from inductive_bias.shell import shell_command

# Six commits an hour, of the 128 or more that the Hub allows, so that many shards can push at once.
# `CommitScheduler` would overwrite a model's file, where shards must each add to it.
BATCH_SECONDS = 600


class RunPublisher:
    """Making one checks the token and its permission, so make it before any training."""

    def __init__(
        self, namespace: str, store: Store, *, private: bool = False, with_models: bool = False
    ) -> None:
        check_namespace(namespace)
        self._namespace, self._store, self._private = namespace, store, private
        self._hub = Hub(private=private)
        if with_models:
            self._hub.check_can_create(namespace)
        self._results_id = results_repo_id(namespace)
        self._hub.open(repos.results_repo(self._results_id, []))
        self._records: dict[str, Record] = {}
        self._models: dict[str, FinetuneRecord] = {}
        self._due = time.monotonic() + BATCH_SECONDS

    def publish(self, record: Record) -> None:
        """Queue the record, and its model if one was saved. No failure stops the run."""
        self._records[record.job.key] = record
        if isinstance(record, FinetuneRecord) and self._store.model_folder(record.job).is_dir():
            self._models[record.job.key] = record
        if time.monotonic() < self._due:
            return
        pause = BATCH_SECONDS
        try:
            self._upload(attempts=1)
        except RateLimited as limit:
            pause = max(pause, limit.seconds)
            print("A rate limit of the Hub is used up. Uploads wait for it.", file=sys.stderr)
        except (InputError, OperationError, OSError) as error:
            print(f"{error} The run goes on, and will try again.", file=sys.stderr)
        self._due = time.monotonic() + pause

    def finish(self) -> None:
        try:
            self._upload(ATTEMPTS)
        except (InputError, OperationError, OSError) as error:
            command = ["ib", "push", "results", *(["models"] if self._models else [])]
            command += ["--namespace", self._namespace, "--from", str(self._store.folder)]
            command += ["--private"] if self._private else []
            raise OperationError(
                f"{error} Every result is safe in {self._store.folder}. "
                f"To upload the rest, run `{shell_command(command)}`"
            ) from None

    def _upload(self, attempts: int) -> None:
        if self._records:
            self._hub.push(repos.results_repo(self._results_id, self._records.values()), attempts)
            self._records.clear()
        for key, record in list(self._models.items()):
            if (saved := self._store.model_folder(record.job)).is_dir():
                self._hub.push(repos.model_repo(self._namespace, record, saved), attempts)
            del self._models[key]
