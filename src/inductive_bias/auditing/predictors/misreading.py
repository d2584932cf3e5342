"""Signs in the table's own labels that a classifier's answers were read the wrong way."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import expit

from inductive_bias.auditing.predictors.matching import Matcher
from inductive_bias.auditing.predictors.scores import THRESHOLD, Scores
from inductive_bias.auditing.verdicts.intervals import share_of
from inductive_bias.datasets_scripts.tables.examples import Classes, Indices, Mask
from inductive_bias.datasets_scripts.tables.limits import MAX_CLASSES
from inductive_bias.errors import InputError
from inductive_bias.settings.audit import AuditSettings
from inductive_bias.shell import shell_command, shell_word

# What a sigmoid makes of outputs that were trained to be 0 or 1.
_REGRESSION_BAND = expit([-0.25, 1.25])


def _far_better(own: Mask, other: Mask, truth: Indices) -> str | None:
    """The two accuracies, if `other` clearly halves the errors, and beats any constant answer."""
    now, then = share_of(own), share_of(other)
    commonest = np.bincount(truth).max() / len(truth)
    if 2 * (1 - then.value) <= 1 - now.value and then.low > max(now.high, commonest):
        return f"{then.value:.0%} of the rows right in place of {now.value:.0%}"
    return None


def _best_order(picked: Indices, truth: Indices, places: Indices) -> Indices:
    """For each label, the label whose class it should have. A tie leaves it as it is."""
    counts = np.zeros((len(places), 1 + max(truth.max(), places.max())))
    np.add.at(counts, (picked, truth), 1)
    gains = counts[:, places] + np.eye(len(places)) / (2 * len(places))
    return np.asarray(linear_sum_assignment(gains, maximize=True)[1])


def _check_order(scores: Scores, truth: Indices, matcher: Matcher, classes: Classes) -> None:
    names, picked = list(map(matcher.class_of, scores.labels)), scores.highest
    places = np.array(
        [(classes.places((name or "",)) or [len(classes.names)])[0] for name in names]
    )
    # Each half is scored by the other's order: among many orders, one fits any rows by luck.
    other, is_even = np.zeros(len(truth), bool), np.arange(len(truth)) % 2 == 0
    for half in (is_even, ~is_even):
        order = _best_order(picked[~half], truth[~half], places)
        other[half] = places[order[picked[half]]] == truth[half]
    if gain := _far_better(places[picked] == truth, other, truth):
        moves = zip(scores.labels, names, _best_order(picked, truth, places), strict=True)
        moved = [(label, old, names[new]) for label, old, new in moves if old != names[new]]
        better = shell_command(f"{label}={new}" for label, _, new in moved if new)
        same = shell_command(f"{label}={old}" for label, old, _ in moved if old)
        raise InputError(
            f"The classifier's labels fit the table far better in another order, with {gain}. "
            f"If that order is meant, pass `--label-map {better}`. If the classifier really is "
            f"that wrong, pass `--label-map {same}`."
        )


def _check_one_output(scores: Scores, is_its_class: Mask, other: str | None) -> None:
    chances, truth = scores.probabilities.toarray()[:, 0], is_its_class.astype(np.intp)
    right = (chances > THRESHOLD) == is_its_class
    in_band = np.mean((_REGRESSION_BAND[0] < chances) & (chances < _REGRESSION_BAND[1])) > 0.95
    if in_band and (
        gain := _far_better(right, (chances > expit(THRESHOLD)) == is_its_class, truth)
    ):
        raise InputError(
            "The classifier's one output looks like that of a regression head, and not like a "
            f"logit: cut at {THRESHOLD} and not at 0, it gets {gain}. Wrap it in a function that "
            "turns the number into a label."
        )
    if other and (gain := _far_better(right, ~right, truth)):
        raise InputError(
            f"The classifier's one probability fits the table far better as that of {other!r}, "
            f"with {gain}. Name the class that it is of, as in `--positive {shell_word(other)}`."
        )


def check_reading(
    scores: Scores, truth: Indices, matcher: Matcher, classes: Classes, settings: AuditSettings
) -> None:
    """`truth` has each row's class. What the user has said of the labels stands."""
    if scores.has_one_output and len(classes.names) == 2:
        place = classes.names.index(str(matcher.class_of(*scores.labels)))
        other = None if matcher.is_told else classes.names[1 - place]
        _check_one_output(scores, truth == place, other)
    elif not (matcher.by_threshold or settings.label_map or classes.several_a_row):
        rows = np.flatnonzero(scores.probabilities.sum(axis=1))
        if len(rows) > 1 and len(scores.labels) <= MAX_CLASSES:
            _check_order(scores.take(rows), truth[rows], matcher, classes)
