"""A forward and backward pass in fp32 with MKL and with oneDNN: its time, and its rounding error.

OMP_NUM_THREADS=1 python benchmarks/onednn_step.py [MODEL]
"""

import argparse
import time
from contextlib import nullcontext
from statistics import median

import torch
from onednn_products import OneDnnProducts

from inductive_bias.datasets_scripts.registry import resolve_pairs
from inductive_bias.datasets_scripts.splits import task_splits
from inductive_bias.settings import ModelSettings
from inductive_bias.trainers.encoding import texts_of
from inductive_bias.trainers.models.checkpoints import Checkpoint, quiet_transformers
from inductive_bias.trainers.readout import make_readout

ROWS, REPEATS = 32, 5


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", nargs="?", default="FacebookAI/roberta-base")
    checkpoint = Checkpoint(ModelSettings(model=parser.parse_args().model))
    model, (pair,) = checkpoint.fresh(0).model.eval(), resolve_pairs(["gap/lexical"])
    readout = make_readout(model, checkpoint.tokenizer, 64)
    rows = readout.encoder.encode(texts_of(task_splits(pair, 0).train[:ROWS]))
    batch, labels = readout.encoder.collate(rows, model.device), torch.arange(ROWS) % 2

    def seconds_of_a_pass():
        model.zero_grad()
        started = time.process_time()
        torch.nn.functional.cross_entropy(readout.scores(model, batch), labels).backward()
        return time.process_time() - started

    def gradient():
        parts = [weight.grad.flatten() for weight in model.parameters() if weight.grad is not None]
        return torch.cat(parts).double()

    measured = {}
    for library, mode in {"MKL": nullcontext, "oneDNN": OneDnnProducts}.items():
        with mode():
            measured[library] = median(seconds_of_a_pass() for _ in range(REPEATS)), gradient()
    model.double()
    seconds_of_a_pass()
    exact = gradient()
    for library, (seconds, found) in measured.items():
        error = (found - exact).norm() / exact.norm()
        print(f"{library:<8}{seconds:6.2f} s, gradient {error:.1e} from fp64's")


if __name__ == "__main__":
    with quiet_transformers():
        main()
