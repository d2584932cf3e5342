"""Find out on the model itself which positions its scores need, and check that they are enough."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace

import torch
from torch import Tensor, nn

from inductive_bias.trainers.scorer import Scorer
from inductive_bias.trainers.speed.kernels import fastest_kernels
from inductive_bias.trainers.speed.linears import Linears, Needs, large_layers, shape_of

_TEXTS = [
    ("No pilot who the old doctors admire ever thanks the nurse.",),
    ("She sang",),
    ("Some aunts of the mayor bought bread!",),
]
# As a share of the scores' size.
_ROUNDING = 1e-3
# `InputError` is among them: a tokenizer may not suit these texts.
_FAILURES = (RuntimeError, ValueError, TypeError, LookupError)


def _needs(
    outputs: list[Tensor], gradients: Mapping[Tensor, Tensor | None], is_token: Tensor
) -> Needs:
    if not outputs or any(output.shape[:-1] != is_token.shape for output in outputs):
        return Needs.ALL
    reached = torch.zeros_like(is_token)
    for output in outputs:
        if (gradient := gradients[output]) is not None:
            reached |= (gradient != 0).any(dim=-1)
    narrow = (needs for needs in (Needs.FIRST, Needs.LAST) if reached.equal(needs.mask(is_token)))
    return next(narrow, Needs.TOKENS)


@torch.enable_grad()
def _trace(scorer: Scorer, layers: Mapping[str, nn.Module]) -> dict[str, Needs]:
    """A gradient of NaN also passes the weights that are zero for now, as an adapter's are."""
    encoder, outputs = scorer.readout.encoder, defaultdict(list)
    rows = scorer.encode(_TEXTS[:1] * 3 if encoder.equal_lengths else _TEXTS)
    batch = encoder.collate(rows, scorer.device)

    def keep(layer: nn.Module, _: object, output: Tensor) -> Tensor:
        outputs[layer].append(output.requires_grad_())
        return output.clone()

    with ExitStack() as hooks:
        for layer in layers.values():
            hooks.enter_context(layer.register_forward_hook(keep, prepend=True))
        scores = scorer.readout.scores(scorer.model, batch)
    every = [output for each in outputs.values() for output in each]
    found = torch.autograd.grad(
        scores, every, torch.full_like(scores, torch.nan), allow_unused=True
    )
    gradients, is_token = dict(zip(every, found, strict=True)), batch["attention_mask"].bool()
    return {name: _needs(outputs[layer], gradients, is_token) for name, layer in layers.items()}


def steered_shapes(scorer: Scorer) -> list[tuple[int, int]]:
    """None on an accelerator, where a step's time is Python's and steering would add to it."""
    layers = large_layers(scorer.model).values() if scorer.device.type == "cpu" else ()
    return list(map(shape_of, layers))


def steering(scorer: Scorer, needs: Mapping[str, Needs], kernels: str) -> Scorer:
    layers = {scorer.model.get_submodule(name): each for name, each in needs.items()}
    return replace(scorer, linears=Linears(layers, kernels))


def checked_needs(scorer: Scorer, kernels: str) -> dict[str, Needs]:
    """The fewest positions that give the same scores. Empty if the layers are best left alone."""
    layers = large_layers(scorer.model)
    was_training, attempts = scorer.model.training, [dict.fromkeys(layers, Needs.ALL)]
    with ExitStack() as stack, torch.random.fork_rng(devices=[]), suppress(*_FAILURES):
        stack.callback(scorer.model.train, was_training)
        expected = scorer.logits(_TEXTS)
        with suppress(*_FAILURES):
            attempts.insert(0, _trace(scorer, layers))
        for needs in attempts:
            moved = steering(scorer, needs, kernels).logits(_TEXTS) - expected
            if moved.abs().max() <= _ROUNDING * expected.abs().max():
                return needs
    return {}


def measured_afresh(scorer: Scorer) -> Scorer:
    """For a model that only answers, where no folder keeps the choice of kernels."""
    if not (shapes := steered_shapes(scorer)):
        return scorer
    kernels = fastest_kernels(shapes)
    return steering(scorer, checked_needs(replace(scorer, in_bf16=False), kernels), kernels)
