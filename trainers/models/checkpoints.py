"""Load a checkpoint's weights once, and hand each job a fresh copy with a fresh head."""

import copy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, partial

from torch import nn
from transformers import AutoTokenizer, PreTrainedConfig, PreTrainedTokenizerBase, set_seed
from transformers.utils import logging as transformers_logging

from inductive_bias.errors import InputError
from inductive_bias.records import ModelIdentity
from inductive_bias.settings import BUILT_IN_MODELS, ModelSettings
from inductive_bias.trainers.models.encoder_classifier import is_causal
from inductive_bias.trainers.models.layers import text_config
from inductive_bias.trainers.models.lstm import (
    LstmConfig,
    LstmForSequenceClassification,
    build_lstm,
)
from inductive_bias.trainers.models.networks import (
    TWO_LABELS,
    Network,
    load_network,
    name_labels,
    skeleton,
)
from inductive_bias.trainers.models.sources import Source, find_source, first_line


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Its warnings about unused and new weights describe what we do on purpose."""
    verbosity = transformers_logging.get_verbosity()
    bars = transformers_logging.is_progress_bar_enabled()
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    try:
        yield
    finally:
        transformers_logging.set_verbosity(verbosity)
        if bars:
            transformers_logging.enable_progress_bar()


def load_tokenizer(location: str, **options: object) -> PreTrainedTokenizerBase:
    remedy = "Save the model's tokenizer beside it with `save_pretrained`."
    try:
        tokenizer: PreTrainedTokenizerBase = AutoTokenizer.from_pretrained(location, **options)
    except (OSError, ValueError, TypeError, KeyError, ImportError) as error:
        raise InputError(
            f"Cannot load a tokenizer from {location} ({first_line(error)}). {remedy}"
        ) from error
    # Without its files, a tokenizer loads as a shell that reads every word as unknown.
    if len(tokenizer) <= len(tokenizer.all_special_tokens) + 1:
        raise InputError(f"{location} has no tokenizer files. {remedy}")
    tokenizer.padding_side = "right"
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token or tokenizer.unk_token
    return tokenizer


def _redraw(head: nn.Module, deviation: float) -> None:
    for module in head.modules():
        if isinstance(module, nn.Linear):
            nn.init.normal_(module.weight, std=deviation)
            if module.bias is not None:
                nn.init.zeros_(module.bias)
        elif callable(reset := getattr(module, "reset_parameters", None)):
            reset()


def _copy(network: Network, frozen: bool) -> Network:
    """Frozen weights are shared with the original, so that there is one copy of them."""
    head = {w for name in network.head for w in network.model.get_submodule(name).parameters()}
    body = [weight for weight in network.model.parameters() if frozen and weight not in head]
    shared = {id(weight): nn.Parameter(weight.data, requires_grad=False) for weight in body}
    return copy.deepcopy(network, shared)


def _lstm_for(model: LstmForSequenceClassification, labels: tuple[str, ...]) -> Network:
    """The same word vectors, under a head for these labels."""
    other = copy.deepcopy(model, {id(weight): weight for weight in model.parameters()})
    name_labels(other.config, labels)
    other.classifier[-1] = nn.Linear(other.config.hidden_size, len(labels))
    return Network(other, ("classifier",))


class Checkpoint:
    def __init__(self, settings: ModelSettings) -> None:
        self._random = settings.random_weights
        self._networks: dict[tuple[bool, tuple[str, ...]], Network] = {}
        self._holds_frozen = False
        self._load: Callable[[bool, tuple[str, ...], bool], Network]
        self.tokenizer: PreTrainedTokenizerBase
        self.source: Source | None = None
        if settings.model in BUILT_IN_MODELS:
            if settings.revision or self._random:
                raise InputError(
                    f"{settings.model} is trained from scratch, so --revision and "
                    "--random-weights do not apply."
                )
            model, self.tokenizer, revision = build_lstm(settings.model, settings.vectors)
            self._load = lambda text_to_text, labels, frozen: _lstm_for(model, labels)
            self.parameters = model.num_parameters()
            self.config: PreTrainedConfig = model.config
            name = settings.model
        else:
            self.source = find_source(settings.model, settings.revision, settings.trust_remote_code)
            self.tokenizer = load_tokenizer(self.source.location, **self.source.options)
            # A fresh head reads the start of a long text, whatever an earlier one was trained on.
            self.tokenizer.truncation_side = "right"
            self.config = self.source.config
            self._load = partial(load_network, self.source, random_weights=self._random)
            name, revision = self.source.name, self.source.revision
        self.identity = ModelIdentity(name, revision, settings.revision, self._random)

    @property
    def is_lstm(self) -> bool:
        return isinstance(self.config, LstmConfig)

    @property
    def body_depends_on_seed(self) -> bool:
        return self._random or self.source is None

    @property
    def layers(self) -> int:
        return int(getattr(text_config(self.config), "num_hidden_layers", 1))

    @cached_property
    def parameters(self) -> int:
        assert self.source, "A built-in model is counted when it is built."
        return skeleton(self.source, text_to_text=False).num_parameters()

    @property
    def family(self) -> str:
        if self.is_lstm:
            return "LSTM"
        if self.config.is_encoder_decoder:
            return "encoder-decoder"
        return "decoder" if is_causal(self.config) else "encoder"

    def with_weights(self, identity: ModelIdentity, make: Callable[[], Network]) -> "Checkpoint":
        """The same architecture and tokenizer. `make` is called once, if a job needs the model."""
        other, once = copy.copy(self), cache(make)
        other.identity, other._networks, other._load = identity, {}, lambda *_: once()
        return other

    def fresh(
        self,
        seed: int,
        text_to_text: bool = False,
        labels: tuple[str, ...] = TWO_LABELS,
        frozen: bool = False,
    ) -> Network:
        """`frozen` promises that nothing outside the head will be trained."""
        if self._random:
            set_seed(seed)
            return self._load(text_to_text, labels, frozen)
        if frozen != self._holds_frozen:
            self._networks, self._holds_frozen = {}, frozen
        if (text_to_text, labels) not in self._networks:
            self._networks[text_to_text, labels] = self._load(text_to_text, labels, frozen)
        network = _copy(self._networks[text_to_text, labels], frozen and not self.is_lstm)
        # Seeded after loading, so that a job draws the same head whether or not it came first.
        set_seed(seed)
        if isinstance(network.model, LstmForSequenceClassification):
            network.model.reset_parameters()
        else:
            deviation = getattr(self.config, "initializer_range", None) or 0.02
            for name in network.head:
                _redraw(network.model.get_submodule(name), deviation)
        return network
