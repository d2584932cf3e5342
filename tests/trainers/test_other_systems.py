"""Rules of devices and systems that the tests do not run on, each imitated."""

import errno
import itertools
import os
import re
import shlex
import sys
import time
from contextlib import nullcontext

import pytest
import torch

from inductive_bias import OperationError
from inductive_bias.datasets_scripts.registry import PAIRS
from inductive_bias.datasets_scripts.splits import task_splits
from inductive_bias.shell import shell_command
from inductive_bias.trainers import devices, precision, runner
from inductive_bias.trainers.memory import memory_errors_explained


def test_cudnn_has_no_backward_pass_for_an_lstm_in_eval_mode(experiment, monkeypatch):
    def refuse(_):
        raise RuntimeError("cudnn RNN backward can only be called in training mode")

    def as_cudnn(lstm, _, output):
        states = output[0] if isinstance(output[0], torch.Tensor) else output[0].data
        for tensor in (states, *output[1]) if states.requires_grad and not lstm.training else ():
            tensor.register_hook(refuse)

    built = experiment(model="lstm", precision="fp32")
    scorer = built.scorer()
    model = scorer.model
    (lstm,) = (module for module in model.modules() if isinstance(module, torch.nn.LSTM))
    lstm.register_forward_hook(as_cudnn)
    monkeypatch.setattr(precision, "_multiplies_faster_in_bf16", lambda: True)
    monkeypatch.setattr(precision, "least_seconds", lambda work, _: 0.001)
    rows = task_splits(
        PAIRS["toy/contains_1"], 0, train_rows=8, validation_rows=2, test_rows=2
    ).train
    assert "too small" in precision.measure_precision(scorer, rows).reason


def test_mps_runs_out_of_memory_with_a_plain_error():
    with pytest.raises(OperationError, match="Out of memory"), memory_errors_explained():
        raise RuntimeError("MPS backend out of memory (MPS allocated: 17.9 GB)")
    with pytest.raises(RuntimeError, match="shapes"), memory_errors_explained():
        raise RuntimeError("shapes cannot be multiplied")


@pytest.mark.parametrize(("has_kernel", "modes"), [(True, [2]), (False, [2, 1])])
def test_a_job_on_cuda_uses_deterministic_algorithms(
    experiment, splits, monkeypatch, has_kernel, modes
):
    built, finetune, seen = experiment(epochs=1, precision="fp32"), runner.finetune, []

    def as_cuda(*arguments):
        seen.append(torch.get_deterministic_debug_mode())
        assert os.environ["CUBLAS_WORKSPACE_CONFIG"]
        if not has_kernel:
            torch.zeros(2).put_(torch.tensor([0]), torch.ones(1))  # It has none on any device.
        return finetune(*arguments)

    job = built.job(splits)
    expected = built.runner.finetune(job, splits)[0].result
    monkeypatch.setattr(runner, "finetune", as_cuda)
    monkeypatch.setattr(devices, "device_type", lambda: "cuda")
    monkeypatch.setattr(runner, "device_name", lambda: "imitated")
    with nullcontext() if has_kernel else pytest.warns(UserWarning, match="deterministic"):
        assert built.runner.finetune(job, splits)[0].result.test == expected.test
    assert (seen, torch.get_deterministic_debug_mode()) == (modes, 0)


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_file_system_without_locks_still_runs(experiment, splits, monkeypatch, code):
    refused = []

    def no_locks(*_):
        refused.append(code)
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", no_locks)
    built = experiment(epochs=1, write_card=lambda *_: None)
    record = built.finetune("p", "1", 0.25, splits, 0)
    assert built.finished(record.job) == record
    assert refused


def test_a_thread_clock_that_ticks_every_16_ms_is_not_used(monkeypatch):
    calls, seconds = itertools.count(), itertools.count(step=0.003)
    monkeypatch.setattr(time, "thread_time", lambda: next(calls) // 50 * 0.0156)
    monkeypatch.setattr(time, "perf_counter", lambda: next(seconds))
    assert precision.least_seconds(lambda: None, 3) == pytest.approx(0.003)
    monkeypatch.setattr(time, "thread_time", lambda: next(calls) * 1e-6)
    assert precision.least_seconds(lambda: None, 3) == pytest.approx(1e-6)


def as_windows_reads(line):
    """cmd.exe's escapes and operators, and then the C runtime's rules for quotes."""
    passed, quoted, letters = "", False, iter(line)
    for letter in letters:
        assert letter != "%"
        assert quoted or letter not in "<>|&"
        quoted ^= letter == '"'
        passed += next(letters) if letter == "^" and not quoted else letter
    words, quoted = [""], False
    for slashes, mark in re.findall(r'(\\*)(""|.|$)', passed):
        if not mark.startswith('"'):
            words[-1] += slashes + mark * (quoted or mark != " ")
            words += [""] * (mark == " " and not quoted)
        else:
            assert len(slashes) % 2 == 0
            words[-1] += slashes[::2] + '"' * (mark == '""' and quoted)
            quoted ^= mark == '"'
    return words


def test_printed_commands_survive_cmd_exe(monkeypatch):
    words = [
        "length>20",
        "word:far from",
        "C:\\my results\\",
        'a "b" & c',
        "50%=%PATH%",
        "a,b",
        "x",
    ]
    assert shlex.split(shell_command(words)) == words
    monkeypatch.setattr(sys, "platform", "win32")
    assert as_windows_reads(shell_command(words)) == words
    assert shell_command(words[:2]) == '"length>20" "word:far from"'
