"""A linear head on pooled states: for an encoder-decoder's encoder, as the paper has it for T5,
and for any model that has no classifier of its own."""

from dataclasses import field
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import (
    MODEL_FOR_CAUSAL_LM_MAPPING,
    MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING,
    MODEL_FOR_MASKED_LM_MAPPING,
    MODEL_MAPPING,
    AutoConfig,
    AutoModel,
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    AutoModelForSequenceClassification,
    PreTrainedConfig,
    PreTrainedModel,
)
from transformers.modeling_outputs import SequenceClassifierOutput

from inductive_bias.trainers.models.layers import pool, sample_batch, text_config


def is_causal(config: PreTrainedConfig) -> bool:
    kind = type(config)
    generates = kind in MODEL_FOR_CAUSAL_LM_MAPPING or kind in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
    own_code = "AutoModelForCausalLM" in (getattr(config, "auto_map", None) or {})
    return own_code or (generates and kind not in MODEL_FOR_MASKED_LM_MAPPING)


def body_class(config: PreTrainedConfig) -> Any:
    """A few architectures load only with their language-model head."""
    if type(config) in MODEL_MAPPING or "AutoModel" in (getattr(config, "auto_map", None) or {}):
        return AutoModel
    return AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM


class EncoderClassifierConfig(PreTrainedConfig):
    model_type = "ib_encoder_classifier"

    body: dict[str, Any] = field(default_factory=dict)
    """The config of the model that the states come from."""
    hidden_size: int = 0
    vocab_size: int = 0
    num_hidden_layers: int = 0
    max_position_embeddings: int | None = None
    pad_token_id: int | None = None
    pooling: str = "mean"


class EncoderClassifier(PreTrainedModel):
    config_class = EncoderClassifierConfig
    base_model_prefix = "encoder"
    supports_gradient_checkpointing = True
    # The loss is a plain mean, which `Trainer` must scale itself when it accumulates gradients.
    accepts_loss_kwargs = False

    def __init__(self, config: EncoderClassifierConfig, encoder: nn.Module | None = None) -> None:
        super().__init__(config)
        self.classifier = nn.Linear(config.hidden_size, config.num_labels or 2)
        if encoder is None:
            body = AutoConfig.for_model(**config.body)
            whole = body_class(body).from_config(body, dtype=torch.float32)
            self.encoder = self._part_of(whole)
        self.post_init()  # type: ignore[no-untyped-call]
        if encoder is not None:
            # Attached only now, so that `post_init` cannot touch its trained weights.
            self.encoder = encoder

    @staticmethod
    def _part_of(body: PreTrainedModel) -> nn.Module:
        part: nn.Module = body.get_encoder()
        return part

    @classmethod
    def around(cls, body: PreTrainedModel, labels: tuple[str, ...]) -> Self:
        part, sizes = cls._part_of(body), text_config(body.config)
        sizes.use_cache = False
        with torch.no_grad(), torch.random.fork_rng(devices=[]):
            width = part(**sample_batch(part))[0].shape[-1]
        causal = is_causal(body.config) and not body.config.is_encoder_decoder
        config = cls.config_class(
            body=body.config.to_dict(),
            id2label=dict(enumerate(labels)),
            label2id={name: label for label, name in enumerate(labels)},
            hidden_size=width,
            vocab_size=getattr(sizes, "vocab_size", 0),
            num_hidden_layers=getattr(sizes, "num_hidden_layers", 0),
            max_position_embeddings=getattr(sizes, "max_position_embeddings", None),
            pooling="last" if causal else "mean",
        )
        model = cls(config, part)
        model.name_or_path = body.name_or_path
        return model

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        labels: Tensor | None = None,
        **_: object,
    ) -> SequenceClassifierOutput:
        mask = torch.ones_like(input_ids) if attention_mask is None else attention_mask
        states = self.encoder(input_ids=input_ids, attention_mask=mask)[0]
        logits = self.classifier(pool(states, mask, self.config.pooling))
        loss: Any = None if labels is None else nn.functional.cross_entropy(logits.float(), labels)
        return SequenceClassifierOutput(loss=loss, logits=logits)


class PooledClassifierConfig(EncoderClassifierConfig):
    model_type = "ib_pooled_classifier"


class PooledClassifier(EncoderClassifier):
    config_class = PooledClassifierConfig

    @staticmethod
    def _part_of(body: PreTrainedModel) -> nn.Module:
        part: nn.Module = body.base_model
        return part


for _model in (EncoderClassifier, PooledClassifier):
    AutoConfig.register(_model.config_class.model_type, _model.config_class)
    AutoModelForSequenceClassification.register(_model.config_class, _model)
