"""Where counterexamples are missing: the rows most worth labelling, or else rewriting."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, product, zip_longest
from typing import NamedTuple

import numpy as np

from inductive_bias.auditing.fixing.held_out import ENOUGH_ROWS
from inductive_bias.auditing.fixing.plan import Plan
from inductive_bias.auditing.regions import COUNTEREXAMPLES, twin
from inductive_bias.auditing.remedies.rows import CuedRows, Shortcut
from inductive_bias.datasets_scripts.tables.examples import Examples, Texts, incidence
from inductive_bias.datasets_scripts.tables.sources import is_dataset, open_table
from inductive_bias.datasets_scripts.tables.words import fold
from inductive_bias.errors import InputError
from inductive_bias.metrics.intervals import Floats
from inductive_bias.rows import Region
from inductive_bias.settings.fix import FixSettings

_LOOKED_AT = {"unlabelled": 50, "written": 3}
"""How many rows the model reads for each one that may be listed."""

Probabilities = Callable[[Sequence[Texts]], Floats]


class Suggestion(NamedTuple):
    row: int
    """Counted from 1, among its table's rows."""
    texts: Texts
    shortcut: Shortcut
    region: Region
    """Where it may be once it is labelled, or should be once it is rewritten."""
    label: int | None = None
    draft: Texts | None = None


def read_unlabelled(source: object, plan: Plan, settings: FixSettings) -> CuedRows:
    """Its distinct rows that are in no split, in a scrambled order."""
    like = plan.examples
    expected = None if settings.no_header else like.text_columns
    table, _ = open_table(source, expected, settings.config if is_dataset(source) else None, None)
    for shortcut in plan.train.shortcuts:
        if (column := shortcut.cue.column(like.table)) is not None:
            table.name(column)
    rows = list(zip(*map(table.column, like.text_columns), strict=True))
    seen = {*zip(*like.folded, strict=True), *zip(*plan.test.rows.examples.folded, strict=True)}
    first = {tuple(map(fold, texts)): row for row, texts in reversed(list(enumerate(rows)))}
    kept = sorted(row for texts, row in first.items() if all(texts) and texts not in seen)
    if not kept:
        raise InputError(f"{table.source} has no text that is not labelled already.")
    order = np.random.default_rng(0).permutation(kept)
    examples: Examples = replace(
        like,
        table=table,
        table_rows=order,
        texts=tuple(map(list, zip(*(rows[row] for row in order), strict=True))),
        labels=incidence([()] * len(order), len(like.classes.names)),
    )
    return CuedRows.of(examples, plan.train.shortcuts)


def lacking(train: CuedRows, *, always: bool) -> list[tuple[int, Region]]:
    """The kinds of counterexample that are short of rows. `always` gives at least the scarcest."""
    kinds = product(range(len(train.shortcuts)), COUNTEREXAMPLES)
    sizes = {kind: int(train.regions[kind].sum()) for kind in kinds}
    short = [key for key, size in sizes.items() if size < ENOUGH_ROWS]
    return short or ([min(sizes, key=sizes.__getitem__)] if always else [])


def _to_label(
    pool: CuedRows, index: int, region: Region, model: Probabilities, most: int
) -> list[Suggestion]:
    """Those likeliest to be in the region, as the model reads them without the cue."""
    shortcut = pool.shortcuts[index]
    rows = np.flatnonzero(pool.has[:, index] == region.spurious)[: most * _LOOKED_AT["unlabelled"]]
    texts = [pool.texts[row] for row in rows]
    bare = [shortcut.edited(t, adds=False) or t for t in texts] if region.spurious else texts
    in_class = model(bare)[:, shortcut.place]
    return [
        Suggestion(int(pool.examples.table_rows[rows[n]]) + 1, texts[n], shortcut, region)
        for n in np.argsort(-in_class if region.target else in_class, kind="stable")[:most]
    ]


def _to_rewrite(
    train: CuedRows, index: int, region: Region, model: Probabilities, most: int
) -> list[Suggestion]:
    """Those whose label the model doubts most once the cue is edited."""
    shortcut, twins = train.shortcuts[index], train.regions[index, twin(region)]
    rows = np.flatnonzero(twins)[: most * _LOOKED_AT["written"]]
    drafts = [shortcut.edited(train.texts[row], adds=region.spurious) for row in rows]
    chances = model([draft or train.texts[row] for row, draft in zip(rows, drafts, strict=True)])
    labels, numbers = train.labels[rows], train.examples.table_rows[rows] + 1
    return [
        Suggestion(int(numbers[n]), train.texts[rows[n]], shortcut, region, labels[n], drafts[n])
        for n in np.argsort(chances[np.arange(len(rows)), labels], kind="stable")[:most]
    ]


def suggest(
    train: CuedRows, pool: CuedRows | None, model: Probabilities, most: int
) -> list[Suggestion]:
    """The kinds take turns, so that any start of the list serves them all."""
    kinds = lacking(train, always=pool is not None)
    each = -(-most // max(1, len(kinds)))
    lists = [
        (_to_label(pool, *kind, model, each) if pool else [])
        or _to_rewrite(train, *kind, model, each)
        for kind in kinds
    ]
    distinct: dict[object, Suggestion] = {}
    for found in filter(None, chain(*zip_longest(*lists))):
        # A row is labelled once, but it can be rewritten for each cue.
        rewrite = None if found.label is None else (found.label, found.shortcut.cue.words)
        distinct.setdefault((found.texts, rewrite), found)
    return list(distinct.values())[:most]
