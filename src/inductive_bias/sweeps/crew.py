"""How many of an experiment's jobs run at once, and how they share the machine."""

import gc
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import cloudpickle
import joblib
import torch

from inductive_bias.datasets_scripts.pairs import Dataset
from inductive_bias.datasets_scripts.registry import BUILT_IN, DATASETS, register_dataset
from inductive_bias.errors import InputError, OperationError
from inductive_bias.records import ModelIdentity
from inductive_bias.sweeps.experiment import Experiment
from inductive_bias.sweeps.progress import Tell
from inductive_bias.sweeps.workers import side_by_side
from inductive_bias.trainers.devices import Team, device_type
from inductive_bias.trainers.memory import free_bytes
from inductive_bias.trainers.methods import METHODS
from inductive_bias.trainers.methods.base import Method
from inductive_bias.trainers.probes import PROBES
from inductive_bias.trainers.probes.base import ProbeKind

Chore = Callable[[Experiment], object]
"""It must pickle, and leave its result in the experiment's folder."""

# The libraries and a pass's activations.
_BYTES_A_PROCESS = 1.2e9
# A weight has an original, and if it trains a copy, a gradient, Adam's two averages and a cast.
_BYTES_A_WEIGHT, _BYTES_A_FROZEN_WEIGHT = 22, 8
_MOST_ON_A_GPU = 4


def _extensions(experiment: Experiment) -> tuple[type[Method], type[ProbeKind]]:
    method, probe = experiment.adaptation.method, experiment.default_probe.kind
    return type(METHODS[method]), type(PROBES[probe])


def _own_datasets(experiment: Experiment) -> list[Dataset]:
    """A job brings its rows, but a saved model's card looks its dataset up."""
    writes_cards = getattr(experiment.settings, "save_models", False)
    return [each for name, each in DATASETS.items() if writes_cards and name not in BUILT_IN]


def _cores() -> int:
    """torch's count follows `OMP_NUM_THREADS`, and joblib's a container's quota."""
    return min(torch.get_num_threads(), int(joblib.cpu_count()))


def jobs_at_once(experiment: Experiment, chores: int) -> int:
    wanted, device = experiment.jobs, device_type()
    if wanted != "auto":
        return max(1, min(int(wanted), chores))
    # A user's code may count on its own process, as a callback that fills a list does.
    modules = {kind.__module__.partition(".")[0] for kind in _extensions(experiment)}
    runs_own_code = experiment.adaptation.trainer or modules != {"inductive_bias"}
    if runs_own_code or _own_datasets(experiment):
        return 1
    if experiment.team.size > 1 or device not in ("cpu", "cuda"):
        return 1
    most = min(_cores(), chores, _MOST_ON_A_GPU if device == "cuda" else chores)
    if most <= 1:
        return 1
    # A probe may fine-tune the whole model, whatever the method.
    adaptations = experiment.adaptation, experiment.default_probe.adaptation
    frozen = all(METHODS[each.method].freezes_body for each in adaptations if each)
    weights = experiment.checkpoint.parameters
    needed = _BYTES_A_PROCESS + weights * (_BYTES_A_FROZEN_WEIGHT if frozen else _BYTES_A_WEIGHT)
    return max(1, min(most, int(min(free_bytes("cpu"), free_bytes(device)) / needed)))


@contextmanager
def share_of_machine(at_once: int) -> Iterator[None]:
    threads, was_frozen = torch.get_num_threads(), gc.get_freeze_count()
    if at_once > 1:
        torch.set_num_threads(max(1, _cores() // at_once))
    if not was_frozen:  # Or the collections of each job walk all of torch and transformers.
        gc.collect()
        gc.freeze()
    try:
        yield
    finally:
        if at_once > 1:
            torch.set_num_threads(threads)
        if not was_frozen:
            gc.unfreeze()


def _set_up(
    again: Callable[..., Experiment],
    identity: ModelIdentity,
    extensions: tuple[type[Method], type[ProbeKind]],
    datasets: Sequence[Dataset],
    threads: int,
    tell: Tell,
) -> Experiment:
    METHODS.register(extensions[0])
    PROBES.register(extensions[1])
    for dataset in datasets:
        register_dataset(dataset)
    torch.set_num_threads(threads)
    experiment = again(team=Team(rank=1, size=2))
    if experiment.checkpoint.identity != identity:
        raise OperationError("The model changed after its jobs were named.")
    experiment.tell = tell
    gc.freeze()
    return experiment


def do_chores(experiment: Experiment, chores: Sequence[Chore], finished: int = 0) -> None:
    """The finished ones count too, so that a resumed job has the threads of an unbroken one."""
    if not chores:
        return
    at_once = jobs_at_once(experiment, len(chores) + finished)
    workers, setup = min(at_once, len(chores)) - 1, b""
    with share_of_machine(at_once):
        threads = torch.get_num_threads()
        own = _extensions(experiment), _own_datasets(experiment)
        about = experiment.checkpoint.identity, *own, threads
        try:
            if workers:
                setup = cloudpickle.dumps(partial(_set_up, experiment.again, *about))
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(
                "Your trainer, method, probe or dataset cannot be sent to another process "
                f"({error}). Set --jobs to 1."
            ) from None
        variables = {"OMP_NUM_THREADS": str(threads)}
        side_by_side(chores, experiment, setup, workers, variables, experiment.tell)
