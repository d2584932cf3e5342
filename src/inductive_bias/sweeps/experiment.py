"""Jobs on one checkpoint: name them, run those that have no record, and store the records."""

import copy
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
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
from inductive_bias.settings.presets import LSTM_LEARNING_RATE, PRESETS
from inductive_bias.sweeps.claims import claimed
from inductive_bias.sweeps.precision import kept_precision
from inductive_bias.trainers.code_hash import code_hash
from inductive_bias.trainers.devices import Team, release_memory
from inductive_bias.trainers.encoding import texts_of
from inductive_bias.trainers.job_trainer import JobTrainer
from inductive_bias.trainers.memory import memory_errors_explained
from inductive_bias.trainers.methods import METHODS, adaptation_of
from inductive_bias.trainers.models.checkpoints import Checkpoint, quiet_transformers
from inductive_bias.trainers.own_trainers import under_protocol
from inductive_bias.trainers.precision import Precision, measure_precision, require_support
from inductive_bias.trainers.probes import PROBES, probe_of
from inductive_bias.trainers.recipe import Recipe
from inductive_bias.trainers.runner import Runner, Task
from inductive_bias.trainers.saved_models import save_model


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
        self.adaptation = adaptation_of(settings)
        probe = probe_of(settings, self.adaptation)
        self._own_trainers: dict[str, type[JobTrainer]] = {}
        if trainer is not None:
            self._adopt(trainer)
        require_support(settings.precision)
        # Shared with every variant, whose jobs must compare with this one's.
        self._precisions = [] if settings.precision == "auto" else [Precision(settings.precision)]
        with quiet_transformers():
            self._use(Checkpoint(settings))
            # Built once now, so that a method which does not suit the model fails before any job.
            _, readout = self.runner.recipe.model(self.adaptation, 0, settings.protocol.max_length)
        self.encoder = readout.encoder
        self.default_probe = PROBES[probe.kind].fit_to(probe, self.checkpoint.layers)
        self._current_pair = ""

    def _adopt(self, trainer: type) -> None:
        combined = under_protocol(trainer)
        if self.team.data_parallel or self.adaptation.label_words:
            raise InputError(
                "A trainer of your own cannot go with --data-parallel, or with label words."
            )
        name = f"{trainer.__name__}@{code_hash(trainer)}"
        self._own_trainers[name] = combined
        self.adaptation = replace(self.adaptation, trainer=name)

    def precision(self, rows: Sequence[Row] = ()) -> Precision:
        """`auto` is decided on the first rows that a job is planned for."""
        if not self._precisions:
            protocol = self.settings.protocol

            def measure() -> Precision:
                with quiet_transformers(), memory_errors_explained():
                    built = self.runner.recipe.model(self.adaptation, 0, protocol.max_length)
                    return measure_precision(*built, rows[: min(protocol.batch_size, 32)])

            about = (self.store, self.checkpoint.identity, protocol, self.adaptation)
            stores = self.team.writes and not getattr(self.settings, "dry_run", False)
            chosen = self.team.agree(kept_precision(*about, measure, stores=stores))
            require_support(chosen.name)
            self._precisions.append(chosen)
            if self.team.is_main:
                print(f"Precision is {chosen.name}: {chosen.reason}.", file=sys.stderr)
        return self._precisions[0]

    def _use(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        recipe = Recipe(
            checkpoint,
            own_trainers=self._own_trainers,
            gradient_checkpointing=self.settings.gradient_checkpointing,
        )
        self.runner = Runner(recipe, self.team.size if self.team.data_parallel else 1)

    def variant(self, settings: ModelSettings, checkpoint: Checkpoint) -> "Experiment":
        """Other seeds, epochs, folder or weights, with nothing loaded or checked again."""
        other = copy.copy(self)
        other.settings, other.store = settings, Store(settings.out)
        other._use(checkpoint)
        return other

    def learning_rate(self, adaptation: Adaptation) -> float:
        preset, checkpoint = PRESETS[self.settings.preset], self.checkpoint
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
        tokens = [t for row in self.encoder.encode(texts_of(splits.train[:50])) for t in row.ids]
        if 2 * tokens.count(self.encoder.tokenizer.unk_token_id) > len(tokens):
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
            "equal_lengths": self.encoder.equal_lengths,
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

    def check_outputs(self, jobs: Sequence[Job]) -> None:
        """Refuse now what would keep these jobs from being stored."""
        if jobs:
            check_writable(self.store.record_path(jobs[0]).parent)
        for job in jobs if self._write_card else ():
            self.store.model_output(job).check()

    def complete(self, task: Task, wait: bool = True) -> Record | None:
        """The task's record. `None` only when another process is on it and `wait` is false."""
        if record := self.team.agree(self.finished(task.job)):
            return record
        with claimed(self.store, task.job, self.team, wait) as ours:
            if not ours:
                return None
            if record := self.team.agree(self.finished(task.job)):
                return record
            if task.job.pair != self._current_pair:
                self._current_pair = task.job.pair
                self.runner.forget()
            release_memory()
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
        record, trainer = self.runner.finetune(job, task.splits, self.transfer)
        if self._write_card and self.team.writes and record.result.outcome is not Outcome.DIVERGED:
            with self.store.model_output(job).writing() as staged:
                folder = Store(staged).model_folder(job)
                save_model(trainer, self.checkpoint, job.adaptation, folder)
                self._write_card(record, folder)
        return record
