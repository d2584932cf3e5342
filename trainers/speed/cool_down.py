"""Skipping makes batches small and steps noisy, so a run does not stop at full speed."""

from torch.optim import Optimizer
from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments


class CoolDown(TrainerCallback):
    """Once begun, brings the learning rate down to zero over `steps`, and then stops training."""

    def __init__(self, steps: int) -> None:
        self.steps = steps
        self.steps_left: int | None = None
        self._scheduled: list[float] = []

    def begin(self) -> None:
        self.steps_left = self.steps

    def on_pre_optimizer_step(
        self,
        args: TrainingArguments,
        state: TrainerState,
        control: TrainerControl,
        **parts: Optimizer,
    ) -> None:
        if self.steps_left is not None:
            self._scheduled = [group["lr"] for group in parts["optimizer"].param_groups]
            for group in parts["optimizer"].param_groups:
                group["lr"] = group["lr"] * self.steps_left / (self.steps + 1)

    def on_optimizer_step(
        self,
        args: TrainingArguments,
        state: TrainerState,
        control: TrainerControl,
        **parts: Optimizer,
    ) -> None:
        if self.steps_left is not None:
            # Some schedulers work from the last rate.
            for group, rate in zip(parts["optimizer"].param_groups, self._scheduled, strict=True):
                group["lr"] = rate

    def on_step_end(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: object
    ) -> None:
        if self.steps_left is not None:
            self.steps_left -= 1
        self.on_evaluate(args, state, control)

    def on_evaluate(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: object
    ) -> None:
        control.should_training_stop |= self.steps_left == 0
