"""A job's protocol at work on some rows: their order, which are skipped, and when to stop."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, cast

import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset, Sampler
from transformers import TrainerState

from inductive_bias.records import Confusion, Job
from inductive_bias.rows import Region
from inductive_bias.trainers.encoding import Text
from inductive_bias.trainers.learners.labelled import LabelledRows, are_wrong, row_losses
from inductive_bias.trainers.regions.curve import LearningCurve
from inductive_bias.trainers.speed.cool_down import CoolDown
from inductive_bias.trainers.speed.skipping import Skipper

Logits = Callable[[Sequence[Text]], Tensor]

# Under spare scoring, validation waits until no region's training rows are more wrong than this:
# before that, its loss could not stop training.
_NEARLY_FITTED = 0.5


class Step(NamedTuple):
    rows: list[int]
    weights: Tensor
    """Each row's own weight, times the number of the batch's rows that it stands for."""
    batch_size: int


class Course:
    def __init__(
        self,
        job: Job,
        train: LabelledRows,
        validation: LabelledRows | None = None,
        *,
        batches: Sequence[list[int]] | None = None,
        watch: Callable[[Logits], dict[Region, Confusion]] = lambda _: {},
    ) -> None:
        """`batches` of row numbers replace the shuffled epochs. `watch` is for the curve alone."""
        self.job, self.train, self.validation = job, train, validation
        self._batches, self._watch = batches, watch
        skipping = job.protocol.skipping
        self._skipper = None
        if skipping and not batches:
            self._skipper = Skipper(len(train), skipping, job.seed + 1)
        self.cool_down = CoolDown(skipping.cool_down_steps if skipping else 0)
        self.curve = LearningCurve()
        self.labels = torch.as_tensor(train.labels)
        self.offsets = None if train.offsets is None else torch.as_tensor(train.offsets).float()
        self._was_wrong = torch.ones(len(train))
        self.rows_trained = 0
        self.first_logits: dict[int, list[float]] = {}
        """What the model said of each row just before it first trained on it."""

    @property
    def steps_per_epoch(self) -> int:
        return len(self._batches or ()) or math.ceil(len(self.train) / self.job.protocol.batch_size)

    @property
    def rows_per_step(self) -> float:
        return (sum(map(len, self._batches or ())) or len(self.train)) / self.steps_per_epoch

    @property
    def schedule(self) -> dict[str, object]:
        """As arguments of a `Trainer`."""
        protocol, epochs = self.job.protocol, 1 if self._batches else self.job.max_epochs
        return {
            "seed": self.job.seed,
            "rows_per_step": protocol.batch_size,
            "max_length": protocol.max_length,
            "num_train_epochs": epochs,
            "learning_rate": self.job.learning_rate,
            "lr_scheduler_type": "constant_with_warmup" if self._batches else "linear",
            "warmup_steps": min(protocol.warmup_steps, self.steps_per_epoch * epochs // 10),
            "eval_strategy": "steps" if self.validation else "no",
            "eval_steps": math.ceil(self.steps_per_epoch / protocol.checks_per_epoch),
            "bf16": self.job.precision == "bf16",
        }

    def _step(self, rows: list[int]) -> Step:
        kept, weights = self._skipper.thin(rows) if self._skipper else (rows, torch.ones(len(rows)))
        if self.train.weights is not None:
            weights = weights * torch.as_tensor(self.train.weights[kept]).float()
        self.rows_trained += len(kept)
        return Step(kept, weights, len(rows))

    def loader(
        self, collate: Callable[[Step], object], sampler: Sampler[int] | None = None
    ) -> DataLoader[int]:
        """Every process sees each whole batch, and takes its share of it."""
        load = partial(
            DataLoader,
            cast(Dataset[int], range(len(self.train))),
            generator=torch.Generator().manual_seed(self.job.seed),
            collate_fn=lambda rows: collate(self._step(rows)),
        )
        if self._batches:
            return load(batch_sampler=self._batches)
        return load(self.job.protocol.batch_size, shuffle=sampler is None, sampler=sampler)

    def observe(self, rows: list[int], logits: Tensor) -> None:
        """`logits` are those that the loss saw, with the rows' offsets."""
        labels, logits = self.labels[rows], logits.detach().float().cpu()
        for row, scores in zip(rows, logits.tolist(), strict=True):
            self.first_logits.setdefault(row, scores)
        self._was_wrong[rows] = are_wrong(logits, labels).float()
        if self._skipper:
            self._skipper.observe(rows, row_losses(logits, labels))

    def _training_errors(self) -> list[float]:
        """As each row was last seen, which costs nothing."""
        wrong = self._was_wrong.numpy()
        return [wrong[rows].mean() for rows in self.train.regions if rows.any()] or [wrong.mean()]

    def check(self, logits: Logits, state: TrainerState) -> float | None:
        """The validation loss in nats, if the protocol wants it now. It may end the training."""
        protocol, cool_down = self.job.protocol, self.cool_down
        could_stop = cool_down.steps_left is None and max(self._training_errors()) <= _NEARLY_FITTED
        if not self.validation or (protocol.spare_scoring and not could_stop):
            return None
        labels = torch.as_tensor(self.validation.labels)
        loss = row_losses(logits(self.validation.texts), labels).mean().item()
        if self.curve.recent_losses:
            self.curve.add(state, loss, self._watch(logits))
            if self.curve.should_stop(protocol.patience, self._training_errors):
                cool_down.begin()
        return loss
