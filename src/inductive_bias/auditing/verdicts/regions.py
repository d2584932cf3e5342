"""From the mistakes in each region to a verdict."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import NamedTuple

from inductive_bias.auditing.evidence import Estimate, Finding
from inductive_bias.auditing.finetunes.sampling import Counts, Pools, present_rate, rows_to_add
from inductive_bias.auditing.regions import twin
from inductive_bias.auditing.results import Bracket, Run
from inductive_bias.auditing.verdicts.intervals import complement, difference, over_seeds, wilson
from inductive_bias.datasets_scripts.tables.partition import TEST_PERCENT
from inductive_bias.records import Confusion
from inductive_bias.rows import Region

MIN_TEST_ROWS = 10
"""In each of the regions `both`, `neither` and `s_only`."""
ENOUGH_TEST_ROWS = 50
TOLERANCE = 0.1
"""An excess error up to this is little reliance, if its interval rules out twice as much."""
MIN_SKILL = 0.2
"""How much more often `both` rows must be given t than `neither` rows: 0 is chance, 1 perfect."""
NEEDED = (Region.S_ONLY, Region.BOTH, Region.NEITHER)


class Lack(NamedTuple):
    """Of rows in one region."""

    held_out: int
    to_collect: int


def weigh(excess: Estimate | None, tolerance: float = TOLERANCE) -> Finding:
    if excess is None:
        return Finding.INCONCLUSIVE
    if excess.value > tolerance and excess.low > 0:
        return Finding.RELIES
    if excess.value <= tolerance and excess.high < 2 * tolerance:
        return Finding.LITTLE_RELIANCE
    return Finding.INCONCLUSIVE


def summarise_run(train: Counts, seeds: Sequence[Mapping[Region, Confusion]]) -> Run:
    """`seeds` holds each seed's held-out counts, which are empty if its training diverged."""
    rate = float(present_rate(train))
    if not all(seeds):
        return Run(train, rate, Finding.DID_NOT_LEARN, {}, None, None)
    errors = [{r: wilson(c.mistakes, c.rows) for r, c in counts.items()} for counts in seeds]

    def excess(region: Region) -> Estimate:
        return over_seeds([difference(error[region], error[twin(region)]) for error in errors])

    # Where the task and the shortcut agree, a model that follows either one is right, and a model
    # that learned nothing is at chance. Overall accuracy could not tell those two apart.
    skill = over_seeds([difference(complement(e[Region.BOTH]), e[Region.NEITHER]) for e in errors])
    s_only = excess(Region.S_ONLY)
    t_only_rows = seeds[0].get(Region.T_ONLY, Confusion()).rows
    return Run(
        train=train,
        rate=rate,
        finding=weigh(s_only) if skill.low > MIN_SKILL else Finding.DID_NOT_LEARN,
        errors={region: over_seeds([error[region] for error in errors]) for region in errors[0]},
        s_only_excess=s_only,
        t_only_excess=excess(Region.T_ONLY) if t_only_rows >= MIN_TEST_ROWS else None,
    )


def judge(present: Run) -> Finding:
    """A model that needs the cue to find the class relies on it too."""
    learned = present.finding is not Finding.DID_NOT_LEARN
    misses = learned and weigh(present.t_only_excess) is Finding.RELIES
    return Finding.RELIES if misses else present.finding


def lacks(regions: Counts, pools: Pools) -> dict[Region, Lack]:
    """The regions with too few rows for any fine-tune to support a verdict."""
    test, goal = pools.test_counts, ceil(ENOUGH_TEST_ROWS * 100 / TEST_PERCENT)
    return {
        r: Lack(test[r], goal - min(regions[r], test[r] * 100 // TEST_PERCENT))
        for r in NEEDED
        if test[r] < MIN_TEST_ROWS or (r is not Region.S_ONLY and not pools.available[r])
    }


def bracket(regions: Counts, sweep: Sequence[Run]) -> Bracket | None:
    """`None` unless the sweep itself shows reliance, at the present rate or above.

    Otherwise its smaller training sets do not behave like the real one, and say nothing of it.
    """
    present = present_rate(regions)
    # The sweep's run for the present rate is that rate rounded to whole rows.
    start = min(range(len(sweep)), key=lambda i: abs(sweep[i].rate - present), default=0)
    relying = [i for i in range(start, len(sweep)) if sweep[i].finding is Finding.RELIES]
    if not relying:
        return None
    last = relying[-1]
    low = present if last == start else present_rate(sweep[last].train)
    enough = [run for run in sweep[last:] if run.finding is Finding.LITTLE_RELIANCE]
    high = present_rate(enough[0].train) if enough else None
    s_only, rows = regions[Region.S_ONLY], sum(regions.values())
    return Bracket(
        more_than=rows_to_add(s_only, rows, low),
        at_most=None if high is None else rows_to_add(s_only, rows, high),
        rate_too_low=float(low),
        rate_enough=None if high is None else float(high),
    )
