"""The probes and fine-tunes of one audit."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from statistics import fmean
from typing import TYPE_CHECKING

from inductive_bias.analysis.studies import WEAK_COMPRESSION
from inductive_bias.auditing.evidence import Finding, percent
from inductive_bias.auditing.finetunes import sampling
from inductive_bias.auditing.finetunes.sampling import MAX_TRAIN_ROWS, Counts, Pools
from inductive_bias.auditing.results import Extractability, Measurement, Run
from inductive_bias.auditing.verdicts.regions import summarise_run
from inductive_bias.records import Outcome
from inductive_bias.rows import Feature, Row, content_hash
from inductive_bias.settings.audit import AuditSettings

if TYPE_CHECKING:
    from inductive_bias.auditing.finetunes.training import Finetunes

PAIR = "audit/shortcut"


@dataclass(frozen=True)
class Sweep:
    """A measurement, and what limits it."""

    measurement: Measurement
    diverged_probe: Feature | None
    is_capped: bool
    unreached: list[Fraction]
    """Rates that there are too few rows for."""
    unfitted: set[float]
    """Rates at which the model did not fit its training rows."""
    used_rows: int

    @property
    def probes_guessed(self) -> bool:
        if (mdl := self.measurement.extractability) is None:
            return False
        return mdl.rows / min(mdl.mdl_spurious, mdl.mdl_target) < WEAK_COMPRESSION

    @property
    def misled_only_on_fewer_rows(self) -> bool:
        present = self.measurement.present
        return present.finding is Finding.LITTLE_RELIANCE and any(
            run.finding is Finding.RELIES and run.rows < present.rows and run.rate > 0
            for run in self.measurement.sweep
        )


def _probed(
    finetunes: "Finetunes", version: str, pools: Pools, settings: AuditSettings
) -> tuple[Extractability | None, Feature | None]:
    """With the feature whose probe diverged, if one did."""
    if not (sets := pools.probing_sets(settings.protocol.probe_rows or MAX_TRAIN_ROWS)):
        return None, None
    bits, seeds = {}, settings.chosen_seeds
    for feature, rows in sets.items():
        results = [
            finetunes.experiment.probe(PAIR, version, feature, rows, s).result for s in seeds
        ]
        lengths = [result.mdl_bits for result in results if result.mdl_bits is not None]
        if len(lengths) < len(seeds):
            return None, feature
        bits[feature] = fmean(lengths)
    spurious, target = bits[Feature.SPURIOUS], bits[Feature.TARGET]
    return Extractability(len(sets[Feature.TARGET]), spurious, target, spurious / target), None


def measure(
    finetunes: "Finetunes",
    pools: Pools,
    regions: Counts,
    present: Counts,
    settings: AuditSettings,
    say: Callable[[str], None],
) -> Sweep:
    """Fine-tune on the `present` mix of regions, and at the sweep's rates."""
    experiment, seeds, rates = finetunes.experiment, settings.chosen_seeds, settings.exact_rates
    size, version = sum(present.values()), content_hash(*pools.splits(present))
    sweep, unreached = sampling.plan_sweep(regions, pools.available, size, rates)
    used: set[Row] = set()
    unfitted: set[float] = set()

    def run(train: Counts) -> Run:
        splits, rate = pools.splits(train), float(sampling.present_rate(train))
        if train != present:
            say(f"Fine-tuning on {len(splits.train):,} rows, {percent(rate)} counterexamples")
        used.update(*splits)
        results = [experiment.finetune(PAIR, version, rate, splits, seed).result for seed in seeds]
        if any(result.outcome is Outcome.DID_NOT_FIT for result in results):
            unfitted.add(rate)
        return summarise_run(train, [result.test for result in results])

    say("Probing for the shortcut and the label")
    extractability, diverged = _probed(finetunes, version, pools, settings)
    at_present = run(present)
    if at_present.finding is Finding.DID_NOT_LEARN and rates is None:
        sweep, unreached = [], []
    swept = tuple(at_present if train == present else run(train) for train in sweep)
    measurement = Measurement(
        model=finetunes.name,
        protocol=settings.protocol.name,
        seeds=tuple(seeds),
        test=pools.test_counts,
        truncated_rows=experiment.count_truncated(list(used)),
        extractability=extractability,
        present=at_present,
        sweep=swept,
    )
    is_capped = size == (settings.protocol.train_rows or MAX_TRAIN_ROWS)
    return Sweep(measurement, diverged, is_capped, unreached, unfitted, len(used))
