import torch


def output_and_gradients(make_layer, mode, *, bf16=False, shape=(40,)):
    """One seeded pass through a layer of 64 inputs. Only the forward half is under `mode`."""
    torch.manual_seed(0)
    layer, rows = make_layer(), torch.randn(*shape, 64, requires_grad=True)
    with mode, torch.autocast("cpu", torch.bfloat16, bf16):
        output = layer(rows)
    (output.float() * torch.randn(output.shape)).sum().backward()
    return output, rows.grad, *(weight.grad for weight in layer.parameters())
