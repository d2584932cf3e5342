"""From one pair's records to the paper's quantities."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from statistics import fmean
from typing import TypeVar

from inductive_bias.analysis.data_versions import is_superseded
from inductive_bias.datasets_scripts.registry import BUILT_IN, PAIRS
from inductive_bias.metrics.regions import (
    F_REGIONS,
    MAX_BOTH_ERROR,
    MAX_TRAINING_ERROR,
    SOLVED_F,
    f_score,
)
from inductive_bias.records import (
    FinetuneRecord,
    Outcome,
    ProbeRecord,
    Record,
)
from inductive_bias.rows import Feature, Region

WEAK_COMPRESSION = 1.1
_Record = TypeVar("_Record", FinetuneRecord, ProbeRecord)


def _worst(outcomes: Iterable[Outcome]) -> Outcome:
    found = set(outcomes) or {Outcome.NOT_RUN}
    failures = (Outcome.DIVERGED, Outcome.DID_NOT_FIT, Outcome.NOT_RUN)
    return next((outcome for outcome in failures if outcome in found), Outcome.OK)


def counted_f(record: FinetuneRecord) -> float:
    """A failure counts, so that a weak model ranks low and does not drop out."""
    return 0.0 if record.result.outcome is Outcome.DIVERGED else f_score(record.result.test)


@dataclass(frozen=True)
class RateSummary:
    """One pair at one rate, over seeds. If any seed failed there is an outcome and no number."""

    rate: float
    records: tuple[FinetuneRecord, ...]

    @property
    def outcome(self) -> Outcome:
        return _worst(record.result.outcome for record in self.records)

    def f_score(self, regions: Sequence[Region] = F_REGIONS) -> float | None:
        if self.outcome is not Outcome.OK:
            return None
        return fmean(f_score(record.result.test, regions) for record in self.records)

    @property
    def f(self) -> float | None:
        return self.f_score()

    def error(self, region: Region) -> float | None:
        tests = [record.result.test for record in self.records]
        if self.outcome is not Outcome.OK or not all(region in test for test in tests):
            return None
        return fmean(test[region].error for test in tests)

    @property
    def has_t_only_rows(self) -> bool:
        """Under spare scoring, earlier releases left them unscored."""
        if not self.records or any(Region.T_ONLY in r.result.test for r in self.records):
            return bool(self.records)
        job = self.records[0].job
        if job.pair in PAIRS:
            return Region.T_ONLY in PAIRS[job.pair].regions
        return job.protocol.spare_scoring

    @property
    def s_only_error(self) -> float | None:
        return self.error(Region.S_ONLY)

    @property
    def solved(self) -> bool:
        return self.f is not None and self.f > SOLVED_F

    @property
    def misfit_counterexamples(self) -> bool:
        """The s-only *training* rows are still wrong, so longer training may change the error."""
        seen = (record.result.train.get(Region.S_ONLY) for record in self.records)
        return any(counts and counts.error > MAX_TRAINING_ERROR for counts in seen)

    @property
    def rejects_good_rows(self) -> bool:
        """Some seed is wrong on so many `both` rows that the s-only error means nothing."""
        seen = (record.result.test.get(Region.BOTH) for record in self.records)
        high = any(counts and counts.error > MAX_BOTH_ERROR for counts in seen)
        return high and self.outcome is Outcome.OK

    @property
    def transfer(self) -> dict[str, float]:
        """Pair accuracy on each file of minimal pairs that every seed was scored on."""
        if self.outcome is not Outcome.OK:
            return {}
        scores = [record.result.transfer for record in self.records]
        return {
            name: fmean(score[name].pair_accuracy for score in scores)
            for name in scores[0]
            if all(name in score for score in scores)
        }


@dataclass(frozen=True)
class ProbeSummary:
    """One feature of one pair, over seeds."""

    records: tuple[ProbeRecord, ...]

    @property
    def outcome(self) -> Outcome:
        return _worst(record.result.outcome for record in self.records)

    def _mean(self, values: Iterable[float | None]) -> float | None:
        known = [value for value in values if value is not None]
        return fmean(known) if self.outcome is Outcome.OK else None

    @property
    def mdl_bits(self) -> float | None:
        return self._mean(record.result.mdl_bits for record in self.records)

    @property
    def accuracy(self) -> float | None:
        return self._mean(record.result.accuracy for record in self.records)

    @property
    def found_nothing(self) -> bool:
        """The code is about as long as guessing, so it is a ceiling and not the feature's cost."""
        bits = self.mdl_bits
        return bits is not None and self.records[0].result.uniform_bits < WEAK_COMPRESSION * bits


@dataclass(frozen=True)
class PairSummary:
    pair: str
    data_version: str
    spurious: ProbeSummary
    target: ProbeSummary
    rates: tuple[RateSummary, ...]
    """Every rate of the study, ascending. One that this pair lacks has the outcome `not_run`."""

    def at_rates(self, rates: Collection[float]) -> "PairSummary":
        return replace(self, rates=tuple(rate for rate in self.rates if rate.rate in rates))

    def of_seeds(self, seeds: Collection[int]) -> "PairSummary":
        """A probe that ran on none of these seeds keeps the seeds that it has."""

        def kept(records: tuple[_Record, ...]) -> tuple[_Record, ...]:
            return tuple(record for record in records if record.job.seed in seeds)

        spurious, target = (ProbeSummary(kept(p.records) or p.records) for p in self.probes)
        rates = tuple(RateSummary(rate.rate, kept(rate.records)) for rate in self.rates)
        return replace(self, spurious=spurious, target=target, rates=rates)

    @property
    def probes(self) -> tuple[ProbeSummary, ProbeSummary]:
        return self.spurious, self.target

    @property
    def finetunes(self) -> list[FinetuneRecord]:
        return [record for rate in self.rates for record in rate.records]

    @property
    def records(self) -> list[Record]:
        return [*self.finetunes, *self.spurious.records, *self.target.records]

    @property
    def dataset(self) -> str:
        return self.pair.partition("/")[0]

    @property
    def superseded(self) -> bool:
        return is_superseded(self.pair, self.data_version)

    @property
    def probe_outcome(self) -> Outcome:
        return _worst(probe.outcome for probe in self.probes)

    @property
    def a_probe_found_nothing(self) -> bool:
        return self.spurious.found_nothing or self.target.found_nothing

    @property
    def relative_extractability(self) -> float | None:
        spurious, target = self.spurious.mdl_bits, self.target.mdl_bits
        return None if spurious is None or target is None else spurious / target

    @property
    def average_f_outcome(self) -> Outcome:
        return _worst(rate.outcome for rate in self.rates)

    @property
    def counted_average_f(self) -> float:
        """F over seeds and then over rates, with the runs that failed. Every rate must have run."""
        return fmean(fmean(map(counted_f, rate.records)) for rate in self.rates)

    @property
    def average_f(self) -> float | None:
        return self.counted_average_f if self.average_f_outcome is Outcome.OK else None

    @property
    def evidence_needed(self) -> float | None:
        if self.evidence_outcome is not Outcome.OK:
            return None
        return next(rate.rate for rate in self.rates if rate.solved)

    @property
    def highest_rate_tried(self) -> float | None:
        return max((rate.rate for rate in self.rates if rate.records), default=None)

    @property
    def evidence_outcome(self) -> Outcome:
        if not self.rates:
            return Outcome.NOT_RUN
        unsolved = list(takewhile(lambda rate: not rate.solved, self.rates))
        # The answer rests on the last unsolved rate. A crash or a gap there leaves it open.
        if unsolved and unsolved[-1].outcome in (Outcome.DIVERGED, Outcome.NOT_RUN):
            return unsolved[-1].outcome
        return Outcome.NEVER_SOLVED if len(unsolved) == len(self.rates) else Outcome.OK

    @property
    def outcome(self) -> Outcome:
        """Why a value is missing, or `ok` when none is."""
        parts = (self.average_f_outcome, self.probe_outcome, self.evidence_outcome)
        failure = _worst(parts)
        return self.evidence_outcome if failure is Outcome.OK else failure


def _on_the_latest_rows(by_seed: Mapping[int, _Record]) -> tuple[_Record, ...]:
    """Releases differ in the sizes that they take from a user's pair. Those never pool."""
    records = [record for _, record in sorted(by_seed.items())]
    if records and records[0].job.pair.partition("/")[0] not in BUILT_IN:
        latest = max(records, key=lambda record: record.provenance.finished_at)
        return tuple(r for r in records if r.job.data_hash == latest.job.data_hash)
    return tuple(records)


def summarise_pair(
    pair: str, data_version: str, records: Iterable[Record], rates: Sequence[float]
) -> PairSummary:
    """Summarise the records of one study that belong to this version of this pair."""
    finetunes: dict[float, dict[int, FinetuneRecord]] = defaultdict(dict)
    probes: dict[Feature, dict[int, ProbeRecord]] = defaultdict(dict)
    # A job that was run again with other transfer files is still one seed: the latest stands.
    for record in sorted(records, key=lambda record: record.provenance.finished_at):
        if (record.job.pair, record.job.data_version) != (pair, data_version):
            continue
        if isinstance(record, FinetuneRecord):
            finetunes[record.job.rate][record.job.seed] = record
        else:
            probes[record.job.feature][record.job.seed] = record
    spurious, target = (
        ProbeSummary(_on_the_latest_rows(probes[feature]))
        for feature in (Feature.SPURIOUS, Feature.TARGET)
    )
    by_rate = tuple(RateSummary(r, _on_the_latest_rows(finetunes[r])) for r in sorted(rates))
    return PairSummary(pair, data_version, spurious, target, by_rate)
