"""One pair after no lesson, after a lesson and after its control, and the lesson's effect."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from inductive_bias.analysis.studies import Study
from inductive_bias.analysis.summaries import PairSummary, summarise_pair
from inductive_bias.metrics.effects import Effect, paired_effect
from inductive_bias.metrics.regions import balanced_error
from inductive_bias.records import FinetuneRecord


@dataclass(frozen=True)
class Arm:
    study: Study
    """Its one pair holds every seed."""
    by_seed: tuple[PairSummary, ...]
    lessons: tuple[FinetuneRecord, ...]

    @classmethod
    def of(cls, one_pair_a_seed: Study, lessons: Sequence[FinetuneRecord]) -> "Arm":
        by_seed = one_pair_a_seed.pairs
        records = [record for pair in by_seed for record in pair.records]
        first = by_seed[0]
        whole = summarise_pair(first.pair, first.data_version, records, one_pair_a_seed.rates)
        return cls(replace(one_pair_a_seed, pairs=(whole,)), by_seed, tuple(lessons))

    @property
    def pair(self) -> PairSummary:
        return self.study.pairs[0]

    @property
    def lesson_accuracy(self) -> float | None:
        """Balanced, on held-out rows with their true labels."""
        scores = [1 - balanced_error(record.result.test) for record in self.lessons]
        return fmean(scores) if scores else None

    def values(self, measure: str) -> list[float | None]:
        if measure == "average_f":
            return [pair.average_f for pair in self.by_seed]
        ratios = (pair.relative_extractability for pair in self.by_seed)
        return [None if ratio is None else math.log2(ratio) for ratio in ratios]


@dataclass(frozen=True)
class Comparison:
    lesson_name: str
    no_lesson: Arm
    lesson: Arm
    control: Arm

    @property
    def arms(self) -> dict[str, Arm]:
        return {"no_lesson": self.no_lesson, "lesson": self.lesson, "control": self.control}

    def effect(self, measure: str) -> Effect | None:
        return paired_effect(self.lesson.values(measure), self.control.values(measure))
