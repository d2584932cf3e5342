"""Which jobs are left, and how long they take on this machine."""

import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple

from inductive_bias.records import Adaptation, Job
from inductive_bias.sweeps.crew import jobs_at_once, share_of_machine
from inductive_bias.sweeps.experiment import Experiment
from inductive_bias.trainers.devices import release_memory
from inductive_bias.trainers.encoding import texts_of
from inductive_bias.trainers.learners.course import Course
from inductive_bias.trainers.learners.labelled import LabelledRows
from inductive_bias.trainers.memory import memory_errors_explained, peak_bytes
from inductive_bias.trainers.models.checkpoints import quiet_transformers
from inductive_bias.trainers.runner import Task
from inductive_bias.trainers.workload import Outlook, share_not_skipped, work_of

TIMED_STEPS = 3


class Estimate(NamedTuple):
    jobs: list[tuple[Job, bool]]
    """Each job, and whether it is finished."""
    min_seconds: float
    seconds: float
    max_seconds: float
    peak_bytes: int


class _Costs(NamedTuple):
    """In seconds."""

    step: float
    """Whatever the batch's size: mostly the optimiser."""
    trained_token: float
    scored_token: float


class Clock:
    """Estimates a job's seconds from a few timed steps, scaled by its number of tokens."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self._speeds: dict[Adaptation, _Costs] = {}

    def _tokens_per_row(self, task: Task) -> float:
        encoded = self._experiment.encoder.encode(texts_of(task.splits.train[:200]))
        return fmean(len(row.ids) for row in encoded)

    def _costs(self, task: Task) -> _Costs:
        size = min(task.job.protocol.batch_size, len(task.splits.train))
        rows, ticks = task.splits.train[: size * TIMED_STEPS], []
        whole = [
            [(step * size + i) % len(rows) for i in range(size)] for step in range(TIMED_STEPS)
        ]
        # The first step is not timed, since it also allocates the optimiser's state.
        batches = [whole[0], *whole, *(batch[:1] for batch in whole)]
        recipe = self._experiment.runner.recipe
        recipe.on_rows = lambda _: ticks.append(time.perf_counter())
        release_memory()
        with quiet_transformers(), memory_errors_explained():
            job = replace(task.job, learning_rate=0.0)
            learner = recipe.learner(Course(job, LabelledRows.of(rows), batches=batches))
            learner.train()
            started = time.perf_counter()
            learner.logits(texts_of(rows))
        scoring = (time.perf_counter() - started) / len(rows)
        steps = [end - start for start, end in pairwise(ticks)] or [0.0]
        full, single = fmean(steps[:TIMED_STEPS]), median(steps[-TIMED_STEPS:])
        training = max(0, full - single) / max(1, size - 1)
        tokens = self._tokens_per_row(task)
        return _Costs(max(0, single - training), training / tokens, scoring / tokens)

    def seconds(self, task: Task, outlook: Outlook) -> float:
        job = task.job
        if job.adaptation not in self._speeds:
            self._speeds[job.adaptation] = self._costs(task)
        costs, work = self._speeds[job.adaptation], work_of(task, outlook)
        trained = work.trained * share_not_skipped(job, outlook)
        per_token = costs.trained_token * trained + costs.scored_token * work.scored
        steps = work.trained / job.protocol.batch_size
        return costs.step * steps + per_token * self._tokens_per_row(task)


def estimate(experiment: Experiment, tasks: Sequence[Task], chores: int) -> Estimate:
    """`chores` is how many shares of the work could run side by side."""
    jobs = [(task.job, bool(experiment.finished(task.job))) for task in tasks]
    pending = [task for task, (_, finished) in zip(tasks, jobs, strict=True) if not finished]
    clock, at_once = Clock(experiment), jobs_at_once(experiment, chores)
    with share_of_machine(at_once):
        each = [[clock.seconds(task, outlook) for task in pending] for outlook in Outlook]
    best, usual, worst = (max([sum(seconds) / at_once, *seconds]) for seconds in each)
    return Estimate(jobs, best, usual, worst, peak_bytes() * at_once)
