"""Add copies of rows with the cue put in or taken out, until every class has it equally often."""

import numpy as np

from inductive_bias.auditing.remedies.base import Remedy, Treatment
from inductive_bias.auditing.remedies.rows import Copy, CuedRows
from inductive_bias.datasets_scripts.tables.examples import Indices

MOST_GROWTH = 4
"""Times the written rows. Each cue may double them, so this has room for any two."""


def _classes(rows: CuedRows) -> list[Indices]:
    order = np.random.default_rng(0).permutation(len(rows))
    return [order[rows.labels[order] == place] for place in np.unique(rows.labels)]


def _added(rows: CuedRows, index: int) -> list[Copy]:
    """Each class grows by the same share, the widest gap in the cue's share between two classes."""
    has, classes = rows.has[:, index], _classes(rows)
    shares = [float(has[members].mean()) for members in classes]
    copies: list[Copy] = []
    for members, share in zip(classes, shares, strict=True):
        put_in, take_out = max(shares) - share, share - min(shares)
        copies += rows.copies(index, members[~has[members]].tolist(), round(put_in * len(members)))
        copies += rows.copies(index, members[has[members]].tolist(), round(take_out * len(members)))
    return copies


def _reworked(rows: CuedRows, index: int) -> list[Copy]:
    """Edits of the copies that there are. Over half the rows are copies, so they suffice."""
    has, classes, dice = rows.has[:, index], _classes(rows), np.random.default_rng(index)
    least = max(np.mean((has & rows.written)[members]) for members in classes)
    most = min(np.mean((has | ~rows.written)[members]) for members in classes)
    wanted, edits = np.clip(has.mean(), least, most), []
    for members in classes:
        lack = round(wanted * len(members) - has[members].sum())
        usable = members[~rows.written[members] & (has[members] == (lack < 0))]
        edits += rows.copies(index, dice.permutation(usable).tolist(), abs(lack))
    return edits


def with_even_cues(rows: CuedRows) -> CuedRows:
    most = MOST_GROWTH * len(rows)
    for index in range(len(rows.shortcuts)):
        if len(rows) + len(copies := _added(rows, index)) <= most:
            rows = rows.with_copies(copies)
        else:
            rows = rows.with_edits(_reworked(rows, index))
    return rows


class Augment(Remedy):
    name = "augment"
    words = "Copies of rows are added with the cue put in or taken out, and the same label."

    def obstacle(self, rows: CuedRows) -> str | None:
        if any(shortcut.editor for shortcut in rows.shortcuts):
            return None
        return "no edit puts this cue in, or takes it out, and keeps the label"

    def treat(self, rows: CuedRows) -> Treatment:
        return Treatment(with_even_cues(rows))
