"""Measure one job. A job and its rows are all that training sees."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version

import torch

from inductive_bias.datasets_scripts.minimal_pairs import MinimalPairs
from inductive_bias.records import (
    FinetuneJob,
    FinetuneRecord,
    Job,
    ProbeJob,
    ProbeRecord,
    Provenance,
)
from inductive_bias.rows import Row, Splits
from inductive_bias.trainers.devices import device_name, repeatably
from inductive_bias.trainers.finetuning import finetune
from inductive_bias.trainers.probes.features import FeatureCache
from inductive_bias.trainers.probes.probing import measure_mdl
from inductive_bias.trainers.recipe import Recipe
from inductive_bias.trainers.scorer import Scorer
from inductive_bias.version import __version__


@dataclass(frozen=True)
class Task:
    """A job with its rows. A probing set is held as `train`."""

    job: Job
    splits: Splits


class Runner:
    def __init__(self, recipe: Recipe, processes: int = 1) -> None:
        self.recipe, self._processes = recipe, processes
        self.features = FeatureCache(recipe)

    def forget(self) -> None:
        """Drop what was kept of the last pair's rows."""
        self.features.forget()
        self.recipe.forget_texts()

    def probe(self, job: ProbeJob, rows: Sequence[Row]) -> ProbeRecord:
        started = time.monotonic()
        code = repeatably(lambda: measure_mdl(job, rows, self.recipe, self.features))
        return ProbeRecord(job, code, self._provenance(job, started))

    def finetune(
        self, job: FinetuneJob, splits: Splits, transfer: Sequence[MinimalPairs] = ()
    ) -> tuple[FinetuneRecord, Scorer]:
        started = time.monotonic()
        result, scorer = repeatably(lambda: finetune(job, splits, self.recipe, transfer))
        return FinetuneRecord(job, result, self._provenance(job, started)), scorer

    def _provenance(self, job: Job, started: float) -> Provenance:
        libraries = {name: version(name) for name in ("torch", "transformers", "peft", "numpy")}
        return Provenance(
            finished_at=datetime.now(UTC).isoformat(timespec="milliseconds"),
            seconds=round(time.monotonic() - started, 2),
            device=device_name(),
            threads=torch.get_num_threads(),
            processes=self._processes,
            parameters=self.recipe.checkpoint.parameters,
            family=self.recipe.checkpoint.family,
            kernels=self.recipe.kernels_of(job),
            versions={"inductive-bias": __version__, **libraries},
        )
