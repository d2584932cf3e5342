"""Frozen weights stay in the half precision that they are stored in, and are widened in use.

Widening is exact, so the numbers are those of a float32 copy, in half the memory.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize

_HALF = (torch.float16, torch.bfloat16)
_Recipe = tuple[Tensor, torch.dtype, torch.Size, tuple[int, ...], int]


def _wide(values: Tensor) -> Tensor:
    return values.to(torch.promote_types(values.dtype, torch.float32))


class _Widened(nn.Module):
    def __init__(self, follows_autocast: bool) -> None:
        super().__init__()
        self.follows_autocast = follows_autocast
        self.blank = False

    def forward(self, stored: Tensor) -> Tensor:
        if self.blank:
            return stored.new_zeros((), dtype=torch.float32).expand_as(stored)
        device = stored.device.type
        if self.follows_autocast and torch.is_autocast_enabled(device):
            used = stored.to(torch.get_autocast_dtype(device))
        else:
            used = _wide(stored)
        if used is not stored:
            used.widened_from = stored  # type: ignore[attr-defined]
        return used


def _widen_output(_: nn.Module, __: object, output: Tensor) -> Tensor:
    return _wide(output)


def widen_in_use(model: nn.Module, trained: nn.Module) -> None:
    """The body's matrices stay as they are. `trained`, and all that is small, becomes float32."""
    trained.float()
    for module in list(model.modules()):
        for name, buffer in module.named_buffers(recurse=False):
            if buffer.dtype in _HALF:
                setattr(module, name, buffer.float())
        for name, weight in list(module.named_parameters(recurse=False)):
            if weight.dtype not in _HALF:
                continue
            weight.requires_grad_(False)
            if weight.ndim < 2:
                weight.data = weight.data.float()
            elif type(module).forward is nn.Embedding.forward:
                # Widening the rows that were looked up is far cheaper than the whole table.
                module.register_forward_hook(_widen_output)
            else:
                widened = _Widened(isinstance(module, nn.Linear))
                parametrize.register_parametrization(module, name, widened, unsafe=True)


@contextmanager
def shapes_only(model: nn.Module) -> Iterator[None]:
    """For code that asks each matrix for its shape and type many times, and never for values."""
    widened = [module for module in model.modules() if isinstance(module, _Widened)]
    for module in widened:
        module.blank = True
    try:
        yield
    finally:
        for module in widened:
            module.blank = False


def _pack(saved: Tensor) -> Tensor | _Recipe:
    stored = getattr(saved if saved._base is None else saved._base, "widened_from", None)
    if stored is None:
        return saved.detach()
    return stored, saved.dtype, saved.size(), saved.stride(), int(saved.storage_offset())


def _unpack(packed: Tensor | _Recipe) -> Tensor:
    if isinstance(packed, Tensor):
        return packed
    stored, dtype, *view = packed
    return torch.as_strided(stored.to(dtype), *view)  # type: ignore[arg-type]


def widened_again_for_backward(model: nn.Module) -> AbstractContextManager[None]:
    """Otherwise a forward pass would keep a wide copy of every matrix."""
    if any(isinstance(module, _Widened) for module in model.modules()):
        return torch.autograd.graph.saved_tensors_hooks(_pack, _unpack)
    return nullcontext()
