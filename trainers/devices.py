"""The device, the precision, and this process's place among those of `accelerate launch`."""

import atexit
import gc
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

import torch
from accelerate import PartialState
from accelerate.utils import broadcast_object_list, str_to_bool
from transformers import TrainingArguments

from inductive_bias.errors import InputError
from inductive_bias.launcher import RANK_VARIABLES, SIZE_VARIABLES, launcher_rank, launcher_size

_Value = TypeVar("_Value")


def device_type() -> str:
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    if accelerator is None or str_to_bool(os.environ.get("ACCELERATE_USE_CPU", "false")):
        return "cpu"
    return accelerator.type


def device_name() -> str:
    return torch.cuda.get_device_name() if device_type() == "cuda" else device_type()


def machine_kind() -> tuple[str, ...]:
    """Machines of one kind prefer the same kernels."""
    return str(
        torch.cpu.get_capabilities().get("cpu_name")
    ), torch.backends.cpu.get_cpu_capability()


def refuse_sharding(args: TrainingArguments | None = None) -> None:
    """Scoring and saving read the weights whole."""
    for name, variable in (
        ("fsdp", "ACCELERATE_USE_FSDP"),
        ("deepspeed", "ACCELERATE_USE_DEEPSPEED"),
        ("parallelism_config", "ACCELERATE_USE_PARALLELISM_CONFIG"),
    ):
        if getattr(args, name, None) or str_to_bool(os.environ.get(variable, "false")):
            raise InputError(
                f"{name} shards a model's weights, which inductive-bias reads whole. Launch "
                "without it. For a large model, use LoRA and gradient checkpointing."
            )


def _leave_group() -> None:
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        # The group's threads end only with its last user, which may be a finished trainer.
        release_memory()
        torch.distributed.destroy_process_group()


def leave_group_at_exit() -> None:
    """A group's worker thread that still frees a tensor while Python shuts down aborts it."""
    atexit.unregister(_leave_group)
    atexit.register(_leave_group)


def release_memory() -> None:
    """A trainer holds its model in reference cycles, which only a collection frees."""
    gc.collect()


@dataclass(frozen=True)
class Team:
    rank: int = 0
    size: int = 1
    data_parallel: bool = False

    @property
    def is_main(self) -> bool:
        return self.rank == 0

    @property
    def writes(self) -> bool:
        return self.is_main or not self.data_parallel

    def agree(self, value: _Value) -> _Value:
        """The main process's value, where all processes work on one job."""
        shared: list[_Value] = broadcast_object_list([value]) if self.data_parallel else [value]
        return shared[0]


@contextmanager
def _environment(changes: dict[str, str | None]) -> Iterator[None]:
    def apply(values: dict[str, str | None]) -> None:
        for name, value in values.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value

    before = {name: os.environ.get(name) for name in changes}
    apply(changes)
    try:
        yield
    finally:
        apply(before)


@contextmanager
def _deterministic(*, warn_only: bool) -> Iterator[None]:
    mode, benchmark = torch.get_deterministic_debug_mode(), torch.backends.cudnn.benchmark
    workspace = os.environ.get("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    torch.use_deterministic_algorithms(True, warn_only=warn_only)
    torch.backends.cudnn.benchmark = False
    try:
        with _environment({"CUBLAS_WORKSPACE_CONFIG": workspace}):
            yield
    finally:
        torch.use_deterministic_algorithms(mode > 0, warn_only=mode == 1)
        torch.backends.cudnn.benchmark = benchmark


def repeatably(work: Callable[[], _Value]) -> _Value:
    """On CUDA a seed gives the same numbers only with deterministic algorithms.

    `work` starts afresh if the model needs an operation that has none. Only warning from the start
    would not do: attention then keeps its unrepeatable kernel.
    """
    if device_type() != "cuda":
        return work()
    try:
        with _deterministic(warn_only=False):
            return work()
    except RuntimeError as error:
        if "use_deterministic_algorithms" not in str(error):
            raise
    with _deterministic(warn_only=True):
        return work()


@contextmanager
def launched_team(data_parallel: bool) -> Iterator[Team]:
    refuse_sharding()
    size = launcher_size()
    team = Team(launcher_rank(), size, data_parallel and size > 1)
    # The precision is part of a record's key, so the launcher's config must not change it.
    changes: dict[str, str | None] = {"ACCELERATE_MIXED_PRECISION": None}
    if size > 1 and not team.data_parallel:
        # Hide the launcher, or each `Trainer` would wait for the others to join its job.
        changes |= dict.fromkeys((*RANK_VARIABLES, *SIZE_VARIABLES, "LOCAL_RANK"))
        if gpus := torch.cuda.device_count():
            visible = os.environ.get("CUDA_VISIBLE_DEVICES")
            names = visible.split(",") if visible else [str(gpu) for gpu in range(gpus)]
            local_rank = int(os.environ.get("LOCAL_RANK", team.rank))
            changes["CUDA_VISIBLE_DEVICES"] = names[local_rank % gpus]
    with _environment(changes):
        if team.data_parallel:
            PartialState(cpu=device_type() == "cpu")
            leave_group_at_exit()
        yield team
