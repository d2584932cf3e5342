"""Least squares from the logs of probing results to a fine-tuning result, and its skill."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import numpy as np

from inductive_bias.metrics.intervals import Floats, t_multiplier

FEWEST_POINTS = 5
Predictors = tuple[float, ...]
"""Each is above zero, such as a ratio or a number of bits."""


class Ceiling(float):
    """A predictor at the end of its scale, which does not tell "hard" from "far harder"."""


class Point(NamedTuple):
    predictors: Predictors
    value: float
    dataset: str
    pair: str = ""
    model: str = ""


class Forecast(NamedTuple):
    value: float
    low: float
    high: float
    """The 95% prediction interval for one new pair."""


@dataclass(frozen=True)
class HeldOut:
    """Each dataset, or each model, in turn is predicted from the others."""

    points: int
    mean_error: float
    """Absolute."""
    mean_error_of_guessing: float
    """Of always guessing the others' mean."""
    coverage: float
    """The share of the values that their intervals hold."""
    mean_error_of_pair_means: float | None = None
    """Of guessing each pair's mean over the other models, or their overall mean if they lack it."""

    @property
    def beats_guessing(self) -> bool:
        return self.mean_error < self.mean_error_of_guessing


def _design(predictors: Sequence[Predictors]) -> Floats:
    return np.column_stack([np.ones(len(predictors)), np.log(predictors)])


def can_fit(points: Sequence[Point]) -> bool:
    if len(points) < FEWEST_POINTS:
        return False
    x = _design([point.predictors for point in points])
    return bool(np.linalg.matrix_rank(x) == x.shape[1])


def _ceilings(predictors: Predictors) -> tuple[bool, ...]:
    return tuple(isinstance(predictor, Ceiling) for predictor in predictors)


def _measured(predictors: Predictors) -> Predictors:
    return tuple(predictor for predictor in predictors if not isinstance(predictor, Ceiling))


def _folds(
    points: Sequence[Point], group: Callable[[Point], str]
) -> Iterator[tuple[list[Point], list[Point]]]:
    """The points of all other groups, beside each group's own."""
    for name in dict.fromkeys(map(group, points)):
        others = [point for point in points if group(point) != name]
        if can_fit(others):
            yield others, [point for point in points if group(point) == name]


class _Line:
    def __init__(self, points: Sequence[Point], bounds: tuple[float, float]) -> None:
        self._points, self._bounds = points, bounds
        x, y = _design([p.predictors for p in points]), np.array([p.value for p in points])
        self._inverse, self._freedom = np.linalg.pinv(x), len(x) - x.shape[1]
        self._slopes = self._inverse @ y
        self._residual_variance = float(np.sum((y - x @ self._slopes) ** 2) / self._freedom)

    def _value(self, predictors: Predictors) -> float:
        return float(np.clip(_design([predictors])[0] @ self._slopes, *self._bounds))

    @cached_property
    def _margin_on_new_models(self) -> float:
        """A model's pairs err together, which the residuals of the models in the fit hide."""
        errors = []
        for others, held in _folds(self._points, lambda point: point.model):
            line = _Line(others, self._bounds)
            errors.append(np.array([line._value(point.predictors) - point.value for point in held]))
        variance = fmean(np.square(np.concatenate(errors))) if errors else 0
        if not variance:
            return 0.0
        sizes = list(map(len, errors))
        shared = fmean([each.mean() ** 2 for each in errors], sizes) / variance
        # Satterthwaite: the share that a model's pairs have in common is seen once a model.
        freedom = 1 / (shared**2 / len(errors) + (1 - shared) ** 2 / sum(sizes))
        return float(t_multiplier(freedom) * math.sqrt(variance))

    def forecast(self, predictors: Predictors) -> Forecast:
        leverage = np.sum((_design([predictors]) @ self._inverse) ** 2)
        usual = t_multiplier(self._freedom) * math.sqrt(self._residual_variance * (1 + leverage))
        value, half = self._value(predictors), max(float(usual), self._margin_on_new_models)
        return Forecast(value, *np.clip([value - half, value + half], *self._bounds).tolist())


class Fit:
    """Results at a ceiling scatter far more than the rest, so they get a line of their own."""

    def __init__(self, points: Sequence[Point], bounds: tuple[float, float]) -> None:
        self.points, self._bounds = points, bounds
        self._lines: dict[tuple[bool, ...], _Line] = {}

    def comparable(self, predictors: Predictors) -> tuple[Sequence[Point], Predictors]:
        """The points with ceilings in the same places, less those predictors. All, if too few."""
        alike = [
            point._replace(predictors=_measured(point.predictors))
            for point in self.points
            if _ceilings(point.predictors) == _ceilings(predictors)
        ]
        return (alike, _measured(predictors)) if can_fit(alike) else (self.points, predictors)

    def extrapolates(self, predictors: Predictors) -> bool:
        points, used = self.comparable(predictors)
        seen = zip(*(point.predictors for point in points), strict=True)
        return bool(points) and any(
            not min(known) <= new <= max(known) for known, new in zip(seen, used, strict=True)
        )

    def forecast(self, predictors: Predictors) -> Forecast:
        points, used = self.comparable(predictors)
        if (kind := _ceilings(predictors)) not in self._lines:
            self._lines[kind] = _Line(points, self._bounds)
        return self._lines[kind].forecast(used)

    @cached_property
    def held_out_datasets(self) -> HeldOut | None:
        """Pairs of a dataset share a grammar, so holding out single pairs would flatter the fit."""
        return self._hold_out(lambda point: point.dataset)

    @cached_property
    def held_out_models(self) -> HeldOut | None:
        """The test that matches the use: a model that the fit has never seen."""
        return self._hold_out(lambda point: point.model)

    def _hold_out(self, group: Callable[[Point], str]) -> HeldOut | None:
        errors, guesses, covered, by_pair, shared = [], [], [], [], False
        for others, held in _folds(self.points, group):
            fit = Fit(others, self._bounds)
            for point in held:
                found = fit.forecast(point.predictors)
                same = [other for other in others if point.pair and other.pair == point.pair]
                shared |= bool(same)
                errors.append(abs(found.value - point.value))
                guesses.append(abs(fmean(other.value for other in others) - point.value))
                by_pair.append(abs(fmean(other.value for other in same or others) - point.value))
                covered.append(found.low <= point.value <= found.high)
        if not errors:
            return None
        pair_error = fmean(by_pair) if shared else None
        return HeldOut(len(errors), fmean(errors), fmean(guesses), fmean(covered), pair_error)
