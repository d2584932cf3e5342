"""The `evaluate` module `mdl_probe`: the online code length of labels given features."""

import math
from numbers import Integral, Real
from typing import Any

import datasets
import evaluate
import numpy as np
from numpy.typing import ArrayLike

# `evaluate` copies only the files that this script names itself, each on a line `from .x import`.
# So every file that the others need is named here, and none may import `inductive_bias`.
# It reads a comment at the end of an import as an address, so the exemption stands here.
# ruff: noqa: F401
from .arrays import as_features, check_lengths, label_names
from .calibration import Floats
from .code_length import mean_code_length
from .intervals import mean_interval
from .linear_probe import fit_linear
from .mlp_probe import fit_mlp
from .probes import code_length_with, label_code_length, probe_named

_OF_A_BLOCK = ("start", "end", "bits", "bits_per_row", "accuracy")
DESCRIPTION = (
    "Minimum description length (MDL) probing: the bits that it takes to send labels to someone "
    "who already has the features, by the online code. Lower means easier to extract."
)

_INPUTS = """
Args:
    predictions: the features, rows by dimensions, as lists, a numpy array or a torch tensor.
    references: one label for each row, as strings or numbers, in at least two classes.
    probe: "linear" (the default) or "mlp".
    seed: decides the order in which rows are sent (default 0).
    num_seeds: average over this many seeds, counting up from `seed` (default 1).
    epsilon: the loss that counts as learned, in bits a row (default 0.1).
Returns:
    mdl, uniform_code_length, label_code_length: bits with the features, with nothing, and with
        the class frequencies alone.
    compression: uniform_code_length / mdl.
    accuracy: on the last block.
    mdl_by_seed, mdl_interval: each seed's bits, and the 95% interval of their mean (None for
        one seed).
    surplus_description_length, epsilon_sample_complexity: bits and rows, or text such as
        "> 1000" when epsilon_reached is False.
    blocks: start, end, bits, bits_per_row and accuracy of each block.
"""

CITATION = """@inproceedings{voita2020information,
  title = {Information-Theoretic Probing with Minimum Description Length},
  author = {Voita, Elena and Titov, Ivan},
  booktitle = {EMNLP},
  year = {2020}
}
@inproceedings{lovering2021predicting,
  title = {Predicting Inductive Biases of Pre-Trained Models},
  author = {Lovering, Charles and Jha, Rohan and Linzen, Tal and Pavlick, Ellie},
  booktitle = {ICLR},
  year = {2021}
}"""


class MdlProbe(evaluate.Metric):  # type: ignore[misc]
    def _info(self) -> Any:
        # A row is stored as its raw bytes: `evaluate` would handle a list one float at a time.
        stored = {"predictions": datasets.Value("binary"), "references": datasets.Value("string")}
        return evaluate.MetricInfo(
            description=DESCRIPTION,
            citation=CITATION,
            inputs_description=_INPUTS,
            features=datasets.Features(stored),
            license="apache-2.0",
        )

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Add the features and the label of one row."""
        self.add_batch(predictions=[prediction], references=[reference])

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add rows for the next `compute`. A batch that is refused leaves earlier ones in place."""
        if predictions is None or references is None:
            raise ValueError("Give both predictions (the features) and references (the labels).")
        features, labels = as_features(predictions), label_names(references)
        check_lengths(len(features), len(labels))
        kind = features.dtype.char.encode()
        super().add_batch(predictions=[kind + row.tobytes() for row in features], references=labels)

    def compute(
        self,
        *,
        predictions: Any = None,
        references: Any = None,
        probe: str = "linear",
        seed: int = 0,
        num_seeds: int = 1,
        epsilon: float = 0.1,
    ) -> dict[str, Any] | None:
        """Code the rows given here and those added before. Only process 0 gets the result."""
        _check_settings(probe, seed, num_seeds, epsilon)
        if predictions is None and references is None:
            # A process that got no rows must still meet the others.
            predictions, references = [], []
        gathered = super().compute(predictions=predictions, references=references)
        if gathered is None:
            return None
        features = _unpack(gathered.pop("predictions"))
        return _summarise(features, gathered["references"], probe, seed, num_seeds, epsilon)

    def _compute(self, predictions: list[bytes], references: list[str]) -> dict[str, Any]:
        # The work is done after `evaluate` has let go of its files: an error raised in here
        # would leave them locked.
        return {"predictions": predictions, "references": references}


def _check_settings(probe: str, seed: int, num_seeds: int, epsilon: float) -> None:
    probe_named(probe)
    for name, value, least in (("seed", seed, 0), ("num_seeds", num_seeds, 1)):
        if not isinstance(value, Integral) or value < least:
            raise ValueError(f"{name} must be a whole number, at least {least}, not {value!r}.")
    if not isinstance(epsilon, Real) or not 0 < epsilon < math.inf:
        raise ValueError(f"epsilon must be a positive number of bits a row, not {epsilon!r}.")


def _summarise(
    features: Floats, labels: ArrayLike, probe: str, seed: int, num_seeds: int, epsilon: float
) -> dict[str, Any]:
    seeds = range(seed, seed + num_seeds)
    codes = [code_length_with(probe_named(probe), features, labels, each) for each in seeds]
    code = mean_code_length(codes)
    label_code = mean_code_length([label_code_length(labels, seed=each) for each in seeds])
    by_seed = [each.bits for each in codes]
    interval = [max(end, 0.0) for end in mean_interval(by_seed)] if num_seeds > 1 else None
    surplus, needed = code.surplus_bits(epsilon), code.sample_complexity(epsilon)
    reached = needed is not None
    return {
        "mdl": code.bits,
        "uniform_code_length": code.uniform_bits,
        "label_code_length": label_code.bits,
        "compression": code.compression,
        "accuracy": code.accuracy,
        "mdl_by_seed": by_seed,
        "mdl_interval": interval,
        "epsilon": float(epsilon),
        "epsilon_reached": reached,
        # A bound is text, so that it cannot be averaged or plotted as if it were the value.
        "surplus_description_length": surplus if reached else f"> {math.floor(surplus * 10) / 10}",
        "epsilon_sample_complexity": needed if reached else f"> {code.blocks[-1].start}",
        "blocks": [{name: getattr(block, name) for name in _OF_A_BLOCK} for block in code.blocks],
    }


def _unpack(stored: list[bytes]) -> Floats:
    if not stored:
        raise ValueError("There are no rows. Pass predictions and references, or call add_batch.")
    rows = [np.frombuffer(row, dtype=chr(row[0]), offset=1) for row in stored]
    widths = sorted({len(row) for row in rows})
    if len(widths) > 1:
        raise ValueError(f"Every row needs the same number of features, but batches had {widths}.")
    return np.stack(rows)
