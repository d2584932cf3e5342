"""`has:link` and its kin: things that have a common shape, and are spelled anew in each row."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import regex

from inductive_bias.auditing.cues.base import Proposals, Spec
from inductive_bias.auditing.cues.sample import Sample
from inductive_bias.auditing.cues.spans import SpanCue
from inductive_bias.datasets_scripts.tables.words import LETTER

_OVER_ITS_PARTS = 1.1
"""A link is one finding, and not `https`, `org` and `/`."""
_UNDER_A_WORD = 0.996
"""If every negation is "never", the finding is "never"."""


class _Shape(NamedTuple):
    words: str
    pattern: str
    example: str
    favour: float


SHAPES = {
    "link": _Shape(
        "a link",
        r"(?:https?://|www\.)[!-~]*[\w/]",
        "https://example.org/page",
        _OVER_ITS_PARTS,
    ),
    "email": _Shape(
        "an email address",
        r"(?<![\w.+\-])[\w.+\-]++@[\w\-]+(?:\.[\w\-]+)+",
        "name@example.org",
        _OVER_ITS_PARTS,
    ),
    "markup": _Shape(
        "markup",
        r"</?[A-Za-z][^<>]{0,200}>|&(?:[a-z]{2,8}|#\d+);|\*\*|\[/?(?:[biu]|url|quote|img)\b[^\]]*\]",
        "<br>",
        _OVER_ITS_PARTS,
    ),
    "mention": _Shape("a mention", r"(?<!\w)@\w+", "@name", _OVER_ITS_PARTS),
    "hashtag": _Shape("a hashtag", r"(?<![\w&/])#\p{L}\w*", "#topic", _OVER_ITS_PARTS),
    "emoticon": _Shape("an emoticon", r"(?<!\S)[:;=]-?[()DP](?!\w)", ":)", _OVER_ITS_PARTS),
    "repeated_marks": _Shape("repeated punctuation", r"[!?]{2,}|\.{2,}", "!!", _UNDER_A_WORD),
    "number": _Shape("a number", rf"\d(?<!{LETTER}\d)\d*(?:[.,]\d+)*", "42", _UNDER_A_WORD),
    "emoji": _Shape(
        "an emoji",
        r"(?=[\p{Emoji_Presentation}\u2600-\u27bf]|.\ufe0f)\X",
        "\N{SLIGHTLY SMILING FACE}",
        1.0,
    ),
    "negation": _Shape(
        "a negation",
        r"(?i)\b(?:no|not|never|none|nobody|nothing|nowhere|neither|nor|cannot|\w+n['\u2019]t)\b",
        "not",
        _UNDER_A_WORD,
    ),
}


class Shape(SpanCue):
    FORMS = tuple(f"has:{name}" for name in SHAPES)

    def __init__(self, spec: Spec, shape: _Shape) -> None:
        super().__init__(spec, shape.words)
        self.pattern, self.pieces = regex.compile(shape.pattern, regex.V1), (shape.example,)

    @classmethod
    def parse(cls, spec: Spec) -> Self | None:
        shape = SHAPES.get(spec.argument("has") or "")
        return cls(spec, shape) if shape else None

    @classmethod
    def propose(cls, sample: Sample) -> Iterator[Proposals]:
        for name, shape in SHAPES.items():
            yield cls.propose_each(sample, f"has:{name}", shape.favour)
