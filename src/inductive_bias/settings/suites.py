"""The named benchmarks. A version never changes: other pairs, data or training make a new one."""

from collections.abc import Mapping
from dataclasses import dataclass

from inductive_bias.errors import unknown_name
from inductive_bias.records import Protocol, Skipping
from inductive_bias.settings.presets import Preset


@dataclass(frozen=True)
class Suite:
    name: str
    version: int
    preset: Preset
    pairs: Mapping[str, str]
    """Each pair's data version."""
    score: str
    """A key of `analysis.scores.SCORES`."""

    @property
    def id(self) -> str:
        return f"{self.name}@{self.version}"

    @property
    def protocol(self) -> Protocol:
        return self.preset.protocol

    @property
    def rates(self) -> tuple[float, ...]:
        return self.preset.rates


# Written out, defaults included, so that no change to a preset or a default can move a suite.
_PRESET_1 = Preset(
    Protocol(
        name="lean",
        train_rows=None,
        validation_rows=200,
        test_rows=None,
        probe_rows=1000,
        batch_size=32,
        learning_rate=None,
        max_epochs=10,
        patience=2,
        warmup_steps=20,
        max_length=256,
        algorithm_version=1,
        skipping=Skipping(below_nats=0.2, least_kept=0.1, cool_down_steps=48),
        spare_scoring=True,
        lstm_max_epochs=50,
    ),
    learning_rate=5e-5,
    encoder_decoder_learning_rate=3e-4,
    probe="one_pass",
    rates=(0.01, 0.1, 0.5),
    seeds=(0,),
)
_FULL_1 = {
    "sva/lexical": "1.0.0",
    "sva/agreement": "1.0.0",
    "sva/plural": "1.0.0",
    "sva/hard_lexical": "1.0.0",
    "sva/hard_agreement": "1.0.0",
    "sva/hard_plural": "1.0.0",
    "sva/hard_length": "1.0.0",
    "npi/lexical": "2.0.0",
    "npi/length": "2.0.0",
    "npi/plural": "2.0.0",
    "npi/tense": "2.0.0",
    "gap/lexical": "2.0.0",
    "gap/length": "2.0.0",
    "gap/plural": "2.0.0",
    "gap/tense": "2.0.0",
    "gap/hard_none": "2.0.0",
    "gap/hard_lexical": "2.0.0",
    "gap/hard_length": "2.0.0",
    "gap/hard_plural": "2.0.0",
    "gap/hard_tense": "2.0.0",
}
_CORE_1 = (
    *("sva/agreement", "sva/lexical", "sva/hard_plural"),
    *("npi/lexical", "npi/length"),
    *("gap/tense", "gap/hard_none", "gap/hard_length"),
)

# The oldest first, so that a bare name ends up with its latest version.
_VERSIONS = (
    Suite("core", 1, _PRESET_1, {pair: _FULL_1[pair] for pair in _CORE_1}, "average_f"),
    Suite("full", 1, _PRESET_1, _FULL_1, "average_f"),
)
SUITES = {name: suite for suite in _VERSIONS for name in (suite.name, suite.id)}
SUITE_NAMES = tuple(SUITES)


def suite_named(name: str) -> Suite:
    """Such as `core@1`, or `core` for its latest version."""
    if name not in SUITES:
        raise unknown_name("suite", name, SUITES)
    return SUITES[name]


def every_suite() -> list[Suite]:
    """Each version once, the latest first. People are pointed to the first of all."""
    by_id = {suite.id: suite for suite in SUITES.values()}
    return sorted(by_id.values(), key=lambda suite: -suite.version)
