"""Labelled rows with the shortcuts that they have, and copies of them with a cue edited."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from random import Random
from typing import NamedTuple, Self

import numpy as np

from inductive_bias.auditing.cues.base import Cue, Editor
from inductive_bias.auditing.regions import by_region
from inductive_bias.datasets_scripts.tables.examples import Examples, Indices, Mask, Texts
from inductive_bias.errors import InputError
from inductive_bias.rows import Region


class Shortcut(NamedTuple):
    cue: Cue
    place: int
    """The class that it points to."""
    editor: Editor | None

    def edited(self, texts: Texts, *, adds: bool) -> Texts | None:
        """With the cue put in or taken out. The same texts always get the same edit."""
        if self.editor is None:
            return None
        edit = self.editor.put_in if adds else self.editor.take_out
        done = edit(texts, Random("\n".join((self.cue.name, *texts))))
        return done.texts if done else None


class Copy(NamedTuple):
    row: int
    texts: Texts
    edit: str


@dataclass(frozen=True)
class CuedRows:
    """The rows as they were written come first, and any edited copies follow."""

    examples: Examples
    shortcuts: tuple[Shortcut, ...]
    sources: Indices
    """For each row, the written row that it is, or is a copy of."""
    edits: tuple[str, ...]
    """What was done to each row, in words. Empty for a written one."""

    @classmethod
    def of(cls, examples: Examples, shortcuts: Sequence[Shortcut]) -> Self:
        return cls(examples, tuple(shortcuts), np.arange(len(examples)), ("",) * len(examples))

    def __len__(self) -> int:
        return len(self.examples)

    @cached_property
    def written(self) -> Mask:
        return np.asarray(self.sources == np.arange(len(self)))

    @cached_property
    def texts(self) -> list[Texts]:
        return list(zip(*self.examples.texts, strict=True))

    @cached_property
    def labels(self) -> Indices:
        return np.asarray(self.examples.labels @ np.arange(len(self.examples.classes.names)))

    @cached_property
    def has(self) -> Mask:
        """Rows by shortcuts."""
        return np.stack([shortcut.cue.rows(self.examples) for shortcut in self.shortcuts], axis=1)

    @cached_property
    def regions(self) -> dict[tuple[int, Region], Mask]:
        """Four for each shortcut, by its index."""
        return {
            (index, region): mask
            for index, shortcut in enumerate(self.shortcuts)
            for region, mask in by_region(self.labels == shortcut.place, self.has[:, index]).items()
        }

    def copies(self, index: int, rows: Iterable[int], most: int) -> list[Copy]:
        """Of the first `rows` that can be edited: each gains the cue `index`, or loses it."""
        shortcut = self.shortcuts[index]

        def copy(row: int) -> Copy | None:
            adds = not self.has[row, index]
            texts = shortcut.edited(self.texts[row], adds=adds)
            edit = f"{'put in' if adds else 'took out'} {shortcut.cue.name}"
            earlier = self.edits[row]
            return Copy(row, texts, f"{earlier}; {edit}" if earlier else edit) if texts else None

        return list(islice(filter(None, map(copy, rows)), most)) if shortcut.editor else []

    def with_edits(self, copies: Sequence[Copy]) -> Self:
        """Each copy takes the place of its row."""
        texts, edits = list(self.texts), list(self.edits)
        for copy in copies:
            texts[copy.row], edits[copy.row] = copy.texts, copy.edit
        columns = tuple(map(list, zip(*texts, strict=True)))
        return replace(self, examples=replace(self.examples, texts=columns), edits=tuple(edits))

    def with_copies(self, copies: Sequence[Copy]) -> Self:
        if not copies:
            return self
        rows = np.array([*range(len(self)), *(copy.row for copy in copies)])
        columns = zip(*self.texts, *(copy.texts for copy in copies), strict=True)
        return replace(
            self,
            examples=replace(self.examples.take(rows), texts=tuple(map(list, columns))),
            sources=self.sources[rows],
            edits=(*self.edits, *(copy.edit for copy in copies)),
        )


def check_varies(train: CuedRows) -> None:
    """Refuse training rows from which no shortcut could be learned."""
    if len(np.unique(train.labels)) < 2:
        raise InputError("The training rows are all of one class. Give more rows of the others.")
    for shortcut, has in zip(train.shortcuts, train.has.T, strict=True):
        if has.all() or not has.any():
            raise InputError(
                f"{'Every' if has.any() else 'No'} training row has the shortcut "
                f"{shortcut.cue.name}, so it cannot give the label away. Check its spelling; "
                "`ib audit FILE --counts-only` lists the cues of a table."
            )
