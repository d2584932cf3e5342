"""A stock `Trainer` that also reads sentences, and reports each region's errors."""

import inspect
import math
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, ClassVar, cast

import torch
from accelerate.utils import gather_object
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset
from transformers import PreTrainedModel, PreTrainedTokenizerBase, Trainer, TrainingArguments
from transformers.trainer_utils import EvalLoopOutput, PredictionOutput

from inductive_bias.files import write_atomically
from inductive_bias.records import CurvePoint
from inductive_bias.trainers.devices import leave_group_at_exit, refuse_sharding
from inductive_bias.trainers.readout import Readout, make_readout
from inductive_bias.trainers.regions.config import DEFAULT_MAX_LENGTH, RegionTrainerConfig
from inductive_bias.trainers.regions.curve import LearningCurve
from inductive_bias.trainers.regions.examples import (
    ROW_NUMBERS,
    Batch,
    Columns,
    Example,
    Examples,
    Item,
    NumberingCollator,
    Padder,
    read_items,
)
from inductive_bias.trainers.regions.reporting import (
    Counts,
    card_section,
    count_answers,
    metrics_of,
    refuse_one_output,
)
from inductive_bias.trainers.speed.vanishing import drop_vanishing_gradients

Rows = Iterable[Item] | Dataset[Item]
Sets = Rows | Mapping[str, Rows]


def _after_head(_: nn.Module, __: object, scores: object) -> None:
    if isinstance(scores, Tensor) and scores.requires_grad:
        drop_vanishing_gradients(scores)


class RegionTrainer(Trainer):
    """Fine-tunes a two-label classifier on rows with `sentence`, `label` and `region`.

    It takes every argument of `Trainer`. `curve_dataset` is scored at every evaluation, for
    `learning_curve` only.
    """

    extra_columns: ClassVar[tuple[str, ...]] = ()
    """Columns that each batch carries for a subclass's `compute_loss`, which must pop them."""

    model: PreTrainedModel

    def __init__(
        self,
        model: PreTrainedModel | None = None,
        args: TrainingArguments | None = None,
        data_collator: Callable[[list[Columns]], Batch] | None = None,
        train_dataset: Rows | None = None,
        eval_dataset: Sets | None = None,
        processing_class: PreTrainedTokenizerBase | None = None,
        *,
        curve_dataset: Rows | None = None,
        **trainer_arguments: Any,
    ) -> None:
        refuse_sharding(args)
        self._readout: Readout | None = None
        self._seen: dict[int, Tensor] = {}
        self._evaluations: dict[str, Counts] = {}
        # `Trainer` asks here only whether there are such sets. They are read once there is a model.
        no_rows = Examples([])
        super().__init__(
            model,
            args,
            data_collator,
            no_rows,
            no_rows if eval_dataset else None,
            processing_class,
            **trainer_arguments,
        )
        leave_group_at_exit()
        self.add_callback(LearningCurve())
        self._patience: int | None = getattr(args, "patience", None)
        if self._patience is not None and self.args.eval_strategy == "no":
            warnings.warn("patience has no effect while eval_strategy is 'no'.", stacklevel=2)
        self._adopt(self.model)
        if isinstance(self.args, RegionTrainerConfig):
            self.args.warn_of_rounding()
        self.data_collator = NumberingCollator(data_collator or self._own_collator())
        self.train_dataset = self._examples(train_dataset or (), numbered=False)
        self.eval_dataset = self._evaluation_sets(eval_dataset) if eval_dataset else None
        self._curve_examples = self._examples(curve_dataset or ())

    def _adopt(self, model: PreTrainedModel) -> None:
        tokenizer = getattr(self, "processing_class", None)
        if isinstance(tokenizer, PreTrainedTokenizerBase):
            length = getattr(self.args, "max_length", DEFAULT_MAX_LENGTH)
            self._readout = make_readout(model, tokenizer, length)
        refuse_one_output(getattr(getattr(model, "config", None), "num_labels", None))

    def _own_collator(self) -> Callable[[list[Columns]], Batch]:
        if self._readout is None:
            return self.data_collator
        alone = self.args.train_batch_size == self.args.eval_batch_size == 1
        on_left = not alone and self._readout.pads_left(self.model)
        return Padder(self._readout.encoder.pad_id, on_left)

    def call_model_init(self, trial: object = None) -> nn.Module:
        model = cast(PreTrainedModel, super().call_model_init(trial))
        self._adopt(model)
        return model

    @property
    def _curve(self) -> LearningCurve:
        # Restoring a checkpoint's callbacks puts a new one in the place of ours.
        return next(c for c in self.callback_handler.callbacks if isinstance(c, LearningCurve))

    @property
    def learning_curve(self) -> list[CurvePoint]:
        return self._curve.points

    def _examples(self, rows: Rows | Examples, numbered: bool = True) -> Examples:
        items = rows.items if isinstance(rows, Examples) else read_items(cast(Iterable[Item], rows))
        inner = getattr(self.model, "get_base_model", lambda: self.model)()
        kept = {*inspect.signature(inner.forward).parameters, "input_ids", "attention_mask"}
        kept |= {"labels", *self.label_names, *self.extra_columns}
        encoder = self._readout.encoder if self._readout else None
        return Examples(items, encoder, kept if self.args.remove_unused_columns else None, numbered)

    def _evaluation_sets(self, sets: Sets) -> Examples | dict[str, Dataset[Example]]:
        named = dict(sets) if isinstance(sets, Mapping) else {"": sets}
        read = {name: self._examples(dataset) for name, dataset in named.items()}
        for examples in read.values():
            examples.rows  # noqa: B018 (a missing column is named before training starts)
        return dict(read) if isinstance(sets, Mapping) else read[""]

    def training_step(
        self, model: nn.Module, inputs: Batch, num_items_in_batch: Tensor | int | None = None
    ) -> Tensor:
        outputs = getattr(getattr(self.model, "config", None), "num_labels", 2)
        with ExitStack() as hooks:
            # On the head: the model's logits may be a copy, which its own loss never reads.
            for layer in self.model.modules():
                if isinstance(layer, nn.Linear) and layer.out_features == outputs:
                    hooks.enter_context(layer.register_forward_hook(_after_head))
            loss = super().training_step(model, inputs, num_items_in_batch)
        shared = self.accelerator.reduce(loss, "mean")
        self._curve.note_loss(shared.item() * self.current_gradient_accumulation_steps)
        return loss

    def prediction_step(
        self,
        model: nn.Module,
        inputs: Batch,
        prediction_loss_only: bool,
        ignore_keys: list[str] | None = None,
    ) -> tuple[Tensor | None, Tensor | None, Tensor | None]:
        numbers = inputs.pop(ROW_NUMBERS, None)
        loss, outputs, labels = super().prediction_step(model, inputs, False, ignore_keys)
        if numbers is not None and outputs is not None:
            logits = outputs[0] if isinstance(outputs, tuple) else outputs
            self._seen.update(zip(numbers.tolist(), logits.float().cpu(), strict=True))
        return (loss, None, None) if prediction_loss_only else (loss, outputs, labels)

    def _count_seen(self, examples: Examples) -> Counts:
        """Each row once, though processes fill their last batches with repeats."""
        seen = {n: logits for part in gather_object([self._seen]) for n, logits in part.items()}
        self._seen = {}
        self._curve.diverged |= not all(logits.isfinite().all() for logits in seen.values())
        rows = [examples.rows[number] for number in seen]
        return count_answers(rows, [logits.tolist() for logits in seen.values()])

    def _count(self, examples: Examples) -> Counts:
        self.model.eval()
        self._seen = {}
        # A loader draws a random number, which would change the dropout of the steps to come.
        with torch.random.fork_rng(devices=[]):
            for batch in self.get_test_dataloader(examples) if len(examples) else ():
                self.prediction_step(self.model, batch, prediction_loss_only=True)
        return self._count_seen(examples)

    def evaluation_loop(
        self,
        dataloader: DataLoader[Example],
        description: str,
        prediction_loss_only: bool | None = None,
        ignore_keys: list[str] | None = None,
        metric_key_prefix: str = "eval",
    ) -> EvalLoopOutput:
        self._seen, prefix, examples = {}, metric_key_prefix, dataloader.dataset
        output = super().evaluation_loop(
            dataloader, description, prediction_loss_only, ignore_keys, prefix
        )
        if isinstance(examples, Examples) and examples.has_regions and output.metrics is not None:
            self._evaluations[prefix] = counts = self._count_seen(examples)
            for name, value in metrics_of(counts).items():
                shown = math.nan if self._curve.diverged else value
                output.metrics.setdefault(f"{prefix}_{name}", shown)
        return output

    def evaluate(
        self,
        eval_dataset: Sets | str | None = None,
        ignore_keys: list[str] | None = None,
        metric_key_prefix: str = "eval",
    ) -> dict[str, float]:
        """The loss, F, and each region's error and counts, as in `eval_s_only_error`."""
        sets: Any = eval_dataset
        if not isinstance(sets, str | None):
            sets = self._evaluation_sets(sets)
        metrics = super().evaluate(sets, ignore_keys, metric_key_prefix)
        if eval_dataset is None and self._curve.recent_losses:
            # Of several sets, the first one's.
            names = list(self.eval_dataset) if isinstance(self.eval_dataset, dict) else []
            loss = metrics["_".join([metric_key_prefix, *names[:1], "loss"])]
            self._curve.add(self.state, loss, self._count(self._curve_examples))
            if self._curve.should_stop(self._patience, self._training_errors):
                self.control.should_training_stop = True
        return metrics

    def predict(
        self,
        test_dataset: Rows,
        ignore_keys: list[str] | None = None,
        metric_key_prefix: str = "test",
    ) -> PredictionOutput:
        return super().predict(self._examples(test_dataset), ignore_keys, metric_key_prefix)

    def _training_errors(self) -> list[float]:
        counts = self._count(self._examples(self.train_dataset))  # type: ignore[arg-type]
        return [confusion.error for confusion in counts.values()]

    def create_model_card(self, *args: object, **kwargs: object) -> None:
        super().create_model_card(*args, **kwargs)  # type: ignore[arg-type]
        if self.is_world_process_zero() and self._evaluations:
            path = Path(self.args.output_dir or ".", "README.md")
            card = path.read_text(encoding="utf-8")
            write_atomically(path, f"{card.rstrip()}\n\n{card_section(self._evaluations)}\n")
