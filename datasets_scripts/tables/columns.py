"""Which columns hold the texts and the label, when the user has not said and it is plain."""

from collections.abc import Sequence
from itertools import chain
from random import Random

from inductive_bias.datasets_scripts.tables.labels import label_key, label_keys, listed_labels
from inductive_bias.datasets_scripts.tables.limits import MAX_CLASSES
from inductive_bias.datasets_scripts.tables.reader import Table
from inductive_bias.datasets_scripts.tables.words import word_count
from inductive_bias.errors import InputError

_LABEL_NAMES = ("label", "labels", "gold_label", "class", "sentiment")
_TEXT_NAMES = (
    ("premise", "hypothesis"),
    ("sentence1", "sentence2"),
    ("question1", "question2"),
    ("text1", "text2"),
    ("question", "sentence"),
    ("sentence", "second_sentence"),
    ("text",),
    ("sentence",),
)
_SAMPLE_ROWS = 5_000
_SAMPLE_CELLS = 500_000
_FEW_CLASSES = 20


def _sample(table: Table, name: str) -> list[str]:
    """Cells from all over the column, since a file may be sorted by its label."""
    size = min(len(table), _SAMPLE_ROWS, _SAMPLE_CELLS // len(table.columns))
    rows = range(len(table)) if size == len(table) else Random(0).sample(range(len(table)), size)
    return [cell for cell in table.peek(name, rows) if cell]


def _holds_classes(table: Table, name: str, most: int = _FEW_CLASSES) -> bool:
    cells = _sample(table, name)
    lists = listed_labels(cells)
    found = set(map(str.casefold, cells if lists is None else chain(*lists.values())))
    # One value counts too, where a rare class may have missed the sample.
    fewest = 1 if len(table) > _SAMPLE_ROWS else 2
    return fewest <= len(found) <= min(most, len(cells) / 2)


def _holds_letters(table: Table, name: str) -> bool:
    cells = _sample(table, name)
    return 2 * sum(any(map(str.isalpha, cell)) for cell in cells) > len(cells)


def _holds_prose(table: Table, name: str) -> bool:
    cells = _sample(table, name)
    wordy = sum(word_count(cell) > 1 and cell[0] + cell[-1] != "[]" for cell in cells)
    return 2 * wordy > len(cells) and not _holds_classes(table, name)


def _ask_for(flag: str, table: Table, found: Sequence[str]) -> InputError:
    shown = ", ".join(repr(name[:60]) for name in (found or table.columns)[:40])
    among = "It could be any of" if found else "Its columns are"
    return InputError(
        f"Cannot tell which column of {table.source} holds the {flag}. {among}: {shown}. "
        f"Name it with --{flag}."
    )


def _infer_label(table: Table, free: Sequence[str], text_is_named: bool) -> str:
    named = [name for name in free if name.casefold() in _LABEL_NAMES]
    found = named or [name for name in free if _holds_classes(table, name)]
    if not found:
        texts = {name for names in _TEXT_NAMES for name in names}
        others = [name for name in free if name.casefold() not in texts]
        if len(others) > 1 and not text_is_named and len(others) == len(free):
            others = [name for name in others if not _holds_prose(table, name)] or others
        many = [name for name in others if _holds_classes(table, name, MAX_CLASSES)]
        found = others if len(others) == 1 and len(table.columns) > 1 else many
    if len(found) != 1:
        raise _ask_for("label", table, found)
    label = found[0]
    numbered = table.columns == [str(number + 1) for number in range(len(table.columns))]
    if not named and not numbered and label_key(label) in label_keys(table.column(label)):
        raise InputError(
            f"{table.source} seems to have no header: its first row has the label {label!r}. "
            "Pass --no-header to an audit. If that is the column's name, pass --label."
        )
    return label


def choose_columns(
    table: Table, texts: Sequence[str], label: str | None, *reserved: str | None
) -> tuple[tuple[str, ...], str]:
    """The text columns and the label column, as the table spells them.

    `reserved` columns are neither: they hold a shortcut or predictions.
    """
    if len(texts) > 2:
        raise InputError(f"--text takes one column or two, not {len(texts)}.")
    taken = [table.name(name) for name in (*texts, label, *reserved) if name is not None]
    free = [name for name in table.columns if name not in taken]
    if label is None:
        label = _infer_label(table, free, bool(texts))
        free.remove(label)
    if not texts:
        keys = {name.casefold() for name in free}
        known = [names for names in _TEXT_NAMES if keys.issuperset(names)]
        known = [names for names in known if not any(set(names) < set(other) for other in known)]
        worded = [name for name in free if _holds_letters(table, name)]
        prose = worded if len(worded) == 1 else [n for n in worded if _holds_prose(table, n)]
        if len(known) != 1 and len(prose) != 1:
            raise _ask_for("text", table, prose)
        texts = known[0] if len(known) == 1 else prose
    chosen = tuple(map(table.name, texts))
    if len({*chosen, table.name(label)}) <= len(chosen):
        raise InputError("--text and --label must each name a different column.")
    return chosen, table.name(label)
