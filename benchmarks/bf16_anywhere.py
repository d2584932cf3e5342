"""`ib`, with bf16's arithmetic at about fp32's speed on a processor that lacks the instructions.

    python benchmarks/bf16_anywhere.py run MODEL --precision bf16 ...

Hardware multiplies bf16 numbers, sums in fp32 and rounds the sum. Linear layers do the same here,
with fp32's kernels. Everything else is torch's own bf16. It shows what bf16 does to a result, and
nothing about its speed.
"""

import sys

import torch
from torch.nn.functional import linear
from torch.overrides import TorchFunctionMode

from inductive_bias.cli import main

# GPT-2's linear layers call addmm.
LAYER_PRODUCTS = (linear, torch.addmm)


def _rounded(tensor):
    return None if tensor is None else tensor.bfloat16().float()


class WideKernels(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        if func not in LAYER_PRODUCTS or kwargs or not torch.is_autocast_enabled("cpu"):
            return func(*args, **kwargs or {})
        with torch.autocast("cpu", enabled=False):
            return func(*map(_rounded, args)).bfloat16()


if __name__ == "__main__":
    with WideKernels():
        sys.exit(main())
