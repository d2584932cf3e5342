"""A model after an intermediate task, as a checkpoint that any job can start from."""

from dataclasses import replace
from pathlib import Path
from typing import cast

from inductive_bias.datasets_scripts.lessons import Lesson
from inductive_bias.errors import OperationError
from inductive_bias.records import FinetuneJob, FinetuneRecord, Outcome, fingerprint, stored_form
from inductive_bias.rows import Splits, content_hash
from inductive_bias.sweeps.experiment import Experiment
from inductive_bias.trainers.models.checkpoints import quiet_transformers
from inductive_bias.trainers.models.networks import Network

# Apart from the other records, so that no report takes a lesson for a pair.
LESSONS_FOLDER = "lessons"


class Pupil:
    """One seed's model after one lesson. It is trained only if some job still needs it."""

    def __init__(self, base: Experiment, lesson: Lesson, epochs: int, seed: int) -> None:
        folder = str(Path(base.settings.out, LESSONS_FOLDER))
        settings = replace(base.settings, epochs=epochs, out=folder)
        self._teacher = base.variant(settings, base.checkpoint)
        # With no validation rows nothing stops early, so a lesson and its control take equal steps.
        splits = Splits(lesson.train, (), lesson.held_out)
        (self.lesson_task,) = self._teacher.finetune_tasks(
            f"lesson/{lesson.name}", content_hash(*splits), 0, splits, [seed]
        )
        self._job = cast(FinetuneJob, self.lesson_task.job)
        # Every job has its lesson's seed, so the seeds of one lesson are one study.
        identity = replace(
            base.checkpoint.identity,
            name=f"{base.checkpoint.identity.name} after {lesson.name}",
            revision=fingerprint(stored_form(replace(self._job, seed=0))),
        )
        taught = base.checkpoint.with_weights(identity, self._teach)
        self.experiment = base.variant(replace(base.settings, seeds=(seed,)), taught)

    def _teach(self) -> Network:
        with quiet_transformers():
            record, scorer = self._teacher.runner.finetune(self._job, self.lesson_task.splits)
        if record.result.outcome is Outcome.DIVERGED:
            raise OperationError(
                f"Training diverged on the {self._job.pair}. Try a lower --learning-rate."
            )
        self._teacher.store.put(record)
        # Into a clean copy, which is on the CPU and knows its head.
        network = self._teacher.checkpoint.fresh(self._job.seed)
        network.model.load_state_dict(scorer.model.state_dict())
        return network

    def lesson_record(self) -> FinetuneRecord:
        if self._teacher.store.get(self._job) is None:
            self._teach()
        return cast(FinetuneRecord, self._teacher.store.get(self._job))
