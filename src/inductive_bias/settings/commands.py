"""One dataclass for each command that sweeps over pairs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from inductive_bias.errors import InputError
from inductive_bias.records.jobs import ALGORITHM_VERSION, PROBE_FIELDS
from inductive_bias.settings.model import BUILT_IN_MODELS, ModelSettings, jobs_option
from inductive_bias.settings.options import flag_name, option
from inductive_bias.settings.presets import DEFAULT_FROZEN_PROBE, PRESETS, Preset
from inductive_bias.settings.suites import SUITE_NAMES, suite_named

_LONGEST_NAME = 80
_FIXED_BY_A_SUITE = (
    *("preset", "pairs", "rates", "search", "epochs", "learning_rate", "batch_size", "max_length"),
    *("train_rows", "validation_rows", "test_rows", "probe_rows"),
)


@dataclass(frozen=True, kw_only=True)
class SweepSettings(ModelSettings):
    pairs: tuple[str, ...] = option(
        ("natural",),
        str,
        "such as sva/lexical, a dataset, natural, all, or your own .py file or table",
        many=True,
        path=True,
    )
    jobs: int | str = jobs_option()
    shard: str | None = option(
        None, str, "run one of N shares of the jobs; count from 0 or from 1", metavar="I/N"
    )
    data_parallel: bool = option(
        False, bool, "under accelerate launch, train each job on all processes together"
    )
    dry_run: bool = option(False, bool, "list the jobs and estimate the time; store nothing")

    def __post_init__(self) -> None:
        super().__post_init__()
        self.share()
        if self.data_parallel and self.jobs not in ("auto", 1):
            raise InputError("--data-parallel runs one job at a time. Leave out --jobs.")

    def share(self) -> slice:
        """This shard's part of a list. N/N is 0/N, so that either way of counting covers all."""
        if self.shard is None:
            return slice(None)
        found = re.fullmatch(r"([0-9]+)/([0-9]+)", self.shard)
        index, count = map(int, found.groups()) if found else (0, 0)
        if count == 0 or index > count:
            raise InputError(f"--shard takes I/N with I at most N, such as 1/4, not {self.shard}.")
        return slice(index % count, None, count)


@dataclass(frozen=True, kw_only=True)
class ProbeSettings(SweepSettings):
    WITHOUT_EFFECT = ("train_rows", "validation_rows", "test_rows")

    by_layer: bool = option(False, bool, "probe every layer, and plot MDL by layer")
    shuffle_labels: bool = option(False, bool, "control: probe for labels that mean nothing")

    def __post_init__(self) -> None:
        reads_a_layer = self.by_layer or self.options.keys() & PROBE_FIELDS
        if self.probe is None and reads_a_layer:
            object.__setattr__(self, "probe", DEFAULT_FROZEN_PROBE)
        super().__post_init__()


@dataclass(frozen=True, kw_only=True)
class RunSettings(SweepSettings):
    suite: str | None = option(
        None, str, "a benchmark, which fixes the pairs, rates and protocol", choices=SUITE_NAMES
    )
    name: str | None = option(
        None, str, "a label that gives this run a row of its own", metavar="LABEL"
    )
    rates: tuple[float, ...] | None = option(
        None, float, "s-only rates, as shares: 0.1 is 10%", many=True, minimum=0, maximum=0.99
    )
    search: bool = option(
        False, bool, "find the evidence needed by bisection, skipping the rates that it can infer"
    )
    transfer: tuple[str, ...] | None = option(
        None,
        str,
        "files of minimal pairs to score each model on",
        many=True,
        metavar="FILE",
        path=True,
    )
    save_models: bool = option(False, bool, "keep each fine-tuned model, with a model card")
    push_to_hub: str | None = option(
        None, str, "publish each result, and saved model, as it comes", metavar="NAMESPACE"
    )
    private: bool = option(False, bool, "with --push-to-hub: create private repositories")

    @classmethod
    def implied_by(cls, given: Mapping[str, object]) -> Mapping[str, object]:
        if given.get("suite") is None:
            return {}
        suite = suite_named(str(cls.declared()["suite"].check("suite", given["suite"])))
        if suite.protocol.algorithm_version != ALGORITHM_VERSION:
            raise InputError(
                f"This release trains in another way than {suite.id}. Use a later suite."
            )
        for name in _FIXED_BY_A_SUITE:
            value = given.get(name)
            agrees = name == "preset" and value == suite.protocol.name
            if value is not None and value is not False and not agrees:
                raise InputError(
                    f"The suite {suite.id} fixes the pairs, rates and protocol, so it cannot go "
                    f"with {flag_name(name)}. Leave one of the two out."
                )
        return {"preset": suite.protocol.name, "pairs": tuple(suite.pairs), "rates": suite.rates}

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.name is not None and not 0 < len(self.name.strip()) <= _LONGEST_NAME:
            raise InputError(f"--name takes a label of 1 to {_LONGEST_NAME} characters.")
        if self.private and not self.push_to_hub:
            raise InputError("--private has an effect only with --push-to-hub NAMESPACE.")

    @property
    def chosen_preset(self) -> Preset:
        return suite_named(self.suite).preset if self.suite else super().chosen_preset

    @property
    def chosen_rates(self) -> tuple[float, ...]:
        return tuple(sorted(self.rates or self.chosen_preset.rates))


@dataclass(frozen=True, kw_only=True)
class PredictSettings(SweepSettings):
    WITHOUT_EFFECT = (*ProbeSettings.WITHOUT_EFFECT, "method", "random_weights", "shard")
    TAKES_METHOD_OPTIONS = TAKES_PROBE_OPTIONS = False

    preset: str = option("lean", str, "the protocol", choices=tuple(PRESETS))
    fit_on: tuple[str, ...] | None = option(
        None,
        str,
        "results folders to learn the forecast from (default: those shipped)",
        many=True,
        metavar="DIR",
        path=True,
    )


@dataclass(frozen=True, kw_only=True)
class InterveneSettings(RunSettings):
    WITHOUT_EFFECT = (
        *("method", "vectors", "random_weights"),
        *("shard", "data_parallel", "transfer", "save_models", "push_to_hub", "private"),
        *("suite", "name"),
    )
    TAKES_METHOD_OPTIONS = False

    teach: str | None = option(
        None, str, "the feature that the built-in lesson teaches", choices=("target", "spurious")
    )
    data: str | None = option(
        None,
        str,
        "teach your own task instead: a table or a dataset's name",
        metavar="FILE",
        path=True,
    )
    text: tuple[str, ...] | None = option(
        None, str, "with --data: one text column, or two", many=True, metavar="COL"
    )
    label: str | None = option(None, str, "with --data: the label column", metavar="COL")
    positive: str | None = option(
        None, str, "with --data: the class to set against the rest", metavar="CLASS"
    )
    lesson_rows: int = option(1000, int, "the most rows to teach on", minimum=8)
    lesson_epochs: int = option(3, int, "epochs of the lesson and of its control", minimum=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.model in BUILT_IN_MODELS:
            raise InputError(
                f"{self.model} starts each job from scratch, so it would forget the lesson. "
                "Name a pre-trained checkpoint."
            )
        if (self.teach is None) == (self.data is None):
            raise InputError("Choose one lesson: --teach target, --teach spurious or --data FILE.")
        for name in ("text", "label", "positive"):
            if getattr(self, name) is not None and self.data is None:
                raise InputError(f"{flag_name(name)} has an effect only with --data.")
