"""Jobs on one checkpoint: name them, run those that have no record, and store the records."""

import copy
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TypedDict, cast

from inductive_bias.datasets_scripts.minimal_pairs import MinimalPairs
from inductive_bias.errors import InputError
from inductive_bias.files import check_writable
from inductive_bias.records import (
    Adaptation,
    FinetuneJob,
    FinetuneRecord,
    Job,
    ModelIdentity,
    Outcome,
    Probe,
    ProbeJob,
    ProbeRecord,
    Protocol,
    Record,
)
from inductive_bias.records.store import Store
from inductive_bias.rows import Feature, Row, Splits, content_hash
from inductive_bias.settings import ModelSettings
from inductive_bias.settings.presets import LSTM_LEARNING_RATE
from inductive_bias.sweeps.choices import Choices
from inductive_bias.sweeps.claims import claimed
from inductive_bias.sweeps.progress import DONE, Tell
from inductive_bias.trainers.devices import Team, release_memory
from inductive_bias.trainers.encoding import TextEncoder, texts_of
from inductive_bias.trainers.learners.base import Learner
from inductive_bias.trainers.learners.built_in import FineTuner
from inductive_bias.trainers.learners.code_hash import code_hash
from inductive_bias.trainers.learners.own_trainer import as_learner
from inductive_bias.trainers.memory import memory_errors_explained
from inductive_bias.trainers.methods import METHODS, adaptation_of
from inductive_bias.trainers.models.checkpoints import Checkpoint, quiet_transformers
from inductive_bias.trainers.precision import Precision, measure_precision, require_support
from inductive_bias.trainers.probes import PROBES, probe_of
from inductive_bias.trainers.recipe import Recipe
from inductive_bias.trainers.runner import Runner, Task
from inductive_bias.trainers.saved_models import save_model
from inductive_bias.trainers.scorer import Scorer


class _JobFields(TypedDict):
    model: ModelIdentity
    protocol: Protocol
    pair: str
    data_version: str
    data_hash: str
    precision: str
    epochs: int | None
    equal_lengths: bool


class Experiment:
    def __init__(
        self,
        settings: ModelSettings,
        *,
        team: Team | None = None,
        transfer: Sequence[MinimalPairs] = (),
        write_card: Callable[[FinetuneRecord, Path], None] | None = None,
        trainer: type | None = None,
    ) -> None:
        """Fine-tuned models are saved when there is a `write_card` to describe them."""
        self.settings, self.store, self.team = settings, Store(settings.out), team or Team()
        self.transfer, self._write_card = transfer, write_card
        self.again = partial(
            Experiment, settings, transfer=transfer, write_card=write_card, trainer=trainer
        )
        """Makes the same experiment in a worker."""
        self.jobs: int | str = getattr(settings, "jobs", 1)
        self.tell: Tell = lambda *_: None
        self.adaptation = adaptation_of(settings)
        probe = probe_of(settings, self.adaptation)
        learner = FineTuner if trainer is None else self._adopt(trainer)
        require_support(settings.precision)
        with quiet_transformers():
            self.checkpoint = Checkpoint(settings)
        recipe = Recipe(self.checkpoint, learner, settings.gradient_checkpointing)
        self.runner = Runner(recipe, self.team.size if self.team.data_parallel else 1)
        self.default_probe = PROBES[probe.kind].fit_to(probe, self.checkpoint.layers)
        stores = self.team.writes and not getattr(settings, "dry_run", False)
        about = self.checkpoint.identity, settings.protocol, self.adaptation
        self._choices = Choices(self.store, *about, stores)
        recipe.kept_kernels = self._choices.kernels
        self._precision = None if settings.precision == "auto" else Precision(settings.precision)
        self._original, self._current_pair = self, ""

    def _adopt(self, trainer: type) -> type[Learner]:
        learner = as_learner(trainer)
        if self.team.data_parallel or self.adaptation.label_words:
            raise InputError(
                "A trainer of your own cannot go with --data-parallel, or with label words."
            )
        name = f"{trainer.__name__}@{code_hash(trainer)}"
        self.adaptation = replace(self.adaptation, trainer=name)
        return learner

    def _scorer(self) -> Scorer:
        with quiet_transformers(), memory_errors_explained():
            return self.runner.recipe.scorer(self.adaptation, 0, self.settings.protocol.max_length)

    @cached_property
    def encoder(self) -> TextEncoder:
        """It takes the weights, and refuses a method that does not suit them."""
        return self._scorer().readout.encoder if self._original is self else self._original.encoder

    @cached_property
    def _equal_lengths(self) -> bool:
        return self.team.agree(self._choices.equal_lengths(lambda: self.encoder.equal_lengths))

    def precision(self, rows: Sequence[Row] = ()) -> Precision:
        """`auto` is decided on the first rows that a job is planned for."""
        original = self._original

        def measure() -> Precision:
            batch = rows[: min(original.settings.protocol.batch_size, 32)]
            with quiet_transformers(), memory_errors_explained():
                scorer = original.runner.recipe.sped_up(original._scorer(), self.adaptation)
                return measure_precision(scorer, batch)

        if original._precision is None:
            original._precision = chosen = self.team.agree(self._choices.precision(measure))
            require_support(chosen.name)
            if self.team.is_main:
                print(f"Precision is {chosen.name}: {chosen.reason}.", file=sys.stderr)
        return original._precision

    def variant(self, settings: ModelSettings, checkpoint: Checkpoint) -> "Experiment":
        """Other seeds, epochs, folder or weights. Its jobs must compare with the original's."""
        other = copy.copy(self)
        other.settings, other.store, other.checkpoint = settings, Store(settings.out), checkpoint
        other.runner = Runner(replace(self.runner.recipe, checkpoint=checkpoint))
        return other

    def learning_rate(self, adaptation: Adaptation) -> float:
        preset, checkpoint = self.settings.chosen_preset, self.checkpoint
        usual = preset.learning_rate
        if checkpoint.config.is_encoder_decoder:
            usual = preset.encoder_decoder_learning_rate
        rate = (
            LSTM_LEARNING_RATE if checkpoint.is_lstm else METHODS[adaptation.method].learning_rate
        )
        return self.settings.learning_rate or rate or usual

    def count_truncated(self, rows: Sequence[Row]) -> int:
        return sum(row.truncated for row in self.encoder.encode(texts_of(rows)))

    def _task_fields(self, pair: str, data_version: str, splits: Splits) -> _JobFields:
        tokenizer, texts = self.checkpoint.tokenizer, texts_of(splits.train[:50])
        tokens = [t for text in texts for t in tokenizer(" ".join(text), verbose=False).input_ids]
        if 2 * tokens.count(tokenizer.unk_token_id) > len(tokens):
            raise InputError(
                f"{self.checkpoint.identity.name} does not know most of the words of {pair}. "
                "Choose a model for this language; 'lstm' reads only the toy pairs' symbols."
            )
        return {
            "model": self.checkpoint.identity,
            "protocol": self.settings.protocol,
            "pair": pair,
            "data_version": data_version,
            "data_hash": content_hash(*splits),
            "precision": self.precision(splits.train).name,
            "equal_lengths": self._original._equal_lengths,
            "epochs": self.settings.protocol.lstm_max_epochs if self.checkpoint.is_lstm else None,
        }

    def finetune_tasks(
        self,
        pair: str,
        data_version: str,
        rate: float,
        splits: Splits,
        seeds: Sequence[int],
        keyed: Splits | None = None,
    ) -> list[Task]:
        """`keyed` has the rows whose hash names the job, if not all of `splits`."""
        job = FinetuneJob(
            **self._task_fields(pair, data_version, keyed or splits),
            seed=0,
            learning_rate=self.learning_rate(self.adaptation),
            adaptation=self.adaptation,
            rate=float(rate),
            transfer={pairs.name: pairs.content_hash for pairs in self.transfer},
        )
        return [Task(replace(job, seed=seed), splits) for seed in seeds]

    def probe_tasks(
        self,
        pair: str,
        data_version: str,
        feature: Feature,
        rows: Sequence[Row],
        seeds: Sequence[int],
        probe: Probe,
    ) -> list[Task]:
        splits = Splits(tuple(rows), (), ())
        kind = PROBES[probe.kind]
        rate = self.learning_rate(probe.adaptation or Adaptation())
        job = ProbeJob(
            **self._task_fields(pair, data_version, splits),
            seed=0,
            learning_rate=rate if kind.trains_model else None,
            probe=probe,
            feature=Feature(feature),
        )
        return [Task(replace(job, seed=seed), splits) for seed in seeds]

    def finetune(
        self, pair: str, data_version: str, rate: float, splits: Splits, seed: int
    ) -> FinetuneRecord:
        (task,) = self.finetune_tasks(pair, data_version, rate, splits, [seed])
        return cast(FinetuneRecord, self.complete(task))

    def probe(
        self, pair: str, data_version: str, feature: Feature, rows: Sequence[Row], seed: int
    ) -> ProbeRecord:
        (task,) = self.probe_tasks(pair, data_version, feature, rows, [seed], self.default_probe)
        return cast(ProbeRecord, self.complete(task))

    def finished(self, job: Job) -> Record | None:
        """The job's record, unless a model that is wanted now was not saved then."""
        record = self.store.get(job)
        lacks_model = (
            self._write_card is not None
            and isinstance(record, FinetuneRecord)
            and record.result.outcome is not Outcome.DIVERGED
            and not self.store.model_folder(job).exists()
        )
        return None if lacks_model else record

    def check_ready(self, jobs: Sequence[Job]) -> None:
        """Refuse now what would keep these jobs from being run or stored."""
        if jobs:
            check_writable(self.store.record_path(jobs[0]).parent)
            _ = self.encoder
        for job in jobs if self._write_card else ():
            self.store.model_output(job).check()

    def begin(self, key: str) -> None:
        """The rows that are trained on from now on count for this job."""
        self.runner.recipe.on_rows = partial(self.tell, key)
        self.tell(key, 0)
        release_memory()

    def complete(self, task: Task, wait: bool = True) -> Record | None:
        """The task's record. `None` only when another process is on it and `wait` is false."""
        if record := self.team.agree(self.finished(task.job)) or self._claim(task, wait):
            self.tell(task.job.key, DONE)
        return record

    def _claim(self, task: Task, wait: bool) -> Record | None:
        with claimed(self.store, task.job, self.team, wait) as ours:
            if not ours:
                return None
            if record := self.team.agree(self.finished(task.job)):
                return record
            if task.job.pair != self._current_pair:
                self._current_pair = task.job.pair
                self.runner.forget()
            self.begin(task.job.key)
            with quiet_transformers(), memory_errors_explained():
                record = self._measure(task)
            provenance = replace(record.provenance, precision_reason=self.precision().reason)
            record = replace(record, provenance=provenance)
            if self.team.writes:
                self.store.put(record)
            return self.team.agree(record)

    def _measure(self, task: Task) -> Record:
        job = task.job
        if isinstance(job, ProbeJob):
            return self.runner.probe(job, task.splits.train)
        record, scorer = self.runner.finetune(job, task.splits, self.transfer)
        if self._write_card and self.team.writes and record.result.outcome is not Outcome.DIVERGED:
            with self.store.model_output(job).writing() as staged:
                folder = Store(staged).model_folder(job)
                save_model(scorer, self.checkpoint.source, job.adaptation, folder)
                self._write_card(record, folder)
        return record
