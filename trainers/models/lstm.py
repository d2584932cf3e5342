"""The paper's two LSTMs as `transformers` models: one over symbols, one over word vectors."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers
from torch import nn
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForSequenceClassification,
    PreTrainedConfig,
    PreTrainedModel,
    PreTrainedTokenizerFast,
)
from transformers.modeling_outputs import BaseModelOutput, SequenceClassifierOutput

from inductive_bias.errors import InputError
from inductive_bias.trainers.models.layers import pool
from inductive_bias.trainers.models.word_vectors import load_word_vectors

SYMBOLS = 50_000
_PAD, _UNKNOWN = "[PAD]", "[UNK]"
# Clitics come apart as in GloVe's vocabulary: "didn't" is "did" and "n't".
_WORD = r"\w+(?=n't\b)|n't\b|'(?:s|re|ve|ll|d|m)\b|\w+|[^\w\s]"
_MOST_CAPITALS_WHEN_UNCASED = 0.01
# Part of the fingerprint. Raise it when the same config and vectors would give other numbers.
_VERSION = 1


class LstmConfig(PreTrainedConfig):
    model_type = "inductive-bias-lstm"

    vocab_size: int = SYMBOLS + 2
    embedding_size: int = 300
    hidden_size: int = 300
    num_hidden_layers: int = 1
    pad_token_id: int | None = SYMBOLS
    pretrained_vectors: bool = False
    """The embeddings are word vectors from a file: never trained and never redrawn."""

    def __post_init__(self, **kwargs: object) -> None:
        super().__post_init__(**kwargs)  # type: ignore[no-untyped-call]
        if self.num_hidden_layers != 1:
            raise ValueError(f"This LSTM has one layer, not {self.num_hidden_layers}.")


class LstmPreTrainedModel(PreTrainedModel):
    config: LstmConfig
    base_model_prefix = "encoder"
    # The loss is a plain mean, which `Trainer` must scale itself when it accumulates gradients.
    accepts_loss_kwargs = False

    def _init_weights(self, module: nn.Module) -> None:
        """PyTorch's own defaults. `transformers` keeps them from touching loaded weights."""
        drawn = isinstance(module, nn.Embedding) and not self.config.pretrained_vectors
        if drawn or isinstance(module, nn.LSTM | nn.Linear):
            module.reset_parameters()  # type: ignore[operator]

    def reset_parameters(self) -> None:
        """Redraw every weight but pre-trained word vectors, from torch's global seed."""
        self.apply(self._init_weights)


class LstmModel(LstmPreTrainedModel):
    def __init__(self, config: LstmConfig) -> None:
        super().__init__(config)
        shape = config.vocab_size, config.embedding_size
        self.embeddings = (
            nn.Embedding.from_pretrained(torch.zeros(shape), freeze=True)
            if config.pretrained_vectors
            else nn.Embedding(*shape)
        )
        self.lstm = nn.LSTM(config.embedding_size, config.hidden_size, batch_first=True)
        self.post_init()  # type: ignore[no-untyped-call]

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embeddings

    def set_input_embeddings(self, value: nn.Module) -> None:
        self.embeddings = value

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor | None = None,
        output_hidden_states: bool | None = None,
        **kwargs: object,
    ) -> BaseModelOutput:
        embedded = self.embeddings(input_ids)
        if self.config.pretrained_vectors:
            # Loading a checkpoint makes every weight trainable again.
            embedded = embedded.detach()
        real = _real_tokens(input_ids, attention_mask, self.config)
        if real.all():
            states = self.lstm(embedded)[0]
        else:
            # Real tokens go first, so that no state has seen padding, on whichever side it was.
            order = torch.argsort(~real, dim=1, stable=True)[..., None]
            states = self.lstm(embedded.take_along_dim(order, dim=1))[0]
            states = states.take_along_dim(order.argsort(dim=1), dim=1) * real[..., None]
        if output_hidden_states is None:
            output_hidden_states = self.config.output_hidden_states
        layers: Any = (embedded, states) if output_hidden_states else None
        return BaseModelOutput(last_hidden_state=states, hidden_states=layers)


class LstmForSequenceClassification(LstmPreTrainedModel):
    """An MLP on the LSTM's state after the last real token."""

    def __init__(self, config: LstmConfig) -> None:
        super().__init__(config)
        self.encoder = LstmModel(config)
        self.classifier = nn.Sequential(
            nn.Linear(config.hidden_size, config.hidden_size),
            nn.Tanh(),
            nn.Linear(config.hidden_size, config.num_labels or 2),
        )
        self.post_init()  # type: ignore[no-untyped-call]

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        **kwargs: object,
    ) -> SequenceClassifierOutput:
        real = _real_tokens(input_ids, attention_mask, self.config)
        body = self.encoder(input_ids=input_ids, attention_mask=real, **kwargs)
        logits = self.classifier(pool(body.last_hidden_state, real, "last"))
        loss: Any = None if labels is None else nn.functional.cross_entropy(logits.float(), labels)
        return SequenceClassifierOutput(loss=loss, logits=logits, hidden_states=body.hidden_states)


def build_lstm(
    name: str, vectors: str | None = None
) -> tuple[LstmForSequenceClassification, PreTrainedTokenizerFast, str]:
    """A fresh model, its tokenizer, and a fingerprint of its architecture and word vectors."""
    if name == "lstm":
        if vectors is not None:
            raise InputError("lstm learns its own embeddings. Use glove-lstm with --vectors.")
        symbols = [str(symbol) for symbol in range(SYMBOLS)]
        model = LstmForSequenceClassification(LstmConfig())
        return model, _tokenizer(symbols, r"\S+"), _fingerprint(model, symbols)

    listed, matrix = load_word_vectors(vectors)
    kept = [row for row, word in enumerate(listed) if word not in (_PAD, _UNKNOWN)]
    words = [listed[row] for row in kept]
    config = LstmConfig(
        vocab_size=len(words) + 2,
        embedding_size=matrix.shape[1],
        pad_token_id=len(words),
        pretrained_vectors=True,
    )
    model = LstmForSequenceClassification(config)
    # The last two rows, for padding and unknown words, stay zero.
    table = model.encoder.embeddings.weight.detach().numpy()
    matrix.take(kept, axis=0, out=table[: len(words)], mode="clip")
    return model, _tokenizer(words, _WORD), _fingerprint(model, words)


def _real_tokens(
    input_ids: torch.Tensor, attention_mask: torch.Tensor | None, config: LstmConfig
) -> torch.Tensor:
    if attention_mask is not None:
        return attention_mask.bool()
    return input_ids != (-1 if config.pad_token_id is None else config.pad_token_id)


def _tokenizer(words: Sequence[str], pattern: str) -> PreTrainedTokenizerFast:
    vocabulary = {word: index for index, word in enumerate([*words, _PAD, _UNKNOWN])}
    backend = Tokenizer(models.WordLevel(vocabulary, unk_token=_UNKNOWN))
    steps = [normalizers.NFC(), normalizers.Replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")]
    if sum(word != word.lower() for word in words) <= _MOST_CAPITALS_WHEN_UNCASED * len(words):
        steps.append(normalizers.Lowercase())
    backend.normalizer = normalizers.Sequence(steps)
    backend.pre_tokenizer = pre_tokenizers.Split(Regex(pattern), "removed", invert=True)
    return PreTrainedTokenizerFast(
        tokenizer_object=backend,
        pad_token=_PAD,
        unk_token=_UNKNOWN,
        split_special_tokens=True,
        model_input_names=["input_ids", "attention_mask"],
    )


def _fingerprint(model: LstmForSequenceClassification, words: Sequence[str]) -> str:
    config = model.config
    described = [_VERSION, config.embedding_size, config.hidden_size, words]
    digest = hashlib.sha256(json.dumps(described).encode())
    if config.pretrained_vectors:
        digest.update(model.encoder.embeddings.weight.detach().numpy().data)
    return digest.hexdigest()[:20]


AutoConfig.register(LstmConfig.model_type, LstmConfig, exist_ok=True)
AutoModel.register(LstmConfig, LstmModel, exist_ok=True)
AutoModelForSequenceClassification.register(
    LstmConfig, LstmForSequenceClassification, exist_ok=True
)
