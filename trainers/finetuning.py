"""One fine-tuning job: train on a pair at a rate, then score every region."""

from collections.abc import Sequence
from functools import partial

from inductive_bias.datasets_scripts.minimal_pairs import MinimalPairs
from inductive_bias.metrics.regions import (
    MAX_TRAINING_ERROR,
    balanced_error,
    confusion_by_region,
    keyed_rows,
    sampled_balanced_error,
)
from inductive_bias.records import (
    Confusion,
    FinetuneJob,
    FinetuneResult,
    Outcome,
    Protocol,
    TransferScore,
)
from inductive_bias.rows import Region, Row, Splits
from inductive_bias.trainers.encoding import texts_of
from inductive_bias.trainers.learners.base import Learner
from inductive_bias.trainers.learners.course import Course, Logits
from inductive_bias.trainers.learners.labelled import LabelledRows
from inductive_bias.trainers.recipe import Recipe
from inductive_bias.trainers.scorer import Scorer

CURVE_ROWS_PER_REGION = 25
MAX_FIT_ROWS = 2000
SPARE_FIT_ROWS_PER_REGION = 150


def _first_of_each_region(rows: Sequence[Row], count: int) -> list[Row]:
    by_region = ([row for row in rows if row.region is region] for region in Region)
    return [row for members in by_region for row in members[:count]]


def curve_sample(test: Sequence[Row], protocol: Protocol) -> list[Row]:
    return _first_of_each_region(test, 0 if protocol.spare_scoring else CURVE_ROWS_PER_REGION)


def fit_sample(train: Sequence[Row], spare: bool = False) -> Sequence[Row]:
    """The training rows, thinned evenly within each region when they are many."""
    if spare:
        return _first_of_each_region(train, SPARE_FIT_ROWS_PER_REGION)
    stride = -(-len(train) // MAX_FIT_ROWS)
    return sorted(train, key=lambda row: row.region)[::stride]


def _count(rows: Sequence[Row], logits: Logits) -> dict[Region, Confusion]:
    return confusion_by_region(rows, logits(texts_of(rows)).argmax(dim=1).tolist())


def _transfer_score(learner: Learner, pairs: MinimalPairs) -> TransferScore:
    logits = learner.logits([(sentence,) for sentence in (*pairs.good, *pairs.bad)])
    good, bad = (logits[:, 1] - logits[:, 0]).double().chunk(2)
    # Padding moves a logit by rounding errors, which must not decide between equal inputs.
    ranked = (good - bad > 1e-5).double() + ((good - bad).abs() <= 1e-5).double() / 2
    classified = ((good > 0).double().mean() + (bad <= 0).double().mean()) / 2
    return TransferScore(len(good), ranked.mean().item(), classified.item())


def finetune(
    job: FinetuneJob, splits: Splits, recipe: Recipe, transfer: Sequence[MinimalPairs] = ()
) -> tuple[FinetuneResult, Scorer]:
    spare = job.protocol.spare_scoring
    watch = partial(_count, curve_sample(splits.test, job.protocol))
    course = Course(job, *map(LabelledRows.of, splits[:2]), watch=watch)
    learner = recipe.learner(course)
    learner.train()
    steps, curve, scorer = learner.state.global_step, tuple(course.curve.points), learner.scorer
    truncated = scorer.count_truncated(texts_of(row for split in splits for row in split))
    if not course.curve.diverged:
        train = _count(fit_sample(splits.train, spare), learner.logits)
        # Scored apart, the other rows cannot move these by a rounding error.
        test = _count(keyed_rows(splits, spare=spare).test, learner.logits)
        test |= _count([row for row in splits.test if row.region not in test], learner.logits)
        scores = {pairs.name: _transfer_score(learner, pairs) for pairs in transfer}
    if course.curve.diverged:
        return FinetuneResult(Outcome.DIVERGED, steps, {}, {}, curve, {}, truncated), scorer
    error = sampled_balanced_error(train, splits.train) if spare else balanced_error(train)
    outcome = Outcome.OK if error <= MAX_TRAINING_ERROR else Outcome.DID_NOT_FIT
    rows = course.rows_trained if job.protocol.skipping else None
    result = FinetuneResult(
        outcome, steps, test, train, curve, scores, truncated, rows_trained=rows
    )
    return result, scorer
