"""The mean of paired differences over seeds, with its interval."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from inductive_bias.metrics.intervals import Interval, mean_interval


@dataclass(frozen=True)
class Effect:
    mean: float
    interval: Interval | None
    """Student's t at 95%. `None` for one seed, or when every seed gave the same difference."""
    by_seed: tuple[float, ...]


def paired_effect(
    treated: Sequence[float | None], control: Sequence[float | None]
) -> Effect | None:
    """`None` if any seed lacks a value: the seeds that happened to work are no fair sample."""
    differences = tuple(
        after - before
        for after, before in zip(treated, control, strict=True)
        if after is not None and before is not None
    )
    if len(differences) < len(treated):
        return None
    if len(set(differences)) < 2:
        return Effect(differences[0], None, differences)
    return Effect(fmean(differences), mean_interval(differences), differences)
