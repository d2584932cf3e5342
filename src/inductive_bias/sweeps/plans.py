"""The jobs of a command: plan them, run those that are left, and read the records back."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from inductive_bias.analysis.studies import Study
from inductive_bias.analysis.summaries import summarise_pair
from inductive_bias.datasets_scripts.minimal_pairs import MinimalPairs
from inductive_bias.metrics.regions import keyed_rows
from inductive_bias.records import FinetuneRecord, Probe, ProbeJob, Record, fingerprint
from inductive_bias.settings import ProbeSettings, RunSettings, SweepSettings
from inductive_bias.sweeps.dry_run import Estimate, estimate
from inductive_bias.sweeps.experiment import Experiment
from inductive_bias.sweeps.pair_rows import PairRows
from inductive_bias.sweeps.sweep import PairPlan, Sweep
from inductive_bias.trainers.devices import launched_team
from inductive_bias.trainers.runner import Task


def plan_pair(experiment: Experiment, rows: PairRows, probes: Sequence[Probe]) -> PairPlan:
    name, version, seeds = rows.pair.name, rows.pair.version, experiment.settings.chosen_seeds
    spare = experiment.settings.protocol.spare_scoring
    probing = [
        task
        for feature, probing_set in rows.probing.items()
        for probe in probes
        for task in experiment.probe_tasks(name, version, feature, probing_set, seeds, probe)
    ]
    finetunes = {
        rate: experiment.finetune_tasks(
            name, version, rate, splits, seeds, keyed_rows(splits, spare=spare)
        )
        for rate, splits in rows.tasks.items()
    }
    return PairPlan(name, version, probing, finetunes)


def read_study(experiment: Experiment, plans: Sequence[PairPlan], probe: Probe) -> Study:
    """From the records of exactly these jobs, whatever else the folder holds."""
    pairs = []
    for plan in plans:
        jobs = [task.job for task in plan.tasks]
        wanted = [job for job in jobs if not isinstance(job, ProbeJob) or job.probe == probe]
        records = [record for job in wanted if (record := experiment.store.get(job))]
        pairs.append(summarise_pair(plan.pair, plan.data_version, records, list(plan.finetunes)))
    job = plans[0].tasks[0].job
    adaptation = experiment.adaptation if plans[0].finetunes else None
    return Study(job.model, job.protocol, job.precision, adaptation, probe, tuple(pairs))


@dataclass(frozen=True)
class Plan:
    experiment: Experiment
    pairs: Sequence[PairPlan]
    probes: Sequence[Probe]
    share: slice
    search: bool

    @property
    def tasks(self) -> list[Task]:
        """This shard's. A search needs each pair's rates in one place."""
        if self.search:
            return [task for pair in self.pairs[self.share] for task in pair.tasks]
        return [task for pair in self.pairs for task in pair.tasks][self.share]

    def estimate(self) -> Estimate:
        return estimate(self.experiment, self.tasks)

    def execute(self, on_record: Callable[[Record], None] | None = None) -> tuple[Study, ...]:
        """Run what is left, and give one study for each probe."""
        sweep = Sweep(self.experiment, self.tasks, on_record)
        with sweep.progress:
            if self.search:
                sweep.search(self.pairs[self.share])
            else:
                sweep.complete(self.tasks)
        return tuple(read_study(self.experiment, self.pairs, probe) for probe in self.probes)

    @property
    def figure_name(self) -> str:
        """Named after its jobs, so that runs which share a folder keep their own figures."""
        jobs = [task.job for pair in self.pairs for task in pair.tasks]
        model = re.sub(r"[^\w.-]+", "_", jobs[0].model.name.rpartition("/")[2])
        return f"figures/{model}-{fingerprint([job.key for job in jobs])[:8]}.png"


def _probes(experiment: Experiment, chosen: SweepSettings) -> list[Probe]:
    probe = experiment.default_probe
    if not isinstance(chosen, ProbeSettings):
        return [probe]
    probe = replace(probe, shuffled_labels=chosen.shuffle_labels)
    layers = range(experiment.checkpoint.layers + 1)
    return [replace(probe, layer=layer) for layer in layers] if chosen.by_layer else [probe]


@contextmanager
def planned(
    chosen: SweepSettings,
    rows: Sequence[PairRows],
    transfer: Sequence[MinimalPairs] = (),
    write_card: Callable[[FinetuneRecord, Path], None] | None = None,
    trainer: type | None = None,
) -> Iterator[Plan]:
    """Load the checkpoint, and name every job."""
    with launched_team(chosen.data_parallel) as team:
        experiment = Experiment(
            chosen, team=team, transfer=transfer, write_card=write_card, trainer=trainer
        )
        probes = _probes(experiment, chosen)
        pairs = [plan_pair(experiment, pair, probes) for pair in rows]
        search = isinstance(chosen, RunSettings) and chosen.search
        yield Plan(experiment, pairs, probes, chosen.share(), search)
