"""One probing job: what its probe is given, and the record of its code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inductive_bias.metrics.calibration import Floats
from inductive_bias.metrics.code_length import CodeLength, NonFiniteError, online_code_length
from inductive_bias.records import Block, Outcome, ProbeJob, ProbeResult
from inductive_bias.rows import Row
from inductive_bias.trainers.devices import release_memory
from inductive_bias.trainers.encoding import texts_of
from inductive_bias.trainers.learners.course import Course
from inductive_bias.trainers.learners.labelled import LabelledRows
from inductive_bias.trainers.probes import PROBES
from inductive_bias.trainers.probes.features import FeatureCache
from inductive_bias.trainers.recipe import Recipe


@dataclass(frozen=True)
class Probing:
    job: ProbeJob
    rows: Sequence[Row]
    recipe: Recipe
    cache: FeatureCache

    @property
    def labels(self) -> NDArray[np.intp]:
        return np.array([row.label for row in self.rows])

    def shuffled(self) -> "Probing":
        """The rows in the order in which this seed sends them. As given, their labels alternate."""
        order = np.random.default_rng(self.job.seed).permutation(len(self.rows))
        return replace(self, rows=[self.rows[index] for index in order])

    def features(self, pooling: str = "mean") -> Floats:
        """The frozen model's states: rows by layers by dimensions. Layer 0 is the embeddings."""
        features = self.cache.features(self.job, self.rows, pooling)
        if not features.isfinite().all():
            raise NonFiniteError
        return features.numpy()

    def logits_after_training(
        self, train: Sequence[Row], validation: Sequence[Row], scored: Sequence[Row]
    ) -> Floats:
        """Fine-tune a fresh model under the job's protocol, and score rows with it."""
        release_memory()
        course = Course(self.job, LabelledRows.of(train), LabelledRows.of(validation))
        learner = self.recipe.learner(course)
        learner.train()
        logits = learner.logits(texts_of(scored)).double().numpy()
        if course.curve.diverged:
            raise NonFiniteError
        return logits

    def logits_before_training(self, batches: Sequence[list[int]]) -> Floats:
        """Train on these batches of row numbers, and give each row's logits when first met.

        The pass that trains on a row also scores it, before its label has moved any weight.
        """
        course = Course(self.job, LabelledRows.of(self.rows), batches=batches)
        self.recipe.learner(course).train()
        if course.curve.diverged:
            raise NonFiniteError
        never_met = [np.nan, np.nan]
        return np.array([course.first_logits.get(row, never_met) for row in range(len(self.rows))])

    def online_code(self, predict: Callable[[int, int], ArrayLike]) -> CodeLength:
        """`predict(sent, end)` gives natural-log probabilities for the rows `sent` to `end`.

        It may use the labels of earlier rows only.
        """
        return online_code_length(self.labels, 2, predict)


def measure_mdl(
    job: ProbeJob, rows: Sequence[Row], recipe: Recipe, cache: FeatureCache
) -> ProbeResult:
    if job.probe.shuffled_labels:
        # A stream of its own: the same one also orders the rows.
        labels = np.random.default_rng([job.seed, 1]).permutation([row.label for row in rows])
        rows = [row._replace(label=int(new)) for row, new in zip(rows, labels, strict=True)]
    try:
        code = PROBES[job.probe.kind].code_length(Probing(job, rows, recipe, cache))
    except NonFiniteError:
        return ProbeResult(Outcome.DIVERGED, None, float(len(rows)), None, ())
    blocks = tuple(Block(b.start, b.end, b.bits, b.accuracy) for b in code.blocks)
    return ProbeResult(Outcome.OK, code.bits, code.uniform_bits, code.accuracy, blocks)
