"""The learning curve, kept where a checkpoint saves it, and when it says to stop."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict
from statistics import fmean

from pydantic import TypeAdapter
from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments
from transformers.trainer_callback import ExportableState

from inductive_bias.records import Confusion, CurvePoint
from inductive_bias.rows import Region

NEGLIGIBLE_NATS = 0.01
FITTED_ERROR = 0.05
_SAVED = TypeAdapter(tuple[list[CurvePoint], list[float]])


def has_settled(validation_losses: Sequence[float], patience: int) -> bool:
    """The loss is too low to fall further, or has not fallen in the last `patience` checks."""
    if len(validation_losses) <= patience:
        return False
    earlier, recent = validation_losses[:-patience], validation_losses[-patience:]
    return validation_losses[-1] < NEGLIGIBLE_NATS or min(recent) > min(earlier) - NEGLIGIBLE_NATS


class LearningCurve(TrainerCallback, ExportableState):
    def __init__(self) -> None:
        self.points: list[CurvePoint] = []
        self.recent_losses: list[float] = []
        """Of each step since the last point."""
        self.diverged = False

    def note_loss(self, loss_nats: float) -> None:
        self.recent_losses.append(loss_nats)
        self.diverged |= not math.isfinite(loss_nats)

    def add(
        self, state: TrainerState, validation_loss: float, test: dict[Region, Confusion]
    ) -> None:
        if self.diverged:
            return
        point = CurvePoint(
            step=state.global_step,
            epoch=round(state.epoch or 0, 4),
            train_loss_nats=round(fmean(self.recent_losses), 5),
            validation_loss_nats=round(validation_loss, 5),
            test_error={region: confusion.error for region, confusion in test.items()},
        )
        self.points.append(point)
        self.recent_losses.clear()

    def should_stop(self, patience: int | None, training_errors: Callable[[], list[float]]) -> bool:
        """No test row has a say. `training_errors` gives each region's error, and may be costly.

        A model often learns the shortcut first, and the target only after a plateau. On that
        plateau the validation loss looks settled, but the s-only training rows are still wrong.
        """
        losses = [point.validation_loss_nats for point in self.points]
        settled = patience is not None and has_settled(losses, patience)
        return settled and max(training_errors()) <= FITTED_ERROR

    def on_step_end(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: object
    ) -> None:
        control.should_training_stop |= self.diverged

    on_evaluate = on_step_end

    def state(self) -> dict[str, object]:
        return {"curve": [list(map(asdict, self.points)), list(self.recent_losses)]}

    def on_train_begin(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: object
    ) -> None:
        callbacks: dict[str, dict[str, object]] = state.stateful_callbacks  # type: ignore[assignment]
        saved = callbacks.setdefault(type(self).__name__, {}).get("curve")
        resumed = saved if saved and state.global_step else ([], [])
        self.points, self.recent_losses = _SAVED.validate_python(resumed)
