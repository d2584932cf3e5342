"""Remove a shortcut from a classifier, and check that it is gone."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from inductive_bias.auditing.cues import Cue, Shortcuts, parse_cues
from inductive_bias.auditing.fixing.labelling import read_unlabelled
from inductive_bias.auditing.fixing.plan import check_trainable, make_plan
from inductive_bias.auditing.remedies.own_training import loss_treatment
from inductive_bias.cards.audits.fix_words import warnings_on
from inductive_bias.cards.fix_folder import PAGE_NAME, check_folder, check_same_subject, write_fix
from inductive_bias.cards.terminal.audits import say
from inductive_bias.cards.terminal.fixes import FixDryRun, FixResult
from inductive_bias.errors import InputError
from inductive_bias.settings.audit import AuditSettings
from inductive_bias.settings.fix import FixSettings
from inductive_bias.settings.keywords import FixKeywords
from inductive_bias.trainers.choices import parse_settings, takes

if TYPE_CHECKING:
    from inductive_bias.auditing.remedies.losses import RemedyLoss


def _cues(shortcut: Shortcuts | None) -> tuple[Cue, ...]:
    if not (cues := parse_cues(shortcut)):
        raise InputError("Name the cue to remove with --shortcut. `ib audit` finds them.")
    return cues


@takes(FixSettings)
def fix(
    data: object,
    model: str | Path | None = None,
    *,
    shortcut: Shortcuts | None = None,
    test: object = None,
    unlabelled: object = None,
    positive: str | float | None = None,
    **settings: Unpack[FixKeywords],
) -> FixResult | FixDryRun:
    """Fine-tune `model` on `data` with each remedy, and keep the best one that clearly helps.

    Args:
        data: A path, a `datasets` name or object, a DataFrame, a list of rows or a dict of columns.
        model: A Hub id or a local folder.
        shortcut: Such as `"word:great"`, a function of a row's texts, or several.
        test: A second sample, from where the model will be used. Otherwise rows are held out.
        unlabelled: Texts from which to pick the counterexamples most worth labelling.
        positive: A class to set against the rest.
        settings: Those of `ib fix --help`, such as `out`, `remedies`, `max_loss` or `dry_run`.
    """
    named = {"model": model or "", "positive": None if positive is None else str(positive)}
    chosen = parse_settings(FixSettings, {**named, **settings})
    check_trainable(chosen)
    check_folder(chosen.folder, [data, test, unlabelled, chosen.model, chosen.vectors])
    plan = make_plan(data, test, _cues(shortcut), chosen)
    check_same_subject(chosen.folder, plan, chosen.model)
    pool = None if unlabelled is None else read_unlabelled(unlabelled, plan, chosen)
    if chosen.dry_run:
        return FixDryRun.of(plan, chosen.protocol.max_epochs)
    for warning in warnings_on(plan.findings):
        say(f"Warning: {warning}")

    from inductive_bias.auditing.fixing.pipeline import run_fix

    outcome = run_fix(plan, pool, chosen, say)
    result = write_fix(FixResult.of(plan, outcome, chosen), outcome, plan, chosen.folder)
    say(f"Wrote {chosen.folder / PAGE_NAME}")
    return result


def remedy_loss(
    remedy: str,
    data: object,
    *,
    shortcut: Shortcuts,
    text: str | Sequence[str] | None = None,
    label: str | None = None,
) -> "RemedyLoss":
    """`reweight` or `product_of_experts`, as the `compute_loss_func` of a stock `Trainer`.

    `data` is the training set, with class numbers in its label column. Put the result's `labels`
    in that column's place. Evaluation rows keep their own, and get the ordinary loss.
    """
    from inductive_bias.auditing.remedies.losses import RemedyLoss

    columns = parse_settings(AuditSettings, {"text": text, "label": label})
    return RemedyLoss(loss_treatment(remedy, data, _cues(shortcut), columns))
