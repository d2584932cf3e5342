from contextlib import nullcontext

import pytest
import torch
from bf16_anywhere import WideKernels


def output_and_gradients(bf16, mode):
    torch.manual_seed(0)
    layer, rows = torch.nn.Linear(64, 48), torch.randn(40, 64, requires_grad=True)
    with mode, torch.autocast("cpu", torch.bfloat16, bf16):
        output = layer(rows)
    (output.float() * torch.randn(40, 48)).sum().backward()
    return output, rows.grad, layer.weight.grad, layer.bias.grad


def share_equal(one, other):
    return (one == other).float().mean().item()


@pytest.mark.parametrize("bf16", [True, False])
def test_a_layer_gives_what_torch_gives(bf16):
    ours, torchs = (output_and_gradients(bf16, mode) for mode in (WideKernels(), nullcontext()))
    for one, other in zip(ours, torchs, strict=True):
        assert one.dtype == other.dtype
        # Sums in another order can round the other way.
        assert share_equal(one, other) > 0.95


def test_it_does_not_give_what_fp32_gives():
    ours, wide = (output_and_gradients(bf16, WideKernels()) for bf16 in (True, False))
    assert all(share_equal(one, other) < 0.05 for one, other in zip(ours, wide, strict=True))
