"""The file that keeps what a fine-tune changed, so that it need not be repeated."""

from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from inductive_bias.errors import InputError
from inductive_bias.files import write_atomically

FORMAT_VERSION = 1


def _trained(model: nn.Module) -> dict[str, Tensor]:
    return {name: part for name, part in model.named_parameters() if part.requires_grad}


def save_weights(model: nn.Module, path: Path) -> None:
    weights = {name: part.detach().cpu().contiguous() for name, part in _trained(model).items()}
    write_atomically(path, save(weights, {"format_version": str(FORMAT_VERSION)}))


@torch.no_grad()
def load_weights(model: nn.Module, path: Path) -> bool:
    """Whether the file was there, and whole."""
    trained = _trained(model)
    try:
        with safe_open(path, "pt") as file:
            if int((file.metadata() or {}).get("format_version", 0)) > FORMAT_VERSION:
                raise InputError(f"{path} was saved by a later release. Upgrade inductive-bias.")
            if set(file.keys()) != trained.keys():
                return False
            for name, part in trained.items():
                part.copy_(file.get_tensor(name))
    except (FileNotFoundError, SafetensorError):
        return False
    return True
