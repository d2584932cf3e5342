"""Have a trained classifier answer the table's rows, or read its answers from a column."""

from typing import NamedTuple

import numpy as np

from inductive_bias.auditing.data import Data
from inductive_bias.auditing.evidence import ModelSummary, Portion
from inductive_bias.auditing.predictors.base import Predictor
from inductive_bias.auditing.predictors.column import column_scores
from inductive_bias.auditing.predictors.matching import Matcher, Matching
from inductive_bias.auditing.predictors.misreading import check_reading
from inductive_bias.auditing.trials import Trial
from inductive_bias.datasets_scripts.tables.examples import Examples, Indices
from inductive_bias.settings.audit import AuditSettings

_ROWS_TO_CHECK = 20_000


class Trained(NamedTuple):
    summary: ModelSummary
    trials: list[Trial]
    """The independent rows of the table, then those of the second sample."""
    matching: Matching
    truncated: Portion | None
    is_checkpoint: bool


def _tried_rows(data: Data, most: int) -> tuple[Examples, Indices]:
    """The rows to run a classifier on, and the places of the independent ones among them."""
    examples, independent = data.examples, data.parts.independent
    if len(examples) <= most:
        return examples, independent
    some = examples.take(independent[:most])
    return some, np.arange(len(some))


def try_trained(
    data: Data, test: Data | None, predictor: Predictor | None, settings: AuditSettings
) -> Trained:
    """Without a `predictor`, the answers are in the column that the settings name."""
    classes, samples = data.examples.classes, [data, test] if test else [data]
    matcher = Matcher(classes, settings.label_map or (), settings.positive is not None)
    # Both samples are answered at once, so that one reading of the answers holds for both.
    if predictor:
        name, ask = predictor.name, lambda rows: matcher.answers(predictor.scores(rows))
        tried = [_tried_rows(sample, settings.classifier_rows) for sample in samples]
        texts = [row for examples, _ in tried for row in zip(*examples.texts, strict=True)]
        scores = predictor.scores(texts)
        cut = Portion(predictor.count_truncated(texts), len(texts))
    else:
        column, ask, cut = data.examples.table.name(str(settings.predictions)), None, None
        name = f"the classifier behind “{column}”"
        tried = [(sample.examples, sample.parts.independent) for sample in samples]
        scores = column_scores([rows for rows, _ in tried], column, settings.label_separator)
    answers, (first, independent) = matcher.answers(scores), tried[0]
    if not classes.multi_label:
        checked = independent[:_ROWS_TO_CHECK]
        truth = first.labels[checked] @ np.arange(len(classes.names))
        check_reading(scores.take(checked), truth, matcher, classes, settings)
    wholes = [
        Trial(examples, answers.take(start + np.arange(len(examples))), ask)
        for (examples, _), start in zip(tried, (0, len(first)), strict=False)
    ]
    trials = [whole.distinct(rows) for whole, (_, rows) in zip(wholes, tried, strict=True)]
    accuracy, *of_test = (whole.accuracy for whole in wholes)
    mistakes = trials[-1].mistakes(trials[-1].wrong)
    summary = ModelSummary(name, None, accuracy, next(iter(of_test), None), mistakes)
    return Trained(
        summary, trials, matcher.matching, cut, bool(predictor and predictor.IS_CHECKPOINT)
    )
