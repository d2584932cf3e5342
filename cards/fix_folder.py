"""Everything that a finished fix writes, and the checks that this loses nothing."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from inductive_bias.auditing.fixing.plan import Plan
from inductive_bias.auditing.remedies import REMEDIES
from inductive_bias.cards.audits import fix_sections
from inductive_bias.cards.audits.fix_result import MODEL_FOLDER, table_name
from inductive_bias.cards.audits.fix_words import label_names
from inductive_bias.cards.pages.fix_tables import suggestions_file, treated_table
from inductive_bias.cards.pages.rendering import is_our_page, render_page
from inductive_bias.cards.terminal.fixes import FixResult
from inductive_bias.errors import InputError
from inductive_bias.files import write_atomically
from inductive_bias.outputs import Output, opens_with
from inductive_bias.records.model_files import is_saved_with_a_model
from inductive_bias.text import plain

if TYPE_CHECKING:
    from inductive_bias.auditing.fixing.pipeline import Outcome

PAGE_NAME, _RESULT_NAME, _CARD_NAME = "fix.html", "fix.json", f"{MODEL_FOLDER}/README.md"
_MARK = ".written_by_ib_fix"
"""In the model's folder, from the releases that kept no ledger."""


def _is_from_a_fix(path: Path) -> bool:
    if path.suffix == ".jsonl":
        with path.open("rb") as file:
            return b'"ib_format_version": ' in file.readline()
    if path.name == _RESULT_NAME:
        return opens_with(path, b'"format_version": 1,\n  "chosen": ')
    if path.name == PAGE_NAME:
        return is_our_page(path)
    return path.with_name(_MARK).exists() and (path.name == _MARK or is_saved_with_a_model(path))


def _output(folder: Path) -> Output:
    names = [PAGE_NAME, _RESULT_NAME, *(table_name(remedy.name) for remedy in REMEDIES)]
    return Output(folder, names, [f"{MODEL_FOLDER}/*"], _is_from_a_fix, merged=[_CARD_NAME])


def _delivered(folder: Path) -> dict[str, Any] | None:
    """The result of an earlier fix, if its model is there and has a remedy in it."""
    path = folder / _RESULT_NAME
    if not (path.exists() and any((folder / MODEL_FOLDER).glob("*.safetensors"))):
        return None
    try:
        result: dict[str, Any] = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is damaged. Delete it, and run again.") from error
    return result if result["chosen"] else None


def _subject(model: str, table: str, shortcuts: Iterable[str]) -> str:
    cues = " and ".join(sorted(shortcuts))
    return plain(f"{cues} for {Path(model.partition('@')[0]).name} on {Path(table).name}")


def check_folder(folder: Path, inputs: Sequence[object]) -> None:
    given = [Path(each).expanduser() for each in inputs if isinstance(each, str | os.PathLike)]
    output, model = _output(folder), folder / MODEL_FOLDER
    for written in (model, *(folder / name for name in output.names)):
        for path in given:
            if path.exists() and path.resolve().is_relative_to(written.resolve()):
                raise InputError(f"This fix would replace {path}. Choose another --out.")
    output.check()
    is_ours = (model / _MARK).exists() or replace(output, names=()).written()
    if os.path.lexists(model) and not is_ours and (not model.is_dir() or any(model.iterdir())):
        raise InputError(f"{model} exists, and no fix wrote it. Move it, or choose another --out.")


def check_same_subject(folder: Path, plan: Plan, model: str) -> None:
    if earlier := _delivered(folder):
        cues = (test["before"]["shortcut"] for test in earlier["reliance"])
        held = _subject(earlier["training"]["model"], earlier["data"]["source"], cues)
        name = str(Path(model).resolve()) if Path(model).is_dir() else model
        if held != _subject(name, plan.examples.table.source, (f.shortcut for f in plan.findings)):
            raise InputError(
                f"{folder / MODEL_FOLDER} holds another fix, that of {held}. Choose another --out, "
                "or move or delete that model."
            )


def write_fix(fix: FixResult, outcome: "Outcome", plan: Plan, folder: Path) -> FixResult:
    from inductive_bias.auditing.fixing.models import save_classifier
    from inductive_bias.cards.hub.card_text import merge_cards
    from inductive_bias.cards.hub.fix_card import fix_card

    labels, card = label_names(plan.examples.classes), folder / _CARD_NAME
    # A try that finds no remedy must not cost the model of one that did.
    output = replace(_output(folder), keeps_old=not fix.chosen and bool(_delivered(folder)))
    with output.writing() as staged:
        if outcome.suggestions:
            path, content = suggestions_file(outcome.suggestions, plan.examples, folder)
            fix = replace(fix, to_label=str(path))
            if not path.exists():
                write_atomically(staged / path.name, content)
        is_stock = save_classifier(outcome.classifier, labels, staged / MODEL_FOLDER)
        earlier = card.read_bytes() if card.is_file() else None
        text = merge_cards(earlier, fix_card(fix, labels, is_stock=is_stock), fix.model)
        write_atomically(staged / _CARD_NAME, text)
        helping = {remedy.name for remedy in fix.remedies if remedy.table}
        for remedy in plan.treatments:
            if remedy.name in helping:
                write_atomically(staged / table_name(remedy.name), treated_table(plan, remedy))
        result = json.dumps(fix.to_dict(), indent=2, allow_nan=False)
        write_atomically(staged / _RESULT_NAME, f"{result}\n")
        write_atomically(staged / PAGE_NAME, render_page("fix.html", fix=fix, parts=fix_sections))
    return fix
