"""The fine-tunes of one audit. Each keeps its weights, so that no later audit repeats it."""

import hashlib
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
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
from inductive_bias.sweeps.experiment import Experiment
from inductive_bias.sweeps.progress import Progress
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

    def _untrained(self, task: Task) -> Scorer:
        scorer = self.experiment.runner.recipe.untrained(task.job, self._classes.names)
        return replace(scorer, multi_label=self._classes.multi_label)

    def _kept(self, key: str, task: Task, train: Callable[[], Scorer]) -> Scorer:
        path = self.settings.folder / WEIGHTS_FOLDER / f"{key}.safetensors"
        with quiet_transformers(), memory_errors_explained():
            if path.exists() and load_weights((scorer := self._untrained(task)).model, path):
                return scorer
            self.say(f"Fine-tuning on {len(task.splits.train):,} rows with seed {task.job.seed}")
            with Progress([task], visible=sys.stderr.isatty()) as progress:
                self.experiment.runner.recipe.on_rows = progress.advance
                progress.start(task.job)
                scorer = train()
            save_weights(scorer.model, path)
        return scorer

    def on_regions(self, splits: Splits, rate: float, seed: int) -> Scorer:
        """The very model whose errors the sweep's record for this rate holds."""
        experiment = self.experiment
        (task,) = experiment.finetune_tasks(PAIR, content_hash(*splits), rate, splits, [seed])

        def train() -> Scorer:
            record, scorer = experiment.runner.finetune(cast(FinetuneJob, task.job), splits)
            if experiment.finished(task.job) is None:
                experiment.store.put(record)
            return replace(scorer, labels=self._classes.names)

        return self._kept(task.job.key, task, train)

    def on_classes(
        self,
        train: Examples,
        validation: Examples,
        seed: int,
        regions: Sequence[Mask],
        weights: Floats | None = None,
        offsets: Floats | None = None,
    ) -> Scorer:
        """`regions` are those of each cue among the training rows."""
        treated = replace(_labelled(train), regions=regions, weights=weights, offsets=offsets)
        parts = treated, _labelled(validation)
        rows = tuple(Row(texts[0], 0, Region.NEITHER, *texts[1:]) for texts in treated.texts)
        # The job says all that training depends on but the labels, and checks the language.
        (task,) = self.experiment.finetune_tasks(PAIR, "classes", 0, Splits(rows, (), ()), [seed])

        def learn() -> Scorer:
            course = Course(task.job, *parts)
            learner = self.experiment.runner.recipe.learner(course, self._untrained(task))
            learner.train()
            return learner.scorer

        key = fingerprint([task.job.key, self._classes.names, *map(_content, parts)])
        return self._kept(key, task, lambda: repeatably(learn))
