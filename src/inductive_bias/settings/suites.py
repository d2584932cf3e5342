"""The named benchmarks. A version never changes: other pairs, data or training make a new one."""

from collections.abc import Mapping
from dataclasses import dataclass

from inductive_bias.errors import unknown_name
from inductive_bias.records import Protocol
from inductive_bias.settings.presets import LEAN_1, Preset


@dataclass(frozen=True)
class Suite:
    name: str
    version: int
    preset: Preset
    pairs: Mapping[str, str]
    """Each pair's data version."""
    score: str
    """A key of `analysis.entries.SCORES`."""

    @property
    def id(self) -> str:
        return f"{self.name}@{self.version}"

    @property
    def protocol(self) -> Protocol:
        return self.preset.protocol

    @property
    def rates(self) -> tuple[float, ...]:
        return self.preset.rates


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
    Suite("core", 1, LEAN_1, {pair: _FULL_1[pair] for pair in _CORE_1}, "average_f"),
    Suite("full", 1, LEAN_1, _FULL_1, "average_f"),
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
