"""Is bf16 both faster and faithful, for this model on this hardware?"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import torch
from torch import Tensor, nn

from inductive_bias.errors import InputError
from inductive_bias.rows import Region, Row
from inductive_bias.trainers.devices import device_type
from inductive_bias.trainers.encoding import texts_of
from inductive_bias.trainers.models.half_storage import widened_again_for_backward
from inductive_bias.trainers.scorer import Scorer
from inductive_bias.trainers.speed.timing import least_seconds
from inductive_bias.trainers.speed.used_rows import training_only_rows

LEAST_COSINE = 0.99
LEAST_GAIN = 1.25
# Below this, a step is mostly overhead, and its timing mostly noise.
_SHORTEST_STEP_SECONDS = 0.02
_SAMPLED_ENTRIES = 10_000_000
_PLAIN_ROWS = tuple(
    Row(f"{who} who met the {whom} {did} on the way home.", number % 2, Region.BOTH)
    for number, (who, whom, did) in enumerate(
        product(
            ("The pilot", "No doctor", "Some aunts", "A friend of ours"),
            ("nurses", "old mayor"),
            ("sang", "ever laughed", "bought bread", "never said a word"),
        )
    )
)


class Precision(NamedTuple):
    """Never fp16: T5's activations overflow in it, which would read as a diverged run."""

    name: str
    reason: str | None = None


def _gpu_lacks_bf16() -> bool:
    return device_type() == "cuda" and not torch.cuda.is_bf16_supported(including_emulation=False)


def require_support(name: str) -> None:
    if name == "bf16" and _gpu_lacks_bf16():
        raise InputError("This GPU has no bf16. Use --precision fp32.")


def _multiplies_faster_in_bf16() -> bool:
    """Emulated bf16 is so slow that a whole step must not be tried in it."""
    if device_type() != "cpu":
        return not _gpu_lacks_bf16()
    wide = torch.ones(512, 512)
    half = wide.bfloat16()
    return least_seconds(lambda: half @ half, 3) < least_seconds(lambda: wide @ wide, 3)


def _gradient(model: nn.Module) -> Tensor:
    """Every nth entry, so that a large model's needs little memory."""
    parts = [weight.grad.flatten() for weight in model.parameters() if weight.grad is not None]
    stride = 2 * (sum(map(len, parts)) // (2 * _SAMPLED_ENTRIES)) + 1
    return torch.cat([part[::stride] for part in parts])


def _cosine(first: Tensor, second: Tensor) -> float:
    """In float32, sums of this length put it 0.002 too high. Not every GPU has float64."""
    return torch.cosine_similarity(first.cpu().double(), second.cpu().double(), dim=0).item()


def measure_precision(scorer: Scorer, rows: Sequence[Row]) -> Precision:
    """On one batch of `rows`, or of plain sentences where a caller has none yet."""
    rows = rows or _PLAIN_ROWS
    if not _multiplies_faster_in_bf16():
        return Precision("fp32", "this hardware has no fast bf16")
    model, readout, device = scorer.model, scorer.readout, scorer.device
    encoded = scorer.encode(texts_of(rows))
    wanted = torch.tensor([scorer.columns[row.label] for row in rows], device=device)

    def step(bf16: bool) -> None:
        model.zero_grad()
        with scorer.passes(encoded) as passes:
            for chunk, batch, _ in passes:
                with torch.autocast(device.type, torch.bfloat16, bf16):
                    scores = readout.scores(model, batch)
                nn.functional.cross_entropy(scores, wanted[chunk], reduction="sum").backward()

    def seconds_and_gradient(bf16: bool) -> tuple[float, Tensor]:
        # Dropout changes which attention kernel runs, so it is on for the clock.
        model.train()
        with torch.random.fork_rng(devices=[]):
            seconds = least_seconds(lambda: step(bf16), 2)
        model.eval()
        for module in model.modules():
            if isinstance(module, nn.RNNBase):  # cuDNN has no backward pass for one in eval mode.
                module.train()
        step(bf16)
        return seconds, _gradient(model)

    used = {token for row in encoded for token in row.ids}
    with torch.enable_grad(), training_only_rows(model, used), widened_again_for_backward(model):
        wide_seconds, wide = seconds_and_gradient(False)
        if device.type == "cpu" and wide_seconds < _SHORTEST_STEP_SECONDS:
            return Precision("fp32", "this model is too small to gain from bf16")
        try:
            half_seconds, half = seconds_and_gradient(True)
        except RuntimeError:
            return Precision("fp32", "this model does not run in bf16 here")
    cosine, gain = _cosine(wide, half), wide_seconds / half_seconds
    agreement = f"its gradient has a cosine of {cosine:.3f} with fp32's"
    if not cosine >= LEAST_COSINE:
        return Precision("fp32", f"in bf16 {agreement}, and {LEAST_COSINE} is needed")
    if gain < LEAST_GAIN:
        shown = min(gain, LEAST_GAIN - 0.01)  # Rounding must not reach the bar that it missed.
        return Precision("fp32", f"bf16 is only {shown:.2f} times as fast")
    return Precision("bf16", f"it is {gain:.1f} times as fast, and {agreement}")
