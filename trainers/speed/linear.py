"""A linear layer's arithmetic, done once: on the positions that count, with the weight cast once
a step, and with one product for its gradient over all the chunks of a batch."""

from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable
from torch.overrides import TorchFunctionMode

from inductive_bias.trainers.speed.kernels import DEFAULT, KERNELS, Kernels

# oneDNN compiles a kernel for each new shape, which takes longer than the product does.
_ROWS_COME_IN = 16


class Positions:
    """Some of a padded batch's positions, by a mask over rows and tokens."""

    def __init__(self, mask: Tensor) -> None:
        self.shape, flat = mask.shape, mask.flatten()
        self._count, self._left_out = int(flat.sum()), (~flat).nonzero()[:, 0]
        self._kept = nn.functional.pad(flat.nonzero()[:, 0], (0, -self._count % _ROWS_COME_IN))
        self._nearest = (flat.cumsum(0) - 1).clamp(min=0)

    def gather(self, rows: Tensor) -> Tensor:
        gathered = rows.index_select(0, self._kept)
        gathered[self._count :] = 0
        return gathered

    def scatter(self, rows: Tensor, *, zeros: bool) -> Tensor:
        """Without `zeros`, a position that is left out repeats its neighbour, which is quicker."""
        scattered = rows.index_select(0, self._nearest)
        return scattered.index_fill_(0, self._left_out, 0) if zeros else scattered


class LinearLayer(TorchFunctionMode):
    """Takes over the product of one module, while that module runs. It lasts for one step."""

    def __init__(self, kernels: str) -> None:
        super().__init__()
        self._kernels = kernels
        self.positions: Positions | None = None
        self.more_to_come = False
        """Whether another chunk follows in this step."""
        self._cast: dict[Tensor, Tensor] = {}
        self._held: dict[Tensor, list[tuple[Tensor, Tensor]]] = {}

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: object,
        args: tuple[Any, ...] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        # GPT-2's layers keep their weight transposed, and call `addmm`.
        if not kwargs and len(args) == 3 and func in (nn.functional.linear, torch.addmm):
            transposed = func is torch.addmm
            inputs, weight, bias = (*args[1:], args[0]) if transposed else args
            if inputs.numel() and weight.dtype in (torch.float32, torch.bfloat16):
                return _Product.apply(inputs, weight, bias, self, transposed)  # type: ignore[no-untyped-call]
        return func(*args, **(kwargs or {}))

    def kernels(self, dtype: torch.dtype) -> Kernels:
        return KERNELS[self._kernels if dtype == torch.float32 else DEFAULT]

    def cast(self, weight: Tensor, dtype: torch.dtype) -> Tensor:
        if weight.dtype == dtype:
            return weight
        if not isinstance(weight, nn.Parameter):  # It is made anew for each pass.
            return weight.to(dtype)
        if weight not in self._cast:
            self._cast[weight] = weight.to(dtype)
        return self._cast[weight]

    def gradient(self, weight: Tensor, left: Tensor, right: Tensor) -> Tensor | None:
        """`left.T @ right`, or nothing yet: the factors wait while they are smaller than it."""
        held = self._held.setdefault(weight, [])
        held.append((left, right))
        size = sum(part.numel() for pair in held for part in pair)
        waits = self.more_to_come and weight.is_leaf and size < weight.numel()
        return None if waits else self._product(weight)

    def _product(self, weight: Tensor) -> Tensor:
        factors = zip(*self._held.pop(weight), strict=True)
        left, right = (torch.cat(parts) if len(parts) > 1 else parts[0] for parts in factors)
        return self.kernels(left.dtype).at_b(left, right).to(weight.dtype)

    def finish(self) -> None:
        """For a layer that the last chunk did not reach, such as an expert."""
        for weight in list(self._held):
            weight.backward(self._product(weight))


def _rows(values: Tensor, positions: Positions | None) -> Tensor:
    flat = values.reshape(-1, values.shape[-1])
    return positions.gather(flat) if positions else flat.contiguous()


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        inputs: Tensor,
        weight: Tensor,
        bias: Tensor | None,
        layer: LinearLayer,
        transposed: bool,
    ) -> Tensor:
        dtype = (
            torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else weight.dtype
        )
        positions, kernels = layer.positions, layer.kernels(dtype)
        rows, matrix = _rows(inputs, positions).to(dtype), layer.cast(weight, dtype)
        bias = None if bias is None else bias.to(dtype)
        if transposed:
            assert bias is not None
            outputs = kernels.a_b(rows, matrix).add_(bias)
        else:
            outputs = kernels.a_bt(rows, matrix, bias)
        trains = ctx.needs_input_grad[1]
        ctx.save_for_backward(matrix, rows if trains else None)
        ctx.given = layer, positions, transposed, inputs.shape, weight if trains else None
        if positions:
            outputs = positions.scatter(outputs, zeros=False)
        # A view would keep the model from changing its output in place.
        return outputs.view(*inputs.shape[:-1], -1).detach()

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        (matrix, rows), (layer, positions, transposed, shape, weight) = ctx.saved_tensors, ctx.given
        kernels, gradient = layer.kernels(matrix.dtype), _rows(gradients[0], positions)
        of_inputs = of_weight = of_bias = None
        if ctx.needs_input_grad[0]:
            if transposed:
                of_inputs = kernels.a_bt(gradient, matrix, None)
            else:
                of_inputs = kernels.a_b(gradient, matrix)
            if positions:
                of_inputs = positions.scatter(of_inputs, zeros=True)
            of_inputs = of_inputs.view(shape)
        if weight is not None:
            factors = (rows, gradient) if transposed else (gradient, rows)
            of_weight = layer.gradient(weight, *factors)
        if ctx.needs_input_grad[2]:
            of_bias = gradient.sum(dim=0)
        return of_inputs, of_weight, of_bias, None, None
