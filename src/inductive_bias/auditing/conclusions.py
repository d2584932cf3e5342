"""From the cues and a model's answers to the audit's verdicts."""

from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from inductive_bias.auditing.evidence import CueFinding, Finding
from inductive_bias.auditing.finetunes.sampling import present_rate
from inductive_bias.auditing.pipeline import Inquiry
from inductive_bias.auditing.regions import by_region, region_sizes
from inductive_bias.auditing.results import Audit, Verdict
from inductive_bias.auditing.search.each_text import each_text_alone
from inductive_bias.auditing.survey import Suspect
from inductive_bias.auditing.verdicts.judging import judged
from inductive_bias.auditing.verdicts.regions import bracket, judge

EXAMPLES_SHOWN = 3
_GRAVITY = (Finding.RELIES, Finding.INCONCLUSIVE, Finding.NOT_MEASURED, Finding.LITTLE_RELIANCE)


class Ground(Enum):
    """What the audit's own verdict rests on."""

    NO_CUE = auto()
    NO_MODEL = auto()
    TOO_FEW_ROWS = auto()
    DIVERGED = auto()
    AT_CHANCE = auto()
    SWEEP = auto()
    SUBJECT = auto()


class _Ruling(NamedTuple):
    ground: Ground
    verdict: Verdict


class Conclusion(NamedTuple):
    inquiry: Inquiry
    audit: Audit
    ground: Ground
    findings: dict[Suspect, CueFinding]
    subject: CueFinding | None
    """The finding that the audit's top-level fields are about."""


def _ruling_of_the_run(inquiry: Inquiry) -> _Ruling | None:
    """The sweep's verdict, or the reason why no cue can have one."""
    swept, model, main = inquiry.measurement, inquiry.model, inquiry.main
    if swept and main and swept.present.errors:
        is_misled = swept.present.finding is Finding.RELIES
        to_add = bracket(main.finding.regions, swept.sweep) if is_misled else None
        return _Ruling(Ground.SWEEP, Verdict(judge(swept.present), counterexamples=to_add))
    if inquiry.fresh and (swept or model is None):
        return _Ruling(Ground.DIVERGED, Verdict(Finding.DID_NOT_LEARN))
    if model is None:
        return _Ruling(Ground.TOO_FEW_ROWS, Verdict(Finding.INCONCLUSIVE)) if main else None
    # A trained classifier is what it is, so only one that gives a single answer is set aside.
    accuracy, answers = model.accuracy, inquiry.trials[0].answers.chosen
    constant = set(answers.sum(axis=0).tolist()) <= {0, answers.shape[0]}
    if constant if inquiry.trained else accuracy.share.low <= accuracy.chance:
        return _Ruling(Ground.AT_CHANCE, Verdict(Finding.DID_NOT_LEARN))
    return None


def _judged(suspect: Suspect, inquiry: Inquiry, run: Finding | None) -> CueFinding:
    found, trials, examples = suspect.finding, inquiry.trials, inquiry.data.examples
    # The model sees no column, so a searched one is judged only if its errors gather there.
    unseen = suspect.column and found.found_in and "errors" not in found.found_in
    if run is Finding.DID_NOT_LEARN:
        return replace(found, verdict=Finding.INCONCLUSIVE)
    if trials and not unseen:
        editor = suspect.cue.editor(inquiry.survey.sample) if trials[0].ask else None
        found = judged(found, suspect.cue, editor, trials, suspect.having)
    if inquiry.measurement and run and suspect is inquiry.main:
        by_edits = found.edits and found.verdict.decided and run is not Finding.RELIES
        if run is Finding.RELIES and found.points_to != suspect.finding.points_to:
            found = suspect.finding
        found = found if by_edits else replace(found, verdict=run)
    target = examples.members(examples.classes.names.index(found.points_to))
    return replace(found, regions=region_sizes(target, suspect.has))


def _gravity(suspect: Suspect, found: CueFinding) -> tuple[float, ...]:
    effects = (found.edits.put_in, found.edits.taken_out) if found.edits else ()
    excesses = [each for e in effects if e for each in (e.excess, e.excess_move)]
    excesses += [found.errors.s_only_excess] if found.errors and found.errors.s_only_excess else []
    reliance = max((e.low for e in excesses), default=0) if found.verdict is Finding.RELIES else 0
    holding = 2 if found.is_fair else int(found.holds_in_test is not False)
    return holding, _GRAVITY.index(found.verdict), -suspect.drop, -reliance


def _ruling(subject: CueFinding | None, run: _Ruling | None, has_model: bool) -> _Ruling:
    if subject is None:
        return run or _Ruling(Ground.NO_CUE, Verdict(Finding.NOT_MEASURED))
    if not has_model:
        return run or _Ruling(Ground.NO_MODEL, Verdict(Finding.NOT_MEASURED))
    if run and run.verdict.finding in (subject.verdict, Finding.DID_NOT_LEARN):
        return run
    return _Ruling(Ground.SUBJECT, Verdict(subject.verdict))


def concluded(inquiry: Inquiry) -> Conclusion:
    data, model, run = inquiry.data, inquiry.model, _ruling_of_the_run(inquiry)
    suspects = tqdm(inquiry.survey.suspects, unit="cue", disable=None, leave=False, delay=2)
    pairs = [(s, _judged(s, inquiry, run.verdict.finding if run else None)) for s in suspects]
    findings = dict(sorted(pairs, key=lambda pair: _gravity(*pair)))
    main = inquiry.main or next(iter(findings), None)
    subject = findings[main] if main else None
    ground, verdict = _ruling(subject, run, model is not None)
    audit = Audit(
        data=data.summary,
        search=inquiry.survey.search,
        measurement=inquiry.measurement,
        verdict=verdict,
        findings=tuple(findings.values()),
        test=inquiry.test.summary if inquiry.test else None,
        model=model,
        accuracy=model.accuracy.share.value if model else None,
        texts_alone=each_text_alone(data.examples, data.parts),
    )
    if main:
        about, examples = main.finding if inquiry.measurement else findings[main], data.examples
        target = examples.members(examples.classes.names.index(about.points_to))
        audit = replace(
            audit,
            shortcut=about.shortcut,
            points_to=about.points_to,
            regions=about.regions,
            examples={
                region: tuple(map(examples.excerpt, np.flatnonzero(mask)[:EXAMPLES_SHOWN]))
                for region, mask in by_region(target, main.has).items()
            },
            s_only_rate=float(present_rate(about.regions)),
        )
    return Conclusion(inquiry, audit, ground, findings, subject)
