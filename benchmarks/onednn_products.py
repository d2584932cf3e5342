"""`ib`, with fp32 linear layers multiplied by oneDNN in place of torch's default, MKL.

    python benchmarks/onednn_products.py run MODEL --precision fp32 ...

The arithmetic is fp32 either way, and only the order of the sums differs. Which library is faster
depends on the processor: `onednn_step.py` measures both.
"""

import sys

import torch
from torch.nn.functional import linear
from torch.overrides import TorchFunctionMode

from inductive_bias.cli import main


def _suits_onednn(rows):
    in_fp32 = rows.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    return in_fp32 and rows.is_cpu and rows.numel() > 0


class OneDnnProducts(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        if func is not linear or kwargs or not _suits_onednn(args[0]):
            return func(*args, **kwargs or {})
        rows, *parameters = args
        flat = rows.reshape(-1, rows.shape[-1]).to_mkldnn()
        return linear(flat, *parameters).to_dense().view(*rows.shape[:-1], -1)


if __name__ == "__main__":
    with OneDnnProducts():
        sys.exit(main())
