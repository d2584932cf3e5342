"""Classifiers that try to tell t from the surface of the text, once s is held fixed."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, hstack
from scipy.stats import binomtest
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from inductive_bias.datasets_scripts.checks.features import CUES, Found
from inductive_bias.datasets_scripts.checks.surface import Integers, Surface
from inductive_bias.datasets_scripts.pairs import texts_of
from inductive_bias.rows import Row

# With few held-out rows a fair coin often passes the limit, so a cue must also be this unlikely.
# A pair has up to 18 scores, so a sound one fails by luck about once in 60.
SIGNIFICANCE = 0.001
TREE_FEATURES = 1500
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

    def informative(self, limit: float) -> bool:
        return self.beyond(limit) and bool(binomtest(*self[:2]).pvalue < SIGNIFICANCE)


class _Block(NamedTuple):
    """The features of one wording, as columns."""

    found: Found
    codes: Integers
    counts: csr_matrix

    @classmethod
    def of(cls, found: Found, rows: int) -> "_Block":
        shape = [len(part.names) for part in found.parts]
        every = np.ravel_multi_index([part.codes for part in found.parts], shape)
        codes, columns = np.unique(every, return_inverse=True)
        counts = csr_matrix((np.ones(len(every)), (found.rows, columns)), (rows, len(codes)))
        shared = counts.getnnz(axis=0) > 1
        return cls(found, codes[shared], counts[:, shared])

    def name(self, column: int) -> str:
        parts = self.found.parts
        codes = np.unravel_index(self.codes[column], [len(part.names) for part in parts])
        return self.found.wording.format(
            *(part.names[int(code)] for part, code in zip(parts, codes, strict=True))
        )


class Contrast:
    """Two classes of rows. Classifiers are fitted to one half of each, and scored on the other.

    Each of a row's texts has its own features, such as its own length and first word.
    """

    def __init__(
        self, positives: Sequence[Row], negatives: Sequence[Row], function_words: Collection[str]
    ) -> None:
        half = min(len(positives), len(negatives)) // 2
        self._labels = np.repeat([1, 0], half)
        rows = [*positives[:half], *negatives[:half]]
        rows += [*positives[half : 2 * half], *negatives[half : 2 * half]]
        columns = list(zip(*map(texts_of, rows), strict=True))
        places = [""] if len(columns) == 1 else [" in the first text", " in the second text"]
        self._surfaces = {
            place: Surface(texts, function_words)
            for place, texts in zip(places, columns, strict=True)
        }
        self._counted: dict[str, list[_Block]] = {}

    def linear_score(self, cue: str) -> CueScore:
        blocks = self._blocks(cue)
        if not blocks:
            return self._chance()
        fitted_on, held_out = self._halves(blocks)
        model = LogisticRegression(solver="liblinear", tol=0.01, random_state=0)
        weights = model.fit(fitted_on, self._labels).coef_[0]
        # A feature's share of the gap between the two classes' mean scores.
        shares = weights * (fitted_on.T @ (2.0 * self._labels - 1))
        return self._score(model.predict(held_out), _names(blocks, np.argsort(-shares)))

    def tree_score(self) -> CueScore:
        """Boosted trees, on those features of every cue that split the rows most evenly."""
        blocks = [block for cue in CUES for block in self._blocks(cue)]
        if not blocks:
            return self._chance()
        fitted_on, held_out = self._halves(blocks)
        rows_with = fitted_on.getnnz(axis=0)
        kept = np.argsort(abs(rows_with - len(self._labels) / 2), kind="stable")[:TREE_FEATURES]
        model = GradientBoostingClassifier(
            n_estimators=60,
            learning_rate=0.3,
            max_depth=6,
            max_features=0.1,
            min_samples_leaf=max(1, len(self._labels) // 200),
            random_state=0,
        ).fit(fitted_on[:, kept].toarray(order="F"), self._labels)
        with np.errstate(invalid="ignore"):  # Trees that gained nothing have no importances.
            strongest = _names(blocks, kept[np.argsort(-model.feature_importances_)])
        return self._score(model.predict(held_out[:, kept].toarray()), strongest)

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

    def _halves(self, blocks: Sequence[_Block]) -> tuple[csr_matrix, csr_matrix]:
        counts = hstack([block.counts for block in blocks], format="csr")
        return counts[: len(self._labels)], counts[len(self._labels) :]

    def _score(self, predicted: Integers, strongest: tuple[str, ...]) -> CueScore:
        return CueScore(int((predicted == self._labels).sum()), len(self._labels), strongest)

    def _chance(self) -> CueScore:
        """No two rows share a feature, so there is nothing to learn."""
        return self._score(np.zeros_like(self._labels), ())


def _names(blocks: Sequence[_Block], ranked: Integers) -> tuple[str, ...]:
    columns = [(block, column) for block in blocks for column in range(len(block.codes))]
    strongest = (columns[place] for place in ranked[:NAMED_FEATURES])
    return tuple(dict.fromkeys(block.name(column) for block, column in strongest))
