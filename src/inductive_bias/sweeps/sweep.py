"""Work through many jobs, alone or beside other processes that use the same results folder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from inductive_bias.analysis.summaries import RateSummary
from inductive_bias.records import FinetuneRecord, Record
from inductive_bias.sweeps.experiment import Experiment
from inductive_bias.sweeps.progress import Progress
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


class Sweep:
    def __init__(
        self,
        experiment: Experiment,
        tasks: Sequence[Task],
        on_record: Callable[[Record], None] | None = None,
    ) -> None:
        self._experiment, self._on_record = experiment, on_record
        pending = [task for task in tasks if experiment.finished(task.job) is None]
        experiment.check_ready([task.job for task in pending])
        self.progress = Progress(pending, visible=experiment.team.is_main)
        experiment.runner.recipe.on_rows = self.progress.advance

    def _attempt(self, task: Task, wait: bool) -> Record | None:
        self.progress.start(task.job)
        record = self._experiment.complete(task, wait)
        if record is not None:
            self.progress.drop(task.job)
            if self._on_record:
                self._on_record(record)
        return record

    def complete(self, tasks: Sequence[Task]) -> list[Record]:
        """Run every job that is free, then wait for those that other processes hold."""
        first = [self._attempt(task, wait=False) for task in tasks]
        found = (r or self._attempt(t, wait=True) for t, r in zip(tasks, first, strict=True))
        return [record for record in found if record is not None]

    def _bisect(self, plan: PairPlan) -> None:
        rates = list(plan.finetunes)
        low, high = 0, len(rates)
        while low < high:
            middle = (low + high) // 2
            records = self.complete(plan.finetunes[rates[middle]])
            tuned = tuple(record for record in records if isinstance(record, FinetuneRecord))
            if RateSummary(rates[middle], tuned).solved:
                high = middle
            else:
                low = middle + 1

    def search(self, plans: Sequence[PairPlan]) -> None:
        """Find each pair's lowest solved rate, assuming that more evidence never hurts."""
        team = self._experiment.team
        # Processes start on different pairs, since one pair's rates must be tried in turn.
        start = 0 if team.data_parallel else team.rank * len(plans) // team.size
        for plan in [*plans[start:], *plans[:start]]:
            self.complete(plan.probes)
            self._bisect(plan)
            for task in plan.tasks:
                self.progress.drop(task.job)
