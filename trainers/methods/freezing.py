"""Freeze the body, and train the head: alone, or with the top layers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from inductive_bias.errors import InputError
from inductive_bias.records import Adaptation
from inductive_bias.settings import Option
from inductive_bias.trainers.methods.base import Method

if TYPE_CHECKING:
    from transformers import PreTrainedModel

    from inductive_bias.trainers.models.networks import Network


class Head(Method):
    name = "head"
    learning_rate = 1e-3
    freezes_body = True

    def prepare(self, network: Network, adaptation: Adaptation) -> PreTrainedModel:
        network.model.requires_grad_(False)
        for name in network.head:
            network.model.get_submodule(name).requires_grad_(True)
        return network.model


class TopLayers(Method):
    name = "top_layers"
    options: ClassVar[Mapping[str, Option]] = {
        "top_layers": Option(int, "for top_layers: how many", default=2, minimum=1)
    }

    def prepare(self, network: Network, adaptation: Adaptation) -> PreTrainedModel:
        from inductive_bias.trainers.models.layers import layer_stack

        layers, count = layer_stack(network.model), adaptation.top_layers or 0
        if count > len(layers):
            raise InputError(
                f"Cannot train the top {count} layers: this model has a stack of {len(layers)}. "
                "Lower --top-layers, or use --method full."
            )
        model = Head().prepare(network, adaptation)
        layers[-count:].requires_grad_(True)
        return model

    def describe(self, adaptation: Adaptation) -> str:
        count = adaptation.top_layers
        return f"top layers ({count} layer{'' if count == 1 else 's'})"
