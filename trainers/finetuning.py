"""One fine-tuning job: train on a pair at a rate, then score every region."""

from collections.abc import Sequence

from inductive_bias.datasets_scripts.minimal_pairs import MinimalPairs
from inductive_bias.metrics.regions import MAX_TRAINING_ERROR, balanced_error
from inductive_bias.records import FinetuneResult, Outcome, TransferScore
from inductive_bias.rows import Region, Row, Splits
from inductive_bias.trainers.encoding import texts_of
from inductive_bias.trainers.region_trainer import RegionTrainer

CURVE_ROWS_PER_REGION = 25
MAX_FIT_ROWS = 2000


def curve_sample(test: Sequence[Row]) -> list[Row]:
    by_region = ([row for row in test if row.region is region] for region in Region)
    return [row for rows in by_region for row in rows[:CURVE_ROWS_PER_REGION]]


def fit_sample(train: Sequence[Row]) -> Sequence[Row]:
    """The training rows, thinned evenly within each region when they are many."""
    stride = -(-len(train) // MAX_FIT_ROWS)
    return sorted(train, key=lambda row: row.region)[::stride]


def _transfer_score(trainer: RegionTrainer, pairs: MinimalPairs) -> TransferScore:
    logits = trainer.logits([(sentence, None) for sentence in (*pairs.good, *pairs.bad)])
    good, bad = (logits[:, 1] - logits[:, 0]).double().chunk(2)
    # Padding moves a logit by rounding errors, which must not decide between equal inputs.
    ranked = (good - bad > 1e-5).double() + ((good - bad).abs() <= 1e-5).double() / 2
    classified = ((good > 0).double().mean() + (bad <= 0).double().mean()) / 2
    return TransferScore(len(good), ranked.mean().item(), classified.item())


def finetune(
    trainer: RegionTrainer, splits: Splits, transfer: Sequence[MinimalPairs] = ()
) -> FinetuneResult:
    trainer.train()
    steps, curve = trainer.state.global_step, tuple(trainer.learning_curve)
    every_text = texts_of(row for split in splits for row in split)
    truncated = sum(row.truncated for row in trainer.readout.encoder.encode(every_text))
    if not trainer.diverged:
        train, test = trainer.score(fit_sample(splits.train))[1], trainer.score(splits.test)[1]
        scores = {pairs.name: _transfer_score(trainer, pairs) for pairs in transfer}
    if trainer.diverged:
        return FinetuneResult(Outcome.DIVERGED, steps, {}, {}, curve, truncated_rows=truncated)
    outcome = Outcome.OK if balanced_error(train) <= MAX_TRAINING_ERROR else Outcome.DID_NOT_FIT
    return FinetuneResult(outcome, steps, test, train, curve, scores, truncated)
