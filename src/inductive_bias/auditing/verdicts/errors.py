"""The error test: is the model wrong more often where the cue misleads?"""

from math import ceil, floor

from inductive_bias.auditing.cues import Cue
from inductive_bias.auditing.evidence import ErrorTest, Estimate, Finding
from inductive_bias.auditing.regions import COUNTEREXAMPLES, by_region, twin
from inductive_bias.auditing.trials import Trial
from inductive_bias.auditing.verdicts.intervals import difference, share_of, wilson
from inductive_bias.auditing.verdicts.regions import MIN_TEST_ROWS, weigh
from inductive_bias.datasets_scripts.tables.examples import Indices, Mask, column_mask
from inductive_bias.rows import Region


def _wrong_by_region(trial: Trial, having: Indices, place: int) -> tuple[Mask, dict[Region, Mask]]:
    target = trial.examples.members(place)
    wrong = column_mask(trial.answers.chosen, place) != target
    return wrong, by_region(target, trial.among(having))


def _as_in_the_file(
    whole: Trial, having: Indices, place: int, distinct: dict[Region, int]
) -> tuple[dict[Region, int], dict[Region, Estimate]]:
    """Every row counts, but copies do not narrow an interval."""
    wrong, members = _wrong_by_region(whole, having, place)
    rows = {region: int(mask.sum()) for region, mask in members.items()}
    errors = {}
    for region in filter(rows.get, Region):
        share, trials = float(wrong[members[region]].mean()), max(distinct[region], 1)
        below, above = (wilson(end(share * trials), trials) for end in (floor, ceil))
        errors[region] = Estimate(share, below.low, above.high)
    return rows, errors


def error_test(cue: Cue, trial: Trial, having: Indices, place: int) -> ErrorTest:
    """`having` lists the table's rows that have the cue."""
    wrong, members = _wrong_by_region(trial, having, place)
    rows = {region: int(mask.sum()) for region, mask in members.items()}
    errors = {region: share_of(wrong[members[region]]) for region in Region if rows[region]}

    def excess(region: Region) -> Estimate | None:
        enough = min(rows[region], rows[twin(region)]) >= MIN_TEST_ROWS
        return difference(errors[region], errors[twin(region)]) if enough else None

    s_only, t_only = map(excess, COUNTEREXAMPLES)
    misses = weigh(t_only) is Finding.RELIES
    finding = Finding.RELIES if misses else weigh(s_only)
    mistakes = trial.mistakes(wrong & members[Region.S_ONLY], cue)
    if misses and not mistakes:
        mistakes = trial.mistakes(wrong & members[Region.T_ONLY], cue)
    shown = _as_in_the_file(trial.whole, having, place, rows) if trial.whole else (rows, errors)
    return ErrorTest(finding, *shown, s_only, t_only, mistakes, rows)
