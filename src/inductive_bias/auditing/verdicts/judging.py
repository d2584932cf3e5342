"""One verdict on a cue, from its edit test and from the errors where it misleads."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, floor

from inductive_bias.auditing.cues.base import Cue, Editor
from inductive_bias.auditing.evidence import CueFinding, EditTest, ErrorTest, Estimate, Finding
from inductive_bias.auditing.regions import COUNTEREXAMPLES, by_region, twin
from inductive_bias.auditing.trials import Trial
from inductive_bias.auditing.verdicts.edits import edit_test
from inductive_bias.auditing.verdicts.intervals import difference, share_of, wilson
from inductive_bias.auditing.verdicts.regions import MIN_TEST_ROWS, TOLERANCE, weigh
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


def _error_test(cue: Cue, trial: Trial, having: Indices, place: int) -> ErrorTest:
    """Is it wrong more often where the cue misleads? `having` lists its rows in the table."""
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


def _combined(edits: EditTest | None, errors: ErrorTest) -> Finding:
    """An edit shows a cause, while errors may come from whatever else those rows have in common.

    So errors overrule the edits only if their whole interval is above the tolerance.
    """
    if errors.s_only_excess and errors.s_only_excess.low > TOLERANCE:
        return Finding.RELIES
    return edits.finding if edits and edits.finding.decided else errors.finding


def judged(
    found: CueFinding, cue: Cue, editor: Editor | None, trials: Sequence[Trial], having: Indices
) -> CueFinding:
    """`trials` has one for each seed. The figures are the first's, and all must agree."""
    names, results = trials[0].examples.classes.names, []
    for trial in trials:
        place = names.index(found.points_to)
        edits = edit_test(cue, editor, trial, trial.among(having), place) if editor else None
        place = names.index(edits.points_to) if edits else place
        errors = _error_test(cue, trial, having, place)
        if edits is None and errors.finding is not Finding.RELIES and len(names) == 2:
            opposite = _error_test(cue, trial, having, 1 - place)
            if opposite.s_only_excess and opposite.s_only_excess.low > TOLERANCE:
                place, errors = 1 - place, opposite
        verdict = _combined(edits, errors)
        results.append(
            replace(found, points_to=names[place], verdict=verdict, errors=errors, edits=edits)
        )
    agreed = len({(result.verdict, result.points_to) for result in results}) == 1
    return results[0] if agreed else replace(results[0], verdict=Finding.INCONCLUSIVE)
