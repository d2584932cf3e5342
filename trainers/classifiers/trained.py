"""A classifier that someone else trained, used as it is: its head, its tokenizer, its labels."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from transformers import (
    AutoConfig,
    AutoModelForSequenceClassification,
    PreTrainedModel,
    PreTrainedTokenizerBase,
)

from inductive_bias.datasets_scripts.tables.examples import Texts
from inductive_bias.errors import InputError
from inductive_bias.records.model_files import MANIFEST
from inductive_bias.settings import ModelSettings
from inductive_bias.trainers.classifiers.adapters import Adapter
from inductive_bias.trainers.devices import device_type
from inductive_bias.trainers.encoding import Encoded, TextEncoder
from inductive_bias.trainers.models.checkpoints import load_tokenizer, quiet_transformers
from inductive_bias.trainers.models.layers import input_embeddings, text_config
from inductive_bias.trainers.models.sources import Source, find_source, model_file, named_failure
from inductive_bias.trainers.precision import require_support
from inductive_bias.trainers.readout import Readout, token_limit
from inductive_bias.trainers.saved_models import labels_of, load_saved
from inductive_bias.trainers.scorer import Scorer

_UNSTATED_LIMIT, _NO_LIMIT = 512, 10**6


class StockScorer(Scorer):
    """Gives what `pipeline("text-classification")` gives for each text alone."""

    def encode(self, rows: Sequence[Texts]) -> list[Encoded]:
        """A `[SEP]` in a text stays the control token that it was in this model's training."""
        encoder, columns = self.readout.encoder, list(map(list, zip(*rows, strict=True)))
        cut, longer = (
            encoder.tokenizer(*columns, truncation=True, max_length=encoder.max_length + more)
            for more in (0, 1)
        )
        types = cut.get("token_type_ids")
        if types is None or getattr(self.model.config, "type_vocab_size", None) == 1:
            types = [None] * len(rows)
        return [
            Encoded(ids or [encoder.pad_id], kinds, len(more) > len(ids))
            for ids, kinds, more in zip(cut["input_ids"], types, longer["input_ids"], strict=True)
        ]


def text_limit(
    model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, wanted: int | None
) -> int:
    stated = tokenizer.model_max_length
    if stated <= getattr(text_config(model.config), "max_position_embeddings", 0):
        return int(min(stated, wanted or stated))
    limit = token_limit(model, tokenizer, wanted or _NO_LIMIT)
    return _UNSTATED_LIMIT if limit == _NO_LIMIT else limit


def _readout(
    model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, wanted: int | None
) -> Readout:
    config = text_config(model.config)
    vocabulary = getattr(input_embeddings(model), "num_embeddings", _NO_LIMIT)
    encoder = TextEncoder(tokenizer, text_limit(model, tokenizer, wanted), "", vocabulary)
    if (pad_id := getattr(config, "pad_token_id", None)) is None:
        # A decoder's head refuses a batch without one. No token has this id, so it reads the last.
        config.pad_token_id = -1
    elif 0 <= pad_id < vocabulary:
        encoder.pad_id = pad_id
    return Readout(encoder)


def has_sigmoids(model: PreTrainedModel, name: str) -> bool:
    """Whether each output is a yes or no of its own, as `pipeline` reads the config."""
    if model.config.problem_type == "regression":
        raise InputError(
            f"{name} is a regression head: it predicts a number, not a class. Wrap it in a "
            "function that turns the number into a label."
        )
    return model.config.num_labels == 1 or model.config.problem_type == "multi_label_classification"


def _stock(name: str, source: Source, adapter: Adapter | None, settings: ModelSettings) -> Scorer:
    require_support(settings.precision)
    own = adapter.own("tokenizer_config.json", load_tokenizer) if adapter else None
    tokenizer = own or load_tokenizer(source.location, **source.options)
    with named_failure(f"Cannot load {name} as a text classifier"):
        config = adapter.own("config.json", AutoConfig.from_pretrained) if adapter else None
        model, report = AutoModelForSequenceClassification.from_pretrained(
            source.location,
            config=config or source.config,
            dtype=torch.float32,
            output_loading_info=True,
            **source.options,
        )
        if missing := set(report["missing_keys"]) - (adapter.weights() if adapter else set()):
            raise InputError(
                f"{name} is no trained classifier: it lacks {min(missing)}. "
                "To fine-tune it afresh, pass it as --model."
            )
    readout = _readout(model, tokenizer, settings.max_length)
    about = labels_of(model), has_sigmoids(model, name), settings.precision == "bf16"
    network = adapter.on(model) if adapter else model
    return StockScorer(network.to(device_type()), readout, *about)


def _saved(location: str, settings: ModelSettings) -> Scorer:
    """One that this package saved, which may be an adapter or answer with words."""
    if settings.revision or settings.max_length or settings.precision != "auto":
        raise InputError(
            f"{location} runs as it was saved. Leave out --revision, --max-length and --precision."
        )
    saved = load_saved(location, None, settings.trust_remote_code)
    independent = not saved.readout.label_ids and has_sigmoids(saved.model, location)
    return replace(saved, multi_label=independent)


def load_trained(location: str, settings: ModelSettings) -> tuple[str, Scorer]:
    """What to call the classifier in a folder or on the Hub, and the classifier."""
    with quiet_transformers():
        if model_file(location, MANIFEST, None):
            return Path(location).name, _saved(location, settings)
        revision, trusted = settings.revision, settings.trust_remote_code
        if adapter := Adapter.find(location, revision, trusted):
            name, source = adapter.name, adapter.base()
        else:
            source = find_source(location, revision, trusted)
            name = source.name
        name += f"@{revision}" if revision else ""
        return name, _stock(name, source, adapter, settings)
