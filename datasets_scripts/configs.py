"""Config names, such as `hard_length_rate0.1` and `lexical_probe_target`, and their rows."""

import re
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from inductive_bias.datasets_scripts.pairs import Pair
from inductive_bias.datasets_scripts.splits import (
    TEST_NEW,
    new_rows,
    paper_rates,
    probe_rows,
    task_splits,
)
from inductive_bias.errors import InputError, unknown_name
from inductive_bias.rows import Feature, NewRow, Row

SEEN = "seen"
"""The `construction` of the rows outside `test_new`. A config's splits must share their columns."""

_NAME = re.compile(
    r"(?P<pair>.+)_(?:rate(?P<rate>\d*\.?\d+(?:e-\d+)?)|probe_(?P<feature>target|spurious))"
)


class Config(NamedTuple):
    pair: Pair
    task: float | Feature
    """An s-only rate for fine-tuning, or the feature to probe."""

    @property
    def name(self) -> str:
        if isinstance(self.task, Feature):
            return f"{self.pair.short_name}_probe_{self.task}"
        return f"{self.pair.short_name}_rate{Decimal(str(self.task)).normalize():f}"

    @property
    def has_test_new(self) -> bool:
        return self.pair.has_test_new and not isinstance(self.task, Feature)

    def splits(
        self,
        *,
        train_rows: int | None = None,
        validation_rows: int | None = None,
        test_rows: int | None = None,
        seed: int = 0,
    ) -> dict[str, Sequence[Row | NewRow]]:
        if isinstance(self.task, Feature):
            if validation_rows is not None or test_rows is not None:
                raise InputError(f"{self.name} has only a train split. Size it with train_rows.")
            return {"train": probe_rows(self.pair, self.task, rows=train_rows, seed=seed)}
        splits = task_splits(
            self.pair,
            self.task,
            train_rows=train_rows,
            validation_rows=validation_rows,
            test_rows=test_rows,
            seed=seed,
        )._asdict()
        if not self.has_test_new:
            return splits
        seen = {name: [NewRow(row, SEEN) for row in rows] for name, rows in splits.items()}
        return {**seen, TEST_NEW: new_rows(self.pair, test_rows=test_rows, seed=seed)}


def rates_named_in(names: Iterable[str]) -> list[float]:
    matches = filter(None, map(_NAME.fullmatch, names))
    return sorted({float(match["rate"]) for match in matches if match["rate"]})


def standard_configs(pairs: Sequence[Pair], more_rates: Collection[float] = ()) -> list[Config]:
    configs = []
    for pair in pairs:
        rates = sorted({*paper_rates(pair.sizes.train), *map(float, more_rates)})
        configs += [Config(pair, task) for task in (*rates, *Feature)]
    return configs


def parse_config(name: str | None, pairs: Sequence[Pair]) -> Config:
    by_name = {pair.short_name: pair for pair in pairs}
    match = _NAME.fullmatch(name or "")
    if match is None:
        first = pairs[0].short_name
        raise InputError(
            f"{name!r} is no config name. Names look like {first}_rate0.1, {first}_probe_target "
            f"and {first}_probe_spurious. They can start with: {', '.join(by_name)}."
        )
    if match["pair"] not in by_name:
        raise unknown_name("pair", match["pair"], by_name)
    task = Feature(match["feature"]) if match["feature"] else float(match["rate"])
    return Config(by_name[match["pair"]], task)
