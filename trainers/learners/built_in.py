"""The built-in fine-tuning: a stock `Trainer`'s gradients, with no time spent on padding."""

from contextlib import ExitStack, nullcontext
from typing import cast

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

from inductive_bias.trainers.learners.base import Learner
from inductive_bias.trainers.learners.course import Step
from inductive_bias.trainers.learners.labelled import row_losses
from inductive_bias.trainers.speed.used_rows import training_only_rows
from inductive_bias.trainers.speed.vanishing import drop_vanishing_gradients


class FineTuner(Learner):
    def get_train_dataloader(self) -> DataLoader[int]:
        return self.course.loader(lambda step: {"step": step})

    def _prepare_training(self, stack: ExitStack) -> None:
        self._encoded = self.scorer.encode(self.course.train.texts)
        # These reshape the model for a while, which a checkpoint would see.
        if self.args.save_strategy == "no":
            used = {token for row in self._encoded for token in row.ids}
            stack.enter_context(training_only_rows(self.model, used))
            stack.enter_context(self._bottom.cached())

    def _losses(self, rows: list[int], scores: Tensor, columns: Tensor) -> tuple[Tensor, Tensor]:
        """Each row's loss and logits. A label word competes with the whole vocabulary."""
        labels, offsets = self.course.labels[rows].to(scores.device), self.course.offsets
        if offsets is not None:
            scores = scores.index_add(1, columns, offsets[rows].to(scores))
        losses = row_losses(scores, columns[labels] if labels.ndim == 1 else labels)
        return losses, scores.detach()[:, columns]

    def training_step(
        self, model: nn.Module, inputs: dict[str, object], num_items_in_batch: object = None
    ) -> Tensor:
        """The gradient of the batch's mean loss, summed over chunks of similar length."""
        self._bottom.set_training_mode()
        (rows, weights, size), device = cast(Step, inputs["step"]), self.args.device
        processes, scorer = self.args.world_size, self.scorer
        places = list(range(len(rows)))[self.args.process_index :: processes]
        # A process with no row of its own must still join the exchange of gradients.
        share = 1 / size if places else 0.0
        places = places or [0]
        columns = torch.tensor(scorer.columns, device=device)
        loss = torch.zeros((), device=device)
        logits = torch.zeros(len(rows), len(columns), device=device)
        with scorer.passes([self._encoded[rows[place]] for place in places]) as passes:
            for chunk, batch, is_last in passes:
                where = [places[index] for index in chunk]
                with nullcontext() if is_last else self.accelerator.no_sync(model):
                    scores = scorer.readout.scores(model, batch)
                    drop_vanishing_gradients(scores)
                    losses, seen = self._losses([rows[place] for place in where], scores, columns)
                    part = share * (weights[where].to(device) * losses).sum()
                    # Processes average their gradients, and ours are parts of one sum.
                    self.accelerator.backward(part * processes)
                loss += part.detach()
                if share:
                    logits[where] = seen
        loss, logits = cast(tuple[Tensor, Tensor], self.accelerator.reduce((loss, logits), "sum"))
        self.course.observe(rows, logits)
        self.course.curve.note_loss(loss.item())
        return loss
