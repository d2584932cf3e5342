"""`overlap>0.8`: the share of the second text's words that are in the first."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import NDArray

from inductive_bias.auditing.cues.base import Cue, Proposals, Spec, Threshold
from inductive_bias.auditing.cues.sample import Sample
from inductive_bias.datasets_scripts.tables.examples import Examples, Mask
from inductive_bias.datasets_scripts.tables.words import WORD
from inductive_bias.errors import InputError


def _share(first: str, second: str) -> float:
    words = set(WORD.findall(second))
    return len(words.intersection(WORD.findall(first))) / len(words) if words else 0.0


def _shares(examples: Examples) -> NDArray[np.float64]:
    return np.fromiter(map(_share, *examples.folded), float, len(examples))


class Overlap(Cue):
    FORMS = ("overlap", "overlap>0.8")

    def __init__(self, spec: Spec, threshold: Threshold) -> None:
        if not 0 <= threshold.limit <= 1:
            raise InputError('Overlap is a share from 0 to 1, as in "overlap>0.8".')
        share = "all" if spec.body == "overlap" else f"{threshold.words} {threshold.limit:.0%}"
        super().__init__(spec, f"{share} of the second text's words in the first")
        self._threshold, self.family = threshold, "overlap"

    @classmethod
    def parse(cls, spec: Spec) -> Self | None:
        threshold = Threshold.parse("overlap>=1" if spec.body == "overlap" else spec.body)
        fits = threshold and threshold.measure == "overlap" and spec.side is None
        return cls(spec, threshold) if threshold and fits else None

    @classmethod
    def propose(cls, sample: Sample) -> Iterator[Proposals]:
        if len(sample.examples.texts) == 2:
            shares = _shares(sample.examples)
            masks = {f"overlap>{limit}": shares > limit for limit in (0.2, 0.4, 0.6, 0.8)}
            yield from Proposals.of({"overlap": shares >= 1} | masks, favour=0.99)

    def check(self, examples: Examples) -> None:
        if len(examples.texts) < 2:
            raise InputError(f"The shortcut {self.name!r} needs two texts: --text FIRST SECOND.")

    def rows(self, examples: Examples) -> Mask:
        return self._threshold.passes(_shares(examples))
