"""The rows of a sweep, in the sizes that each pair can supply. It needs no torch."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from inductive_bias.datasets_scripts.pairs import WITHOUT_T_ONLY, Pair, Sizes
from inductive_bias.datasets_scripts.registry import resolve_pairs
from inductive_bias.datasets_scripts.splits import probe_rows, s_only_count, task_splits
from inductive_bias.rows import Feature, Region, Row, Splits
from inductive_bias.settings import RunSettings, SweepSettings

_WORDS = {
    "train": "training rows",
    "validation": "validation rows",
    "test": "test rows a region",
    "probe": "probing rows",
}
_logger = logging.getLogger(__name__)


def _sizes_for(pair: Pair, settings: SweepSettings, fine_tunes: bool) -> Sizes:
    """A size that the user gave is never cut. The rates play no part, so all runs agree."""
    asked = {name: getattr(settings.protocol, f"{name}_rows") for name in Sizes._fields}
    wanted = pair.sizes._replace(**{name: rows for name, rows in asked.items() if rows})
    # The pair's own sizes, where the user gave none.
    own = {n: getattr(pair.sizes, n) for n in asked if getattr(settings, f"{n}_rows") is None}
    if pair.supply is None:
        return wanted._replace(**{name: own[name] for name in pair.stated_sizes if name in own})
    supply = min(pair.supply[region] for region in WITHOUT_T_ONLY)
    short = ["probe"] if pair.sizes.test + _half(wanted.probe) > supply else []
    needed = wanted.test + _half(wanted.validation) + _half(wanted.train)
    if fine_tunes and (needed > supply or 0 < pair.supply[Region.T_ONLY] < wanted.test):
        short = ["train", "validation", "test", *short]
    cut = {name: own[name] for name in short if name in own and own[name] < getattr(wanted, name)}
    if cut:
        uses = (f"{cut[name]:,} {_WORDS[name]} (not {getattr(wanted, name):,})" for name in cut)
        _logger.warning(
            "%s has too few rows for the %s preset, so it uses %s. Its results are less steady, "
            "and do not compare with those of larger pairs.",
            pair.name,
            settings.preset,
            ", ".join(uses),
        )
    return wanted._replace(**cut)


def _rates_for(sizes: dict[Pair, Sizes], rates: Sequence[float]) -> list[float]:
    """The preset's rates, less those that are no row at all. A run has the same for each pair."""
    kept = list(rates)
    for pair, size in sizes.items():
        for rate in [rate for rate in kept if s_only_count(rate, size.train) == 0 < rate]:
            kept.remove(rate)
            _logger.warning(
                "Rate %g is left out: of the %d training rows of %s, it is no s-only row at all.",
                *(rate, size.train, pair.name),
            )
    return kept


def _half(rows: int) -> int:
    return (rows + 1) // 2


@dataclass(frozen=True)
class PairRows:
    pair: Pair
    probing: dict[Feature, tuple[Row, ...]]
    tasks: dict[float, Splits]

    @classmethod
    def build(cls, pair: Pair, sizes: Sizes, rates: Sequence[float]) -> "PairRows":
        probing = {
            feature: probe_rows(pair, feature, rows=sizes.probe)
            for feature in (Feature.SPURIOUS, Feature.TARGET)
        }
        tasks = {
            rate: task_splits(
                pair,
                rate,
                train_rows=sizes.train,
                validation_rows=sizes.validation,
                test_rows=sizes.test,
            )
            for rate in rates
        }
        return cls(pair, probing, tasks)

    @classmethod
    def build_all(cls, settings: SweepSettings, rates: Sequence[float]) -> list["PairRows"]:
        pairs = resolve_pairs(settings.pairs)
        sizes = {pair: _sizes_for(pair, settings, fine_tunes=bool(rates)) for pair in pairs}
        # What the user asked for by name takes effect or is refused.
        if isinstance(settings, RunSettings) and not settings.rates and not settings.train_rows:
            rates = _rates_for(sizes, rates)
        return [cls.build(pair, size, rates) for pair, size in sizes.items()]
