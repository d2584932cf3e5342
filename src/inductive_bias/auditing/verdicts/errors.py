"""The error test: is the model wrong more often where the cue misleads?"""

from math import ceil, floor

from inductive_bias.auditing.cues import Cue
from inductive_bias.auditing.evidence import ErrorTest, Estimate, Finding
from inductive_bias.auditing.trials import Trial
from inductive_bias.auditing.verdicts.intervals import difference, wilson
from inductive_bias.auditing.verdicts.regions import MIN_TEST_ROWS, weigh
from inductive_bias.datasets_scripts.tables.examples import Mask, column_mask
from inductive_bias.rows import Region


def by_region(target: Mask, has: Mask) -> dict[Region, Mask]:
    return {region: (target == region.target) & (has == region.spurious) for region in Region}


def _wrong_by_region(trial: Trial, has: Mask, place: int) -> tuple[Mask, dict[Region, Mask]]:
    target = trial.examples.members(place)
    return column_mask(trial.answers.chosen, place) != target, by_region(target, has)


def _as_in_the_file(
    cue: Cue, whole: Trial, place: int, distinct: dict[Region, int]
) -> tuple[dict[Region, int], dict[Region, Estimate]]:
    """Every row counts, but copies do not narrow an interval."""
    wrong, members = _wrong_by_region(whole, cue.rows(whole.examples), place)
    rows = {region: int(mask.sum()) for region, mask in members.items()}
    errors = {}
    for region in filter(rows.get, Region):
        share, trials = float(wrong[members[region]].mean()), max(distinct[region], 1)
        below, above = (wilson(end(share * trials), trials) for end in (floor, ceil))
        errors[region] = Estimate(share, below.low, above.high)
    return rows, errors


def error_test(cue: Cue, trial: Trial, has: Mask, place: int) -> ErrorTest:
    wrong, members = _wrong_by_region(trial, has, place)
    rows = {region: int(mask.sum()) for region, mask in members.items()}
    errors = {r: wilson(int(wrong[members[r]].sum()), rows[r]) for r in Region if rows[r]}

    def excess(region: Region, baseline: Region) -> Estimate | None:
        enough = min(rows[region], rows[baseline]) >= MIN_TEST_ROWS
        return difference(errors[region], errors[baseline]) if enough else None

    s_only, t_only = excess(Region.S_ONLY, Region.NEITHER), excess(Region.T_ONLY, Region.BOTH)
    finding = weigh(s_only) if s_only else Finding.INCONCLUSIVE
    misses = t_only is not None and weigh(t_only) is Finding.RELIES
    mistakes = trial.mistakes(wrong & members[Region.S_ONLY], cue)
    if misses and not mistakes:
        mistakes = trial.mistakes(wrong & members[Region.T_ONLY], cue)
    shown = _as_in_the_file(cue, trial.whole, place, rows) if trial.whole else (rows, errors)
    return ErrorTest(Finding.RELIES if misses else finding, *shown, s_only, t_only, mistakes, rows)
