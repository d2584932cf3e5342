"""One verdict on a cue, from its edit test and its error test."""

from collections.abc import Sequence
from dataclasses import replace

from inductive_bias.auditing.cues.base import Cue, Editor
from inductive_bias.auditing.evidence import CueFinding, EditTest, ErrorTest, Finding
from inductive_bias.auditing.trials import Trial
from inductive_bias.auditing.verdicts.edits import edit_test
from inductive_bias.auditing.verdicts.errors import error_test
from inductive_bias.auditing.verdicts.regions import TOLERANCE
from inductive_bias.datasets_scripts.tables.examples import Indices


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
        errors = error_test(cue, trial, having, place)
        if edits is None and errors.finding is not Finding.RELIES and len(names) == 2:
            opposite = error_test(cue, trial, having, 1 - place)
            if opposite.s_only_excess and opposite.s_only_excess.low > TOLERANCE:
                place, errors = 1 - place, opposite
        verdict = _combined(edits, errors)
        results.append(
            replace(found, points_to=names[place], verdict=verdict, errors=errors, edits=edits)
        )
    agreed = len({(result.verdict, result.points_to) for result in results}) == 1
    return results[0] if agreed else replace(results[0], verdict=Finding.INCONCLUSIVE)
