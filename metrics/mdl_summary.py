"""What `mdl_probe` returns: the code length over seeds, and the measures that follow from it."""

import math
from numbers import Integral, Real
from typing import Any

from numpy.typing import ArrayLike

from .calibration import Floats
from .code_length import mean_code_length
from .intervals import mean_interval
from .probes import code_length_with, label_code_length, probe_named


def check_settings(probe: str, seed: int, num_seeds: int, epsilon: float) -> None:
    probe_named(probe)
    for name, value, least in (("seed", seed, 0), ("num_seeds", num_seeds, 1)):
        if not isinstance(value, Integral) or value < least:
            raise ValueError(f"{name} must be a whole number, at least {least}, not {value!r}.")
    if not isinstance(epsilon, Real) or not 0 < epsilon < math.inf:
        raise ValueError(f"epsilon must be a positive number of bits a row, not {epsilon!r}.")


def summarise(
    features: Floats, labels: ArrayLike, probe: str, seed: int, num_seeds: int, epsilon: float
) -> dict[str, Any]:
    seeds = range(seed, seed + num_seeds)
    codes = [code_length_with(probe_named(probe), features, labels, each) for each in seeds]
    code = mean_code_length(codes)
    label_code = mean_code_length([label_code_length(labels, seed=each) for each in seeds])
    by_seed = [each.bits for each in codes]
    surplus, needed = code.surplus_bits(epsilon), code.sample_complexity(epsilon)
    reached = needed is not None
    return {
        "mdl": code.bits,
        "uniform_code_length": code.uniform_bits,
        "label_code_length": label_code.bits,
        "compression": code.compression,
        "accuracy": code.accuracy,
        "mdl_by_seed": by_seed,
        "mdl_interval": [max(end, 0.0) for end in mean_interval(by_seed)]
        if num_seeds > 1
        else None,
        "epsilon": float(epsilon),
        "epsilon_reached": reached,
        # A bound is text, so that it cannot be averaged or plotted as if it were the value.
        "surplus_description_length": surplus if reached else f"> {math.floor(surplus * 10) / 10}",
        "epsilon_sample_complexity": needed if reached else f"> {code.blocks[-1].start}",
        "blocks": [
            {
                "start": block.start,
                "end": block.end,
                "bits": block.bits,
                "bits_per_row": block.bits_per_row,
                "accuracy": block.accuracy,
            }
            for block in code.blocks
        ],
    }
