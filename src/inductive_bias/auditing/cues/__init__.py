"""What a row may have that goes with its label. A new kind is one file and one line of `KINDS`."""

import unicodedata
from collections.abc import Sequence

from inductive_bias.auditing.cues.base import SIDES, Cue, Spec
from inductive_bias.auditing.cues.capitals import Capitals
from inductive_bias.auditing.cues.columns import Column
from inductive_bias.auditing.cues.functions import Function, ShortcutFunction
from inductive_bias.auditing.cues.measures import Length, Overlap
from inductive_bias.auditing.cues.patterns import Pattern
from inductive_bias.auditing.cues.shapes import Shape
from inductive_bias.auditing.cues.words import Word
from inductive_bias.errors import InputError
from inductive_bias.shell import shell_word

__all__ = ["KINDS", "Cue", "Shortcuts", "parse_cue", "parse_cues"]

Shortcuts = str | ShortcutFunction | Sequence[str | ShortcutFunction]

KINDS: list[type[Cue]] = [
    Word,
    Pattern,
    Shape,
    Capitals,
    Length,
    Overlap,
    Column,
    Function,
]


def parse_cue(spec: str | ShortcutFunction) -> Cue:
    if callable(spec):
        return Function.of(spec)
    if not isinstance(spec, str):
        raise InputError(
            f"A shortcut is a string such as 'word:great' or a function, not {spec!r}."
        )
    name = unicodedata.normalize("NFC", spec)
    prefix, _, rest = name.partition(":")
    parts = Spec(name, SIDES.index(prefix), rest) if prefix in SIDES else Spec(name, None, name)
    for kind in KINDS:
        if cue := kind.parse(parts):
            return cue
    hint = (
        " In a shell, put quotes around a shortcut with > or <." if parts.body == "length" else ""
    )
    forms = ", ".join(shell_word(form) for kind in KINDS for form in kind.FORMS)
    raise InputError(f"Cannot read the shortcut {spec!r}.{hint} Write it like one of: {forms}.")


def parse_cues(specs: Shortcuts | None) -> tuple[Cue, ...]:
    several = isinstance(specs, Sequence) and not isinstance(specs, str)
    given = specs if several else [] if specs is None else [specs]
    return tuple(map(parse_cue, dict.fromkeys(given)))  # type: ignore[arg-type]
