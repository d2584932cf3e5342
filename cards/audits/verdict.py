"""An audit's own verdict in plain words."""

from collections.abc import Sequence

from inductive_bias.auditing.conclusions import Conclusion, Ground
from inductive_bias.auditing.evidence import Estimate, Finding, percent
from inductive_bias.auditing.regions import twin
from inductive_bias.auditing.results import Bracket, Measurement, Run, Verdict
from inductive_bias.auditing.verdicts.regions import MIN_TEST_ROWS, TOLERANCE, weigh
from inductive_bias.cards.audits.findings import headline, model_evidence
from inductive_bias.datasets_scripts.tables.partition import MIN_ROWS_TO_SPLIT
from inductive_bias.rows import Region


def _where(region: Region, target: str | None) -> str:
    having = "with" if region.spurious else "without"
    return f"{having} the shortcut, {'in' if region.target else 'outside'} the class {target!r}"


def _advice(found: Bracket | None, sweep: Sequence[Run], target: str | None) -> str:
    kind = f"rows {_where(Region.S_ONLY, target)}"
    if found is None:
        reason = "did not show the same reliance" if sweep else "did not run"
        return f"The sweep {reason}, so it gives no number to add. Collect more {kind}."
    caveat = (
        f" Those rates were tried on {sweep[0].rows:,} training rows. Larger sets hold more "
        "counterexamples at the same rate, so fewer may do."
    )
    if found.at_most is None or found.rate_enough is None:
        amount = f"more than {found.more_than:,}" if found.more_than else "more"
        return (
            f"No rate that was tried, up to {percent(sweep[-1].rate)}, was shown to be enough. "
            f"Add {amount} {kind}, and audit again.{caveat}"
        )
    enough = next(run for run in sweep if run.rate == found.rate_enough)
    advice = (
        f"Add between {found.more_than + 1:,} and {found.at_most:,} {kind}: at "
        f"{percent(found.rate_too_low)} of the data they were too few, and at "
        f"{percent(found.rate_enough)} the error on them fell to "
        f"{enough.errors[Region.S_ONLY].value:.0%}."
    )
    cost = enough.errors[Region.BOTH].value
    if cost > TOLERANCE:
        advice += (
            f" But the model was then wrong on {cost:.0%} of the rows "
            f"{_where(Region.BOTH, target)}."
        )
    if weigh(enough.t_only_excess) is Finding.RELIES:
        advice += (
            f" It was still wrong on {enough.errors[Region.T_ONLY].value:.0%} of the rows "
            f"{_where(Region.T_ONLY, target)}, so add those too."
        )
    return advice + caveat


def _comparison(run: Run, region: Region, excess: Estimate, target: str | None) -> str:
    return (
        f"It is wrong on {run.errors[region].value:.0%} of the rows {_where(region, target)}, "
        f"and on {run.errors[twin(region)].value:.0%} of such rows "
        f"{'without' if region.spurious else 'with'} it: {excess.points}."
    )


def _of_the_sweep(verdict: Verdict, swept: Measurement, target: str | None) -> str:
    present, mirror = swept.present, swept.present.t_only_excess
    if verdict.finding is Finding.DID_NOT_LEARN or present.s_only_excess is None:
        return (
            "The model was not shown to learn the task, so there is no verdict on the shortcut. "
            "Even where the task and the shortcut agree, its error is "
            f"{present.errors[Region.BOTH]} on one class and {present.errors[Region.NEITHER]} on "
            "the other. Try more --epochs, another --learning-rate, more rows or another model."
        )
    s_only = _comparison(present, Region.S_ONLY, present.s_only_excess, target)
    if present.finding is Finding.RELIES:
        advice = _advice(verdict.counterexamples, swept.sweep, target)
        return f"The model relies on the shortcut. {s_only} {advice}"
    if mirror and verdict.finding is Finding.RELIES:
        return (
            f"The model relies on the shortcut: it misses the class {target!r} without it. "
            f"{_comparison(present, Region.T_ONLY, mirror, target)} "
            f"Add rows {_where(Region.T_ONLY, target)}."
        )
    if verdict.finding is Finding.LITTLE_RELIANCE:
        caveat = f" Too few rows tell whether it finds {target!r} without the shortcut."
        caveat = "" if weigh(mirror).decided else caveat
        return f"The model is seldom misled by the shortcut. {s_only}{caveat}"
    scarce = min((Region.S_ONLY, Region.NEITHER), key=swept.test.__getitem__)
    return (
        f"The interval is too wide to say whether the model relies on the shortcut. {s_only} "
        f"Collect more rows {_where(scarce, target)}: only {swept.test[scarce]} were held out, and "
        "four times as many would halve the interval."
    )


def verdict_text(conclusion: Conclusion) -> str:
    inquiry, audit, model = conclusion.inquiry, conclusion.audit, conclusion.audit.model
    match conclusion.ground:
        case Ground.SUBJECT if subject := conclusion.subject:
            return " ".join([headline(subject, model), *model_evidence(subject)])
        case Ground.SWEEP if audit.measurement:
            return _of_the_sweep(audit.verdict, audit.measurement, audit.points_to)
        case Ground.DIVERGED:
            return (
                "Training diverged, so there is no verdict on the shortcut. Lower --learning-rate."
            )
        case Ground.AT_CHANCE if model:
            remedy = "Check its labels." if inquiry.trained else "Try more --epochs or rows."
            return (
                "The model was not shown to do the task, so there is no verdict on any cue. Its "
                f"accuracy is {model.accuracy.share}, where chance is {model.accuracy.chance:.0%}. "
                f"{remedy}"
            )
        case Ground.TOO_FEW_ROWS if audit.regions:
            lacks = " ".join(
                f"Rows {_where(region, audit.points_to)}: {audit.regions[region]:,}, with "
                f"{lack.held_out} held out; collect about {lack.to_collect:,} more."
                for region, lack in inquiry.lacks.items()
            )
            return (
                f"Too few rows to test a model. {lacks} Each kind needs at least {MIN_TEST_ROWS} "
                f"distinct held-out rows, and rows are held out only from {MIN_ROWS_TO_SPLIT} "
                "distinct ones up."
            )
        case Ground.NO_CUE if search := audit.search:
            return (
                f"None of {search.candidates_tested:,} candidates goes with the label"
                f"{' or with the errors' if model else ''} more than chance would in "
                f"{search.rows:,} {'' if model else 'training '}rows. That does not rule out other "
                "kinds of shortcut, or one that more rows would show. Name one with --shortcut."
            )
    return (
        "Counts cannot show what a model will do. --classifier, --predictions or --model tests one."
    )
