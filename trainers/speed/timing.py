"""A stopwatch for choices that are made by measurement."""

import time
from collections.abc import Callable
from itertools import pairwise

import torch

from inductive_bias.trainers.devices import device_type

_COARSE_TICK_SECONDS = 1e-4


def _counts_finely(clock: Callable[[], float]) -> bool:
    """On Windows a thread's clock ticks every 15.6 ms, though it reports a finer resolution."""
    readings = [clock()]
    while len(readings) < 4:
        if (now := clock()) != readings[-1]:
            readings.append(now)
    return min(later - earlier for earlier, later in pairwise(readings)) < _COARSE_TICK_SECONDS


def least_seconds(work: Callable[[], object], repeats: int) -> float:
    """The least of several tries. On a CPU this thread's own time, which others cannot inflate."""
    on_cpu, times = device_type() == "cpu", []
    clock = time.thread_time if on_cpu and _counts_finely(time.thread_time) else time.perf_counter
    for _ in range(repeats):
        started = clock()
        work()
        if not on_cpu:
            torch.accelerator.synchronize()
        times.append(clock() - started)
    return max(min(times), 1e-9)
