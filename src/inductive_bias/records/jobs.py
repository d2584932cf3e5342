"""A job: everything that affects one measurement's numbers. These classes are the stored format."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from inductive_bias.records.keys import fingerprint, later, stored_form
from inductive_bias.rows import Feature

# Raise this when a change to training or probing changes the numbers: old records then still
# open, but are neither reused nor pooled with new ones.
ALGORITHM_VERSION = 1

Scalar = bool | int | float | str
OptionValue = Scalar | tuple[Scalar, ...]
OptionValues = Mapping[str, OptionValue]
StoredOptions = tuple[tuple[str, OptionValue], ...]
# The options that format 1 gave a field each.
ADAPTATION_FIELDS = ("top_layers", "lora_rank", "label_words")
PROBE_FIELDS = ("layer", "pooling")


@dataclass(frozen=True)
class ModelIdentity:
    name: str
    revision: str
    """The Hub commit, or a hash of a local folder's files."""
    requested_revision: str | None = None
    """The branch or tag that the user named, such as a pre-training step."""
    random_weights: bool = False


@dataclass(frozen=True)
class Skipping:
    """A row is kept with probability `expected loss / below_nats`, and weighted by the inverse."""

    below_nats: float
    least_kept: float
    """The lowest such probability."""
    cool_down_steps: int = later(0)
    """After the decision to stop, the steps over which the learning rate falls to zero."""


@dataclass(frozen=True)
class Protocol:
    """How much data, and how long and fast to train. `None` rows means the dataset's own size."""

    name: str
    """A preset's name, followed by `+custom` when the user changed any of its values."""
    train_rows: int | None
    validation_rows: int | None
    test_rows: int | None
    """Rows for each region."""
    probe_rows: int | None
    batch_size: int
    learning_rate: float | None
    """`None` means the preset's rate for the kind of model and method; jobs hold the value."""
    max_epochs: int
    patience: int | None
    """Checks without a better validation loss before stopping. `None` never stops early."""
    warmup_steps: int = 0
    max_length: int = 256
    algorithm_version: int = ALGORITHM_VERSION
    skipping: Skipping | None = later(None)
    """How rows that are already fitted are passed over."""
    spare_scoring: bool = later(False)
    """No learning curve or early validation, and a sample of training rows."""
    lstm_max_epochs: int | None = later(None)
    """In place of `max_epochs` for an LSTM; its jobs hold the value."""

    @property
    def checks_per_epoch(self) -> int:
        return 1 if self.patience is None else 2


@dataclass(frozen=True)
class Adaptation:
    method: str = "full"
    top_layers: int | None = None
    lora_rank: int | None = None
    label_words: tuple[str, str] | None = None
    options: StoredOptions = later(())
    """The method's options that have no field of their own, sorted by name."""
    trainer: str | None = later(None)
    """A user's own trainer: its class's name, `@`, and a hash of its code."""
    label: str | None = later(None)
    """What the user named this run."""

    @property
    def values(self) -> OptionValues:
        """Every option of the method, by name."""
        own = {name: getattr(self, name) for name in ADAPTATION_FIELDS}
        return {name: value for name, value in own.items() if value is not None} | dict(
            self.options
        )


@dataclass(frozen=True)
class Probe:
    kind: str = "linear"
    layer: int | None = None
    """For a frozen probe: 0 is the embeddings."""
    pooling: str | None = None
    shuffled_labels: bool = False
    adaptation: Adaptation | None = later(None)
    """For a probe that trains the model by the run's own method."""
    options: StoredOptions = later(())
    """The probe's options that have no field of their own, sorted by name."""


@dataclass(frozen=True, kw_only=True)
class _Job:
    model: ModelIdentity
    protocol: Protocol
    pair: str
    data_version: str
    """Changes whenever the pair's grammar or file does."""
    data_hash: str
    """A hash of exactly the rows that this job saw."""
    seed: int
    learning_rate: float | None
    precision: str
    epochs: int | None = later(None)
    """The most epochs, where the protocol has its own number for this kind of model."""
    equal_lengths: bool = later(False)
    """Padding changes this model's scores, so only rows of one length share a pass."""

    @property
    def max_epochs(self) -> int:
        return self.epochs or self.protocol.max_epochs

    @property
    def key(self) -> str:
        return fingerprint(stored_form(self))


@dataclass(frozen=True, kw_only=True)
class FinetuneJob(_Job):
    adaptation: Adaptation
    rate: float
    transfer: dict[str, str] = field(default_factory=dict)
    """The name and content hash of each file of minimal pairs."""

    @property
    def description(self) -> str:
        return f"fine-tune {self.pair} at rate {self.rate:g}, seed {self.seed}"


@dataclass(frozen=True, kw_only=True)
class ProbeJob(_Job):
    probe: Probe
    feature: Feature

    @property
    def adaptation(self) -> Adaptation:
        return self.probe.adaptation or Adaptation()

    @property
    def description(self) -> str:
        layer = "" if self.probe.layer is None else f" at layer {self.probe.layer}"
        return f"probe {self.pair} for its {self.feature} feature{layer}, seed {self.seed}"


Job = FinetuneJob | ProbeJob
