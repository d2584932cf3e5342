"""`word:no,not,far from`: any of these words or phrases, whole and in any letter case."""

from collections.abc import Iterator
from functools import cached_property
from typing import Self

import regex

from inductive_bias.auditing.cues.base import Proposals, Span, Spec, prefixes, quoted
from inductive_bias.auditing.cues.sample import Sample
from inductive_bias.auditing.cues.spans import SpanCue
from inductive_bias.datasets_scripts.tables.examples import Examples, Mask, mask_of
from inductive_bias.datasets_scripts.tables.words import LETTER, SPACELESS_LETTER, WORD, fold
from inductive_bias.errors import InputError

_LETTER = regex.compile(LETTER, regex.V1)


def _units(phrase: str) -> list[str]:
    return SPACELESS_LETTER.sub(r" \g<0> ", phrase).split()


def _whole(phrase: str) -> str:
    units = _units(phrase)
    pattern = rf"(?<!{LETTER})" if _LETTER.match(phrase) else ""
    for unit, following in zip(units, [*units[1:], ""], strict=True):
        pattern += regex.escape(unit)
        if SPACELESS_LETTER.match(unit):
            pattern += r"(?!\p{M})"
        if following:
            optional = SPACELESS_LETTER.match(unit) or SPACELESS_LETTER.match(following)
            pattern += r"\s*" if optional else r"\s+"
    ends_a_word = _LETTER.match(phrase[-1]) and not SPACELESS_LETTER.match(units[-1])
    return pattern + (rf"(?!{LETTER})" if ends_a_word else "")


class Word(SpanCue):
    FORMS = ("word:great", "word:no,not,never")

    def __init__(self, spec: Spec, phrases: list[str]) -> None:
        shown = " or ".join(map(quoted, phrases))
        super().__init__(spec, f"the {'phrase' if ' ' in phrases[0] else 'word'} {shown}")
        self.pieces = tuple(phrases)
        self.pattern = regex.compile("|".join(_whole(fold(p)) for p in phrases), regex.V1)

    @classmethod
    def parse(cls, spec: Spec) -> Self | None:
        if (argument := spec.argument("word")) is None:
            return None
        phrases = [" ".join(phrase.split()) for phrase in argument.split(",") if phrase.strip()]
        if not phrases:
            raise InputError('word: needs a word, as in word:great. For a comma, use "regex:,".')
        return cls(spec, phrases)

    @classmethod
    def propose(cls, sample: Sample) -> Iterator[Proposals]:
        for prefix, (names, rows) in zip(prefixes(sample), sample.terms, strict=True):
            by_favour: dict[float, list[int]] = {}
            for place, name in enumerate(names):
                if SPACELESS_LETTER.match(name):  # The longest run is the nearest to a word.
                    by_favour.setdefault(1 + len(name) / 1000, []).append(place)
                elif WORD.match(name):
                    by_favour.setdefault(0.999 if " " in name else 1, []).append(place)
            for favour, places in by_favour.items():
                yield Proposals(
                    [f"{prefix}word:{names[p]}" for p in places], rows[:, places], favour
                )

    def is_in(self, text: str) -> bool:
        return super().is_in(fold(text))

    def rows_of_column(self, examples: Examples, side: int) -> Mask:
        texts, search = examples.folded[side], self.pattern.search
        if len(self.pieces) > 1:
            return mask_of(map(search, texts))
        # Looking for a plain string is many times faster than the pattern.
        start = _units(fold(self.pieces[0]))[0]
        return mask_of([start in text and search(text) is not None for text in texts])

    @cached_property
    def _in_any_case(self) -> regex.Pattern[str]:
        pattern = self.pattern.pattern.replace("'", "['\N{RIGHT SINGLE QUOTATION MARK}]")
        return regex.compile(pattern, regex.V1 | regex.IGNORECASE)

    def spans(self, text: str) -> list[Span]:
        return [found.span() for found in self._in_any_case.finditer(text)]
