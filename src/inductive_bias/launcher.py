"""This process's place among those that `accelerate launch` started."""

import os

# For torchrun, MPICH, Open MPI and MVAPICH.
RANK_VARIABLES = ("RANK", "PMI_RANK", "OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK")
SIZE_VARIABLES = ("WORLD_SIZE", "PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE")


def _first(names: tuple[str, ...], default: int) -> int:
    return next((int(os.environ[name]) for name in names if os.environ.get(name)), default)


def launcher_size() -> int:
    return _first(SIZE_VARIABLES, 1)


def launcher_rank() -> int:
    return _first(RANK_VARIABLES, 0) if launcher_size() > 1 else 0
