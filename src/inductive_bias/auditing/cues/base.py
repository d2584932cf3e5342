"""What every kind of cue knows: how to detect it, propose it, and put it in or take it out."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from random import Random
from typing import ClassVar, NamedTuple, Protocol, Self

import numpy as np
from scipy.sparse import csc_array

from inductive_bias.auditing.cues.sample import Sample
from inductive_bias.datasets_scripts.tables.examples import Examples, Mask, Texts, mask_of
from inductive_bias.datasets_scripts.tables.reader import Table
from inductive_bias.errors import InputError

SIDES = ("first", "second")
Span = tuple[int, int]


class Spec(NamedTuple):
    """`second:word:no` has the side 1, and the body `word:no`."""

    name: str
    side: int | None
    body: str

    def argument(self, kind: str) -> str | None:
        return self.body.removeprefix(f"{kind}:") if self.body.startswith(f"{kind}:") else None


class Proposals(NamedTuple):
    specs: list[str]
    rows: csc_array
    """The sample's rows by `specs`."""
    favour: float
    """Scales their strength. Of cues that mark the same rows, the favoured one names the group."""

    @classmethod
    def of(cls, masks: Mapping[str, Mask], favour: float) -> Self:
        return cls(list(masks), csc_array(np.stack(list(masks.values()), axis=1)), favour)


class Edit(NamedTuple):
    texts: Texts
    control: Texts
    """The same row with an edit of the same size that leaves the cue as it was."""


class Editor(Protocol):
    """Each method gives `None` for a row that it cannot edit."""

    def put_in(self, texts: Texts, dice: Random) -> Edit | None: ...

    def take_out(self, texts: Texts, dice: Random) -> Edit | None: ...


def with_text(texts: Texts, side: int, text: str) -> Texts:
    return (*texts[:side], text, *texts[side + 1 :])


def quoted(text: str) -> str:
    return f"“{text}”"


def prefixes(sample: Sample) -> list[str]:
    """What goes before a spec, for each text column."""
    return [f"{side}:" for side in SIDES] if len(sample.examples.texts) == 2 else [""]


class Cue(ABC):
    FORMS: ClassVar[tuple[str, ...]]
    """How to write one, for the message on a spec that no kind can read."""
    COMPARES_TEXTS = False

    def __init__(self, spec: Spec, words: str) -> None:
        self.name, self.side = spec.name, spec.side
        self.words = words + ("" if spec.side is None else f" in the {SIDES[spec.side]} text")
        """Completes "rows with ..."."""
        self.family = spec.name
        """The search lists only the strongest of a family, such as the cuts of one length."""

    @classmethod
    @abstractmethod
    def parse(cls, spec: Spec) -> Self | None:
        """`None` if the spec is of another kind."""

    @classmethod
    def propose(cls, sample: Sample) -> Iterator[Proposals]:
        """Candidates for the search, chosen without a look at the labels."""
        return iter(())

    @abstractmethod
    def rows(self, examples: Examples) -> Mask: ...

    def editor(self, sample: Sample) -> Editor | None:
        """`None` if no edit gives or takes the cue while the rest of the text stays as it is."""
        return None

    def spans(self, text: str) -> list[Span]:
        """Where the cue is in a text, for marking it."""
        return []

    def column(self, table: Table) -> str | None:
        """The column that it reads in place of the texts."""
        return None

    def check(self, examples: Examples) -> None:
        """Refuse a cue that the user named, if it cannot apply to the table."""
        if (self.COMPARES_TEXTS or self.side is not None) and len(examples.texts) < 2:
            raise InputError(f"The shortcut {self.name!r} needs two texts: --text FIRST SECOND.")

    def sides(self, texts: int) -> list[int]:
        return list(range(texts)) if self.side is None else [self.side]


class TextCue(Cue):
    """A cue that each text has or lacks by itself."""

    @abstractmethod
    def is_in(self, text: str) -> bool: ...

    def has(self, texts: Texts) -> bool:
        return any(self.is_in(texts[side]) for side in self.sides(len(texts)))

    def checked_put_in(self, texts: Texts, side: int, edited: str, control: str) -> Edit | None:
        """`None` unless the edited text gives the row the cue, and its control does not."""
        edit = Edit(with_text(texts, side, edited), with_text(texts, side, control))
        return edit if self.has(edit.texts) and not self.has(edit.control) else None

    def rows_of_column(self, examples: Examples, side: int) -> Mask:
        return mask_of(map(self.is_in, examples.texts[side]))

    def rows(self, examples: Examples) -> Mask:
        masks = [self.rows_of_column(examples, side) for side in self.sides(len(examples.texts))]
        return np.asarray(np.any(masks, axis=0))

    @classmethod
    def propose_each(cls, sample: Sample, body: str, favour: float) -> Proposals:
        """One spec of this kind, for each text column."""
        cue = cls.parse(Spec(body, None, body))
        assert cue is not None
        masks = {
            prefix + body: cue.rows_of_column(sample.examples, side)
            for side, prefix in enumerate(prefixes(sample))
        }
        return Proposals.of(masks, favour)
