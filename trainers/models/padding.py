"""Does padding change a model's scores? It is tried on the model itself."""

import copy
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import torch
from torch import Tensor, nn

from inductive_bias.trainers.encoding import TextEncoder

Scorer = Callable[[Callable[..., object], dict[str, Tensor]], Tensor]

_SENTENCE = "No pilot who the old doctors admire ever thanks the nurse."
# Tokens to leave out and padding to add. Models that pool by fours are moved at only some lengths.
_TRIALS = ((0, 13), (1, 2), (2, 7), (3, 4))
_FIRST_PLAIN_ID = 5
# Moves are shares of the scores' size. Between these two, float32's rounding could be the cause.
_SURELY_ROUNDING, _SURELY_PADDING = 2e-5, 1e-2
_MOST_WEIGHTS_IN_FLOAT64 = 200_000_000


def _move(scores: Scorer, model: nn.Module, encoder: TextEncoder, on_left: bool) -> float:
    moves, sizes, device = [], [], next(model.parameters()).device
    # Without a trainer's mixed precision, whose rounding would hide the padding.
    bare = partial(type(model).forward, model)
    # A row of one unknown token over and over would hide what attention takes in.
    unknown = encoder.tokenizer.unk_token_id
    (whole,) = encoder.encode([(_SENTENCE,)], checked=False)
    ids = [
        token if unknown != token < encoder.vocabulary else place % len(encoder.tokenizer)
        for place, token in enumerate(whole.ids, start=_FIRST_PLAIN_ID)
    ]
    for left_out, padding in _TRIALS:
        row = whole._replace(
            ids=[ids[0], *ids[1 + left_out :]][: max(2, encoder.max_length - padding)]
        )
        alone = encoder.collate([row], device)
        amount = min(padding, max(1, encoder.max_length - len(row.ids)))
        sides = (amount, 0) if on_left else (0, amount)
        fillers = {"input_ids": encoder.pad_id, "attention_mask": 0}
        padded = {
            name: nn.functional.pad(x, sides, value=fillers[name]) for name, x in alone.items()
        }
        expected = scores(bare, alone)
        moves.append((scores(bare, padded) - expected).abs().max().item())
        sizes.append(expected.abs().max().item())
    return max(moves) / max(*sizes, 1e-30)


@torch.no_grad()
def padding_matters(
    scores: Scorer, model: nn.Module, encoder: TextEncoder, *, on_left: bool
) -> bool:
    was_training = model.training
    model.eval()
    try:
        with torch.random.fork_rng(devices=[]):
            move = _move(scores, model, encoder, on_left)
            if not _SURELY_ROUNDING < move < _SURELY_PADDING:
                return move >= _SURELY_PADDING
            if sum(w.numel() for w in model.parameters()) > _MOST_WEIGHTS_IN_FLOAT64:
                return move > _SURELY_PADDING / 10
            exact = copy.deepcopy(model).cpu().double()
            # Some kernels have no float64. Rows of one length are always safe.
            with suppress(RuntimeError):
                return _move(scores, exact, encoder, on_left) > _SURELY_ROUNDING
            return True
    finally:
        model.train(was_training)
