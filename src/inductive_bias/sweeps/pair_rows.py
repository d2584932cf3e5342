"""What a sweep can check and build before it imports torch."""

from collections.abc import Sequence
from dataclasses import dataclass

from inductive_bias.datasets_scripts.pairs import Pair, Sizes
from inductive_bias.datasets_scripts.registry import resolve_pairs
from inductive_bias.datasets_scripts.splits import probe_rows, task_splits
from inductive_bias.rows import Feature, Row, Splits
from inductive_bias.settings import RunSettings, SweepSettings
from inductive_bias.sweeps.sizes import rates_for, sizes_for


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
        sizes = {pair: sizes_for(pair, settings, fine_tunes=bool(rates)) for pair in pairs}
        # What the user asked for by name takes effect or is refused.
        if isinstance(settings, RunSettings) and not settings.rates and not settings.train_rows:
            rates = rates_for(sizes, rates)
        return [cls.build(pair, size, rates) for pair, size in sizes.items()]
