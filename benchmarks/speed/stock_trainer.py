"""The baseline: the paper's recipe on a stock `Trainer`, and what a whole pair costs that way."""

import tempfile
import time
from typing import NamedTuple

from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    PrinterCallback,
    Trainer,
    TrainerCallback,
    TrainingArguments,
)

BATCH, EPOCHS, ROWS, LEARNING_RATE = 128, 50, 2000, 2e-5
FEATURES, BLOCKS = 2, 10


class StepTimes(TrainerCallback):
    def __init__(self, clock=time.perf_counter):
        self.clock, self.ends = clock, []
        self.after = {}  # What to call after which step.

    def on_step_end(self, *_, **__):
        self.ends.append(self.clock())
        self.after.get(len(self.ends), lambda: None)()

    def second_epoch_seconds(self):
        """Of two epochs. The first also allocates the optimiser's state."""
        return self.ends[-1] - self.ends[len(self.ends) // 2 - 1]


class Baseline(NamedTuple):
    loading_seconds: float
    rows_per_second: float

    @property
    def finetune_seconds(self):
        return self.loading_seconds + EPOCHS * ROWS / self.rows_per_second

    def pair_seconds(self, rates):
        """Scoring is left out. The rows sent before a probe's ten blocks add up to `ROWS`."""
        probe = self.finetune_seconds + (BLOCKS - 1) * self.loading_seconds
        return rates * self.finetune_seconds + FEATURES * probe


def stock_trainer(model, tokenizer, examples, **options):
    quiet = {"save_strategy": "no", "report_to": "none", "disable_tqdm": True}
    use_cpu = next(model.parameters()).device.type == "cpu"
    arguments = TrainingArguments(
        tempfile.gettempdir(), learning_rate=LEARNING_RATE, use_cpu=use_cpu, **quiet, **options
    )
    trainer = Trainer(model, arguments, train_dataset=examples, processing_class=tokenizer)
    trainer.remove_callback(PrinterCallback)
    return trainer


def time_baseline(checkpoint, rows, clock=time.perf_counter):
    started, times = clock(), StepTimes(clock)
    tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    model = AutoModelForSequenceClassification.from_pretrained(checkpoint)
    loading = clock() - started
    examples = [{**tokenizer(row.sentence), "labels": row.label} for row in rows]
    schedule = {"per_device_train_batch_size": BATCH, "num_train_epochs": 2}
    trainer = stock_trainer(model, tokenizer, examples, **schedule)
    trainer.add_callback(times)
    trainer.train()
    return Baseline(loading, len(rows) / times.second_epoch_seconds())
