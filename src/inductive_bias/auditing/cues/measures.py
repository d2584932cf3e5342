"""`length>20` and `overlap>0.8`: a measure of a row's texts that passes a limit."""

import operator
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from inductive_bias.auditing.cues.base import Cue, Proposals, Spec, prefixes
from inductive_bias.auditing.cues.sample import Sample
from inductive_bias.datasets_scripts.tables.examples import Examples, Mask
from inductive_bias.datasets_scripts.tables.words import WORD, word_count
from inductive_bias.errors import InputError

_THRESHOLD = re.compile(r"([^=<>]+?) *([<>]=?) *(-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)")
_COMPARISONS: dict[str, tuple[Callable[[NDArray[np.float64], float], Mask], str]] = {
    ">": (operator.gt, "more than"),
    "<": (operator.lt, "less than"),
    ">=": (operator.ge, "at least"),
    "<=": (operator.le, "at most"),
}


class Threshold(NamedTuple):
    measure: str
    sign: str
    limit: float

    @classmethod
    def parse(cls, text: str) -> Self | None:
        found = _THRESHOLD.fullmatch(text.strip())
        return cls(found[1], found[2], float(found[3])) if found else None

    def passes(self, values: NDArray[np.float64]) -> Mask:
        return _COMPARISONS[self.sign][0](values, self.limit)

    @property
    def words(self) -> str:
        return _COMPARISONS[self.sign][1]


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
        yield Proposals.of(masks, favour=0.99)

    def rows(self, examples: Examples) -> Mask:
        lengths = [_lengths(examples.texts[side]) for side in self.sides(len(examples.texts))]
        return self._threshold.passes(np.sum(lengths, axis=0))


def _share(first: str, second: str) -> float:
    """Of the second text's words, those that are in the first."""
    words = set(WORD.findall(second))
    return len(words.intersection(WORD.findall(first))) / len(words) if words else 0.0


def _shares(examples: Examples) -> NDArray[np.float64]:
    return np.fromiter(map(_share, *examples.folded), float, len(examples))


class Overlap(Cue):
    FORMS = ("overlap", "overlap>0.8")
    COMPARES_TEXTS = True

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
            yield Proposals.of({"overlap": shares >= 1} | masks, favour=0.99)

    def rows(self, examples: Examples) -> Mask:
        return self._threshold.passes(_shares(examples))
