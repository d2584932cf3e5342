"""Training sets with a chosen mix of regions, drawn without ever repeating a row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor

from inductive_bias.auditing.regions import by_region
from inductive_bias.datasets_scripts.splits import PROBE_REGIONS
from inductive_bias.datasets_scripts.tables.examples import Examples, Indices, Mask
from inductive_bias.datasets_scripts.tables.partition import Partition
from inductive_bias.rows import Feature, Region, Row, Splits

Counts = dict[Region, int]
Shares = dict[Region, Fraction]

MAX_TRAIN_ROWS = 2000
"""For presets that set no number."""
MAX_TEST_ROWS = 300
MAX_VALIDATION_ROWS = 200
MIN_SWEEP_ROWS = 150
MIN_PROBE_ROWS = 40
_LADDER = tuple(Fraction(percent, 100) for percent in (1, 2, 5, 10, 20, 35))
_HIGHER_RATES = 4


def rows_to_add(s_only: int, rows: int, rate: Fraction) -> int:
    """The fewest new s-only rows that bring `s_only` of `rows` up to `rate`."""
    return max(0, ceil((rate * rows - s_only) / (1 - rate)))


def present_rate(regions: Mapping[Region, int]) -> Fraction:
    return Fraction(regions[Region.S_ONLY], sum(regions.values()))


def shares_at(regions: Mapping[Region, int], rate: Fraction) -> Shares:
    """The mix that adding or removing s-only rows alone would give."""
    others = sum(regions.values()) - regions[Region.S_ONLY]
    shares = {region: (1 - rate) * Fraction(regions[region], others) for region in Region}
    return shares | {Region.S_ONLY: rate}


def largest_size(shares: Shares, available: Mapping[Region, int], cap: int) -> int:
    """Rounding may leave a region one row short, so one rare region cannot empty the set."""
    limits = (ceil((available[r] + 1) / share) - 1 for r, share in shares.items() if share)
    size = min(cap, sum(available.values()), *limits)
    while sum(apportion(shares, available, size).values()) < size:
        size -= 1
    return size


def apportion(shares: Shares, available: Mapping[Region, int], size: int) -> Counts:
    """Whole rows for each region, each within one row of its share, by largest remainder."""
    counts = {region: floor(share * size) for region, share in shares.items()}
    remainders = {region: share * size - counts[region] for region, share in shares.items()}
    able = [r for r in Region if remainders[r] and counts[r] < available[r]]
    for region in sorted(able, key=lambda r: -remainders[r])[: size - sum(counts.values())]:
        counts[region] += 1
    return counts


def default_rates(regions: Mapping[Region, int]) -> list[Fraction]:
    """Rates above the present one, up to that at which the shortcut predicts nothing.

    Beyond that rate, counterexamples would make it a shortcut to the other class.
    """
    rates = [rate for rate in _LADDER if rate > present_rate(regions) * Fraction(5, 4)]
    if not regions[Region.T_ONLY]:
        return rates
    s_only = Fraction(regions[Region.BOTH] * regions[Region.NEITHER], regions[Region.T_ONLY])
    neutral = s_only / (s_only + sum(regions.values()) - regions[Region.S_ONLY])
    lower = [rate for rate in rates if rate < neutral]
    return [*lower, neutral] if lower != rates and neutral > present_rate(regions) else lower


def plan_sweep(
    regions: Mapping[Region, int],
    available: Mapping[Region, int],
    cap: int,
    rates: Sequence[Fraction] | None,
) -> tuple[list[Counts], list[Fraction]]:
    """Training sets of one size, by ascending rate, and the rates that there are too few rows for.

    The present rate is always among them, to show what the smaller size alone does.
    """

    def size(rate: Fraction) -> int:
        return largest_size(shares_at(regions, rate), available, cap)

    present = present_rate(regions)
    wanted = sorted({Fraction(0), *default_rates(regions)} if rates is None else set(rates))
    reached = [rate for rate in wanted if size(rate) >= min(MIN_SWEEP_ROWS, cap)]
    if rates is None:
        # The highest rate sets the size of all, and a much smaller set behaves differently.
        higher = [rate for rate in reached if rate > present]
        higher = [rate for rate in higher if 3 * size(rate) >= cap] or higher[:1]
        reached = [rate for rate in reached if rate <= present] + higher[-_HIGHER_RATES:]
        wanted = [rate for rate in wanted if rate > max(reached, default=-1)]
    unreached = [rate for rate in wanted if rate not in reached]
    if not reached:
        return [], unreached
    chosen = sorted({present, *reached})
    rows = min(map(size, chosen))
    while True:
        # Whole hundreds or twenties make the usual rates exact.
        rows -= rows % (100 if rows >= 1000 else 20 if rows >= 100 else 1)
        sets = [apportion(shares_at(regions, rate), available, rows) for rate in chosen]
        if all(sum(counts.values()) == rows for counts in sets):
            return list({counts[Region.S_ONLY]: counts for counts in sets}.values()), unreached
        rows -= 1


def _sizes(pool: Mapping[Region, Indices]) -> Counts:
    return {region: len(rows) for region, rows in pool.items()}


@dataclass(frozen=True)
class Pools:
    """The rows of each region that each split may draw on."""

    examples: Examples
    train: dict[Region, Indices]
    validation: dict[Region, Indices]
    test: dict[Region, Indices]

    @classmethod
    def of(cls, examples: Examples, parts: Partition, target: Mask, spurious: Mask) -> "Pools":
        masks, sets = by_region(target, spurious), (parts.train, parts.validation, parts.test)
        return cls(examples, *({r: rows[masks[r][rows]] for r in Region} for rows in sets))

    @property
    def available(self) -> Counts:
        return _sizes(self.train)

    @property
    def test_counts(self) -> Counts:
        return {region: min(len(rows), MAX_TEST_ROWS) for region, rows in self.test.items()}

    def present(self, regions: Counts, cap: int) -> Counts:
        """The largest training set with the regions in the table's own proportions."""
        shares = shares_at(regions, present_rate(regions))
        return apportion(shares, self.available, largest_size(shares, self.available, cap))

    def _row(self, index: int, region: Region, label: bool) -> Row:
        first, *second = (column[index] for column in self.examples.texts)
        return Row(first, int(label), region, *second)

    def _rows(self, pool: Mapping[Region, Indices], counts: Counts) -> tuple[Row, ...]:
        """Each region's first rows, spread evenly, so that any stretch has the same mix."""
        placed = [
            ((place + 0.5) / counts[region], self._row(index, region, region.target))
            for region in Region
            for place, index in enumerate(pool[region][: counts[region]])
        ]
        return tuple(row for _, row in sorted(placed, key=lambda item: item[0]))

    def splits(self, train: Counts) -> Splits:
        """Validation rows have the training rows' mix. Test rows are the same for every mix."""
        shares = {region: Fraction(count, sum(train.values())) for region, count in train.items()}
        available = _sizes(self.validation)
        size = largest_size(shares, available, MAX_VALIDATION_ROWS)
        # With a handful of rows, stopping would be chance. Then a scarce region is left short.
        size = max(size, min(MAX_VALIDATION_ROWS, sum(train.values()) // 4))
        validation = {r: min(round(share * size), available[r]) for r, share in shares.items()}
        return Splits(
            self._rows(self.train, train),
            self._rows(self.validation, validation),
            self._rows(self.test, self.test_counts),
        )

    def probing_sets(self, cap: int) -> dict[Feature, tuple[Row, ...]]:
        """Two balanced sets of one size, each with the other feature held fixed, or none."""
        each = min(cap // 2, *(len(self.train[r]) for pair in PROBE_REGIONS.values() for r in pair))
        if 2 * each < MIN_PROBE_ROWS:
            return {}
        return {
            feature: tuple(
                self._row(self.train[region][place], region, region is present)
                for place in range(each)
                for region in (present, absent)
            )
            for feature, (present, absent) in PROBE_REGIONS.items()
        }
