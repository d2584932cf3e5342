"""The model, and how to train and probe it."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

from inductive_bias.errors import InputError
from inductive_bias.records import OptionValues, Protocol
from inductive_bias.settings.options import Option, Settings, option
from inductive_bias.settings.presets import PRESETS, Preset

BUILT_IN_MODELS = ("lstm", "glove-lstm")
PRECISIONS = ("auto", "fp32", "bf16")
_MAX_SEED = 2**32 - 1


def jobs_option() -> int | str:
    text = "jobs to run at once; auto goes by the cores, the memory and the device"
    return option("auto", int, text, minimum=1, maximum=1024, or_auto=True, metavar="N|auto")


@dataclass(frozen=True, kw_only=True)
class ModelSettings(Settings):
    """`None` leaves a choice to the preset."""

    TAKES_METHOD_OPTIONS: ClassVar[bool] = True
    TAKES_PROBE_OPTIONS: ClassVar[bool] = True

    model: str = field(
        metadata={
            "option": Option(str, "a Hub id, a local folder, 'lstm' or 'glove-lstm'", path=True)
        }
    )
    revision: str | None = option(None, str, "a Hub branch, tag or commit, such as step1000")
    trust_remote_code: bool = option(False, bool, "let the checkpoint run its own Python code")
    vectors: str | None = option(
        None, str, "a GloVe or word2vec text file for glove-lstm", metavar="FILE", path=True
    )
    random_weights: bool = option(False, bool, "control: the same architecture, untrained")
    preset: str = option("standard", str, "the protocol", choices=tuple(PRESETS))
    seeds: tuple[int, ...] | None = option(
        None, int, "training seeds", many=True, minimum=0, maximum=_MAX_SEED
    )
    out: str = option("ib-results", str, "the results folder", metavar="DIR", path=True)
    method: str = option("full", str, "what fine-tuning changes")
    probe: str | None = option(None, str, "how to measure MDL")
    options: OptionValues = field(default_factory=dict)
    """Those of the method and the probe, which declare and check them."""
    epochs: int | None = option(None, int, "the most epochs to train", minimum=1)
    learning_rate: float | None = option(None, float, "the peak learning rate", minimum=1e-12)
    batch_size: int | None = option(None, int, "rows a step, over all processes", minimum=1)
    max_length: int | None = option(None, int, "cut texts to this many tokens", minimum=8)
    train_rows: int | None = option(None, int, "training rows", minimum=4)
    validation_rows: int | None = option(None, int, "validation rows", minimum=2)
    test_rows: int | None = option(None, int, "test rows for each region", minimum=1)
    probe_rows: int | None = option(None, int, "rows in each probing set", minimum=8)
    precision: str = option(
        "auto", str, "auto measures whether bf16 is faster and faithful", choices=PRECISIONS
    )
    gradient_checkpointing: bool = option(
        False, bool, "use less memory and more time, for the same numbers"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.vectors is not None and self.model != "glove-lstm":
            raise InputError("--vectors has an effect only with the model glove-lstm.")

    @property
    def chosen_preset(self) -> Preset:
        return PRESETS[self.preset]

    @property
    def probe_kind(self) -> str:
        return (self.probe or self.chosen_preset.probe).replace("-", "_")

    @property
    def chosen_seeds(self) -> tuple[int, ...]:
        return self.seeds or self.chosen_preset.seeds

    @property
    def protocol(self) -> Protocol:
        named = self.chosen_preset.protocol
        given = {
            "max_epochs": self.epochs,
            "learning_rate": self.learning_rate,
            "batch_size": self.batch_size,
            "max_length": self.max_length,
            "train_rows": self.train_rows,
            "validation_rows": self.validation_rows,
            "test_rows": self.test_rows,
            "probe_rows": self.probe_rows,
        }
        changes = {name: value for name, value in given.items() if value is not None}
        if self.epochs is not None and named.lstm_max_epochs is not None:
            changes["lstm_max_epochs"] = self.epochs
        changed = replace(named, **changes)  # type: ignore[arg-type]
        return named if changed == named else replace(changed, name=f"{named.name}+custom")
