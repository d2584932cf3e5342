"""Which stored results a forecast may learn from, and what it then says of a pair."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from inductive_bias.analysis.entries import counted_f
from inductive_bias.analysis.studies import PairSummary, Study, group_studies
from inductive_bias.errors import InputError
from inductive_bias.metrics import forecast as fitting
from inductive_bias.metrics.forecast import FEWEST_POINTS, Forecast, HeldOut, Point, Predictors
from inductive_bias.records import Adaptation, ModelIdentity, Outcome, Protocol, Record
from inductive_bias.settings import BUILT_IN_MODELS


@dataclass(frozen=True)
class Measure:
    points: tuple[Point, ...]
    bounds: tuple[float, float]

    def forecast(self, predictors: Predictors | None) -> Forecast | None:
        if predictors is None or not fitting.can_fit(self.points):
            return None
        return fitting.Fit(self.points, self.bounds).forecast(predictors)

    @property
    def held_out(self) -> HeldOut | None:
        return fitting.hold_out_datasets(self.points, self.bounds)

    @property
    def held_out_models(self) -> HeldOut | None:
        return fitting.hold_out_models(self.points, self.bounds)


@dataclass(frozen=True)
class Basis:
    """Full fine-tunes that share the protocol, the kind of probe and the rates."""

    measured_on: tuple[ModelIdentity, ...]
    """The model of each of `pairs`."""
    rates: tuple[float, ...]
    pairs: tuple[PairSummary, ...]
    from_both_lengths: bool
    """A short code often finds neither feature. The ratio is then 1, as if both were easy."""

    @classmethod
    def of(
        cls, records: Iterable[Record], protocol: Protocol, probe_kind: str, for_lstm: bool = False
    ) -> "Basis":
        deepest: dict[ModelIdentity, Study] = {}
        usable = [study for study in group_studies(records) if _fits(study, protocol, probe_kind)]
        for study in sorted(usable, key=_preference):
            deepest[study.model] = study
        # An LSTM starts from nothing, and says little about a pre-trained model, or the reverse.
        alike = [s for s in deepest.values() if (s.model.name in BUILT_IN_MODELS) == for_lstm]
        rates, found = _most_pairs_at_the_same_rates(alike)
        if len(found) < FEWEST_POINTS:
            rates, found = _most_pairs_at_the_same_rates(deepest.values())
        if len(found) < FEWEST_POINTS:
            raise InputError(
                f"A forecast needs {FEWEST_POINTS} pairs that were fully fine-tuned and probed "
                f"with the {probe_kind} probe under the {protocol.name} protocol, and the results "
                f"hold {len(found)}. Match --preset and --probe to them, or name others with "
                "--fit-on."
            )
        models, pairs = zip(*found, strict=True)
        return cls(models, rates, pairs, from_both_lengths=probe_kind == "one_pass")

    @property
    def models(self) -> tuple[ModelIdentity, ...]:
        return tuple(dict.fromkeys(self.measured_on))

    @property
    def superseded(self) -> bool:
        return any(pair.superseded for pair in self.pairs)

    def predictors(self, pair: PairSummary) -> Predictors | None:
        spurious, target = pair.spurious.mdl_bits, pair.target.mdl_bits
        if spurious is None or target is None:
            return None
        if not self.from_both_lengths:
            return (spurious / target,)
        return spurious, fitting.Ceiling(target) if pair.target.found_nothing else target

    def extrapolates(self, pair: PairSummary) -> bool:
        predictors = self.predictors(pair)
        return predictors is not None and fitting.extrapolates(self.average_f.points, predictors)

    def from_spurious_alone(self, pair: PairSummary) -> bool:
        predictors = self.predictors(pair)
        if predictors is None:
            return False
        return fitting.comparable(self.average_f.points, predictors)[1] != predictors

    def _measure(self, values: Iterable[float | None], highest: float) -> Measure:
        points = tuple(
            Point(predictors, value, pair.dataset, pair.pair, repr(model))
            for pair, value, model in zip(self.pairs, values, self.measured_on, strict=True)
            if value is not None and (predictors := self.predictors(pair))
        )
        return Measure(points, (0, highest))

    @property
    def average_f(self) -> Measure:
        return self._measure(map(_counted_average_f, self.pairs), 1)

    @property
    def evidence_step(self) -> Measure:
        """The place of the evidence needed among the rates. Never solved is one past the last."""
        return self._measure(map(self._step, self.pairs), len(self.rates))

    def _step(self, pair: PairSummary) -> int | None:
        if pair.evidence_needed is not None:
            return self.rates.index(pair.evidence_needed)
        return len(self.rates) if pair.evidence_outcome is Outcome.NEVER_SOLVED else None

    def evidence(self, predictors: Predictors | None) -> Forecast | None:
        """In rates, with the interval rounded outwards. Infinity is "never solved"."""
        step = self.evidence_step.forecast(predictors)
        if step is None:
            return None
        rates = (*self.rates, math.inf)
        # Rounding errors must not widen the interval by a whole rate.
        low, high = round(step.low, 9), round(step.high, 9)
        return Forecast(rates[round(step.value)], rates[math.floor(low)], rates[math.ceil(high)])


def _counted_average_f(pair: PairSummary) -> float:
    """A fit without the failures would flatter a weak model."""
    return fmean(fmean(map(counted_f, rate.records)) for rate in pair.rates)


def _preference(study: Study) -> tuple[bool, int]:
    """Current data, then the deepest layer."""
    return not study.superseded, (study.probe and study.probe.layer) or 0


def _most_pairs_at_the_same_rates(
    studies: Iterable[Study],
) -> tuple[tuple[float, ...], list[tuple[ModelIdentity, PairSummary]]]:
    by_rates: dict[tuple[tuple[float, ...], bool], list[tuple[ModelIdentity, PairSummary]]]
    by_rates = defaultdict(list)
    for study in studies:
        for pair in study.pairs:
            complete = all(rate.outcome is not Outcome.NOT_RUN for rate in pair.rates)
            if complete and pair.relative_extractability is not None:
                by_rates[study.rates, study.superseded].append((study.model, pair))

    def merit(key: tuple[tuple[float, ...], bool]) -> tuple[bool, int]:
        """Enough pairs on current data go before any number on superseded data."""
        return not key[1] and len(by_rates[key]) >= FEWEST_POINTS, len(by_rates[key])

    best = max(by_rates, key=merit, default=((), False))
    return best[0], by_rates[best]


def _fits(study: Study, protocol: Protocol, probe_kind: str) -> bool:
    probe = study.probe
    return (
        (study.protocol, study.adaptation) == (protocol, Adaptation())
        and not study.model.random_weights
        and probe is not None
        and (probe.kind, probe.shuffled_labels) == (probe_kind, False)
        and probe.pooling in (None, "mean")
    )
