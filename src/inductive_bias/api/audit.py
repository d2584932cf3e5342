"""Does my classifier take a shortcut on my own data?"""

from collections.abc import Mapping, Sequence, Sized
from pathlib import Path
from typing import Unpack

from inductive_bias.auditing.conclusions import concluded
from inductive_bias.auditing.cues import Shortcuts, parse_cues
from inductive_bias.auditing.pipeline import inquire
from inductive_bias.auditing.predictors import find_classifier
from inductive_bias.cards.pages.audit_report import PAGE_NAME, clear_the_way, write_audit_page
from inductive_bias.cards.pages.rendering import is_our_page
from inductive_bias.cards.terminal.audits import AuditResult, say
from inductive_bias.settings.audit import AuditSettings
from inductive_bias.settings.keywords import AuditKeywords
from inductive_bias.trainers.choices import parse_settings, takes


@takes(AuditSettings)
def audit(
    data: object,
    model: str | Path | None = None,
    *,
    classifier: object = None,
    test: object = None,
    text: str | Sequence[str] | None = None,
    positive: str | float | None = None,
    shortcut: Shortcuts | None = None,
    label_map: Mapping[object, object] | Sequence[str] | None = None,
    rates: float | Sequence[float] | None = None,
    **settings: Unpack[AuditKeywords],
) -> AuditResult:
    """Find the cues that give the label away in `data`, and whether a model relies on them.

    Args:
        data: A path, a `datasets` name or object, a DataFrame, a list of rows or a dict of columns.
        model: A Hub id or a local folder, to fine-tune afresh.
        classifier: A trained one instead: a Hub id, a folder, a `transformers` pipeline, a
            scikit-learn model, or a function from a list of texts to labels or probabilities.
            `predictions="COLUMN"` reads its answers from the table, and `counts_only=True` goes
            without a model.
        test: A second sample, from where the model will be used. It tells fair cues from shortcuts.
        text: The text column, or two. Like `label`, it is inferred when that is unambiguous.
        positive: A class to set against the rest.
        shortcut: Such as `"word:great"`, a function of a row's texts, or several. `None` searches.
        label_map: The table's class for each of the classifier's labels, as a dict or in order.
        rates: The s-only rates to sweep. `None` picks those that the data can reach.
        settings: Those of `ib audit --help`, such as `label`, `epochs`, `seeds` or `out`.

    An HTML report goes to `out` whenever a model is audited or `out` is given.
    """
    if isinstance(label_map, Mapping):
        label_map = [f"{theirs}={ours}" for theirs, ours in label_map.items()]
    sweep = {"no_sweep": True} if isinstance(rates, Sized) and not len(rates) else {"rates": rates}
    named = {"model": model or "", "text": text or None, "label_map": label_map or None}
    named["positive"] = None if positive is None else str(positive)
    chosen = parse_settings(AuditSettings, {**named, **sweep, **settings})
    cues = parse_cues(shortcut)
    found = None if classifier is None else find_classifier(classifier)
    chosen.check_sources(
        classifier=found is not None,
        checkpoint=found is not None and found[0].IS_CHECKPOINT,
        test=test is not None,
        named=len(cues),
    )
    had_a_page = is_our_page(chosen.folder / PAGE_NAME)
    if writes_page := had_a_page or not chosen.counts_only or "out" in settings:
        clear_the_way(chosen.folder)
    result = AuditResult.of(concluded(inquire(data, test, cues, found, chosen, say)))
    if writes_page:
        say(f"Wrote {write_audit_page(result, chosen.folder)}")
    return result
