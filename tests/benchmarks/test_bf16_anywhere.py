from contextlib import nullcontext

import pytest
import torch
from bf16_anywhere import WideKernels
from layer_pass import output_and_gradients
from torch.profiler import profile
from transformers.pytorch_utils import Conv1D


@pytest.fixture(
    params=[lambda: torch.nn.Linear(64, 48), lambda: Conv1D(48, 64)], ids=["linear", "gpt2"]
)
def make_layer(request):
    return request.param


def share_equal(one, other):
    return (one == other).float().mean().item()


@pytest.mark.parametrize("bf16", [True, False])
def test_a_layer_gives_what_torch_gives(make_layer, bf16):
    ours, torchs = (
        output_and_gradients(make_layer, mode, bf16=bf16) for mode in (WideKernels(), nullcontext())
    )
    for one, other in zip(ours, torchs, strict=True):
        assert one.dtype == other.dtype
        # Sums in another order can round the other way.
        assert share_equal(one, other) > 0.95


def test_it_does_not_give_what_fp32_gives(make_layer):
    ours, wide = (
        output_and_gradients(make_layer, WideKernels(), bf16=bf16) for bf16 in (True, False)
    )
    assert all(share_equal(one, other) < 0.05 for one, other in zip(ours, wide, strict=True))


@pytest.mark.parametrize(
    ("mode", "kernel"), [(WideKernels, "float"), (nullcontext, "c10::BFloat16")]
)
def test_the_products_run_in_fp32(make_layer, mode, kernel):
    with profile(record_shapes=True) as calls:
        output_and_gradients(make_layer, mode(), bf16=True)
    assert {call.input_dtypes[0] for call in calls.events() if call.name == "aten::mm"} == {kernel}
