"""The probes that fine-tune the model: afresh for each block, or once."""

from __future__ import annotations

from typing import TYPE_CHECKING

from inductive_bias.records import Protocol
from inductive_bias.trainers.probes.base import ProbeKind, Work

if TYPE_CHECKING:
    from inductive_bias.metrics.calibration import Floats
    from inductive_bias.metrics.code_length import CodeLength
    from inductive_bias.trainers.probes.probing import Probing

HELD_OUT_SHARE = 0.2
# With one, a small model takes too few steps to find features that fine-tuning finds.
REPLAYS_PER_NEW_ROW = 3


class Finetuned(ProbeKind):
    """The paper's probe: for each block, fine-tune the whole model afresh on the rows sent."""

    name = "finetuned"
    words = "fine-tuned"
    trains_model = True

    def code_length(self, probing: Probing) -> CodeLength:
        from inductive_bias.metrics.calibration import calibrate

        probing = probing.shuffled()
        rows, labels = probing.rows, probing.labels

        def predict(sent: int, end: int) -> Floats:
            cut = sent - int(sent * HELD_OUT_SHARE)
            logits = probing.logits_after_training(rows[:cut], rows[cut:sent], rows[cut:end])
            return calibrate(logits[: sent - cut], labels[cut:sent])(logits[sent - cut :])

        return probing.online_code(predict)

    def work(self, rows: int, protocol: Protocol, epochs: float) -> Work:
        # The blocks double in size, so the rows sent before each add up to the whole set.
        held_out, checks = HELD_OUT_SHARE * rows, epochs * protocol.checks_per_epoch
        return Work(epochs * (rows - held_out), (checks + 1) * held_out + rows)


def batches_with_replay(rows: int, new: int, seed: int) -> list[list[int]]:
    """Each holds the next `new` rows, and a sample of earlier ones."""
    import numpy as np

    dice = np.random.default_rng([seed, 2])
    return [
        [
            *range(start, min(start + new, rows)),
            *dice.choice(start, min(start, REPLAYS_PER_NEW_ROW * new), replace=False).tolist(),
        ]
        for start in range(0, rows, new)
    ]


class OnePass(ProbeKind):
    """One fine-tune that codes each batch of rows before it trains on it."""

    name = "one_pass"
    words = "one-pass"
    trains_model = follows_method = True

    def code_length(self, probing: Probing) -> CodeLength:
        from inductive_bias.metrics.calibration import calibrate_online, with_uniform_fallback

        probing = probing.shuffled()
        new = max(1, probing.job.protocol.batch_size // (1 + REPLAYS_PER_NEW_ROW))
        batches = batches_with_replay(len(probing.rows), new, probing.job.seed)
        log_probs = calibrate_online(probing.logits_before_training(batches), probing.labels, new)
        return probing.online_code(
            with_uniform_fallback(lambda sent, end: log_probs[sent:end], probing.labels, 2)
        )

    def work(self, rows: int, protocol: Protocol, epochs: float) -> Work:
        return Work((1 + REPLAYS_PER_NEW_ROW) * rows, 0)
