"""A model with the rows that it is judged on, and its answers to them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import vstack

from inductive_bias.auditing.cues import Cue
from inductive_bias.auditing.evidence import Accuracy, Marked, Mistake
from inductive_bias.auditing.predictors.scores import Scores
from inductive_bias.auditing.verdicts.intervals import share_of
from inductive_bias.datasets_scripts.tables.examples import (
    Examples,
    Indices,
    Mask,
    Texts,
    row_codes,
)

Ask = Callable[[Sequence[Texts]], Scores]

MISTAKES_SHOWN = 3
_CONTEXT_CHARACTERS = 110
_MAX_EXCERPT_CHARACTERS = 320


@dataclass(frozen=True)
class Trial:
    examples: Examples
    answers: Scores
    ask: Ask | None
    """`None` where the answers came in a column."""
    whole: "Trial | None" = None
    """Where these rows stand for groups of near-duplicates: every row."""

    @classmethod
    def of(cls, examples: Examples, ask: Ask) -> "Trial":
        return cls(examples, ask(list(zip(*examples.texts, strict=True))), ask)

    def distinct(self, rows: Indices) -> "Trial":
        whole = self if len(rows) < len(self.examples) else None
        return Trial(self.examples.take(rows), self.answers.take(rows), self.ask, whole)

    def among(self, table_rows: Indices) -> Mask:
        return np.isin(self.examples.table_rows, table_rows)

    @property
    def wrong(self) -> Mask:
        """With several labels a row, an answer is right only if it has just those."""
        return np.asarray(np.diff((self.examples.labels != self.answers.chosen).indptr) > 0)

    def mistakes(self, among: Mask, cue: Cue | None = None) -> tuple[Mistake, ...]:
        """Those of the rows `among` on which the model was surest."""
        examples, rows = self.examples, np.flatnonzero(among)
        if not len(rows):
            return ()
        sureness = self.answers.probabilities[rows].max(axis=1).toarray().ravel()
        matrices = (examples.labels, self.answers.chosen)
        return tuple(
            Mistake(
                marked(examples.row(row), cue) if cue else (examples.excerpt(row),),
                *(examples.classes.words(matrix[[row]].toarray()[0] > 0) for matrix in matrices),
            )
            for row in rows[np.argsort(-sureness, kind="stable")[:MISTAKES_SHOWN]].tolist()
        )

    @property
    def accuracy(self) -> Accuracy:
        labels, chosen = self.examples.labels, self.answers.chosen
        kinds, codes = np.unique(
            row_codes(vstack([labels, chosen], format="csr")), return_inverse=True
        )
        wanted, given = (np.bincount(half, minlength=len(kinds)) for half in np.split(codes, 2))
        rows = len(self.examples)
        return Accuracy(share_of(~self.wrong), rows, float(wanted @ given / rows**2))


def _marked(text: str, spans: Sequence[tuple[int, int]], around: int) -> list[str]:
    fits = len(text) <= _MAX_EXCERPT_CHARACTERS
    start = 0 if fits else max(0, around - _CONTEXT_CHARACTERS)
    end = min(len(text), start + _MAX_EXCERPT_CHARACTERS)
    inside = [(first, min(last, end)) for first, last in spans if start <= first < end]
    cuts = [start, *(cut for span in inside for cut in span), end]
    parts = [text[first:last] for first, last in pairwise(cuts)]
    parts[0] = ("…" if start else "") + parts[0]
    parts[-1] += "…" if end < len(text) else ""
    return [re.sub(r"\s+", " ", part) for part in parts]


def marked(texts: Texts, cue: Cue, like: Texts | None = None) -> Marked:
    """An excerpt around the cue. A row without it is cut where the row `like` it has it."""
    parts = [""]
    for side, text in enumerate(texts):
        reads = side in cue.sides(len(texts))
        spans, model = (cue.spans(t[side]) if reads else [] for t in (texts, like or texts))
        first, *rest = _marked(text, spans, (spans or model or [(0, 0)])[0][0])
        parts[-1] += (" | " if side else "") + first
        parts += rest
    return tuple(parts)
