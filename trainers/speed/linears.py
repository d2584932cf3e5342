"""Send a model's linear layers to the fastest kernels, with only the positions that count."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache

import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from inductive_bias.trainers.speed.kernels import DEFAULT
from inductive_bias.trainers.speed.linear import LinearLayer, Positions

# Under this, a layer's product takes less time than steering it does.
LEAST_WEIGHTS = 2**14


class Needs(Enum):
    """The positions of a layer's output that the scores depend on."""

    ALL = auto()
    TOKENS = auto()
    FIRST = auto()
    LAST = auto()

    def mask(self, is_token: Tensor) -> Tensor:
        places = torch.arange(is_token.shape[1]).expand_as(is_token)
        if self is Needs.FIRST:
            return places == 0
        if self is Needs.LAST:
            return places == is_token.sum(dim=1, keepdim=True) - 1
        return is_token if self is Needs.TOKENS else places >= 0


def shape_of(layer: nn.Module) -> tuple[int, int]:
    """Its inputs and outputs, if it is linear."""
    if isinstance(layer, Conv1D):
        return layer.nx, layer.nf
    return (layer.in_features, layer.out_features) if isinstance(layer, nn.Linear) else (0, 0)


def large_layers(model: nn.Module) -> dict[str, nn.Module]:
    shapes = ((name, layer, shape_of(layer)) for name, layer in model.named_modules())
    return {name: layer for name, layer, (ins, outs) in shapes if ins * outs >= LEAST_WEIGHTS}


@dataclass(frozen=True)
class Linears:
    layers: Mapping[nn.Module, Needs] = field(default_factory=dict)
    kernels: str = DEFAULT

    @contextmanager
    def steered(self, pad_id: int) -> Iterator[Callable[[Mapping[str, Tensor], bool], None]]:
        """While no weight changes. Tell it each batch, and whether another's gradient follows.

        Until it is told, every position is worked out.
        """
        steering = {module: LinearLayer(self.kernels) for module in self.layers}
        wanted: dict[nn.Module, Positions] = {}
        running = ExitStack()

        def begin(batch: Mapping[str, Tensor], more_to_come: bool) -> None:
            if not steering:
                return
            is_token = batch["attention_mask"].bool()
            # A decoder's head reads the last token that is not the padding's.
            ends_in_pad = pad_id in batch["input_ids"][Needs.LAST.mask(is_token)]
            positions = cache(lambda needs: Positions(needs.mask(is_token)))
            for module, needs in self.layers.items():
                is_unsure = needs is Needs.LAST and ends_in_pad
                wanted[module] = positions(Needs.TOKENS if is_unsure else needs)
                steering[module].more_to_come = more_to_come

        def before(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            positions, layer = wanted.get(module), steering[module]
            fits = positions and inputs and inputs[0].shape[:-1] == positions.shape
            layer.positions = positions if fits else None
            running.enter_context(layer)

        with running, ExitStack() as hooks:
            for module in steering:
                hooks.enter_context(module.register_forward_pre_hook(before))
                hooks.enter_context(
                    module.register_forward_hook(
                        lambda *_: running.close(), prepend=True, always_call=True
                    )
                )
            yield begin
        for layer in steering.values():
            layer.finish()
