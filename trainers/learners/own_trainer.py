"""A user's own `Trainer` subclass, under a job's protocol."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import cast

from torch import Tensor, nn
from torch.utils.data import DataLoader
from transformers import Trainer

from inductive_bias.errors import InputError
from inductive_bias.trainers.learners.base import Learner
from inductive_bias.trainers.learners.course import Step
from inductive_bias.trainers.readout import logits_of
from inductive_bias.trainers.region_trainer import RegionTrainer
from inductive_bias.trainers.regions.examples import Columns, Examples


class _OwnTrainer(Learner, RegionTrainer):
    """Whole batches go through the stock step, so the user's loss, collator and optimiser act.

    The course follows them from the model's side: it reads the logits, and weights their gradient.
    """

    def _collate(self, step: Step) -> object:
        self._step, examples = step, cast(Examples, self.train_dataset)
        return self.data_collator([cast(Columns, examples[number]) for number in step.rows])

    def get_train_dataloader(self) -> DataLoader[int]:
        if type(self)._get_train_sampler is Trainer._get_train_sampler:
            return self.course.loader(self._collate)
        return self.course.loader(self._collate, self._get_train_sampler(self.train_dataset))

    def _before_forward(self, model: nn.Module, _: object) -> None:
        if model.training:
            self._bottom.set_training_mode()

    def _after_forward(
        self, model: nn.Module, _: object, output: tuple[Tensor, ...] | Mapping[str, Tensor]
    ) -> None:
        logits = logits_of(output)
        if not (model.training and logits.requires_grad):
            return
        rows, weights, size = self._step
        if len(logits) != len(rows):
            raise InputError(
                f"The trainer passed the model {len(logits)} rows for a batch of {len(rows)}, so "
                "they cannot be followed. Pass the batch's own rows, in order, in each pass."
            )
        self.course.observe(rows, logits)
        # The user's loss is a mean over the rows that were kept.
        scale = (weights * len(rows) / size).to(logits)[:, None]
        logits.register_hook(lambda gradient: gradient * scale)

    def _prepare_training(self, stack: ExitStack) -> None:
        for name, unusable in (
            ("gradient_accumulation_steps", self.args.gradient_accumulation_steps > 1),
            ("compute_metrics", self.compute_metrics is not None),
            ("train_sampling_strategy", self.args.train_sampling_strategy != "random"),
            ("data_seed", self.args.data_seed is not None),
        ):
            if unusable:
                raise InputError(
                    f"A trainer in a sweep cannot set {name}: the protocol fixes the batches and "
                    "what is scored. Leave it out."
                )
        stack.enter_context(self.model.register_forward_pre_hook(self._before_forward))
        stack.enter_context(self.model.register_forward_hook(self._after_forward, prepend=True))


def as_learner(trainer: object) -> type[Learner]:
    """The user's class, with the learner as what its `super()` calls reach."""
    if not (isinstance(trainer, type) and issubclass(trainer, Trainer)):
        raise InputError(f"trainer takes a subclass of RegionTrainer or Trainer, not {trainer!r}.")
    if trainer.get_train_dataloader is not Trainer.get_train_dataloader:
        raise InputError(
            f"{trainer.__name__} overrides get_train_dataloader, but a sweep makes its own "
            "batches. Override _get_train_sampler to choose the rows."
        )
    if trainer in (Trainer, RegionTrainer):
        return _OwnTrainer
    return type(trainer.__name__, (trainer, _OwnTrainer), {})
