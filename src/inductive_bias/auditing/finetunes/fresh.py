"""Fine-tune a checkpoint on the table's training rows, and have it answer held-out ones."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from inductive_bias.auditing.data import Data, unseen
from inductive_bias.auditing.evidence import ModelSummary, Portion
from inductive_bias.auditing.finetunes.measurement import Sweep, measure
from inductive_bias.auditing.finetunes.sampling import (
    MAX_TRAIN_ROWS,
    MAX_VALIDATION_ROWS,
    Counts,
    Pools,
    present_rate,
)
from inductive_bias.auditing.predictors.scores import NotFiniteError, scores_of_probabilities
from inductive_bias.auditing.trials import Trial
from inductive_bias.datasets_scripts.tables.examples import Examples, Mask
from inductive_bias.settings.audit import AuditSettings

if TYPE_CHECKING:
    from inductive_bias.trainers.scorer import Scorer

ROWS_A_CLASS = 50
"""With many classes, the preset's cap on training rows rises to this."""
MAX_TESTED_ROWS = 5000


class Fresh(NamedTuple):
    summary: ModelSummary | None
    trials: list[Trial]
    """One for each seed. There are none, and no summary, if training diverged."""
    sweep: Sweep | None
    trained: Portion
    seen: int
    """Rows of the second sample that were left out, as the model may have trained on them."""
    truncated: Portion | None
    """Of the tested rows. A sweep has a count of its own."""


def _trial(classifier: "Scorer", examples: Examples) -> Trial:
    read = partial(scores_of_probabilities, labels=None, independent=examples.classes.multi_label)
    return Trial.of(examples, lambda rows: read(classifier.probabilities(rows)))


def finetune_afresh(
    data: Data,
    test: Data | None,
    swept: tuple[Pools, Counts] | None,
    regions_of_cues: Iterable[Mask],
    settings: AuditSettings,
    say: Callable[[str], None],
) -> Fresh:
    """`swept` has the regions of one cue, if there are rows enough to probe it and to sweep."""
    from inductive_bias.auditing.finetunes.training import Finetunes

    examples, parts = data.examples, data.parts
    most = min(settings.classifier_rows, MAX_TESTED_ROWS)
    held_out = examples.take(parts.test[:most])
    tested, seen = unseen(test, examples.take(parts.train), most) if test else (held_out, 0)
    finetunes, seeds = Finetunes(settings, examples.classes, say), settings.chosen_seeds
    cap, sweep, truncated = settings.protocol.train_rows or MAX_TRAIN_ROWS, None, None
    if swept:
        pools, regions = swept
        present = pools.present(regions, cap)
        splits, rows = pools.splits(present), sum(present.values())
        classifiers = [finetunes.on_regions(splits, float(present_rate(present)), s) for s in seeds]
        sweep = measure(finetunes, pools, regions, present, settings, say)
    else:
        cap = settings.train_rows or max(cap, ROWS_A_CLASS * len(examples.classes.names))
        train = examples.take(parts.train[:cap])
        validation, rows = examples.take(parts.validation[:MAX_VALIDATION_ROWS]), len(train)
        masks = [mask[parts.train[:cap]] for mask in regions_of_cues]
        classifiers = [finetunes.on_classes(train, validation, seed, masks) for seed in seeds]
        texts = list(zip(*tested.texts, strict=True))
        truncated = Portion(classifiers[0].count_truncated(texts), len(texts))
    trained = Portion(rows, len(parts.train))
    try:
        trials = [_trial(classifier, tested) for classifier in classifiers]
        own = (_trial(classifiers[0], held_out) if test else trials[0]).accuracy
    except NotFiniteError:
        return Fresh(None, [], sweep, trained, seen, truncated)
    first = trials[0]
    summary = ModelSummary(
        finetunes.name, rows, own, first.accuracy if test else None, first.mistakes(first.wrong)
    )
    return Fresh(summary, trials, sweep, trained, seen, truncated)
