"""How a model's output becomes the scores of the classes: by a head, or by label words."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from inductive_bias.errors import InputError
from inductive_bias.trainers.encoding import TextEncoder
from inductive_bias.trainers.models.layers import input_embeddings, text_config
from inductive_bias.trainers.models.padding import padding_matters
from inductive_bias.trainers.models.sources import named_failure

ANSWER_CUE = "\nAnswer:"


def token_limit(model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, wanted: int) -> int:
    config = text_config(model.config)
    positions = getattr(config, "max_position_embeddings", None) or getattr(
        config, "max_seq_len", 0
    )
    # RoBERTa's kin count their positions from past the padding's id.
    modules = model.modules() if isinstance(model, nn.Module) else ()
    tables = (m for m in modules if getattr(m, "num_embeddings", None) == positions)
    spent = max([2, *((getattr(table, "padding_idx", None) or 0) + 1 for table in tables)])
    room = positions - spent if positions > spent else wanted
    return int(min(wanted, tokenizer.model_max_length, room))


def logits_of(output: tuple[Tensor, ...] | Mapping[str, Tensor]) -> Tensor:
    if isinstance(output, Mapping):
        return output["logits"]
    # A model that is given labels puts its loss first.
    return output[1] if output[0].ndim == 0 else output[0]


def _logits(output: tuple[Tensor, ...] | Mapping[str, Tensor]) -> Tensor:
    return logits_of(output).float()


class Readout:
    """Reads a sequence classifier's head."""

    label_ids: Sequence[int] = ()
    """Where the classes are among the scores, if there are other scores."""

    def __init__(self, encoder: TextEncoder) -> None:
        self.encoder, self._padding_checked = encoder, False

    def check_padding(self, model: nn.Module) -> None:
        """From now on, batch only rows of one length if padding changes this model's scores."""
        if not self._padding_checked:
            with named_failure(f"{type(model).__name__} cannot read text alone"):
                matters = padding_matters(self.scores, model, self.encoder, on_left=False)
            self.encoder.equal_lengths, self._padding_checked = matters, True

    def scores(self, model: Callable[..., Any], batch: dict[str, Tensor]) -> Tensor:
        return _logits(model(**batch))

    def pads_left(self, model: nn.Module) -> bool:
        """For whole batches, which cannot do without padding."""
        self.check_padding(model)
        if not self.encoder.equal_lengths:
            return False
        if padding_matters(self.scores, model, self.encoder, on_left=True):
            raise InputError(
                "Padding on either side changes this model's scores. Use the built-in trainer of "
                "`ib run`, which batches rows of equal length, or batches of one row."
            )
        return True


class LabelWordReadout(Readout):
    """Reads a language model's next token. Training is against the whole vocabulary."""

    def __init__(self, encoder: TextEncoder, model: PreTrainedModel, words: Sequence[str]) -> None:
        super().__init__(encoder)
        config, tokenizer = model.config, encoder.tokenizer
        self._start = None
        if config.is_encoder_decoder:
            self._start = getattr(config, "decoder_start_token_id", None)
            self._start = encoder.pad_id if self._start is None else self._start
        self._can_skip_positions = "logits_to_keep" in inspect.signature(model.forward).parameters
        lead = "" if config.is_encoder_decoder else " "
        tokens = [tokenizer.encode(lead + word, add_special_tokens=False) for word in words]
        for word, ids in zip(words, tokens, strict=True):
            if len(ids) != 1 or ids[0] == tokenizer.unk_token_id or tokens[0] == tokens[1]:
                raise InputError(
                    f"The label word {word!r} is not one token of its own for this model. "
                    "Choose two common words with --label-words."
                )
        self.label_ids = [ids[0] for ids in tokens]

    def scores(self, model: Callable[..., Any], batch: dict[str, Tensor]) -> Tensor:
        ids, mask = batch["input_ids"], batch["attention_mask"]
        inputs = {"input_ids": ids, "attention_mask": mask, "use_cache": False}
        if self._start is not None:
            start = torch.full_like(ids[:, :1], self._start)
            return _logits(model(**inputs, decoder_input_ids=start))[:, 0]
        last = mask.sum(dim=1) - 1
        if self._can_skip_positions:
            inputs["logits_to_keep"], last = last.unique(return_inverse=True)
        return _logits(model(**inputs))[torch.arange(len(ids)), last]


def make_readout(
    model: PreTrainedModel,
    tokenizer: PreTrainedTokenizerBase,
    max_length: int,
    label_words: Sequence[str] | None = None,
) -> Readout:
    limit, config = token_limit(model, tokenizer, max_length), text_config(model.config)
    vocabulary = getattr(input_embeddings(model), "num_embeddings", math.inf)
    if label_words is not None:
        cue = "" if model.config.is_encoder_decoder else ANSWER_CUE
        encoder = TextEncoder(tokenizer, limit, cue, vocabulary)
        return LabelWordReadout(encoder, model, label_words)
    has_types = getattr(config, "type_vocab_size", None) != 1
    encoder = TextEncoder(tokenizer, limit, "", vocabulary, has_types)
    # A decoder's head finds each row's last token by this id, so it must be the one we pad with.
    # `Trainer` copies the tokenizer's into the config.
    if tokenizer.pad_token_id is not None and tokenizer.pad_token_id != encoder.pad_id:
        tokenizer.pad_token = tokenizer.convert_ids_to_tokens(encoder.pad_id)
    for each in (config, model.config.get_text_config()):
        each.pad_token_id = encoder.pad_id
        if hasattr(each, "use_cache"):
            each.use_cache = False
    return Readout(encoder)
