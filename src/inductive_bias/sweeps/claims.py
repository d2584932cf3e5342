"""One process a job, among all that use a results folder."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from inductive_bias.files import locked
from inductive_bias.records import Job
from inductive_bias.records.store import Store
from inductive_bias.trainers.devices import Team

_POLL_SECONDS = 0.2


@contextmanager
def claimed(store: Store, job: Job, team: Team, wait: bool) -> Iterator[bool]:
    """Waiting is by polling: teammates of a blocked process would time out at their collective."""
    with ExitStack() as stack:

        def try_once() -> bool:
            lock = locked(store.lock_path(job), wait=False)
            return not team.writes or stack.enter_context(lock)

        while not (ours := team.agree(try_once())) and wait:
            stack.close()
            time.sleep(_POLL_SECONDS)
        yield ours
