"""`has:capitals` and its kin: the letter case of a text."""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple, Self

import regex

from inductive_bias.auditing.cues.base import (
    Edit,
    Editor,
    Proposals,
    Span,
    Spec,
    TextCue,
    with_text,
)
from inductive_bias.auditing.cues.sample import Sample
from inductive_bias.datasets_scripts.tables.examples import Texts

_CAPITAL_WORD = regex.compile(r"\b\p{Lu}{3,}\b")
_SMALL_WORD = regex.compile(r"\b\p{Ll}{3,}\b")
_CAPITAL, _SMALL = regex.compile(r"\p{Lu}"), regex.compile(r"\p{Ll}")
_SENTENCE_START = regex.compile(r"(?:^\W*|[.!?]\s+)\p{Ll}|\bi\b")
_EARLY_WORDS = 50


def _is_in_capitals(text: str) -> bool:
    if not _CAPITAL_WORD.search(text):
        return False
    return text.isupper() or len(_CAPITAL.findall(text)) >= 4 * len(_SMALL.findall(text))


def _in_sentence_case(text: str) -> str:
    return _SENTENCE_START.sub(lambda found: found[0].upper(), text.lower())


def _one_word_in_capitals(text: str, dice: Random) -> tuple[str, str]:
    words = list(_SMALL_WORD.finditer(text))[:_EARLY_WORDS]
    if not words:
        return text, text
    start, end = dice.choice(words).span()
    before, word, after = text[:start], text[start:end], text[end:]
    return before + word.upper() + after, before + word.capitalize() + after


class _Case(NamedTuple):
    words: str
    is_in: Callable[[str], bool]
    put_in: Callable[[str, Random], tuple[str, str]]
    """The edited text, and its control: another change of case where there is one."""
    take_out: Callable[[str], str]
    favour: float


CASES = {
    "capitals": _Case(
        "text in capitals",
        _is_in_capitals,
        lambda text, _: (text.upper(), text.title()),
        _in_sentence_case,
        1.1,
    ),
    "capital_word": _Case(
        "a word in capitals",
        lambda text: _CAPITAL_WORD.search(text) is not None,
        _one_word_in_capitals,
        lambda text: _CAPITAL_WORD.sub(lambda found: found[0].lower(), text),
        0.996,
    ),
    "no_capitals": _Case(
        "text without capitals",
        str.islower,
        lambda text, _: (text.lower(), text),
        _in_sentence_case,
        0.995,
    ),
}


class Capitals(TextCue):
    FORMS = tuple(f"has:{name}" for name in CASES)

    def __init__(self, spec: Spec, case: _Case) -> None:
        super().__init__(spec, case.words)
        self._case = case

    @classmethod
    def parse(cls, spec: Spec) -> Self | None:
        case = CASES.get(spec.argument("has") or "")
        return cls(spec, case) if case else None

    @classmethod
    def propose(cls, sample: Sample) -> Iterator[Proposals]:
        for name, case in CASES.items():
            yield cls.propose_each(sample, f"has:{name}", case.favour)

    def is_in(self, text: str) -> bool:
        return self._case.is_in(text)

    def spans(self, text: str) -> list[Span]:
        return [found.span() for found in _CAPITAL_WORD.finditer(text)] if self.is_in(text) else []

    def editor(self, sample: Sample) -> Editor:
        return self

    def put_in(self, texts: Texts, dice: Random) -> Edit | None:
        side = dice.choice(self.sides(len(texts)))
        return self.checked_put_in(texts, side, *self._case.put_in(texts[side], dice))

    def take_out(self, texts: Texts, dice: Random) -> Edit | None:
        edited = texts
        for side in self.sides(len(texts)):
            if self.is_in(texts[side]):
                edited = with_text(edited, side, self._case.take_out(texts[side]))
        return None if self.has(edited) else Edit(edited, texts)
