from contextlib import nullcontext

import pytest
import torch
from onednn_products import OneDnnProducts
from torch.profiler import profile

pytestmark = pytest.mark.skipif(
    not torch.backends.mkldnn.is_available(), reason="This build of torch lacks oneDNN."
)


def output_and_gradients(mode, shape, bias=True, bf16=False):
    torch.manual_seed(0)
    layer, rows = torch.nn.Linear(64, 48, bias), torch.randn(*shape, 64, requires_grad=True)
    with mode, torch.autocast("cpu", torch.bfloat16, bf16):
        output = layer(rows)
    (output.float() * torch.randn(output.shape)).sum().backward()
    return output, rows.grad, *(weight.grad for weight in layer.parameters())


@pytest.mark.parametrize("shape", [(), (0,), (40,), (5, 8)])
@pytest.mark.parametrize("bias", [True, False])
def test_a_layer_gives_what_torch_gives(shape, bias):
    ours, torchs = (
        output_and_gradients(mode, shape, bias) for mode in (OneDnnProducts(), nullcontext())
    )
    torch.testing.assert_close(ours, torchs)


@pytest.mark.parametrize("bf16", [True, False])
def test_only_fp32_is_rerouted(bf16):
    with profile() as calls:
        output_and_gradients(OneDnnProducts(), (5, 8), bf16=bf16)
    names = {event.name for event in calls.events()}
    assert ("aten::mkldnn_linear_backward" in names) is not bf16
