"""A fix's steps in order. No test row is scored until the choice is made."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from inductive_bias.auditing.evidence import CueFinding
from inductive_bias.auditing.fixing.choice import choose
from inductive_bias.auditing.fixing.held_out import HeldOut
from inductive_bias.auditing.fixing.labelling import Suggestion, suggest
from inductive_bias.auditing.fixing.models import Model, Models, NoLastLayerError
from inductive_bias.auditing.fixing.outputs import Outputs
from inductive_bias.auditing.fixing.plan import Plan
from inductive_bias.auditing.fixing.results import PLAIN, Candidate, Fix, Reliance
from inductive_bias.auditing.fixing.scoring import Scoreboard
from inductive_bias.auditing.fixing.wording import conclusion
from inductive_bias.auditing.predictors.checkpoint import truncation_notes
from inductive_bias.auditing.predictors.scores import NotFiniteError
from inductive_bias.auditing.remedies.rows import CuedRows
from inductive_bias.auditing.verdicts.judging import judged
from inductive_bias.datasets_scripts.tables.examples import Indices
from inductive_bias.errors import OperationError
from inductive_bias.settings.fix import FixSettings
from inductive_bias.trainers.scorer import Scorer

_DID_NOT_LEARN = (
    "With the cue balanced, the plain model is no better than chance: it learned the shortcut "
    "alone, or nothing. If no remedy does better, try more --epochs, more rows or another model."
)


@dataclass(frozen=True)
class Outcome:
    fix: Fix
    classifier: Scorer
    suggestions: list[Suggestion]


def _verdicts(plan: Plan, model: Model, held_out: HeldOut) -> list[CueFinding]:
    """The audit's own tests, on the written rows."""
    trial = model.trial(held_out.rows.examples.take(np.flatnonzero(held_out.rows.written)))
    return [
        judged(found, shortcut.cue, shortcut.editor, [trial])
        for found, shortcut in zip(plan.findings, plan.train.shortcuts, strict=True)
    ]


def _on_validation(
    plan: Plan, models: Models, say: Callable[[str], None]
) -> tuple[dict[str, Indices], list[CueFinding], dict[str, str]]:
    """Each model's answers, the plain model's reliance, and why a remedy has no model."""
    texts, count, failed = plan.validation.rows.texts, 1 + len(plan.treatments), {}
    say(f"Model 1 of {count}: {PLAIN}")
    plain = models.plain()
    try:
        answers = {PLAIN: plain.classes(texts)}
    except NotFiniteError:
        raise OperationError("Training diverged. Lower --learning-rate.") from None
    reliance = _verdicts(plan, plain, plan.validation)
    del plain
    for number, (remedy, treatment) in enumerate(plan.treatments.items(), 2):
        say(f"Model {number} of {count}: {remedy.name}")
        try:
            answers[remedy.name] = models.treated(treatment).classes(texts)
        except NotFiniteError:
            failed[remedy.name] = "its training diverged; lower --learning-rate"
        except NoLastLayerError as error:
            failed[remedy.name] = str(error)
    return answers, reliance, failed


def run_fix(
    plan: Plan, unlabelled: CuedRows | None, settings: FixSettings, say: Callable[[str], None]
) -> Outcome:
    models, outputs = Models(plan, settings, say), Outputs(settings.folder)
    answers, reliance, failed = _on_validation(plan, models, say)
    tried = {r.name: (r, t) for r, t in plan.treatments.items() if r.name in answers}
    validation = Scoreboard(plan.validation, answers)
    choice = choose(plan.validation, validation, list(tried), reliance, settings.max_loss)

    say("Scoring the test rows")
    texts = plan.test.rows.texts
    answers = {
        name: models.treated(treatment).classes(texts)
        for name, (_, treatment) in tried.items()
        if name != choice.chosen
    }
    kept = models.plain()
    answers[PLAIN], before = kept.classes(texts), _verdicts(plan, kept, plan.test)
    tests = [Reliance(found, None) for found in before]
    if choice.chosen:
        del kept
        kept = models.treated(tried[choice.chosen][1])
        answers[choice.chosen] = kept.classes(texts)
        tests = list(map(Reliance, before, _verdicts(plan, kept, plan.test)))
    test = Scoreboard(plan.test, answers)

    def candidate(name: str, words: str, rows: CuedRows) -> Candidate:
        objection = choice.objections.get(name)
        table = None if objection or name == PLAIN else str(outputs.table(name))
        figures = validation.figures(name), test.figures(name)
        return Candidate(name, words, len(rows), *figures, objection, table)

    plain = candidate(PLAIN, "It is fine-tuned on the rows as they are.", plan.train)
    remedies = {name: candidate(name, r.words, t.rows) for name, (r, t) in tried.items()}
    notes = truncation_notes(kept.classifier.count_truncated(texts), len(texts))
    if not choice.chosen and plain.test.measures.balanced_accuracy.low <= plain.test.chance:
        notes.append(_DID_NOT_LEARN)
    outline = plan.outline
    fix = Fix(
        chosen=choice.chosen,
        text=conclusion(choice, plain, remedies.get(choice.chosen or ""), tests),
        model=str(outputs.model),
        before=plain,
        remedies=tuple(remedies.values()),
        max_loss=settings.max_loss,
        reliance=tuple(tests),
        to_label=None,
        training=models.training,
        outline=replace(outline, skipped=outline.skipped | failed, notes=(*outline.notes, *notes)),
    )
    suggestions = suggest(plan.train, unlabelled, kept.probabilities, settings.label_rows)
    return Outcome(fix, kept.classifier, suggestions)
