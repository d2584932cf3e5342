"""Where a model keeps its text: its config, its embeddings, its layers and their states."""

from contextlib import ExitStack

import torch
from torch import Tensor, nn
from transformers import PreTrainedConfig, PreTrainedModel


def text_config(config: PreTrainedConfig) -> PreTrainedConfig:
    """Of the part that reads the input, however deep a composite model nests it."""
    encoder = getattr(config, "encoder", None)
    inner = encoder if isinstance(encoder, PreTrainedConfig) else config.get_text_config()
    return config if inner is config else text_config(inner)


def input_embeddings(model: PreTrainedModel) -> nn.Module | None:
    """`None` for a model that has no table, as one that hashes characters has none."""
    try:
        return model.get_input_embeddings()
    except NotImplementedError:
        return None


def sample_batch(model: nn.Module) -> dict[str, Tensor]:
    ids = torch.arange(5, 13, device=next(model.parameters()).device)[None]
    return {"input_ids": ids, "attention_mask": torch.ones_like(ids)}


@torch.no_grad()
def output_types(model: PreTrainedModel) -> dict[nn.Module, type]:
    """For each module that text passes through, the type of what it gives."""
    reached: dict[nn.Module, type] = {}

    def note(module: nn.Module, _: object, output: object) -> None:
        reached[module] = type(output)

    with ExitStack() as stack, torch.random.fork_rng(devices=[]):
        for module in model.modules():
            stack.enter_context(module.register_forward_hook(note))
        model(**sample_batch(model))
    return reached


def layer_stack(model: PreTrainedModel) -> nn.ModuleList:
    """The layers that text passes through, and never a vision tower's. Empty if there are none."""
    depth = getattr(text_config(model.config), "num_hidden_layers", None)
    reached = output_types(model).keys()
    lists = [
        found
        for found in model.modules()
        if isinstance(found, nn.ModuleList) and not reached.isdisjoint(found.modules())
    ]
    largest = max(
        lists, key=lambda found: sum(w.numel() for w in found.parameters()), default=nn.ModuleList()
    )
    return next((found for found in lists if len(found) == depth), largest)


def pool(states: Tensor, mask: Tensor, how: str) -> Tensor:
    """One vector a row, from its real tokens. `first` expects padding on the right."""
    if how == "first":
        return states[:, 0]
    if how == "last":
        return states[torch.arange(len(states)), mask.cumsum(dim=1).argmax(dim=1)]
    return states.masked_fill(mask[..., None] == 0, 0).sum(dim=1) / mask.sum(dim=1, keepdim=True)
