"""Which stored results a forecast may learn from, and what it then says of a pair."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

from inductive_bias.analysis.studies import Study, group_studies
from inductive_bias.analysis.summaries import PairSummary
from inductive_bias.errors import InputError
from inductive_bias.metrics import forecast as fitting
from inductive_bias.metrics.forecast import FEWEST_POINTS, Fit, Forecast, Point, Predictors
from inductive_bias.records import Adaptation, ModelIdentity, Outcome, Protocol, Record
from inductive_bias.settings import BUILT_IN_MODELS


class PairForecast(NamedTuple):
    average_f: Forecast | None = None
    evidence_needed: Forecast | None = None
    """In rates, with the interval rounded outwards. Infinity is "never solved"."""
    extrapolated: bool = False
    from_spurious_alone: bool = False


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
        usable = [study for study in group_studies(records) if _fits(study, protocol, probe_kind)]
        one_a_model = {study.model: study for study in sorted(usable, key=_preference)}.values()
        # An LSTM starts from nothing, and says little about a pre-trained model, or the reverse.
        alike = [s for s in one_a_model if (s.model.name in BUILT_IN_MODELS) == for_lstm]
        most = 0
        for studies, superseded in product((alike, one_a_model), (False, True)):
            rates, found = _most_at_the_same_rates(s for s in studies if s.superseded == superseded)
            if (most := max(most, len(found))) >= FEWEST_POINTS:
                models, pairs = zip(*found, strict=True)
                return cls(models, rates, pairs, from_both_lengths=probe_kind == "one_pass")
        raise InputError(
            f"A forecast needs {FEWEST_POINTS} pairs that were fully fine-tuned and probed with "
            f"the {probe_kind} probe under the {protocol.name} protocol, and the results hold "
            f"{most}. Match --preset and --probe to them, or name others with --fit-on."
        )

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

    def _fit(self, values: Iterable[float | None], highest: float) -> Fit:
        points = [
            Point(predictors, value, pair.dataset, pair.pair, repr(model))
            for pair, value, model in zip(self.pairs, values, self.measured_on, strict=True)
            if value is not None and (predictors := self.predictors(pair))
        ]
        return Fit(points, (0, highest))

    @cached_property
    def average_f(self) -> Fit:
        """With the runs that failed: a fit without them would flatter a weak model."""
        return self._fit((pair.counted_average_f for pair in self.pairs), 1)

    @cached_property
    def evidence_step(self) -> Fit:
        """The place of the evidence needed among the rates. Never solved is one past the last."""
        return self._fit(map(self._step, self.pairs), len(self.rates))

    def _step(self, pair: PairSummary) -> int | None:
        if pair.evidence_needed is not None:
            return self.rates.index(pair.evidence_needed)
        return len(self.rates) if pair.evidence_outcome is Outcome.NEVER_SOLVED else None

    def evidence(self, predictors: Predictors) -> Forecast | None:
        if not fitting.can_fit(self.evidence_step.points):
            return None
        step, rates = self.evidence_step.forecast(predictors), (*self.rates, math.inf)
        # Rounding errors must not widen the interval by a whole rate.
        low, high = round(step.low, 9), round(step.high, 9)
        return Forecast(rates[round(step.value)], rates[math.floor(low)], rates[math.ceil(high)])

    def forecast(self, pair: PairSummary) -> PairForecast:
        if (predictors := self.predictors(pair)) is None:
            return PairForecast()
        fit = self.average_f
        return PairForecast(
            fit.forecast(predictors) if fitting.can_fit(fit.points) else None,
            self.evidence(predictors),
            extrapolated=fit.extrapolates(predictors),
            from_spurious_alone=fit.comparable(predictors)[1] != predictors,
        )


def _preference(study: Study) -> tuple[bool, int]:
    """Current data, then the deepest layer."""
    return not study.superseded, (study.probe and study.probe.layer) or 0


def _most_at_the_same_rates(
    studies: Iterable[Study],
) -> tuple[tuple[float, ...], list[tuple[ModelIdentity, PairSummary]]]:
    by_rates = defaultdict(list)
    for study in studies:
        for pair in study.pairs:
            if all(rate.records for rate in pair.rates) and pair.probe_outcome is Outcome.OK:
                by_rates[study.rates].append((study.model, pair))
    return max(by_rates.items(), key=lambda item: len(item[1]), default=((), []))


def _fits(study: Study, protocol: Protocol, probe_kind: str) -> bool:
    probe = study.probe
    return (
        (study.protocol, study.adaptation) == (protocol, Adaptation())
        and not study.model.random_weights
        and probe is not None
        and (probe.kind, probe.shuffled_labels) == (probe_kind, False)
        and probe.pooling in (None, "mean")
    )
