"""Stand-ins for a cue in an edit: as frequent and as long, but with no link to the label."""

from random import Random

import numpy as np

from inductive_bias.auditing.cues.base import Span
from inductive_bias.auditing.cues.sample import Sample
from inductive_bias.datasets_scripts.tables.words import SPACELESS_LETTER, TOKEN, WORD, fold

_NEAREST = 48
_POOL = 12
"""Rows get different stand-ins, so that no one word's own effect sets the baseline."""
_NEAREST_IN_A_TEXT = 3


def _cased_like(word: str, model: str) -> str:
    return word.upper() if model.isupper() else word.capitalize() if model.istitle() else word


class Controls:
    def __init__(self, sample: Sample, side: int, frequency: int) -> None:
        """`frequency` is the number of the sample's rows that have the cue."""
        names, rows = sample.terms[side]
        single = [place for place, name in enumerate(names) if len(name.split()[0]) == len(name)]
        self._names, rows = [names[place] for place in single], rows[:, single]
        self._places = {name: place for place, name in enumerate(self._names)}
        counts, labels = rows.sum(axis=0), sample.examples.labels
        self._frequency = max(1, frequency)
        self._frequency_gaps = np.abs(np.log(counts / self._frequency))
        self._lengths = np.array(list(map(len, self._names)))
        self._is_word = np.array([bool(WORD.match(name)) for name in self._names], bool)
        # How far the likeliest class is above its usual share of a term's rows.
        hits, usual = (rows.T @ labels).tocoo(), labels.sum(axis=0) / max(1, len(sample))
        self._lean = np.zeros(len(self._names))
        np.maximum.at(self._lean, hits.row, hits.data / counts[hits.row] - usual[hits.col])
        self._pools: dict[str, list[str]] = {}

    def _pool(self, word: str) -> list[str]:
        if word not in self._pools:
            gaps = self._frequency_gaps + 2 * np.abs(np.log(self._lengths / len(word)))
            gaps += self._is_word != bool(WORD.search(word))
            order = np.argsort(gaps, kind="stable")[: min(_NEAREST, 2 + len(gaps) // 2)].tolist()
            nearest = [place for place in order if self._names[place] != word]
            neutral = sorted(nearest, key=self._lean.__getitem__)
            size = min(_POOL, 1 + len(neutral) // 4)
            self._pools[word] = [self._names[place] for place in neutral[:size]]
        return self._pools[word]

    def like(self, piece: str, dice: Random) -> str | None:
        """One stand-in for each word of `piece`."""
        words = piece.split()
        pools = [self._pool(fold(word)) for word in words]
        if not words or not all(pools):
            return None
        return " ".join(map(_cased_like, map(dice.choice, pools), words))

    def others(self, text: str, spans: list[Span]) -> list[Span] | None:
        """As many other places in `text` as `spans` has words, each with a like word in it."""
        free = {
            token.span(): fold(token[0])
            for token in TOKEN.finditer(text)
            if not any(start < token.end() and token.start() < end for start, end in spans)
        }

        def gap(span: Span, word: str) -> float:
            other, place = free[span], self._places.get(free[span])
            rarity = np.log(self._frequency) if place is None else self._frequency_gaps[place]
            length = abs(np.log(len(other) / len(word)))
            return float(rarity + 2 * length + (bool(WORD.match(other)) != bool(WORD.search(word))))

        def lean(span: Span) -> float:
            place = self._places.get(free[span])
            return 0.0 if place is None else float(self._lean[place])

        chosen = []
        pieces = " ".join(text[start:end] for start, end in spans)
        for word in SPACELESS_LETTER.sub(r" \g<0> ", pieces).split():
            if not free:
                return None
            nearest = sorted(free, key=lambda span: gap(span, word))[:_NEAREST_IN_A_TEXT]
            chosen.append(min(nearest, key=lean))
            del free[chosen[-1]]
        return sorted(chosen)
