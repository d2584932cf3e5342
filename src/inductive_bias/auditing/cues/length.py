"""`length>20`: the number of words."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import NDArray

from inductive_bias.auditing.cues.base import Cue, Proposals, Spec, Threshold, prefixes
from inductive_bias.auditing.cues.sample import Sample
from inductive_bias.datasets_scripts.tables.examples import Examples, Mask
from inductive_bias.datasets_scripts.tables.words import word_count


def _lengths(texts: list[str]) -> NDArray[np.float64]:
    return np.fromiter(map(word_count, texts), float, len(texts))


class Length(Cue):
    FORMS = ("length>20", "length<5")

    def __init__(self, spec: Spec, threshold: Threshold) -> None:
        words = threshold.words.replace("less", "fewer")
        super().__init__(spec, f"{words} {threshold.limit:g} words")
        self._threshold, self.family = threshold, f"length of text {spec.side}"

    @classmethod
    def parse(cls, spec: Spec) -> Self | None:
        threshold = Threshold.parse(spec.body)
        return cls(spec, threshold) if threshold and threshold.measure == "length" else None

    @classmethod
    def propose(cls, sample: Sample) -> Iterator[Proposals]:
        masks = {}
        for prefix, column in zip(prefixes(sample), sample.examples.texts, strict=True):
            lengths = _lengths(column)
            for limit in np.quantile(lengths, np.linspace(0.05, 0.95, 19), method="lower"):
                # Name the rarer side: that is the one a person would call the shortcut.
                if np.mean(lengths > limit) <= 0.5:
                    masks[f"{prefix}length>{limit:.0f}"] = lengths > limit
                else:
                    masks[f"{prefix}length<{limit + 1:.0f}"] = lengths <= limit
        return Proposals.of(masks, favour=0.99)

    def rows(self, examples: Examples) -> Mask:
        lengths = [_lengths(examples.texts[side]) for side in self.sides(len(examples.texts))]
        return self._threshold.passes(np.sum(lengths, axis=0))
