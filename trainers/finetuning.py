"""One fine-tuning job: train on a pair at a rate, then score every region."""

from collections.abc import Sequence

from inductive_bias.datasets_scripts.minimal_pairs import MinimalPairs
from inductive_bias.metrics.regions import (
    MAX_TRAINING_ERROR,
    balanced_error,
    keyed_rows,
    sampled_balanced_error,
)
from inductive_bias.records import FinetuneResult, Outcome, Protocol, TransferScore
from inductive_bias.rows import Region, Row, Splits
from inductive_bias.trainers.encoding import texts_of
from inductive_bias.trainers.job_trainer import JobTrainer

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


def _transfer_score(trainer: JobTrainer, pairs: MinimalPairs) -> TransferScore:
    logits = trainer.logits([(sentence, None) for sentence in (*pairs.good, *pairs.bad)])
    good, bad = (logits[:, 1] - logits[:, 0]).double().chunk(2)
    # Padding moves a logit by rounding errors, which must not decide between equal inputs.
    ranked = (good - bad > 1e-5).double() + ((good - bad).abs() <= 1e-5).double() / 2
    classified = ((good > 0).double().mean() + (bad <= 0).double().mean()) / 2
    return TransferScore(len(good), ranked.mean().item(), classified.item())


def finetune(
    trainer: JobTrainer, protocol: Protocol, splits: Splits, transfer: Sequence[MinimalPairs] = ()
) -> FinetuneResult:
    trainer.train()
    spare = protocol.spare_scoring
    steps, curve = trainer.state.global_step, tuple(trainer.learning_curve)
    every_text = texts_of(row for split in splits for row in split)
    truncated = sum(row.truncated for row in trainer.readout.encoder.encode(every_text))
    if not trainer.diverged:
        train = trainer.score(fit_sample(splits.train, spare))[1]
        # Scored apart, the other rows cannot move these by a rounding error.
        keyed = keyed_rows(splits, spare=spare).test
        test = trainer.score(keyed)[1]
        if others := [row for row in splits.test if row.region not in test]:
            test |= trainer.score(others)[1]
        scores = {pairs.name: _transfer_score(trainer, pairs) for pairs in transfer}
    if trainer.diverged:
        return FinetuneResult(Outcome.DIVERGED, steps, {}, {}, curve, truncated_rows=truncated)
    error = sampled_balanced_error(train, splits.train) if spare else balanced_error(train)
    outcome = Outcome.OK if error <= MAX_TRAINING_ERROR else Outcome.DID_NOT_FIT
    rows = trainer.rows_trained if protocol.skipping else None
    return FinetuneResult(outcome, steps, test, train, curve, scores, truncated, rows_trained=rows)
