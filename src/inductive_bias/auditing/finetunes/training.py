"""The fine-tunes of one audit. Each keeps its weights, so that no later audit repeats it."""

import hashlib
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import cast

import numpy as np

from inductive_bias.auditing.finetunes.fresh import PAIR
from inductive_bias.datasets_scripts.tables.examples import Classes, Examples, Mask
from inductive_bias.errors import InputError
from inductive_bias.files import check_writable
from inductive_bias.metrics.intervals import Floats
from inductive_bias.records import FinetuneJob, fingerprint
from inductive_bias.rows import Region, Row, Splits, content_hash
from inductive_bias.settings.audit import AuditSettings
from inductive_bias.sweeps.crew import do_chores
from inductive_bias.sweeps.experiment import Experiment
from inductive_bias.sweeps.progress import DONE, Progress
from inductive_bias.trainers.devices import repeatably
from inductive_bias.trainers.kept_weights import load_weights, save_weights
from inductive_bias.trainers.learners.course import Course
from inductive_bias.trainers.learners.labelled import LabelledRows
from inductive_bias.trainers.memory import memory_errors_explained
from inductive_bias.trainers.models.checkpoints import quiet_transformers
from inductive_bias.trainers.runner import Task
from inductive_bias.trainers.scorer import Scorer

WEIGHTS_FOLDER = "classifiers"


def _labelled(examples: Examples) -> LabelledRows:
    matrix = examples.labels.toarray() > 0
    labels = matrix if examples.classes.multi_label else matrix.argmax(axis=1)
    return LabelledRows(list(zip(*examples.texts, strict=True)), labels)


def _content(rows: LabelledRows) -> list[object]:
    # Rounded, so that another machine's last bits do not repeat a finished fine-tune.
    given = [None if part is None else part.round(4) + 0 for part in (rows.weights, rows.offsets)]
    parts = (rows.labels, np.array(rows.regions), *given)
    return [
        rows.texts,
        *(p if p is None else hashlib.sha256(p.tobytes()).hexdigest() for p in parts),
    ]


@dataclass(frozen=True)
class Finetune:
    """Without `parts`, the rows are the task's, and its record is stored too."""

    task: Task
    classes: Classes
    folder: Path
    parts: tuple[LabelledRows, LabelledRows] | None = None

    @cached_property
    def key(self) -> str:
        key = self.task.job.key
        return (
            fingerprint([key, self.classes.names, *map(_content, self.parts)])
            if self.parts
            else key
        )

    @property
    def path(self) -> Path:
        return self.folder / WEIGHTS_FOLDER / f"{self.key}.safetensors"

    def _untrained(self, experiment: Experiment) -> Scorer:
        scorer = experiment.runner.recipe.untrained(self.task.job, self.classes.names)
        return replace(scorer, multi_label=self.classes.multi_label)

    def _learn(self, experiment: Experiment, parts: tuple[LabelledRows, LabelledRows]) -> Scorer:
        course = Course(self.task.job, *parts)
        learner = experiment.runner.recipe.learner(course, self._untrained(experiment))
        learner.train()
        return learner.scorer

    def _train(self, experiment: Experiment) -> Scorer:
        if parts := self.parts:
            return repeatably(lambda: self._learn(experiment, parts))
        job = cast(FinetuneJob, self.task.job)
        record, scorer = experiment.runner.finetune(job, self.task.splits)
        if experiment.finished(job) is None:
            experiment.store.put(record)
        return replace(scorer, labels=self.classes.names)

    def train(self, experiment: Experiment) -> Scorer:
        experiment.begin(self.key)
        with quiet_transformers(), memory_errors_explained():
            scorer = self._train(experiment)
            save_weights(scorer.model, self.path)
        experiment.tell(self.key, DONE)
        return scorer

    def load(self, experiment: Experiment) -> Scorer | None:
        if not self.path.exists():
            return None
        with quiet_transformers(), memory_errors_explained():
            scorer = self._untrained(experiment)
            return scorer if load_weights(scorer.model, self.path) else None


class Finetunes:
    def __init__(
        self, settings: AuditSettings, classes: Classes, say: Callable[[str], None]
    ) -> None:
        self.settings, self._classes, self.say = settings, classes, say
        check_writable(settings.folder / WEIGHTS_FOLDER)
        self.experiment = Experiment(settings)
        if self.experiment.adaptation.label_words and (
            len(classes.names) > 2 or classes.multi_label
        ):
            raise InputError(
                f"--method {settings.method} tells two classes apart. Set one against the rest "
                "with --positive, or choose another method."
            )
        model = self.experiment.checkpoint.identity
        self.name = model.name + (
            f"@{model.requested_revision}" if model.requested_revision else ""
        )

    def _progress(self, finetunes: Sequence[Finetune]) -> Progress:
        for task in (each.task for each in finetunes):
            self.say(f"Fine-tuning on {len(task.splits.train):,} rows with seed {task.job.seed}")
        progress = Progress({each.key: each.task for each in finetunes}, sys.stderr.isatty())
        self.experiment.tell = progress.tell
        return progress

    def model(self, finetune: Finetune) -> Scorer:
        if scorer := finetune.load(self.experiment):
            return scorer
        with self._progress([finetune]):
            return finetune.train(self.experiment)

    def train_side_by_side(self, finetunes: Sequence[Finetune]) -> None:
        distinct = {each.key: each for each in finetunes}.values()
        left = [each for each in distinct if not each.path.exists()]
        left.sort(key=lambda each: -len(each.task.splits.train))
        with self._progress(left):
            do_chores(self.experiment, [each.train for each in left], len(distinct) - len(left))

    def on_regions(self, splits: Splits, rate: float, seed: int) -> Finetune:
        """The very model whose errors the sweep's record for this rate holds."""
        (task,) = self.experiment.finetune_tasks(PAIR, content_hash(*splits), rate, splits, [seed])
        return Finetune(task, self._classes, self.settings.folder)

    def on_classes(
        self,
        train: Examples,
        validation: Examples,
        seed: int,
        regions: Sequence[Mask],
        weights: Floats | None = None,
        offsets: Floats | None = None,
    ) -> Finetune:
        """`regions` are those of each cue among the training rows."""
        treated = replace(_labelled(train), regions=regions, weights=weights, offsets=offsets)
        parts = treated, _labelled(validation)
        rows = tuple(Row(texts[0], 0, Region.NEITHER, *texts[1:]) for texts in treated.texts)
        # The job says all that training depends on but the labels, and checks the language.
        (task,) = self.experiment.finetune_tasks(PAIR, "classes", 0, Splits(rows, (), ()), [seed])
        return Finetune(task, self._classes, self.settings.folder, parts)
