from contextlib import nullcontext
from functools import partial

import pytest
import torch
from layer_pass import output_and_gradients
from onednn_products import OneDnnProducts
from torch.profiler import profile

pytestmark = pytest.mark.skipif(
    not torch.backends.mkldnn.is_available(), reason="This build of torch lacks oneDNN."
)


def linear(bias=True):
    return partial(torch.nn.Linear, 64, 48, bias)


@pytest.mark.parametrize("shape", [(), (0,), (40,), (5, 8)])
@pytest.mark.parametrize("bias", [True, False])
def test_a_layer_gives_what_torch_gives(shape, bias):
    ours, torchs = (
        output_and_gradients(linear(bias), mode, shape=shape)
        for mode in (OneDnnProducts(), nullcontext())
    )
    torch.testing.assert_close(ours, torchs)


@pytest.mark.parametrize("bf16", [True, False])
def test_only_fp32_is_rerouted(bf16):
    with profile() as calls:
        output_and_gradients(linear(), OneDnnProducts(), bf16=bf16, shape=(5, 8))
    names = {event.name for event in calls.events()}
    assert ("aten::mkldnn_linear_backward" in names) is not bf16
