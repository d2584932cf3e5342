"""The cues that an audit looks into, and what the labels alone say about each."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from inductive_bias.auditing.cues import Cue
from inductive_bias.auditing.data import Data
from inductive_bias.auditing.evidence import CueFinding, Link
from inductive_bias.auditing.search.association import SIGNIFICANCE, Tables
from inductive_bias.auditing.search.candidates import Lead
from inductive_bias.auditing.search.holding import Holding, holding
from inductive_bias.auditing.verdicts.errors import by_region
from inductive_bias.datasets_scripts.tables.examples import Examples, Indices, Mask
from inductive_bias.rows import Region

_ROWS_TO_SCREEN = 50_000


def named_lead(cue: Cue, has: Mask, examples: Examples, rows: Indices, notes: list[str]) -> Lead:
    """The cue points to the class that it goes with most in `rows`."""
    names, labels = examples.classes.names, examples.labels[rows]
    counts = (has[rows] @ labels, has[rows].sum(), labels.sum(axis=0), len(rows))
    tables = Tables(*np.broadcast_arrays(*(np.asarray(count, float) for count in counts)))
    # Of classes that do equally well, the last is taken: among two, that is the positive one.
    place = len(names) - 1 - int(np.argmax((np.sign(tables.surplus) * tables.nats)[::-1]))
    if has.all() or not has.any():
        notes.append(f"{'Every' if has.any() else 'No'} row has the shortcut {cue.name}. Check it.")
    elif tables.p[place] * len(names) >= SIGNIFICANCE:
        notes.append(
            f"The shortcut {cue.name} does not go clearly with any class on the training rows, so "
            "the class that it points to may be chance."
        )
    return Lead(cue, place, [])


def merged(leads: Sequence[Lead], others: Sequence[Lead]) -> list[Lead]:
    """`others` come from another search. Those that `leads` have already only add their source."""
    result = list(leads)
    for other in others:
        known = [
            lead
            for lead in result
            if lead.cue.family == other.cue.family
            or (other.cue.name in lead.same_rows and lead.cue.name in other.same_rows)
        ]
        if not known:
            result.append(other)
        elif other.found_in[0] not in known[0].found_in:
            known[0].found_in += other.found_in
    return result


def _link(data: Data, has: Mask, place: int, distinct: Tables) -> Link:
    names, inside = data.examples.classes.names, data.examples.members(place)
    hits, having = float(distinct.hits[0]), float(distinct.having[0])
    return Link(
        points_to=names[place],
        rows=int(has.sum()),
        share_with=float(inside[has].mean()) if has.any() else None,
        share_without=None if has.all() else float(inside[~has].mean()),
        significant=bool(distinct.p[0] * max(2, len(names)) < SIGNIFICANCE),
        distinct_rows=int(having),
        distinct_share=hits / having if having else None,
    )


def regions_of(examples: Examples, has: Mask, place: int) -> dict[Region, int]:
    return {r: int(mask.sum()) for r, mask in by_region(examples.members(place), has).items()}


def _table(data: Data, has: Mask, place: int) -> Tables:
    rows = data.parts.independent
    return Tables.of(has[rows], data.examples.members(place)[rows])


def shortlist(leads: Sequence[Lead], data: Data, test: Data | None, most: int) -> list[Lead]:
    """The `most` gravest, and besides them the strongest for each of many classes.

    Cues that break in the second sample come first. Then the two searches and the kinds of cue
    take turns, so that a link is not crowded out by the many words that name a topic.
    """
    broken: dict[int, float] = {}
    if test and len(leads) > most:
        samples = [d.examples.take(d.parts.independent[:_ROWS_TO_SCREEN]) for d in (data, test)]
        for index, lead in enumerate(leads):
            first, second = (Tables.of(lead.cue.rows(s), s.members(lead.place)) for s in samples)
            if (found := holding(first, second, len(leads))).holds is False:
                broken[index] = found.drop
    turns: Counter[tuple[bool, type[Cue]]] = Counter()
    ranks = []
    for index, lead in enumerate(leads):
        turns[group := ("errors" in lead.found_in, type(lead.cue))] += 1
        ranks.append((-broken.get(index, 0), turns[group], index))
    chosen = {index for *_, index in sorted(ranks)[:most]}
    if len(data.examples.classes.names) > 2:
        chosen |= set({lead.place: index for index, lead in [*enumerate(leads)][::-1]}.values())
    return [leads[index] for index in sorted(chosen)]


def finding_of(
    lead: Lead, has: Mask, data: Data, test: Data | None, cues: int
) -> tuple[CueFinding, Holding]:
    """`has` marks all the table's rows. `cues` is how many are compared with the second sample."""
    names = data.examples.classes.names
    first = _table(data, has, lead.place)
    held, test_link = Holding(None), None
    if test:
        in_test = lead.cue.rows(test.examples)
        second = _table(test, in_test, lead.place)
        held, test_link = holding(first, second, cues), _link(test, in_test, lead.place, second)
    found = CueFinding(
        shortcut=lead.cue.name,
        points_to=names[lead.place],
        holds_in_test=held.holds,
        description=lead.cue.words,
        found_in=tuple(lead.found_in),
        same_rows=tuple(lead.same_rows[:20]),
        regions=regions_of(data.examples, has, lead.place),
        link=_link(data, has, lead.place, first),
        test_link=test_link,
    )
    return found, held
