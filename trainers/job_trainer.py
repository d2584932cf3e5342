"""The trainer of a job: the protocol's row order, skipping and checks, and no time on padding."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, nullcontext
from functools import partial
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset, Sampler
from transformers.trainer_utils import TrainOutput

from inductive_bias.records import Protocol
from inductive_bias.rows import Region, Row, Splits
from inductive_bias.trainers.encoding import texts_of
from inductive_bias.trainers.models.half_storage import widened_again_for_backward
from inductive_bias.trainers.readout import Readout
from inductive_bias.trainers.region_trainer import RegionTrainer, Sets
from inductive_bias.trainers.regions.examples import Batch, Columns
from inductive_bias.trainers.speed.cool_down import CoolDown
from inductive_bias.trainers.speed.frozen_layers import FrozenBottom
from inductive_bias.trainers.speed.skipping import Skipper
from inductive_bias.trainers.speed.used_rows import training_only_rows
from inductive_bias.trainers.speed.vanishing import drop_vanishing_gradients

# Under spare scoring, validation waits until no region's training rows are more wrong than this:
# before that, its loss could not stop training.
_NEARLY_FITTED = 0.5


class Step(NamedTuple):
    rows: list[int]
    weights: Tensor
    """For each row, the number of the batch's rows that it stands for."""
    batch_size: int


class JobTrainer(RegionTrainer):
    def follow(
        self,
        protocol: Protocol,
        splits: Splits,
        readout: Readout,
        batches: Sequence[list[int]] | None = None,
    ) -> None:
        """`splits.test` is for the curve. `batches` of row numbers replace the shuffled epochs."""
        self._readout = readout
        self._protocol, self._splits, self._batches = protocol, splits, batches
        self._encoded = self.readout.encoder.encode(texts_of(splits.train))
        self._labels = torch.tensor([row.label for row in splits.train])
        self._was_wrong = torch.ones(len(splits.train))
        self._regions = [_in_region(splits.train, r) for r in {row.region for row in splits.train}]
        self._skipper = None
        if protocol.skipping and batches is None:
            self._skipper = Skipper(len(splits.train), protocol.skipping, self.args.seed + 1)
        self._cool_down = CoolDown(protocol.skipping.cool_down_steps if protocol.skipping else 0)
        self.add_callback(self._cool_down)
        self._bottom = FrozenBottom(self.model)
        self.rows_trained = 0
        self.first_logits = torch.full((len(splits.train), 2), torch.nan)
        """What the model said of each row just before it first trained on it."""

    def _own_collator(self) -> Callable[[list[Columns]], Batch]:
        return self.data_collator

    def _plan_step(self, rows: list[int]) -> Step:
        kept, weights = self._skipper.thin(rows) if self._skipper else (rows, torch.ones(len(rows)))
        self.rows_trained += len(kept)
        return Step(kept, weights, len(rows))

    def _loader(
        self, collate: Callable[[list[int]], object], sampler: Sampler[int] | None = None
    ) -> DataLoader[int]:
        """Every process sees each whole batch, and takes its share of it."""
        numbers = cast(Dataset[int], range(len(self._labels)))
        dice = torch.Generator().manual_seed(self.args.seed)
        load = partial(DataLoader, numbers, generator=dice, collate_fn=collate)
        if self._batches is not None:
            return load(batch_sampler=self._batches)
        return load(self._protocol.batch_size, shuffle=sampler is None, sampler=sampler)

    def get_train_dataloader(self) -> DataLoader[int]:
        return self._loader(lambda rows: {"step": self._plan_step(rows)})

    def _speed_up(self, stack: ExitStack) -> None:
        """These reshape the model for a while, which a checkpoint would see."""
        if self.args.save_strategy == "no":
            used = {token for row in self._encoded for token in row.ids}
            stack.enter_context(training_only_rows(self.model, used))
            stack.enter_context(self._bottom.cached())

    def train(self, *args: object, **kwargs: object) -> TrainOutput:
        with torch.enable_grad(), ExitStack() as stack:
            stack.enter_context(widened_again_for_backward(self.model))
            self._speed_up(stack)
            output = super().train(*args, **kwargs)  # type: ignore[arg-type]
        self.optimizer = self.lr_scheduler = None
        return output

    def _observe(self, rows: list[int], logits: Tensor) -> None:
        labels, logits = self._labels[rows], logits.detach().float().cpu()
        first = self.first_logits[rows, 0].isnan()
        self.first_logits[torch.tensor(rows)[first]] = logits[first]
        self._was_wrong[rows] = (logits.argmax(dim=1) != labels).float()
        if self._skipper:
            self._skipper.observe(
                rows, nn.functional.cross_entropy(logits, labels, reduction="none")
            )

    def training_step(
        self, model: nn.Module, inputs: Batch, num_items_in_batch: Tensor | int | None = None
    ) -> Tensor:
        """The gradient of the batch's mean loss, summed over chunks of similar length."""
        self._bottom.set_training_mode()
        (rows, weights, size), device = cast(Step, inputs["step"]), self.args.device
        processes, readout = self.args.world_size, self.readout
        places = list(range(len(rows)))[self.args.process_index :: processes]
        # A process with no row of its own must still join the exchange of gradients.
        share = 1 / size if places else 0.0
        places = places or [0]
        chunks = readout.encoder.chunks([self._encoded[rows[place]] for place in places], device)
        columns = torch.tensor(readout.columns, device=device)
        loss, logits = torch.zeros((), device=device), torch.zeros(len(rows), 2, device=device)
        for chunk in chunks:
            where = [places[index] for index in chunk]
            numbers = [rows[place] for place in where]
            batch = readout.encoder.collate([self._encoded[number] for number in numbers], device)
            wanted = columns[self._labels[numbers].to(device)]
            with nullcontext() if chunk is chunks[-1] else self.accelerator.no_sync(model):
                scores = readout.scores(model, batch)
                drop_vanishing_gradients(scores)
                losses = nn.functional.cross_entropy(scores, wanted, reduction="none")
                part = share * (weights[where].to(device) * losses).sum()
                # Processes average their gradients, and ours are parts of one sum.
                self.accelerator.backward(part * processes)
            loss += part.detach()
            if share:
                logits[where] = scores.detach()[:, columns]
        loss, logits = cast(tuple[Tensor, Tensor], self.accelerator.reduce((loss, logits), "sum"))
        self._observe(rows, logits)
        self._note_loss(loss.item())
        return loss

    def _training_errors(self) -> list[float]:
        """As each row was last seen, which costs nothing."""
        return [self._was_wrong[members].mean().item() for members in self._regions]

    def _stop_early(self) -> None:
        if self._cool_down.steps:
            self._cool_down.begin()
        else:
            super()._stop_early()

    def evaluate(
        self,
        eval_dataset: Sets | str | None = None,
        ignore_keys: list[str] | None = None,
        metric_key_prefix: str = "eval",
    ) -> dict[str, float]:
        if eval_dataset is not None:
            return super().evaluate(eval_dataset, ignore_keys, metric_key_prefix)
        metrics = {}
        could_stop = (
            self._cool_down.steps_left is None and max(self._training_errors()) <= _NEARLY_FITTED
        )
        if could_stop or not self._protocol.spare_scoring:
            metrics[f"{metric_key_prefix}_loss"] = loss = self.score(self._splits.validation)[0]
            if self._curve.recent_losses:
                self._follow_progress(loss, self.score(self._splits.test)[1])
        self.control = self.callback_handler.on_evaluate(
            self.args, self.state, self.control, metrics
        )
        return metrics


def _in_region(rows: Sequence[Row], region: Region) -> Tensor:
    return torch.tensor([row.region is region for row in rows])
