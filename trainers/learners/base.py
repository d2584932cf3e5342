"""What every learner that trains weights does, whoever's step it takes."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, Self

import torch
from accelerate.utils import gather_object
from torch import Tensor
from transformers import PreTrainedModel, PrinterCallback, Trainer, TrainingArguments
from transformers.trainer_utils import TrainOutput

from inductive_bias.trainers.encoding import Text
from inductive_bias.trainers.learners.course import Course
from inductive_bias.trainers.models.half_storage import widened_again_for_backward
from inductive_bias.trainers.regions.curve import LearningCurve
from inductive_bias.trainers.scorer import Scorer
from inductive_bias.trainers.speed.frozen_layers import FrozenBottom
from inductive_bias.trainers.speed.heap import freed_memory_kept


class Learner(Trainer):
    """Takes a scorer through a course. To go on with more rows, give `scorer` another course."""

    model: PreTrainedModel
    course: Course
    _start: Scorer
    _bottom: FrozenBottom

    @classmethod
    def on(cls, start: Scorer, course: Course, args: TrainingArguments) -> Self:
        # A user's class has a constructor of its own, which takes only what `Trainer`'s does.
        learner = cls(
            model=start.model,
            args=args,
            processing_class=start.readout.encoder.tokenizer,
            train_dataset=course.train.rows,
            eval_dataset=course.validation.rows if course.validation else None,
        )
        learner.course, learner._start = course, start
        learner._bottom = FrozenBottom(learner.model)
        learner.remove_callback(PrinterCallback)
        learner.remove_callback(LearningCurve)
        learner.add_callback(course.curve)
        learner.add_callback(course.cool_down)
        # Processes that share a batch must not share their dropout masks.
        torch.manual_seed(args.seed + 1_000_003 * (1 + args.process_index))
        return learner

    @property
    def scorer(self) -> Scorer:
        return replace(self._start, model=self.model)

    def logits(self, texts: Sequence[Text]) -> Tensor:
        """Rows by classes. Each row is scored by one process, and every process gets them all."""
        processes, scorer = self.args.world_size, self.scorer
        logits = torch.empty(len(texts), len(scorer.labels))
        share = scorer.logits(texts[self.args.process_index :: processes])
        for process, part in enumerate(gather_object([share])):
            logits[process::processes] = part
        self.course.curve.diverged |= not bool(logits.isfinite().all())
        return logits

    def _prepare_training(self, stack: ExitStack) -> None:
        """Whatever enters `stack` lasts until training ends."""

    def train(self, *args: Any, **kwargs: Any) -> TrainOutput:
        with torch.enable_grad(), freed_memory_kept(), ExitStack() as stack:
            stack.enter_context(widened_again_for_backward(self.model))
            self._prepare_training(stack)
            output = super().train(*args, **kwargs)
        self.optimizer = self.lr_scheduler = None
        self.model.zero_grad()
        self.accelerator.unwrap_model(self.model, keep_fp32_wrapper=False)
        return output

    def evaluate(
        self,
        eval_dataset: Any = None,
        ignore_keys: list[str] | None = None,
        metric_key_prefix: str = "eval",
    ) -> dict[str, float]:
        if eval_dataset is not None:
            return super().evaluate(eval_dataset, ignore_keys, metric_key_prefix)
        loss = self.course.check(self.logits, self.state)
        metrics = {} if loss is None else {f"{metric_key_prefix}_loss": loss}
        self.control = self.callback_handler.on_evaluate(
            self.args, self.state, self.control, metrics
        )
        return metrics
