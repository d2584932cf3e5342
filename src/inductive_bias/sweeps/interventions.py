"""The jobs of one pair's three arms: no lesson, the lesson, and its control."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from inductive_bias.analysis.interventions import Arm, Comparison
from inductive_bias.datasets_scripts.lessons import Lesson
from inductive_bias.settings import InterveneSettings
from inductive_bias.sweeps.crew import do_chores
from inductive_bias.sweeps.dry_run import Estimate, estimate
from inductive_bias.sweeps.experiment import Experiment
from inductive_bias.sweeps.pair_rows import PairRows
from inductive_bias.sweeps.plans import Plan, plan_pair, read_study
from inductive_bias.sweeps.sweep import PairPlan
from inductive_bias.sweeps.teaching import Pupil
from inductive_bias.text import plain
from inductive_bias.trainers.devices import launched_team
from inductive_bias.trainers.runner import Task

Work = Sequence[tuple[PairRows, Lesson]]


def _all_tasks(
    base: Experiment, chosen: InterveneSettings, rows: PairRows, lesson: Lesson
) -> Iterator[Task]:
    yield from plan_pair(base, rows, [base.default_probe]).tasks
    for taught, seed in product(filter(None, _arms(lesson)), chosen.chosen_seeds):
        pupil, _, plan = _planned(chosen, rows, taught, seed, base)
        if pupil and not all(base.finished(task.job) for task in plan.tasks):
            yield pupil.lesson_task
        yield from plan.tasks


def _arms(lesson: Lesson) -> tuple[Lesson | None, ...]:
    return None, lesson, lesson.shuffled()


def _planned(
    chosen: InterveneSettings, rows: PairRows, lesson: Lesson | None, seed: int, base: Experiment
) -> tuple[Pupil | None, Experiment, PairPlan]:
    pupil = Pupil(base, lesson, chosen.lesson_epochs, seed) if lesson else None
    if pupil:
        experiment = pupil.experiment
    else:
        experiment = base.variant(replace(chosen, seeds=(seed,)), base.checkpoint)
    return pupil, experiment, plan_pair(experiment, rows, [base.default_probe])


def _measure(
    chosen: InterveneSettings, rows: PairRows, lesson: Lesson | None, seed: int, base: Experiment
) -> None:
    """These jobs share one taught model, so one process runs them all."""
    after = f"after {lesson.name}" if lesson else "with no lesson"
    print(plain(f"{rows.pair.name} {after}, seed {seed}"), file=sys.stderr)
    _, experiment, plan = _planned(chosen, rows, lesson, seed, base)
    experiment.jobs = 1
    Plan(experiment, [plan], (), slice(None), chosen.search).execute()


def _read(
    base: Experiment, chosen: InterveneSettings, rows: PairRows, lesson: Lesson | None
) -> Arm:
    planned = [_planned(chosen, rows, lesson, seed, base) for seed in chosen.chosen_seeds]
    study = read_study(base, [plan for *_, plan in planned], base.default_probe)
    return Arm.of(study, [pupil.lesson_record() for pupil, *_ in planned if pupil])


def _chores(chosen: InterveneSettings, work: Work) -> list[partial[None]]:
    return [
        partial(_measure, chosen, rows, arm, seed)
        for rows, lesson in work
        for arm, seed in product(_arms(lesson), chosen.chosen_seeds)
    ]


def estimate_lessons(chosen: InterveneSettings, work: Work) -> Estimate:
    with launched_team(data_parallel=False) as team:
        base = Experiment(chosen, team=team)
        tasks = [task for each in work for task in _all_tasks(base, chosen, *each)]
        return estimate(base, tasks, len(_chores(chosen, work)))


def compare_lessons(chosen: InterveneSettings, work: Work) -> tuple[Comparison, ...]:
    with launched_team(data_parallel=False) as team:
        base = Experiment(chosen, team=team)
        base.precision(next(iter(work[0][0].probing.values())))  # before workers could race for it
        do_chores(base, _chores(chosen, work))
        return tuple(
            Comparison(lesson.name, *(_read(base, chosen, rows, arm) for arm in _arms(lesson)))
            for rows, lesson in work
        )
