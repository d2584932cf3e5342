"""How much memory there is, how much was used, and what to do when it runs out."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import psutil
import torch

from inductive_bias.errors import OperationError
from inductive_bias.trainers.devices import device_type

# On a CPU and on Apple's MPS, torch raises a plain RuntimeError.
_UNTYPED = ("CPUAllocator", "out of memory", "Invalid buffer size")
_REMEDY = (
    "These need less: --method lora (with --probe one_pass), --gradient-checkpointing, "
    "a lower --max-length, and --precision bf16."
)


def require_memory(needed_bytes: float, purpose: str, device: str = "cpu") -> None:
    """Refuse now what cannot fit: Linux would kill the process without a word."""
    there = psutil.virtual_memory().total + psutil.swap_memory().total
    if device == "cuda":
        there = torch.cuda.mem_get_info()[1]
    if needed_bytes > there:
        raise OperationError(
            f"{purpose} needs over {needed_bytes / 1e9:.1f} GB, and the {device} has "
            f"{there / 1e9:.1f} GB. {_REMEDY}"
        )


@contextmanager
def memory_errors_explained() -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        is_typed = isinstance(error, MemoryError | torch.OutOfMemoryError)
        if is_typed or any(words in str(error) for words in _UNTYPED):
            raise OperationError(f"Out of memory. Finished jobs are kept. {_REMEDY}") from None
        raise


def peak_bytes() -> int:
    """Of this process so far, on the device that trains."""
    if device_type() == "cuda":
        return torch.cuda.max_memory_reserved()
    if sys.platform == "win32":
        return int(psutil.Process().memory_info().peak_wset)
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else 1024 * peak
