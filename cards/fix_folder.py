"""Everything that a finished fix writes, and the checks that this loses nothing."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from inductive_bias.auditing.fixing.outputs import Outputs
from inductive_bias.auditing.fixing.plan import Plan
from inductive_bias.auditing.fixing.results import Fix
from inductive_bias.auditing.fixing.wording import label_names
from inductive_bias.cards.pages.fix_report import fix_page
from inductive_bias.cards.pages.fix_tables import suggestions_file, treated_table
from inductive_bias.cards.pages.rendering import is_our_page
from inductive_bias.errors import InputError
from inductive_bias.files import write_atomically
from inductive_bias.outputs import Output, opens_with
from inductive_bias.records.model_files import is_saved_with_a_model
from inductive_bias.text import plain

if TYPE_CHECKING:
    from inductive_bias.auditing.fixing.pipeline import Outcome

_NAMES = Outputs(Path())
_MARK = ".written_by_ib_fix"
"""In the model's folder, from the releases that kept no ledger."""


def _is_from_a_fix(path: Path) -> bool:
    if path.suffix == ".jsonl":
        with path.open("rb") as file:
            return b'"ib_format_version": ' in file.readline()
    if path.name == _NAMES.result.name:
        return opens_with(path, b'"format_version": 1,\n  "chosen": ')
    if path.name == _NAMES.page.name:
        return is_our_page(path)
    return path.with_name(_MARK).exists() and (path.name == _MARK or is_saved_with_a_model(path))


def _output(folder: Path) -> Output:
    names = [path.as_posix() for path in (_NAMES.page, _NAMES.result, *_NAMES.tables)]
    patterns = [f"{_NAMES.model.name}/*"]
    return Output(folder, names, patterns, _is_from_a_fix, merged=[_NAMES.card.as_posix()])


def _delivered(outputs: Outputs) -> dict[str, Any] | None:
    """The result of an earlier fix, if its model is there and has a remedy in it."""
    if not (outputs.result.exists() and any(outputs.model.glob("*.safetensors"))):
        return None
    try:
        result: dict[str, Any] = json.loads(outputs.result.read_bytes())
    except ValueError as error:
        raise InputError(f"{outputs.result} is damaged. Delete it, and run again.") from error
    return result if result["chosen"] else None


def _subject(model: str, table: str, shortcuts: Iterable[str]) -> str:
    cues = " and ".join(sorted(shortcuts))
    return plain(f"{cues} for {Path(model.partition('@')[0]).name} on {Path(table).name}")


def check_folder(outputs: Outputs, inputs: Sequence[object]) -> None:
    given = [Path(each).expanduser() for each in inputs if isinstance(each, str | os.PathLike)]
    for written in (outputs.model, outputs.page, outputs.result, *outputs.tables):
        for path in given:
            if path.exists() and path.resolve().is_relative_to(written.resolve()):
                raise InputError(f"This fix would replace {path}. Choose another --out.")
    output, model = _output(outputs.folder), outputs.model
    output.check()
    is_ours = (model / _MARK).exists() or replace(output, names=()).written()
    if os.path.lexists(model) and not is_ours and (not model.is_dir() or any(model.iterdir())):
        raise InputError(f"{model} exists, and no fix wrote it. Move it, or choose another --out.")


def check_same_subject(outputs: Outputs, plan: Plan, model: str) -> None:
    if earlier := _delivered(outputs):
        cues = (test["before"]["shortcut"] for test in earlier["reliance"])
        held = _subject(earlier["training"]["model"], earlier["data"]["source"], cues)
        name = str(Path(model).resolve()) if Path(model).is_dir() else model
        if held != _subject(name, plan.outline.data.source, (f.shortcut for f in plan.findings)):
            raise InputError(
                f"{outputs.model} holds another fix, that of {held}. Choose another --out, or "
                "move or delete that model."
            )


def write_fix(outcome: "Outcome", plan: Plan, outputs: Outputs) -> Fix:
    from inductive_bias.auditing.fixing.saving import save_classifier
    from inductive_bias.cards.hub.card_text import merge_cards
    from inductive_bias.cards.hub.fix_card import fix_card

    fix, labels, card = outcome.fix, label_names(plan.examples.classes), outputs.card
    # A try that finds no remedy must not cost the model of one that did.
    output = replace(
        _output(outputs.folder), keeps_old=not fix.chosen and bool(_delivered(outputs))
    )
    with output.writing() as staged:
        new = Outputs(staged)
        if outcome.suggestions:
            path, content = suggestions_file(outcome.suggestions, plan.examples, outputs.folder)
            fix = replace(fix, to_label=str(path))
            if not path.exists():
                write_atomically(staged / path.name, content)
        is_stock = save_classifier(outcome.classifier, labels, new.model)
        earlier = card.read_bytes() if card.is_file() else None
        text = merge_cards(earlier, fix_card(fix, labels, is_stock=is_stock), str(outputs.model))
        write_atomically(new.card, text)
        helping = {remedy.name for remedy in fix.remedies if remedy.table}
        for remedy in plan.treatments:
            if remedy.name in helping:
                write_atomically(new.table(remedy.name), treated_table(plan, remedy))
        write_atomically(new.result, json.dumps(fix.to_dict(), indent=2, allow_nan=False) + "\n")
        write_atomically(new.page, fix_page(fix))
    return fix
