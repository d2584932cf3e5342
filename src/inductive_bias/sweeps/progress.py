"""A progress bar over a whole sweep, on standard error."""

import sys
from collections.abc import Iterable
from typing import Self

from tqdm import tqdm

from inductive_bias.records import Job
from inductive_bias.trainers.runner import Task
from inductive_bias.trainers.workload import work_of


def _weight(task: Task) -> float:
    work = work_of(task)
    return work.trained or work.scored / 3  # a forward pass is a third of a training step


class Progress:
    """Counts trained rows. A job that stops early takes its unused rows off the total."""

    def __init__(self, tasks: Iterable[Task], visible: bool) -> None:
        self._left = {task.job.key: _weight(task) for task in tasks}
        self._jobs, self._current = len(self._left), ""
        self._bar = tqdm(
            total=sum(self._left.values()),
            disable=not (visible and self._left),
            bar_format="{percentage:3.0f}%|{bar:20}| {elapsed}, up to {remaining} left: {desc}",
            smoothing=0,
            miniters=0,
            mininterval=0.5 if sys.stderr.isatty() else 30,
        )

    def start(self, job: Job) -> None:
        if job.key in self._left:
            self._current = job.key
            number = self._jobs - len(self._left) + 1
            self._bar.set_description_str(f"job {number}/{self._jobs}, {job.description}")

    def advance(self, rows: float) -> None:
        if self._current in self._left:
            rows = min(rows, self._left[self._current])
            self._left[self._current] -= rows
            self._bar.update(min(rows, max(0, (self._bar.total or 0) - self._bar.n)))

    def drop(self, job: Job) -> None:
        self._left.pop(job.key, None)
        self._bar.total = self._bar.n + sum(self._left.values())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()
