"""A user's own pair, from a table with a `sentence` and a `region` column."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from inductive_bias.datasets_scripts.pairs import WITHOUT_T_ONLY, Pair, Sizes, texts_of
from inductive_bias.datasets_scripts.splits import TEST_NEW
from inductive_bias.datasets_scripts.tables.grid import name_key
from inductive_bias.datasets_scripts.tables.reader import Table, read_table
from inductive_bias.errors import InputError
from inductive_bias.rows import NewRow, Region, Row, content_hash

FEWEST_ROWS = 8

_REGIONS = {region.replace("_", ""): region for region in Region}
_TRUTH = dict.fromkeys(("1", "1.0", "true", "yes"), True) | dict.fromkeys(
    ("0", "0.0", "false", "no"), False
)
_logger = logging.getLogger(__name__)


def table_pair(name: str, path: Path) -> Pair:
    table = read_table(path, expected=["region"])
    for note in table.notes:
        _logger.warning("%s: %s", path, note)
    rows = _read_rows(table)
    for column, feature in (("label", "target"), ("target", "target"), ("spurious", "spurious")):
        if column in table:
            _check_column(table, column, [getattr(row.region, feature) for row in rows], rows)
    # Sorted, so that the order of the file's lines does not change the splits.
    kept = sorted(_without_repeats(table.source, list(map(NewRow, rows, _constructions(table)))))
    distinct = [row for row, construction in kept if not construction]
    new = [row for row in kept if row.construction]
    by_region = {region: [row for row in distinct if row.region == region] for region in Region}
    if not by_region[Region.T_ONLY] and any(row.region == Region.T_ONLY for row, _ in new):
        raise InputError(
            f"{table.source} has t_only rows only in test_new, so there are none to compare them "
            "with. Add some outside it, or remove them."
        )
    return Pair(
        name=name,
        version=content_hash(distinct),
        target_description=f"the both and t_only rows of {path.name}",
        spurious_description=f"the both and s_only rows of {path.name}",
        table=by_region,
        new_table=new,
        new_version=content_hash(new),
        texts=len(texts_of(rows[0])),
        why_no_t_only=None if by_region[Region.T_ONLY] else f"{path.name} has no t-only rows.",
        sizes=_sizes(table.source, Counter(row.region for row in distinct)),
    )


def _letters(name: str) -> str:
    """One spelling for `s_only` and `S-only`, and one for `second_sentence` and its like."""
    return re.sub(r"[\W_]", "", name_key(name))


def _read_rows(table: Table) -> list[Row]:
    sentences = table.column("text" if "text" in table and "sentence" not in table else "sentence")
    seconds: Sequence[str | None] = [None] * len(table)
    for name in table.columns:
        if _letters(name) == "secondsentence" and any(table.column(name)):
            seconds = table.column(name)
    rows = []
    for number, (sentence, second, cell) in enumerate(
        zip(sentences, seconds, table.column("region"), strict=True), start=1
    ):
        region = _REGIONS.get(_letters(cell))
        if region is None:
            raise InputError(
                f"{table.source}, data row {number}: {cell[:60]!r} is no region. "
                f"Use one of: {', '.join(Region)}."
            )
        if not sentence or second == "":
            raise InputError(
                f"{table.source}, data row {number}: a sentence is empty. Fill or remove the row."
            )
        rows.append(Row(sentence, int(region.target), region, second))
    return rows


def _constructions(table: Table) -> list[str]:
    """Each row's construction if its `split` is test_new, and "" if not."""
    splits = table.column("split") if "split" in table else [""] * len(table)
    is_new = [_letters(cell) == _letters(TEST_NEW) for cell in splits]
    names = table.column("construction") if any(is_new) else splits
    for number, (new, name) in enumerate(zip(is_new, names, strict=True), start=1):
        if new and not name:
            raise InputError(
                f"{table.source}, data row {number}: a test_new row has no construction. Name it."
            )
    return [name if new else "" for new, name in zip(is_new, names, strict=True)]


def _check_column(table: Table, column: str, truths: Sequence[bool], rows: Sequence[Row]) -> None:
    """A value that is no plain yes or no, such as "positive", must at least keep one meaning."""
    meanings = dict(_TRUTH)
    for number, (cell, truth) in enumerate(zip(table.column(column), truths, strict=True), start=1):
        if cell and meanings.setdefault(cell.casefold(), truth) != truth:
            raise InputError(
                f"{table.source}, data row {number}: {column} is {cell[:60]!r}, which contradicts "
                f"the region {rows[number - 1].region}. Correct one of them, or remove the column."
            )


def _without_repeats(source: str, rows: Sequence[NewRow]) -> list[NewRow]:
    """A repeat could land in two splits. Case is kept apart, because it may be the feature."""
    first_seen: dict[tuple[str, ...], tuple[int, NewRow]] = {}
    for number, (row, construction) in enumerate(rows, start=1):
        key = tuple(" ".join(text.split()) for text in texts_of(row))
        first_number, (first, earlier) = first_seen.setdefault(
            key, (number, NewRow(row, construction))
        )
        if bool(earlier) != bool(construction):
            raise InputError(
                f"{source}: {row.sentence[:80]!r} is in data rows {first_number} and {number}, "
                "and only one is test_new. Training would show it: remove one."
            )
        if first.region != row.region:
            raise InputError(
                f"{source}: {row.sentence[:80]!r} is {first.region} in data row {first_number} "
                f"and {row.region} in data row {number}. A sentence belongs to one region."
            )
    if repeats := len(rows) - len(first_seen):
        _logger.warning("%s: left out %d row(s) that repeat an earlier one.", source, repeats)
    return [row for _, row in first_seen.values()]


def _sizes(source: str, counts: Counter[Region]) -> Sizes:
    """The most that the scarcest region can supply at every rate up to 0.5."""
    scarcest = min(WITHOUT_T_ONLY, key=counts.__getitem__)
    supply = counts[scarcest]
    if supply < FEWEST_ROWS:
        raise InputError(
            f"{source} has {supply} distinct {scarcest} rows. It needs at least {FEWEST_ROWS} each "
            "of both, neither and s_only, and hundreds for steady results."
        )
    most = Sizes()
    test = min(most.test, supply // 4)
    if 0 < counts[Region.T_ONLY] < test:
        test = counts[Region.T_ONLY]
        _logger.warning(
            "%s: the test set has only %d rows a region, as many as there are t_only rows. "
            "Add more of those, or remove them.",
            source,
            test,
        )
    validation = min(most.validation // 2, supply // 8)
    return Sizes(
        train=2 * (supply - test - validation),
        validation=2 * validation,
        test=test,
        probe=min(most.probe, 2 * (supply - test)),
    )
