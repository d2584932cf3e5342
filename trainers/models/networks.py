"""From a checkpoint's files to a model that gives each label a score."""

import copy
from pathlib import Path
from typing import Any, NamedTuple, cast

import torch
from torch import nn
from transformers import (
    MODEL_FOR_MASKED_LM_MAPPING,
    MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING,
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    AutoModelForSequenceClassification,
    PreTrainedConfig,
    PreTrainedModel,
)

from inductive_bias.errors import InputError
from inductive_bias.trainers.memory import require_memory
from inductive_bias.trainers.models.encoder_classifier import (
    EncoderClassifier,
    PooledClassifier,
    body_class,
)
from inductive_bias.trainers.models.half_storage import widen_in_use
from inductive_bias.trainers.models.sources import Source, named_failure

TWO_LABELS = ("0", "1")
_LFS_POINTER = b"version https://git-lfs"


class Network(NamedTuple):
    model: PreTrainedModel
    head: tuple[str, ...]
    """The names of the modules that no pre-training has shaped."""


def _outside_body(model: PreTrainedModel) -> list[str]:
    parts = model.named_children()
    return [name for name, part in parts if part is not model.base_model and [*part.parameters()]]


def name_labels(config: PreTrainedConfig, labels: tuple[str, ...]) -> None:
    config.id2label = dict(enumerate(labels))
    config.label2id = {name: label for label, name in enumerate(labels)}


def _auto_class(source: Source, text_to_text: bool) -> Any:
    config = source.config
    if config.is_encoder_decoder:
        return AutoModelForSeq2SeqLM if text_to_text else body_class(config)
    if text_to_text and type(config) in MODEL_FOR_MASKED_LM_MAPPING:
        raise InputError(
            f"Answering with a word needs a decoder or an encoder-decoder, and {source.name} is "
            "an encoder. Use another --method."
        )
    if text_to_text:
        return AutoModelForCausalLM
    own_code = getattr(config, "auto_map", None) or {}
    has_head = type(config) in MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING
    has_head |= AutoModelForSequenceClassification.__name__ in own_code
    return AutoModelForSequenceClassification if has_head else body_class(config)


def _from_config(source: Source, auto: Any, config: PreTrainedConfig) -> Any:
    trusted = source.options["trust_remote_code"]
    return auto.from_config(config, dtype=torch.float32, trust_remote_code=trusted)


def skeleton(source: Source, text_to_text: bool) -> PreTrainedModel:
    """The model with no weights in memory."""
    auto = _auto_class(source, text_to_text)
    with named_failure(f"Cannot load {source.name} as {auto.__name__}"), torch.device("meta"):
        return cast(PreTrainedModel, _from_config(source, auto, copy.deepcopy(source.config)))


def _refuse_pointers(source: Source) -> None:
    folder = Path(source.location)
    for path in (*folder.glob("*.safetensors"), *folder.glob("*.bin")):
        with path.open("rb") as file:
            if file.read(len(_LFS_POINTER)) == _LFS_POINTER:
                raise InputError(
                    f"{path} is a Git LFS pointer, not the weights. Run `git lfs pull` in that "
                    "folder, or download the model with `hf download`."
                )


def load_network(
    source: Source,
    text_to_text: bool,
    labels: tuple[str, ...] = TWO_LABELS,
    frozen: bool = False,
    random_weights: bool = False,
) -> Network:
    """Weights that train are float32: half precision loses Adam's small updates."""
    auto = _auto_class(source, text_to_text)
    config = copy.deepcopy(source.config)
    name_labels(config, labels)
    config.problem_type = None
    stays_half = frozen and not random_weights and config.dtype in (torch.float16, torch.bfloat16)
    empty = skeleton(source, text_to_text)
    needed = empty.num_parameters() * (2 if stays_half else 4)
    require_memory(needed, f"Loading {source.name}")
    _refuse_pointers(source)
    missing: list[str] = []
    with named_failure(f"Cannot load {source.name} as {auto.__name__}"):
        if random_weights:
            model = _from_config(source, auto, config)
        else:
            model, report = auto.from_pretrained(
                source.location,
                config=config,
                dtype=config.dtype if stays_half else torch.float32,
                ignore_mismatched_sizes=True,
                output_loading_info=True,
                **source.options,
            )
            missing = [*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])]
    # A fixed table, such as sinusoidal positions, is computed and never stored.
    fixed = {name for name, weight in empty.named_parameters() if not weight.requires_grad}
    missing = [key for key in missing if key not in fixed]
    has_head = auto is AutoModelForSequenceClassification
    head = _outside_body(model) if has_head else []
    # A masked language model is often saved without the pooler that its classifier reads.
    head += sorted({key.rpartition(".")[0] for key in missing if ".pooler." in f".{key}"})
    untrained = [key for key in missing if not key.startswith(tuple(f"{name}." for name in head))]
    if untrained:
        raise InputError(
            f"{source.name} lacks {len(untrained)} weights that {type(model).__name__} needs, "
            f"such as {min(untrained)}. They would be random. Use a complete checkpoint."
        )
    if not (has_head or text_to_text):
        wrapper = EncoderClassifier if config.is_encoder_decoder else PooledClassifier
        with named_failure(f"{source.name} ({config.model_type}) cannot read text alone"):
            model, head = wrapper.around(model, labels), ["classifier"]
    if stays_half:
        widen_in_use(model, trained=nn.ModuleList(map(model.get_submodule, head)))
    return Network(model, tuple(head))
