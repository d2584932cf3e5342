"""A backward pass on rows that the model is sure of, with and without their vanishing gradients.

python benchmarks/vanishing_gradients.py [MODEL]
"""

import argparse
import time

import torch

from inductive_bias.datasets_scripts.registry import resolve_pairs
from inductive_bias.datasets_scripts.splits import task_splits
from inductive_bias.settings import ModelSettings
from inductive_bias.trainers.encoding import texts_of
from inductive_bias.trainers.models.checkpoints import Checkpoint, quiet_transformers
from inductive_bias.trainers.readout import make_readout
from inductive_bias.trainers.speed.vanishing import drop_vanishing_gradients


def backward_seconds(scores, margin):
    """Every row is made right by `margin` logits."""
    shifted = scores - scores.detach() + torch.tensor([margin, 0.0])
    loss = torch.nn.functional.cross_entropy(shifted, torch.zeros(len(scores), dtype=torch.long))
    started = time.process_time()
    loss.backward()
    return time.process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", nargs="?", default="EleutherAI/pythia-70m")
    checkpoint = Checkpoint(ModelSettings(model=parser.parse_args().model))
    model, (pair,) = checkpoint.fresh(0).model, resolve_pairs(["sva/lexical"])
    readout = make_readout(model, checkpoint.tokenizer, 64)
    rows = readout.encoder.encode(texts_of(task_splits(pair, 0).train[:32]))
    batch = readout.encoder.collate(rows, model.device)
    backward_seconds(readout.scores(model, batch), 1)  # The first pass pays for its memory.
    for margin in (1, 60, 80):
        for dropped in (False, True):
            model.zero_grad()
            scores = readout.scores(model, batch)
            if dropped:
                drop_vanishing_gradients(scores)
            seconds = backward_seconds(scores, margin)
            print(f"margin {margin:>2}, {'dropped' if dropped else 'kept':<8}{seconds:6.2f} s")


if __name__ == "__main__":
    with quiet_transformers():
        main()
