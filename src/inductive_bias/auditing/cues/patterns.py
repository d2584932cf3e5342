"""`regex:!$`: a regular expression. The search proposes one for each punctuation mark and emoji."""

import re
from collections.abc import Iterator
from typing import Self

import regex

from inductive_bias.auditing.cues.base import Proposals, Spec, prefixes, quoted
from inductive_bias.auditing.cues.sample import AT_THE_END, Sample
from inductive_bias.auditing.cues.spans import SpanCue
from inductive_bias.datasets_scripts.tables.words import WORD
from inductive_bias.errors import InputError

_SECONDS_A_TEXT = 5
_APOSTROPHE = "['\N{RIGHT SINGLE QUOTATION MARK}]"
_ONE_MARK = regex.compile(r"(?:\\(\W)|(?![\w\\.^$])(\X))(\$?)")


def _source(term: str) -> str:
    mark = term.removesuffix(AT_THE_END)
    return (_APOSTROPHE if mark == "'" else re.escape(mark)) + ("" if mark == term else "$")


class Pattern(SpanCue):
    FORMS = ("regex:!$",)

    def __init__(self, spec: Spec, source: str) -> None:
        try:
            self.pattern = regex.compile(source)
        except (regex.error, OverflowError, RecursionError) as error:
            raise InputError(f"{source!r} is no valid regular expression: {error}.") from error
        words = f"the pattern {quoted(source)}"
        if mark := _ONE_MARK.fullmatch(source.replace(_APOSTROPHE, "'")):
            self.pieces = (mark[1] or mark[2],)
            words = f"{'a closing' if mark[3] else 'the mark'} {quoted(self.pieces[0])}"
        super().__init__(spec, words)

    @classmethod
    def parse(cls, spec: Spec) -> Self | None:
        return cls(spec, source) if (source := spec.argument("regex")) else None

    @classmethod
    def propose(cls, sample: Sample) -> Iterator[Proposals]:
        for prefix, (names, rows) in zip(prefixes(sample), sample.terms, strict=True):
            marks = [place for place, name in enumerate(names) if not WORD.match(name)]
            for closing, favour in ((False, 0.998), (True, 0.997)):
                places = [place for place in marks if names[place].endswith(AT_THE_END) == closing]
                specs = [f"{prefix}regex:{_source(names[place])}" for place in places]
                yield Proposals(specs, rows[:, places], favour)

    def is_in(self, text: str) -> bool:
        if self.pieces:
            return super().is_in(text)
        try:
            return self.pattern.search(text, timeout=_SECONDS_A_TEXT) is not None
        except TimeoutError:
            raise InputError(
                f"The shortcut {self.name!r} took over {_SECONDS_A_TEXT} s on {text[:60]!r}. "
                "Write it without a repeat inside a repeat."
            ) from None
