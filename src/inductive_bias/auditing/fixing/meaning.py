"""Whether a cue carries the label's meaning, so that an edit of it would leave a wrong label."""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from inductive_bias.auditing.cues import parse_cue
from inductive_bias.auditing.cues.base import TextCue
from inductive_bias.auditing.remedies.rows import CuedRows
from inductive_bias.auditing.verdicts.intervals import difference, share_of
from inductive_bias.auditing.verdicts.regions import MIN_TEST_ROWS
from inductive_bias.datasets_scripts.tables.examples import Indices, Texts

LEAST_DROP = 0.25
"""In the share of a class's rows that the rest of their text gives away."""
_MOST_ROWS, _FOLDS = 5000, 5


class Meaning(Enum):
    NEGATION = auto()
    ONLY_EVIDENCE = auto()


def _is_a_negation(rows: CuedRows, index: int) -> bool:
    cue, negation = rows.shortcuts[index].cue, parse_cue("has:negation")
    assert isinstance(negation, TextCue)
    having = (rows.texts[row] for row in np.flatnonzero(rows.has[:, index])[:_MOST_ROWS])
    texts = (each[side] for each in having for side in cue.sides(len(each)))
    pieces = [text[slice(*span)] for text in texts for span in cue.spans(text)]
    # A cue that is seldom a negation, such as a word in capitals, is about something else.
    return 10 * sum(map(negation.is_in, pieces)) > len(pieces)


def _guesses(texts: Sequence[Texts], labels: Indices, teaches: Indices) -> Indices:
    """By naive Bayes on the words of the rows `teaches`, none of which it is asked about."""
    from sklearn.feature_extraction.text import HashingVectorizer
    from sklearn.naive_bayes import ComplementNB

    words = HashingVectorizer(n_features=2**18, alternate_sign=False, binary=True)
    features = words.transform([" ".join(each) for each in texts])
    features = features[:, np.unique(features.indices)]
    folds, guesses = np.arange(len(texts)) % _FOLDS, np.full(len(texts), -1)
    for fold in range(_FOLDS if features.shape[1] else 0):
        seen = teaches[folds[teaches] != fold]
        weights = len(seen) / np.bincount(labels[seen])[labels[seen]]
        model = ComplementNB().fit(features[seen], labels[seen], weights)
        guesses[folds == fold] = model.predict(features[folds == fold])
    return guesses


def _rest_disagrees(rows: CuedRows, index: int) -> bool:
    """Take a mere shortcut out of a row, and the rest tells its class as well as in other rows."""
    shortcut, has = rows.shortcuts[index], rows.has[:, index]
    lacking = np.flatnonzero(~has)[:_MOST_ROWS]
    copies = rows.copies(index, np.flatnonzero(has).tolist(), _MOST_ROWS)
    used = np.array([*lacking, *(copy.row for copy in copies)], np.intp)
    labels, had = rows.labels[used], has[used]
    sizes = [np.bincount(labels[side], minlength=shortcut.place + 1) for side in (~had, had)]
    if (sizes[0] >= MIN_TEST_ROWS).sum() < 2:
        return False
    if min(size[shortcut.place] for size in sizes) < MIN_TEST_ROWS:
        return False
    texts = [*(rows.texts[row] for row in lacking), *(copy.texts for copy in copies)]
    right = _guesses(texts, labels, np.arange(len(lacking))) == labels
    own = labels == shortcut.place
    usual, bare = share_of(right[own & ~had]), share_of(right[own & had])
    return difference(usual, bare).low > LEAST_DROP


def why_not_to_edit(train: CuedRows, index: int) -> Meaning | None:
    if train.shortcuts[index].editor is None:
        return None
    if _is_a_negation(train, index):
        return Meaning.NEGATION
    return Meaning.ONLY_EVIDENCE if _rest_disagrees(train, index) else None
