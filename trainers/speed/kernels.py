"""The libraries that can multiply a linear layer's matrices on a CPU."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import prod
from typing import NamedTuple

import torch
from torch import Tensor, nn

from inductive_bias.trainers.speed.timing import least_seconds

# A near tie must not flip from run to run, since the libraries round differently.
LEAST_GAIN = 1.15
_TIMED_TOKENS, _WIDEST_TIMED = 200, 4096


class Kernels(NamedTuple):
    """The three products of a linear layer. None of them copies a matrix to transpose it."""

    a_bt: Callable[[Tensor, Tensor, Tensor | None], Tensor]
    """`a @ b.T + bias`"""
    a_b: Callable[[Tensor, Tensor], Tensor]
    at_b: Callable[[Tensor, Tensor], Tensor]


def _onednn_a_bt(a: Tensor, b: Tensor, bias: Tensor | None) -> Tensor:
    return nn.functional.linear(a.to_mkldnn(), b, bias).to_dense()


def _onednn_a_b(a: Tensor, b: Tensor) -> Tensor:
    shape = len(a), b.shape[1]
    product: Tensor = torch.ops.aten.mkldnn_linear_backward_input(shape, a.to_mkldnn(), b)
    return product.to_dense()


def _onednn_at_b(a: Tensor, b: Tensor) -> Tensor:
    shaped = a.new_empty(()).expand(a.shape[1], b.shape[1])
    return torch.mkldnn_linear_backward_weights(a.to_mkldnn(), b.to_mkldnn(), shaped, False)[0]


DEFAULT = "torch"
# In fp32 torch takes MKL on x86, which has half of oneDNN's speed on an AMD processor with AVX-512
# and is the faster with AVX2. In bf16 torch takes oneDNN itself.
KERNELS = {DEFAULT: Kernels(nn.functional.linear, torch.mm, lambda a, b: a.T @ b)}
if torch.backends.mkldnn.is_available():
    KERNELS["oneDNN"] = Kernels(_onednn_a_bt, _onednn_a_b, _onednn_at_b)


def _seconds(kernels: Kernels, inputs: int, outputs: int) -> float:
    inputs, outputs = min(inputs, _WIDEST_TIMED), min(outputs, _WIDEST_TIMED)
    rows, gradient = torch.ones(_TIMED_TOKENS, inputs), torch.ones(_TIMED_TOKENS, outputs)
    weight = torch.ones(outputs, inputs)

    def products() -> None:
        kernels.a_bt(rows, weight, None)
        kernels.a_b(gradient, weight)
        kernels.at_b(gradient, rows)

    return least_seconds(products, 5) / weight.numel()


def fastest_kernels(shapes: Sequence[tuple[int, int]]) -> str:
    """For layers with these numbers of inputs and outputs, in fp32."""
    if len(KERNELS) == 1 or not torch.backends.mkldnn.enabled:
        return DEFAULT

    def cost(name: str) -> float:
        each = (n * prod(s) * _seconds(KERNELS[name], *s) for s, n in Counter(shapes).items())
        return sum(each) * (1 if name == DEFAULT else LEAST_GAIN)

    return min(KERNELS, key=cost)
