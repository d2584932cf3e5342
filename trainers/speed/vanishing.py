"""Keep subnormal numbers, which a CPU multiplies very slowly, out of the backward pass."""

from torch import Tensor

# Twelve orders of magnitude under Adam's epsilon, and eighteen above the subnormal numbers.
_NEGLIGIBLE = 1e-20


def drop_vanishing_gradients(scores: Tensor) -> None:
    """For rows that the model is sure of. `torch.set_flush_denormal` reaches only one thread."""
    scores.register_hook(lambda gradient: gradient.masked_fill(gradient.abs() < _NEGLIGIBLE, 0))
