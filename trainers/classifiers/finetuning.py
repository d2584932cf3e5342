"""Fine-tune for any number of classes, with one or several a row."""

import math
import tempfile
from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.utils.data import DataLoader, TensorDataset
from tqdm import tqdm
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from inductive_bias.datasets_scripts.tables.examples import Texts
from inductive_bias.records import Protocol
from inductive_bias.trainers.classifiers.fresh import FreshClassifier
from inductive_bias.trainers.devices import device_type
from inductive_bias.trainers.regions.stopping import should_stop
from inductive_bias.trainers.speed.vanishing import drop_vanishing_gradients


class LabelledRows(NamedTuple):
    texts: Sequence[Texts]
    labels: NDArray[np.bool_]
    """Rows by classes."""


class _Arguments(TrainingArguments):
    @property
    def n_gpu(self) -> int:
        return min(1, int(super().n_gpu))


class ClassTrainer(Trainer):
    """Batches are row numbers, so a subclass can weigh each row's loss as it likes."""

    def __init__(
        self,
        classifier: FreshClassifier,
        train: LabelledRows,
        validation: LabelledRows,
        protocol: Protocol,
        learning_rate: float,
        seed: int,
    ) -> None:
        self.classifier, self._patience = classifier, protocol.patience
        self._encoded, self._labels = classifier.encode(train.texts), torch.tensor(train.labels)
        self._validation = classifier.encode(validation.texts), torch.tensor(validation.labels)
        self._was_wrong = torch.ones(len(train.texts))
        self._validation_losses: list[float] = []
        steps = math.ceil(len(train.texts) / protocol.batch_size) * protocol.max_epochs
        arguments = _Arguments(
            output_dir=tempfile.gettempdir(),  # nothing is written, but it must exist
            seed=seed,
            per_device_train_batch_size=protocol.batch_size,
            num_train_epochs=protocol.max_epochs,
            learning_rate=learning_rate,
            warmup_steps=min(protocol.warmup_steps, steps // 10),
            optim="adamw_torch_fused",
            use_cpu=device_type() == "cpu",
            save_strategy="no",
            logging_strategy="no",
            disable_tqdm=True,
            report_to="none",
        )
        rows = TensorDataset(torch.arange(len(train.texts)))
        super().__init__(classifier.model, arguments, train_dataset=rows)
        self.remove_callback(PrinterCallback)
        self.add_callback(_Watch(self))

    def get_train_dataloader(self) -> DataLoader[tuple[Tensor, ...]]:
        return DataLoader(
            TensorDataset(torch.arange(len(self._encoded))),
            batch_size=self.args.per_device_train_batch_size,
            shuffle=True,
            generator=torch.Generator().manual_seed(self.args.seed),
            collate_fn=lambda rows: {"rows": [int(row) for (row,) in rows]},
        )

    def row_losses(self, logits: Tensor, labels: Tensor) -> Tensor:
        """In nats."""
        if self.classifier.multi_label:
            losses = nn.functional.binary_cross_entropy_with_logits
            return losses(logits, labels.float(), reduction="none").sum(dim=1)
        return nn.functional.cross_entropy(logits, labels.float(), reduction="none")

    def loss_of(self, rows: Sequence[int], logits: Tensor) -> Tensor:
        """The summed loss of some of a batch's rows."""
        return self.row_losses(logits, self._labels[list(rows)].to(logits.device)).sum()

    def training_step(
        self, model: nn.Module, inputs: Mapping[str, object], num_items_in_batch: object = None
    ) -> Tensor:
        """The gradient of the batch's mean loss, summed over chunks of similar length."""
        model.train()
        classifier, batch, total = self.classifier, cast(list[int], inputs["rows"]), torch.zeros(())
        for chunk in classifier.chunks([self._encoded[row] for row in batch]):
            rows = [batch[place] for place in chunk]
            logits = classifier.scores([self._encoded[row] for row in rows])[:, classifier.columns]
            drop_vanishing_gradients(logits)
            loss = self.loss_of(rows, logits) / len(batch)
            self.accelerator.backward(loss)
            total += loss.item()
            chosen = (
                logits > 0 if classifier.multi_label else logits == logits.amax(1, keepdim=True)
            )
            self._was_wrong[rows] = (chosen.cpu() != self._labels[rows]).any(dim=1).float()
        self.control.should_training_stop |= not total.isfinite()
        return total.to(self.args.device)

    def has_settled(self) -> bool:
        encoded, labels = self._validation
        if self._patience is None or not encoded:
            return False
        losses = self.row_losses(self.classifier.logits(encoded), labels)
        self._validation_losses.append(losses.mean().item())
        return should_stop(self._validation_losses, self._patience, [self._was_wrong.mean().item()])


class _Watch(TrainerCallback):
    def __init__(self, trainer: ClassTrainer) -> None:
        self._trainer = trainer
        self._bar = tqdm(unit="step", disable=None, leave=False, delay=2)

    def on_step_end(self, *_: object, **__: object) -> None:
        self._bar.total = self._trainer.state.max_steps
        self._bar.update()

    def on_epoch_end(self, *_: object, **__: object) -> None:
        self._trainer.control.should_training_stop |= self._trainer.has_settled()

    def on_train_end(self, *_: object, **__: object) -> None:
        self._bar.close()
