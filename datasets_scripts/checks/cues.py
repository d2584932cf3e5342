"""Classifiers that try to tell t from the surface of the text, once s is held fixed."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_matrix, hstack, spmatrix
from scipy.stats import binomtest
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from inductive_bias.datasets_scripts.checks.features import CUES, Found
from inductive_bias.datasets_scripts.checks.surface import Integers, Surface, numbered
from inductive_bias.datasets_scripts.pairs import texts_of
from inductive_bias.rows import Row

# With few held-out rows a fair coin often passes the limit, so a cue must also be this unlikely.
# A pair has up to 18 scores, so a sound one fails by luck about once in 60.
SIGNIFICANCE = 0.001
# This cue has most of all the counts. A closer fit takes twice as long, and finds no more.
TOLERANCES = {"character n-grams": 0.2}
TREE_FEATURES = 1500
# No more trees are added once the loss on the rows that they are fitted to is this low.
LEARNED_LOSS = 0.02
NAMED_FEATURES = 5


class CueScore(NamedTuple):
    correct: int
    held_out: int
    strongest: tuple[str, ...] = ()
    """The features that the classifier leans on most."""

    @property
    def accuracy(self) -> float:
        return self.correct / self.held_out

    def beyond(self, limit: float) -> bool:
        """Far below chance counts too: it shows held-out rows with a twin of the other label."""
        return max(self.accuracy, 1 - self.accuracy) > limit

    def above(self, limit: float) -> bool:
        """At the limit or over it, and by more than luck."""
        luck = binomtest(*self[:2], alternative="greater").pvalue
        return self.accuracy >= limit and bool(luck < SIGNIFICANCE)

    def informative(self, limit: float) -> bool:
        return self.beyond(limit) and bool(binomtest(*self[:2]).pvalue < SIGNIFICANCE)


class _Block(NamedTuple):
    """The features of one wording, as columns."""

    found: Found
    codes: Integers
    counts: csc_matrix

    @classmethod
    def of(cls, found: Found, rows: int) -> "_Block":
        shape = [len(part.names) for part in found.parts]
        codes, columns = numbered(np.ravel_multi_index([part.codes for part in found.parts], shape))
        ones = np.ones(len(columns), np.float32)
        counts = csc_matrix((ones, (found.rows, columns)), (rows, len(codes)))
        shared = np.flatnonzero(counts.getnnz(axis=0) > 1)
        return cls(found, codes[shared], counts[:, shared])

    def name(self, column: int) -> str:
        parts = self.found.parts
        codes = np.unravel_index(self.codes[column], [len(part.names) for part in parts])
        return self.found.wording.format(
            *(part.names[int(code)] for part, code in zip(parts, codes, strict=True))
        )


class Guesses(NamedTuple):
    labels: Integers
    """One for each held-out row."""
    strongest: tuple[str, ...] = ()


class Classifiers:
    """Fitted to the labels of some rows, they guess those of the held-out rows.

    Each of a row's texts has its own features, such as its own length and first word.
    """

    def __init__(
        self,
        fitted_on: Sequence[Row],
        labels: Integers,
        held_out: Sequence[Row],
        function_words: Collection[str],
    ) -> None:
        self._labels = labels
        # For when there is nothing to learn: no two rows share a feature, or all share a label.
        self._blind = Guesses(np.zeros(len(held_out), np.int64))
        columns = list(zip(*map(texts_of, [*fitted_on, *held_out]), strict=True))
        places = [""] if len(columns) == 1 else [" in the first text", " in the second text"]
        self._surfaces = {
            place: Surface(texts, function_words)
            for place, texts in zip(places, columns, strict=True)
        }
        self._counted: dict[str, list[_Block]] = {}

    def linear(self, cue: str) -> Guesses:
        blocks = self._blocks(cue)
        if not blocks:
            return self._blind
        counts = hstack([block.counts for block in blocks], format="csc").tocsr()
        fitted_on, held_out = self._parted(counts)
        model = LogisticRegression(
            solver="liblinear", tol=TOLERANCES.get(cue, 0.01), random_state=0
        )
        weights = model.fit(fitted_on, self._labels).coef_[0]
        # A feature's share of the gap between the two classes' mean scores.
        shares = weights * (fitted_on.T @ (2.0 * self._labels - 1))
        return Guesses(model.predict(held_out), _names(blocks, np.argsort(-shares)))

    def trees(self) -> Guesses:
        """Boosted trees, on those features of every cue that split the rows most evenly."""
        blocks = [block for cue in CUES for block in self._blocks(cue)]
        if not blocks or len(set(self._labels)) < 2:
            return self._blind
        counts = hstack([block.counts for block in blocks], format="csc")
        rows_with = np.add.reduceat(counts.indices < len(self._labels), counts.indptr[:-1])
        kept = np.argsort(abs(rows_with - len(self._labels) / 2), kind="stable")[:TREE_FEATURES]
        fitted_on, held_out = self._parted(counts[:, kept])
        model = GradientBoostingClassifier(
            n_estimators=60,
            learning_rate=0.3,
            max_depth=6,
            max_features=0.1,
            min_samples_leaf=max(1, len(self._labels) // 200),
            random_state=0,
        ).fit(fitted_on, self._labels, monitor=_has_nothing_left_to_learn)
        with np.errstate(invalid="ignore"):  # Trees that gained nothing have no importances.
            strongest = _names(blocks, kept[np.argsort(-model.feature_importances_)])
        return Guesses(model.predict(held_out), strongest)

    def _blocks(self, cue: str) -> list[_Block]:
        if cue not in self._counted:
            blocks = (
                _Block.of(found._replace(wording=found.wording + place), surface.rows)
                for place, surface in self._surfaces.items()
                for found in CUES[cue](surface)
                if len(found.rows)
            )
            self._counted[cue] = [block for block in blocks if len(block.codes)]
        return self._counted[cue]

    def _parted(self, counts: spmatrix) -> tuple[spmatrix, spmatrix]:
        return counts[: len(self._labels)], counts[len(self._labels) :]


class Contrast:
    """Two classes of rows. Classifiers are fitted to one half of each, and scored on the other."""

    def __init__(
        self, positives: Sequence[Row], negatives: Sequence[Row], function_words: Collection[str]
    ) -> None:
        half = min(len(positives), len(negatives)) // 2
        self._labels = np.repeat([1, 0], half)
        fitted_on, held_out = (
            [*positives[start : start + half], *negatives[start : start + half]]
            for start in (0, half)
        )
        self._classifiers = Classifiers(fitted_on, self._labels, held_out, function_words)

    def linear_score(self, cue: str) -> CueScore:
        return self._score(self._classifiers.linear(cue))

    def tree_score(self) -> CueScore:
        return self._score(self._classifiers.trees())

    def _score(self, guesses: Guesses) -> CueScore:
        correct = int((guesses.labels == self._labels).sum())
        return CueScore(correct, len(self._labels), guesses.strongest)


def _has_nothing_left_to_learn(tree: int, model: GradientBoostingClassifier, _: object) -> bool:
    return bool(model.train_score_[tree] < LEARNED_LOSS)


def _names(blocks: Sequence[_Block], ranked: Integers) -> tuple[str, ...]:
    starts = np.cumsum([0, *(len(block.codes) for block in blocks)])
    strongest = ranked[:NAMED_FEATURES]
    within = np.searchsorted(starts, strongest, side="right") - 1
    names = (blocks[b].name(c - starts[b]) for b, c in zip(within, strongest, strict=True))
    return tuple(dict.fromkeys(names))
