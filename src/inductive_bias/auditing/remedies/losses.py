"""A treatment's loss, for a stock `Trainer`."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from inductive_bias.auditing.remedies.base import Treatment
from inductive_bias.errors import InputError

_FIRST_CODE = -101
"""Rows' codes count down from here. Classes are 0 and up, and -100 is a label to ignore."""


def _treated_losses(treatment: Treatment, rows: list[int], logits: Tensor) -> Tensor:
    """Of each of the treatment's `rows`, in nats."""
    logits = logits.float()
    if treatment.offsets is not None:
        logits = logits + torch.as_tensor(treatment.offsets[rows], dtype=logits.dtype).to(logits)
    labels = torch.as_tensor(treatment.rows.labels[rows], device=logits.device)
    losses = nn.functional.cross_entropy(logits, labels, reduction="none")
    if treatment.weights is None:
        return losses
    return losses * torch.as_tensor(treatment.weights[rows], dtype=losses.dtype).to(losses)


class RemedyLoss:
    """A `compute_loss_func`. That sees only the labels, so each training label names its row."""

    def __init__(self, treatment: Treatment) -> None:
        self._treatment = treatment
        self.labels = [_FIRST_CODE - row for row in range(len(treatment.rows))]
        """To take the place of the training set's label column."""

    def __call__(
        self,
        outputs: Mapping[str, Tensor],
        labels: Tensor,
        num_items_in_batch: Tensor | int | None = None,
    ) -> Tensor:
        logits, classes = outputs["logits"], len(self._treatment.rows.examples.classes.names)
        if logits.shape[-1] != classes:
            raise InputError(f"The model has {logits.shape[-1]} labels, and the rows {classes}.")
        if bool((labels <= _FIRST_CODE).all()):
            losses = _treated_losses(self._treatment, (_FIRST_CODE - labels).tolist(), logits)
        elif logits.requires_grad:
            raise InputError("Replace the training set's label column with this loss's `labels`.")
        else:
            losses = nn.functional.cross_entropy(logits.float(), labels, reduction="none")
        return losses.sum() / (len(losses) if num_items_in_batch is None else num_items_in_batch)
