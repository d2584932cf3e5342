"""`test_new` must be new, and nothing short of t may solve it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from inductive_bias.datasets_scripts.checks.cues import Classifiers, CueScore, Guesses
from inductive_bias.datasets_scripts.checks.results import (
    FEWEST_CONSTRUCTIONS,
    MAX_ACCURACY,
    SECOND_TEXT_ALONE,
    Check,
    NewSplitValidation,
    RuleCheck,
)
from inductive_bias.datasets_scripts.checks.surface import tokens_of, words_among
from inductive_bias.datasets_scripts.checks.surface_checks import (
    contrasts_of,
    function_words_of,
    second_texts,
)
from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.pairs import Pair, UnreadableSentence, quoted, texts_of
from inductive_bias.errors import InputError
from inductive_bias.rows import NewRow, Row


def check_text(pair: Pair, rows: Iterable[Row]) -> Check:
    if pair.has_target is None and pair.has_spurious is None:
        return Check("text", None)
    return Check.of("text", filter(None, map(pair.disagreement, rows)))


class NewSplitChecks:
    """`train` is what the trees are fitted on. `shown` is every row that any training shows."""

    def __init__(
        self, pair: Pair, new: Sequence[NewRow], train: Sequence[Row], shown: Iterable[Row]
    ) -> None:
        self._pair, self._new, self._train = pair, new, train
        rows = [row for row, _ in new]
        self._checks = (
            check_text(pair, rows),
            Check.of("new words", _without_new_words(rows, shown)),
            Check.of("coverage", _gaps_in_coverage(pair, new)),
        )
        # In a region without its counterpart, s alone tells the label.
        present = {row.region for row in rows}
        paired = [region for two in contrasts_of(pair) if present >= {*two} for region in two]
        self._scored = [row for row in rows if row.region in paired]
        self._rules = tuple(map(self._rule, pair.one_line_rules)) if self._scored else ()

    def result(self) -> NewSplitValidation:
        """Fits the trees, and runs none of the pair's own code."""
        return NewSplitValidation(
            version=self._pair.new_version,
            rows_checked=len(self._new),
            constructions=tuple(sorted({row.construction for row in self._new})),
            checks=self._checks,
            rules=self._rules,
            trees=tuple(self._trees()) if self._scored else (),
        )

    def _rule(self, name: str) -> RuleCheck:
        def guess(row: Row) -> bool:
            try:
                return bool(self._pair.one_line_rules[name](*texts_of(row)))
            except UnreadableSentence as error:
                raise InputError(
                    f"{self._pair.name}: the rule {name!r} cannot read {quoted(row)}: {error}. "
                    "A rule must give a guess for every row."
                ) from error

        return _judged(name, Guesses(np.array(list(map(guess, self._scored)))), self._scored)

    def _trees(self) -> Iterator[RuleCheck]:
        yield self._fitted("boosted trees", self._train, self._scored)
        if self._pair.needs_both_texts:
            # A leak that only the new constructions have can be learned only from them.
            rows = Dice("halves").shuffled(second_texts(self._scored))
            yield self._fitted(SECOND_TEXT_ALONE, rows[::2], rows[1::2])

    def _fitted(self, name: str, train: Sequence[Row], scored: Sequence[Row]) -> RuleCheck:
        labels = np.array([row.label for row in train])
        guesses = Classifiers(train, labels, scored, function_words_of(self._pair)).trees()
        return _judged(name, guesses, scored)


def _judged(name: str, guesses: Guesses, rows: Sequence[Row]) -> RuleCheck:
    sizes = Counter(row.region for row in rows)
    weights = np.array([1 / sizes[row.region] for row in rows]) / len(sizes)
    accuracy = round(float(weights @ (guesses.labels == [row.label for row in rows])), 10)
    # Regions of unequal size leave as much to luck as this many rows of equal weight.
    effective = round(1 / float(weights @ weights))
    solves = CueScore(round(accuracy * effective), effective).above(MAX_ACCURACY)
    return RuleCheck(name, accuracy, not solves, guesses.strongest if solves else ())


def _words(rows: Iterable[Row]) -> set[str]:
    return set(words_among(tokens_of(" ".join(text for row in rows for text in texts_of(row)))))


def _without_new_words(rows: Sequence[Row], shown: Iterable[Row]) -> Iterator[str]:
    known = _words(shown)
    for row in rows:
        if _words([row]) <= known:
            yield f"training shows every word of {quoted(row)}"


def _gaps_in_coverage(pair: Pair, new: Sequence[NewRow]) -> Iterator[str]:
    names = sorted({row.construction for row in new})
    if len(names) < FEWEST_CONSTRUCTIONS:
        yield f"it has {len(names)} construction(s), and needs {FEWEST_CONSTRUCTIONS} or more"
    filled = {(construction, row.region) for row, construction in new}
    for name in names:
        for region in pair.regions:
            if (name, region) not in filled:
                yield f"the construction {name!r} has no {region} row"
