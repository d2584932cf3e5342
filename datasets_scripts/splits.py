"""From a pair to rows: the splits at any s-only rate, and the probing sets.

Each split and region draws from its own seeded stream. Test rows are drawn first, validation rows
avoid them, and training rows avoid both. A smaller set is the start of a larger one.
"""

import math
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from numbers import Integral, Real

from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.pairs import WITHOUT_T_ONLY, Pair, texts_of
from inductive_bias.errors import InputError
from inductive_bias.rows import Feature, NewRow, Region, Row, Splits
from inductive_bias.settings.presets import PAPER_RATES

TEST_NEW = "test_new"
MAX_ROWS = 5_000_000
# The regions of each probing set, as (label 1, label 0). The other feature is held fixed.
PROBE_REGIONS = {
    Feature.SPURIOUS: (Region.S_ONLY, Region.NEITHER),
    Feature.TARGET: (Region.BOTH, Region.S_ONLY),
}

# A source has run dry when this many draws in a row bring under 1% new sentences.
_DRY_SPELL = 5000

# The (split, rows) that a pool must stay clear of, in the order in which they were drawn.
_Earlier = tuple[tuple[str, int], ...]


def s_only_count(rate: float, rows: int) -> int:
    """Rate times rows, with the rate read as the decimal that it prints as; halves round up."""
    if isinstance(rate, bool) or not isinstance(rate, Real) or not 0 <= float(rate) <= 1:
        raise InputError(f"An s-only rate is a number from 0 to 1, not {rate!r}.")
    return math.floor(Fraction(str(rate)) * rows + Fraction(1, 2))


def paper_rates(train_rows: int) -> list[float]:
    """Less those that are no s-only row at all in so few rows."""
    return [rate for rate in PAPER_RATES if rate == 0 or s_only_count(rate, train_rows)]


def check_rate(pair: Pair, rate: float, train_rows: int) -> None:
    if s_only_count(rate, train_rows) == 0 < rate:
        enough = math.ceil(1 / (2 * Fraction(str(rate))))
        raise InputError(
            f"Rate {rate} of the {train_rows:,} training rows of {pair.name} is no s-only row at "
            f"all. Use at least {enough:,} rows, or a higher rate."
        )


def task_splits(
    pair: Pair,
    rate: float,
    *,
    train_rows: int | None = None,
    validation_rows: int | None = None,
    test_rows: int | None = None,
    seed: int = 0,
) -> Splits:
    """The fine-tuning rows at one rate. `test_rows` is for each region."""
    train = _size("train_rows", train_rows, pair.sizes.train)
    validation = _size("validation_rows", validation_rows, pair.sizes.validation)
    test = _size("test_rows", test_rows, pair.sizes.test)
    check_rate(pair, rate, train)

    by_region = [_take(pair, seed, "test", region, test, test, ()) for region in pair.regions]
    earlier: _Earlier = (("test", test),)
    held_out = _mixture(pair, seed, "validation", rate, validation, earlier)
    reserved = max(_half(validation), s_only_count(rate, validation))
    return Splits(
        train=_mixture(pair, seed, "train", rate, train, (*earlier, ("validation", reserved))),
        validation=held_out,
        test=tuple(row for rows in zip(*by_region, strict=True) for row in rows),
    )


def new_rows(pair: Pair, *, test_rows: int | None = None, seed: int = 0) -> tuple[NewRow, ...]:
    """The split `test_new`, which is the same at every rate. It is empty without constructions.

    The constructions have equal shares of each region's `test_rows`, rounded down. A table gives
    all the rows that it has set aside.
    """
    return _new_rows(pair, _size("test_rows", test_rows, pair.sizes.test), seed)


@lru_cache(maxsize=64)
def _new_rows(pair: Pair, test: int, seed: int) -> tuple[NewRow, ...]:
    if pair.new_table:
        return tuple(Dice(f"{pair.name} order test_new {seed}").shuffled(pair.new_table))
    share = max(1, test // max(1, len(pair.constructions)))
    taken: set[Row] = set()
    cells = []
    for name, write in pair.constructions.items():
        for region in pair.regions:
            stream = f"test_new {name} {seed}"
            rows = distinct_rows(replace(pair, write=write), region, share, stream, taken)
            if len(rows) < share:
                raise InputError(
                    f"test_new needs {share:,} distinct {region} rows of the construction "
                    f"{name!r}, but {pair.name} gives only {len(rows):,}. Ask for fewer rows, or "
                    "give the construction more sentences."
                )
            taken.update(rows)
            cells.append([NewRow(row, name) for row in rows])
    return tuple(row for rows in zip(*cells, strict=True) for row in rows)


def probe_rows(
    pair: Pair, feature: Feature, *, rows: int | None = None, seed: int = 0
) -> tuple[Row, ...]:
    """The probing set of t or s, with labels 1, 0, 1, 0, ... It avoids the default test rows."""
    total = _size("The number of probing rows", rows, pair.sizes.probe, least=2)
    earlier = (("test", pair.sizes.test),)
    classes = [
        _take(pair, seed, "probe", region, count, _half(total), earlier)
        for region, count in zip(
            PROBE_REGIONS[Feature(feature)], (_half(total), total // 2), strict=True
        )
    ]
    return tuple(classes[i % 2][i // 2]._replace(label=1 - i % 2) for i in range(total))


def distinct_rows(
    pair: Pair, region: Region, count: int, stream: str, avoid: Collection[Row] = ()
) -> tuple[Row, ...]:
    """Up to `count` different rows from the named stream: fewer if the source runs dry."""
    found: dict[Row, None] = {}
    found_before = 0
    dice = Dice(f"{pair.name} {region} {stream}")
    for draws, row in enumerate(pair.source(region, dice), start=1):
        if row not in found and row not in avoid:
            if pair.check_when_drawn and (fault := pair.disagreement(row)):
                raise InputError(f"{pair.name}: {fault}. Fix the generator or the detector.")
            found[row] = None
            if len(found) == count:
                break
        if draws % _DRY_SPELL == 0 and draws > len(avoid):
            if len(found) - found_before < _DRY_SPELL // 100:
                break
            found_before = len(found)
    return tuple(found)


def example_texts(pair: Pair, region: Region) -> tuple[str, ...]:
    """The row that cards show."""
    return texts_of(distinct_rows(pair, region, 1, "card")[0])


def _mixture(
    pair: Pair, seed: int, split: str, rate: float, rows: int, earlier: _Earlier
) -> tuple[Row, ...]:
    """Slots alternate between both and neither, and s-only rows take over from the last slot.

    The slots are shuffled in the same way at every rate, so a row that stays keeps its place.
    """
    s_only = s_only_count(rate, rows)
    kept = rows - s_only
    both, neither, swapped = (
        _take(pair, seed, split, region, count, max(count, _half(rows)), earlier) if count else ()
        for region, count in zip(WITHOUT_T_ONLY, (_half(kept), kept // 2, s_only), strict=True)
    )
    slots = [(neither if i % 2 else both)[i // 2] for i in range(kept)]
    return tuple(Dice(f"{pair.name} order {split} {seed}").shuffled([*slots, *reversed(swapped)]))


def _take(
    pair: Pair, seed: int, split: str, region: Region, count: int, pool_size: int, earlier: _Earlier
) -> tuple[Row, ...]:
    pool = _pool(pair, seed, split, region, pool_size, earlier)
    if len(pool) < count:
        beside = f", beside its {' and '.join(name for name, _ in earlier)} rows" if earlier else ""
        raise InputError(
            f"The {split} set needs {count:,} distinct {region} rows, but {pair.name} gives only "
            f"{len(pool):,}{beside}. Ask for fewer rows, or give the pair more sentences."
        )
    return pool[:count]


@lru_cache(maxsize=512)
def _pool(
    pair: Pair, seed: int, split: str, region: Region, size: int, earlier: _Earlier
) -> tuple[Row, ...]:
    avoid = {
        row
        for index, (name, rows) in enumerate(earlier)
        for row in _pool(pair, seed, name, region, rows, earlier[:index])
    }
    return distinct_rows(pair, region, size, f"{split} {seed}", avoid)


def _half(rows: int) -> int:
    return (rows + 1) // 2


def _size(name: str, asked: int | None, default: int, least: int = 1) -> int:
    if asked is None:
        return default
    if isinstance(asked, bool) or not isinstance(asked, Integral) or asked < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {asked!r}.")
    if asked > MAX_ROWS:
        raise InputError(
            f"{name} is {asked:,}, but a pair gives at most {MAX_ROWS:,} distinct rows to a split. "
            "Ask for fewer."
        )
    return int(asked)
