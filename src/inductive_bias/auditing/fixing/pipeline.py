"""A fix's steps in order. No test row is scored until the choice is made."""

from collections.abc import Callable
from dataclasses import dataclass

from inductive_bias.auditing.evidence import CueFinding, Portion
from inductive_bias.auditing.fixing.choice import Choice, choose
from inductive_bias.auditing.fixing.held_out import HeldOut
from inductive_bias.auditing.fixing.labelling import Suggestion, suggest
from inductive_bias.auditing.fixing.models import Model, Models, NoLastLayerError
from inductive_bias.auditing.fixing.plan import Plan
from inductive_bias.auditing.fixing.results import PLAIN, Reliance, Training
from inductive_bias.auditing.fixing.scoring import Scoreboard
from inductive_bias.auditing.predictors.scores import NotFiniteError
from inductive_bias.auditing.remedies.rows import CuedRows
from inductive_bias.auditing.trials import Trial
from inductive_bias.auditing.verdicts.judging import judged
from inductive_bias.datasets_scripts.tables.examples import Indices
from inductive_bias.errors import OperationError
from inductive_bias.settings.fix import FixSettings
from inductive_bias.trainers.scorer import Scorer


@dataclass(frozen=True)
class Outcome:
    choice: Choice
    validation: Scoreboard
    test: Scoreboard
    reliance: tuple[Reliance, ...]
    failed: dict[str, str]
    """The error that left each of these remedies without a model."""
    training: Training
    classifier: Scorer
    """The chosen remedy's, or else the plain one."""
    truncated: Portion
    """Of the test rows."""
    suggestions: list[Suggestion]


def _verdicts(plan: Plan, model: Model, held_out: HeldOut) -> list[CueFinding]:
    """The audit's own tests, on the written rows."""
    rows = held_out.as_written.rows
    trial, places = Trial.of(rows.examples, model.ask), rows.examples.table_rows
    return [
        judged(found, shortcut.cue, shortcut.editor, [trial], places[has])
        for found, shortcut, has in zip(plan.findings, rows.shortcuts, rows.has.T, strict=True)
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
    models = Models(plan, settings, say)
    answers, reliance, failed = _on_validation(plan, models, say)
    tried = {r.name: t for r, t in plan.treatments.items() if r.name in answers}
    validation = Scoreboard(plan.validation, answers)
    choice = choose(validation, list(tried), reliance, settings.max_loss)

    say("Scoring the test rows")
    texts = plan.test.rows.texts
    answers = {n: models.treated(t).classes(texts) for n, t in tried.items() if n != choice.chosen}
    kept = models.plain()
    answers[PLAIN], before = kept.classes(texts), _verdicts(plan, kept, plan.test)
    tests = [Reliance(found, None) for found in before]
    if choice.chosen:
        del kept
        kept = models.treated(tried[choice.chosen])
        answers[choice.chosen] = kept.classes(texts)
        tests = list(map(Reliance, before, _verdicts(plan, kept, plan.test)))
    return Outcome(
        choice=choice,
        validation=validation,
        test=Scoreboard(plan.test, answers),
        reliance=tuple(tests),
        failed=failed,
        training=models.training,
        classifier=kept.classifier,
        truncated=Portion(kept.classifier.count_truncated(texts), len(texts)),
        suggestions=suggest(plan.train, unlabelled, kept.probabilities, settings.label_rows),
    )
