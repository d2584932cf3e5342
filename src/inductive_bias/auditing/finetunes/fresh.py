"""Probe and fine-tune a checkpoint on the training rows, and have it answer held-out ones."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from inductive_bias.auditing.data import Data, unseen
from inductive_bias.auditing.evidence import Finding, ModelSummary, Portion, percent
from inductive_bias.auditing.finetunes.sampling import (
    MAX_TRAIN_ROWS,
    MAX_VALIDATION_ROWS,
    Counts,
    Pools,
    plan_sweep,
    present_rate,
)
from inductive_bias.auditing.predictors.scores import NotFiniteError, scores_of_probabilities
from inductive_bias.auditing.results import Extractability, Measurement, Run
from inductive_bias.auditing.trials import Trial
from inductive_bias.auditing.verdicts.regions import summarise_run
from inductive_bias.datasets_scripts.tables.examples import Examples, Mask
from inductive_bias.records import Outcome
from inductive_bias.rows import Feature, Row, content_hash
from inductive_bias.settings.audit import AuditSettings

if TYPE_CHECKING:
    from inductive_bias.auditing.finetunes.training import Finetunes
    from inductive_bias.trainers.scorer import Scorer

PAIR = "audit/shortcut"
ROWS_A_CLASS = 50
"""With many classes, the preset's cap on training rows rises to this."""
MAX_TESTED_ROWS = 5000


class Sweep(NamedTuple):
    """A measurement, and what limits it."""

    measurement: Measurement
    diverged_probe: Feature | None
    is_capped: bool
    unreached: list[Fraction]
    """Rates that there are too few rows for."""
    unfitted: set[float]
    """Rates at which the model did not fit its training rows."""
    used_rows: int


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


def _probed(
    finetunes: "Finetunes", version: str, pools: Pools
) -> tuple[Extractability | None, Feature | None]:
    """With the feature whose probe diverged, if one did."""
    experiment, settings = finetunes.experiment, finetunes.settings
    if not (sets := pools.probing_sets(settings.protocol.probe_rows or MAX_TRAIN_ROWS)):
        return None, None
    bits, seeds = {}, settings.chosen_seeds
    for feature, rows in sets.items():
        results = [experiment.probe(PAIR, version, feature, rows, s).result for s in seeds]
        lengths = [result.mdl_bits for result in results if result.mdl_bits is not None]
        if len(lengths) < len(seeds):
            return None, feature
        bits[feature] = fmean(lengths)
    spurious, target = bits[Feature.SPURIOUS], bits[Feature.TARGET]
    return Extractability(len(sets[Feature.TARGET]), spurious, target, spurious / target), None


def _measure(finetunes: "Finetunes", pools: Pools, regions: Counts, present: Counts) -> Sweep:
    """Fine-tune on the `present` mix of regions, and at the sweep's rates."""
    experiment, settings, say = finetunes.experiment, finetunes.settings, finetunes.say
    seeds, rates = settings.chosen_seeds, settings.exact_rates
    size, version = sum(present.values()), content_hash(*pools.splits(present))
    sweep, unreached = plan_sweep(regions, pools.available, size, rates)
    used: set[Row] = set()
    unfitted: set[float] = set()

    def run(train: Counts) -> Run:
        splits, rate = pools.splits(train), float(present_rate(train))
        if train != present:
            say(f"Fine-tuning on {len(splits.train):,} rows, {percent(rate)} counterexamples")
        used.update(*splits)
        results = [experiment.finetune(PAIR, version, rate, splits, seed).result for seed in seeds]
        if any(result.outcome is Outcome.DID_NOT_FIT for result in results):
            unfitted.add(rate)
        return summarise_run(train, [result.test for result in results])

    say("Probing for the shortcut and the label")
    extractability, diverged = _probed(finetunes, version, pools)
    at_present = run(present)
    if at_present.finding is Finding.DID_NOT_LEARN and rates is None:
        sweep, unreached = [], []
    swept = tuple(at_present if train == present else run(train) for train in sweep)
    measurement = Measurement(
        model=finetunes.name,
        protocol=settings.protocol.name,
        seeds=tuple(seeds),
        test=pools.test_counts,
        truncated_rows=experiment.count_truncated(list(used)),
        extractability=extractability,
        present=at_present,
        sweep=swept,
    )
    is_capped = size == (settings.protocol.train_rows or MAX_TRAIN_ROWS)
    return Sweep(measurement, diverged, is_capped, unreached, unfitted, len(used))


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
        sweep = _measure(finetunes, pools, regions, present)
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
