"""A preset's sizes and rates, cut down to what a pair of the user's own can supply."""

import logging
from collections.abc import Sequence

from inductive_bias.datasets_scripts.pairs import WITHOUT_T_ONLY, Pair, Sizes
from inductive_bias.datasets_scripts.splits import s_only_count
from inductive_bias.rows import Region
from inductive_bias.settings import SweepSettings

_WORDS = {
    "train": "training rows",
    "validation": "validation rows",
    "test": "test rows a region",
    "probe": "probing rows",
}
_logger = logging.getLogger(__name__)


def sizes_for(pair: Pair, settings: SweepSettings, fine_tunes: bool) -> Sizes:
    """A size that the user gave is never cut. The rates play no part, so all runs agree."""
    protocol = settings.protocol
    wanted = Sizes(
        train=protocol.train_rows or pair.sizes.train,
        validation=protocol.validation_rows or pair.sizes.validation,
        test=protocol.test_rows or pair.sizes.test,
        probe=protocol.probe_rows or pair.sizes.probe,
    )
    if pair.supply is None:
        stated = (name for name in pair.stated_sizes if getattr(settings, f"{name}_rows") is None)
        return wanted._replace(**{name: getattr(pair.sizes, name) for name in stated})
    supply = min(pair.supply[region] for region in WITHOUT_T_ONLY)
    short = ["probe"] if pair.sizes.test + _half(wanted.probe) > supply else []
    needed = wanted.test + _half(wanted.validation) + _half(wanted.train)
    if fine_tunes and (needed > supply or 0 < pair.supply[Region.T_ONLY] < wanted.test):
        short = ["train", "validation", "test", *short]
    cut = {
        name: getattr(pair.sizes, name)
        for name in short
        if getattr(settings, f"{name}_rows") is None
        and getattr(pair.sizes, name) < getattr(wanted, name)
    }
    if cut:
        _logger.warning(
            "%s has too few rows for the %s preset, so it uses %s. Its results are less steady, "
            "and do not compare with those of larger pairs.",
            pair.name,
            settings.preset,
            ", ".join(
                f"{rows:,} {_WORDS[name]} (not {getattr(wanted, name):,})"
                for name, rows in cut.items()
            ),
        )
    return wanted._replace(**cut)


def rates_for(sizes: dict[Pair, Sizes], rates: Sequence[float]) -> list[float]:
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
