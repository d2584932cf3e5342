"""How much memory there is, how much was used, and what to do when it runs out."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import torch

from inductive_bias.errors import OperationError
from inductive_bias.trainers.devices import device_type

_GROUPS, _OWN_GROUPS = "/sys/fs/cgroup", Path("/proc/self/cgroup")
# On a CPU and on Apple's MPS, torch raises a plain RuntimeError.
_UNTYPED = ("CPUAllocator", "out of memory", "Invalid buffer size")
_REMEDY = (
    "These need less: --method lora (with --probe one_pass), --gradient-checkpointing, "
    "a lower --max-length, --precision bf16, and fewer --jobs."
)


def _group_limits() -> Iterator[int]:
    """A container's or a Slurm job's, of which `psutil` knows nothing."""
    with suppress(OSError):
        for line in _OWN_GROUPS.read_text("utf-8").splitlines():
            _, controller, group = line.split(":", 2)
            name = "memory.limit_in_bytes" if controller else "memory.max"
            for folder in (Path(group), *Path(group).parents):
                with suppress(OSError, ValueError):  # No limit reads "max".
                    yield int(Path(f"{_GROUPS}/{controller}{folder}/{name}").read_text("utf-8"))


def free_bytes(device: str) -> int:
    """With what this process holds already."""
    if device == "cuda":
        return torch.cuda.mem_get_info()[0] + torch.cuda.memory_reserved()
    free = psutil.virtual_memory().available + psutil.Process().memory_info().rss
    return int(min([free, *_group_limits()]))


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
