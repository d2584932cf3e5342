"""Weigh the regions so that the cues say nothing about the classes that they point to."""

import numpy as np

from inductive_bias.auditing.remedies.base import Remedy, Treatment, lack_of_counterexamples
from inductive_bias.auditing.remedies.rows import CuedRows
from inductive_bias.datasets_scripts.tables.examples import Indices
from inductive_bias.metrics.intervals import Floats


def _groups(*columns: Indices) -> Indices:
    return np.unique(np.column_stack(columns), axis=0, return_inverse=True)[1].ravel()


def _sums(groups: Indices, values: Floats) -> Floats:
    return np.bincount(groups, values)[groups].astype(float)


def region_weights(rows: CuedRows) -> Floats:
    """P(cues) / P(cues | class). Equal weight for each region would also change the classes' sizes.

    The classes that no cue points to count as one, since alone each may have too few such rows.
    """
    targets = [shortcut.place for shortcut in rows.shortcuts]
    classes = _groups(np.where(np.isin(rows.labels, targets), rows.labels, -1))
    cues, ones = _groups(rows.has.astype(np.intp)), np.ones(len(rows))
    weights = _sums(cues, ones) / _sums(_groups(classes, cues), ones)
    return weights * _sums(classes, ones) / _sums(classes, weights)


class Reweight(Remedy):
    name = "reweight"
    words = "Rows that contradict the shortcut weigh more in the loss, and those that fit it less."
    is_loss = True

    def obstacle(self, rows: CuedRows) -> str | None:
        return lack_of_counterexamples(rows)

    def treat(self, rows: CuedRows) -> Treatment:
        return Treatment(rows, weights=region_weights(rows))
