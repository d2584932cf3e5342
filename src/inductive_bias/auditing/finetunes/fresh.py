"""Fine-tune a checkpoint on the table's training rows, and have it answer held-out ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from inductive_bias.auditing.data import Data
from inductive_bias.auditing.evidence import ModelSummary
from inductive_bias.auditing.finetunes.measurement import measure
from inductive_bias.auditing.finetunes.sampling import (
    MAX_VALIDATION_ROWS,
    Counts,
    Pools,
    present_rate,
)
from inductive_bias.auditing.predictors.checkpoint import truncation_notes
from inductive_bias.auditing.predictors.matching import Answers
from inductive_bias.auditing.predictors.scores import NotFiniteError, scores_of_probabilities
from inductive_bias.auditing.results import Measurement
from inductive_bias.auditing.trials import Trial
from inductive_bias.datasets_scripts.tables.examples import Classes, Examples, Texts
from inductive_bias.datasets_scripts.tables.partition import shared_rows
from inductive_bias.errors import InputError
from inductive_bias.settings.audit import AuditSettings

if TYPE_CHECKING:
    from inductive_bias.trainers.scorer import Scorer

MAX_TRAIN_ROWS = 2000
"""For presets that set no number."""
ROWS_A_CLASS = 50
"""With many classes, the preset's cap on training rows rises to this."""
MAX_TESTED_ROWS = 5000


@dataclass
class Fresh:
    trials: list[Trial] = field(default_factory=list)
    """One for each seed, or none if training diverged."""
    summary: ModelSummary | None = None
    measurement: Measurement | None = None


def _ask(classifier: "Scorer", classes: Classes, rows: Sequence[Texts]) -> Answers:
    scores = scores_of_probabilities(
        classifier.probabilities(rows), classes.names, classes.multi_label
    )
    return Answers(scores.chosen, scores.probabilities)


def _trial(classifier: "Scorer", examples: Examples) -> Trial:
    ask = partial(_ask, classifier, examples.classes)
    return Trial(examples, ask(list(zip(*examples.texts, strict=True))), ask)


def unseen(test: Data, data: Data, most: int, notes: list[str]) -> Examples:
    rows = test.examples.take(test.parts.independent[:most])
    seen = shared_rows(rows, data.examples.take(data.parts.train))
    if seen.all():
        raise InputError("Every row of --test is among the training rows. Give it other rows.")
    if seen.any():
        notes.append(f"The model was not tested on {seen.sum():,} test rows that it may have seen.")
    return rows.take(np.flatnonzero(~seen))


def finetune_afresh(
    data: Data,
    test: Data | None,
    swept: tuple[Pools, Counts] | None,
    settings: AuditSettings,
    notes: list[str],
    say: Callable[[str], None],
) -> Fresh:
    """`swept` has the regions of one cue, if there are rows enough to probe it and to sweep."""
    from inductive_bias.auditing.finetunes.training import Finetunes

    examples, parts, protocol = data.examples, data.parts, settings.protocol
    most = min(settings.classifier_rows, MAX_TESTED_ROWS)
    held_out = examples.take(parts.test[:most])
    tested = unseen(test, data, most, notes) if test else held_out
    finetunes, seeds = Finetunes(settings, examples.classes, say), settings.chosen_seeds
    cap, fresh = protocol.train_rows or MAX_TRAIN_ROWS, Fresh()
    if swept:
        pools, regions = swept
        present = pools.present(regions, cap)
        splits, rows = pools.splits(present), sum(present.values())
        classifiers = [finetunes.on_regions(splits, float(present_rate(present)), s) for s in seeds]
        fresh.measurement = measure(
            finetunes.experiment,
            pools,
            regions,
            model=finetunes.name,
            protocol=protocol.name,
            max_train_rows=cap,
            max_probe_rows=protocol.probe_rows or MAX_TRAIN_ROWS,
            rates=settings.exact_rates,
            seeds=seeds,
            notes=notes,
            progress=say,
        )
    else:
        cap = settings.train_rows or max(cap, ROWS_A_CLASS * len(examples.classes.names))
        train = examples.take(parts.train[:cap])
        validation, rows = examples.take(parts.validation[:MAX_VALIDATION_ROWS]), len(train)
        classifiers = [finetunes.on_classes(train, validation, seed) for seed in seeds]
        if rows < len(parts.train):
            notes.append(
                f"Training was capped at {rows:,} of the {len(parts.train):,} training rows. "
                "--train-rows raises the cap."
            )
        texts = list(zip(*tested.texts, strict=True))
        notes += truncation_notes(classifiers[0].count_truncated(texts), len(texts))
    try:
        fresh.trials = [_trial(classifier, tested) for classifier in classifiers]
        own = (_trial(classifiers[0], held_out) if test else fresh.trials[0]).accuracy
    except NotFiniteError:
        return Fresh(measurement=fresh.measurement)
    first = fresh.trials[0]
    fresh.summary = ModelSummary(
        finetunes.name, rows, own, first.accuracy if test else None, first.mistakes(first.wrong)
    )
    return fresh
