"""Work through many jobs, alone or beside other processes that use the same results folder."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from inductive_bias.analysis.summaries import RateSummary
from inductive_bias.records import FinetuneRecord, ProbeJob, Record
from inductive_bias.sweeps.crew import do_chores
from inductive_bias.sweeps.experiment import Experiment
from inductive_bias.sweeps.progress import DONE, Progress
from inductive_bias.trainers.probes import PROBES
from inductive_bias.trainers.runner import Task


@dataclass(frozen=True)
class PairPlan:
    pair: str
    data_version: str
    probes: Sequence[Task]
    finetunes: dict[float, list[Task]]
    """By rate, ascending."""

    @property
    def tasks(self) -> list[Task]:
        return [*self.probes, *(task for tasks in self.finetunes.values() for task in tasks)]


def _attempt(tasks: Sequence[Task], experiment: Experiment) -> None:
    """Run those that no other process holds."""
    for task in tasks:
        experiment.complete(task, wait=False)


def _complete(tasks: Sequence[Task], experiment: Experiment) -> list[Record]:
    _attempt(tasks, experiment)
    return [record for task in tasks if (record := experiment.complete(task))]


def _search(plan: PairPlan, experiment: Experiment) -> None:
    """Find the lowest solved rate, assuming that more evidence never hurts."""
    _complete(plan.probes, experiment)
    rates = list(plan.finetunes)
    low, high = 0, len(rates)
    while low < high:
        middle = (low + high) // 2
        records = _complete(plan.finetunes[rates[middle]], experiment)
        tuned = tuple(record for record in records if isinstance(record, FinetuneRecord))
        if RateSummary(rates[middle], tuned).solved:
            high = middle
        else:
            low = middle + 1
    for task in plan.tasks:
        experiment.tell(task.job.key, DONE)


def shares_of(tasks: Sequence[Task]) -> list[list[Task]]:
    """What one process takes at a time. Probes are short, so they fill the gaps at the end."""
    shares = []
    for _, of_pair in groupby(tasks, lambda task: task.job.pair):
        finetunes, trained, frozen = [], [], []
        for task in of_pair:
            if not isinstance(task.job, ProbeJob):
                finetunes.append([task])
            elif PROBES[task.job.probe.kind].trains_model:
                trained.append([task])
            else:  # They share the pair's encoded rows.
                frozen.append(task)
        shares += [*finetunes, *trained, *([frozen] if frozen else [])]
    return shares


class Sweep:
    def __init__(
        self,
        experiment: Experiment,
        tasks: Sequence[Task],
        on_record: Callable[[Record], None] | None = None,
    ) -> None:
        self._experiment, self._tasks, self._on_record = experiment, tasks, on_record
        self._pending = {task.job.key: task for task in tasks if not experiment.finished(task.job)}
        experiment.check_ready([task.job for task in self._pending.values()])
        self._unreported, self._lock = {task.job.key: task.job for task in tasks}, threading.Lock()
        self.progress = Progress(self._pending, visible=experiment.team.is_main)
        experiment.tell = self._tell

    def _tell(self, key: str, rows: float) -> None:
        self.progress.tell(key, rows)
        if rows == DONE and self._on_record:
            with self._lock:
                job = self._unreported.pop(key, None)
                if job and (record := self._experiment.store.get(job)):
                    self._on_record(record)

    def _is_left(self, tasks: Sequence[Task]) -> bool:
        # Processes that share each job must all take every turn.
        return self._experiment.team.agree(any(task.job.key in self._pending for task in tasks))

    def complete(self) -> None:
        """Run every job that is free, then wait for those that other processes hold."""
        shares = shares_of(self._tasks)
        chores = [partial(_attempt, share) for share in shares if self._is_left(share)]
        do_chores(self._experiment, chores, len(shares) - len(chores))
        for task in self._tasks:
            self._experiment.complete(task)

    def search(self, plans: Sequence[PairPlan]) -> None:
        team = self._experiment.team
        # Processes start on different pairs, since one pair's rates must be tried in turn.
        start = 0 if team.data_parallel else team.rank * len(plans) // team.size
        chores = [partial(_search, plan) for plan in [*plans[start:], *plans[:start]]]
        do_chores(self._experiment, chores)
