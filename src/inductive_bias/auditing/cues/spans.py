"""Cues that are a stretch of text, which can be cut out of one row and copied into another."""

from enum import Enum, auto
from functools import cached_property
from random import Random
from typing import NamedTuple

import numpy as np
import regex

from inductive_bias.auditing.cues.base import Edit, Editor, Span, TextCue, with_text
from inductive_bias.auditing.cues.sample import Sample
from inductive_bias.datasets_scripts.tables.examples import Texts
from inductive_bias.datasets_scripts.tables.words import (
    SPACELESS,
    SPACELESS_LETTER,
    TOKEN,
    WORD,
    fold,
)

_DONORS = 200
_EARLY_WORDS = 100
"""A cue from the middle of a text goes among these, where a model that cuts texts still sees it."""
_MAX_SPANS = 50
_NEAREST = 48
_POOL = 12
"""Rows get different stand-ins, so that no one word's own effect sets the baseline."""
_NEAREST_IN_A_TEXT = 3
_GAP = regex.compile(rf"(?<=\S)\s+|(?<={SPACELESS}\p{{M}}*)(?={SPACELESS})(?!\p{{M}})", regex.V1)
_CLOSING = regex.compile(r"(?r)\p{P}*\Z")
_OPENING = regex.compile(r"[,:;\N{FULLWIDTH COMMA}]*")


class Place(Enum):
    START = auto()
    MIDDLE = auto()
    BEFORE_THE_STOP = auto()
    END = auto()


class Donor(NamedTuple):
    """The cue as one row has it."""

    side: int
    piece: str
    place: Place
    comma: str = ""

    @classmethod
    def of(cls, side: int, text: str, span: Span) -> "Donor":
        piece, rest = text[slice(*span)], text[span[1] :]
        if not span[0]:
            return cls(side, piece, Place.START, rest[: _length(_OPENING, rest)])
        if _length(_CLOSING, rest) == len(rest):
            return cls(side, piece, Place.BEFORE_THE_STOP if rest else Place.END)
        return cls(side, piece, Place.MIDDLE)

    def position(self, text: str, dice: Random) -> int:
        if self.place is Place.MIDDLE:
            gaps = zip(_GAP.finditer(text), range(_EARLY_WORDS), strict=False)
            return dice.choice([gap.start() for gap, _ in gaps] or [len(text)])
        if self.place is Place.BEFORE_THE_STOP:
            return len(text) - _length(_CLOSING, text)
        return 0 if self.place is Place.START else len(text)


def _length(pattern: regex.Pattern[str], text: str) -> int:
    return len(found[0]) if (found := pattern.match(text)) else 0


def _inserted(text: str, position: int, piece: str) -> str:
    before, after = text[:position], text[position:]
    joins = regex.match(r"[.,;:!?]", piece) or (
        SPACELESS_LETTER.match(piece) and SPACELESS_LETTER.search(before[-2:])
    )
    lead = "" if joins or not before else " "
    runs_on = SPACELESS_LETTER.search(piece[-2:]) and SPACELESS_LETTER.match(after)
    trail = " " if after and (not before or WORD.match(after)) and not runs_on else ""
    return before + lead + piece + trail + after


def _without(text: str, spans: list[Span]) -> str:
    for start, end in reversed(spans):
        before, after = text[:start], text[end:]
        if not start:
            after = after[_length(_OPENING, after) :]
        if not after[:1].isalnum():
            before = before.rstrip(" ")
        # Markup and marks may be all that stands between two words.
        needs_space = regex.fullmatch(r"\S\w", before[-1:] + after[:1])
        text = before + (" " if needs_space and not SPACELESS_LETTER.match(after) else "") + after
    return text.strip()


def _cased_like(word: str, model: str) -> str:
    return word.upper() if model.isupper() else word.capitalize() if model.istitle() else word


class Controls:
    """Stand-ins for a cue in an edit: as frequent and as long, but with no link to the label."""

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


class SpanEditor:
    """Puts the cue in as other rows have it: in their spelling, and in the same part of a text."""

    def __init__(self, cue: "SpanCue", sample: Sample) -> None:
        examples, self._cue, self._sample = sample.examples, cue, sample
        self.donors: list[Donor] = []
        self._frequencies = {}
        sides = cue.sides(len(examples.texts))
        for side in sides:
            rows = np.flatnonzero(cue.rows_of_column(examples, side))
            self._frequencies[side] = len(rows)
            for text in (examples.texts[side][row] for row in rows[:_DONORS]):
                self.donors += [Donor.of(side, text, span) for span in cue.spans(text)[:1]]
        if not self.donors:
            self.donors = [
                Donor(side, piece, Place.MIDDLE) for piece in cue.pieces for side in sides
            ]

    @cached_property
    def _controls(self) -> dict[int, Controls]:
        """They need the terms of the whole sample, so they wait for the first edit."""
        return {side: Controls(self._sample, side, n) for side, n in self._frequencies.items()}

    def put_in(self, texts: Texts, dice: Random) -> Edit | None:
        donor = dice.choice(self.donors)
        text, stand_in = texts[donor.side], self._controls[donor.side].like(donor.piece, dice)
        if stand_in is None:
            return None
        position = donor.position(text, dice)
        versions = (_inserted(text, position, p + donor.comma) for p in (donor.piece, stand_in))
        return self._cue.checked_put_in(texts, donor.side, *versions)

    def take_out(self, texts: Texts, dice: Random) -> Edit | None:
        edited = control = texts
        for side, controls in self._controls.items():
            spans = self._cue.spans(texts[side])
            others = controls.others(texts[side], spans) if len(spans) <= _MAX_SPANS else None
            if others is None:
                return None
            edited = with_text(edited, side, _without(texts[side], spans))
            control = with_text(control, side, _without(texts[side], others))
        worked = all(edited) and not self._cue.has(edited) and self._cue.has(control)
        return Edit(edited, control) if worked else None


class SpanCue(TextCue):
    pattern: regex.Pattern[str]
    pieces: tuple[str, ...] = ()
    """What to put in when no row has the cue."""

    def is_in(self, text: str) -> bool:
        return self.pattern.search(text) is not None

    def spans(self, text: str) -> list[Span]:
        return [found.span() for found in self.pattern.finditer(text) if found[0].strip()]

    def editor(self, sample: Sample) -> Editor | None:
        editor = SpanEditor(self, sample)
        return editor if editor.donors else None
