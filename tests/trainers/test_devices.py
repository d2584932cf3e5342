"""The choices made for a GPU, with torch's answers about the hardware faked."""

import os

import pytest
import torch

from inductive_bias.errors import InputError
from inductive_bias.trainers.devices import device_type, launched_team
from inductive_bias.trainers.precision import measure_precision, require_support


@pytest.fixture
def gpus(monkeypatch):
    def pretend(bf16=True):
        monkeypatch.delenv("ACCELERATE_USE_CPU", raising=False)
        cuda = torch.device("cuda")
        monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: cuda)
        monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: bf16)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)

    return pretend


def test_a_gpu_is_used_unless_the_cpu_is_asked_for(gpus, monkeypatch):
    gpus()
    assert device_type() == "cuda"
    monkeypatch.setenv("ACCELERATE_USE_CPU", "true")
    assert device_type() == "cpu"


def test_an_older_gpu_stays_in_fp32(gpus):
    gpus(bf16=False)
    assert measure_precision(None, []) == ("fp32", "this hardware has no fast bf16")
    with pytest.raises(InputError, match="no bf16"):
        require_support("bf16")


def test_each_launched_process_sees_only_its_own_gpu(gpus, monkeypatch):
    gpus()
    launcher = {"WORLD_SIZE": "2", "RANK": "1", "LOCAL_RANK": "1", "CUDA_VISIBLE_DEVICES": "4,6"}
    for name, value in launcher.items():
        monkeypatch.setenv(name, value)
    with launched_team(data_parallel=False) as team:
        assert (team.rank, os.environ["CUDA_VISIBLE_DEVICES"]) == (1, "6")
    assert launcher.items() <= os.environ.items()
