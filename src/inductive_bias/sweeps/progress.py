"""A progress bar over a whole sweep, on standard error."""

import math
import sys
import threading
from collections.abc import Callable, Mapping
from typing import Self

from tqdm import tqdm

from inductive_bias.trainers.runner import Task
from inductive_bias.trainers.workload import work_of

Tell = Callable[[str, float], None]
"""Takes a job's key, and the rows that it has trained on since it last told, or `DONE`."""
DONE = math.inf


def _weight(task: Task) -> float:
    work = work_of(task)
    return work.trained or work.scored / 3  # a forward pass is a third of a training step


class Progress:
    """Counts trained rows. A job that stops early takes its unused rows off the total."""

    def __init__(self, by_key: Mapping[str, Task], visible: bool) -> None:
        self._left = {key: _weight(task) for key, task in by_key.items()}
        self._not_started = {key: task.job for key, task in by_key.items()}
        self._jobs, self._lock = len(by_key), threading.Lock()
        self._bar = tqdm(
            total=sum(self._left.values()),
            disable=not (visible and self._left),
            bar_format="{percentage:3.0f}%|{bar:20}| {elapsed}, up to {remaining} left: {desc}",
            smoothing=0,
            miniters=0,
            mininterval=0.5 if sys.stderr.isatty() else 30,
        )

    def tell(self, key: str, rows: float) -> None:
        with self._lock:
            if key not in self._left:
                return
            job = self._not_started.pop(key, None)
            if rows == DONE:
                del self._left[key]
                self._bar.total = self._bar.n + sum(self._left.values())
                return
            if job:
                number = self._jobs - len(self._not_started)
                self._bar.set_description_str(f"job {number}/{self._jobs}, {job.description}")
            rows = min(rows, self._left[key])
            self._left[key] -= rows
            self._bar.update(min(rows, max(0, (self._bar.total or 0) - self._bar.n)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()
