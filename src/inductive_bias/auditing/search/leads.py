"""The cues that an audit looks into: those that the user named, or the gravest that were found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from inductive_bias.auditing.cues import Cue
from inductive_bias.auditing.data import Data
from inductive_bias.auditing.search.association import SIGNIFICANCE, Tables, holding
from inductive_bias.datasets_scripts.tables.examples import Examples, Indices, Mask

_ROWS_TO_SCREEN = 50_000


class Doubt(Enum):
    """About a cue that the user named."""

    IN_EVERY_ROW = auto()
    IN_NO_ROW = auto()
    NO_CLEAR_CLASS = auto()


@dataclass
class Lead:
    """A cue that is worth a closer look, and the class that it points to."""

    cue: Cue
    place: int
    found_in: list[str]
    """`labels`, `errors`, both, or nothing if the user named it."""
    same_rows: list[str] = field(default_factory=list)
    doubt: Doubt | None = None


def named_lead(cue: Cue, has: Mask, examples: Examples, rows: Indices) -> Lead:
    """The cue points to the class that it goes with most in `rows`."""
    names, labels = examples.classes.names, examples.labels[rows]
    counts = (has[rows] @ labels, has[rows].sum(), labels.sum(axis=0), len(rows))
    tables = Tables(*np.broadcast_arrays(*(np.asarray(count, float) for count in counts)))
    # Of classes that do equally well, the last is taken: among two, that is the positive one.
    place = len(names) - 1 - int(np.argmax((np.sign(tables.surplus) * tables.nats)[::-1]))
    doubt = Doubt.NO_CLEAR_CLASS if tables.p[place] * len(names) >= SIGNIFICANCE else None
    if has.all() or not has.any():
        doubt = Doubt.IN_EVERY_ROW if has.any() else Doubt.IN_NO_ROW
    return Lead(cue, place, [], doubt=doubt)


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


def shortlist(leads: Sequence[Lead], data: Data, test: Data | None, most: int) -> list[Lead]:
    """The `most` gravest, and besides them the strongest for each of many classes.

    Cues that break in the second sample come first. Then the two searches and the kinds of cue
    take turns, so that a link is not crowded out by the many words that name a topic.
    """
    drops = [0.0] * len(leads)
    if test and len(leads) > most:
        samples = [d.examples.take(d.parts.independent[:_ROWS_TO_SCREEN]) for d in (data, test)]
        for index, lead in enumerate(leads):
            first, second = (Tables.of(lead.cue.rows(s), s.members(lead.place)) for s in samples)
            drops[index] = holding(first, second, len(leads)).drop
    turns: Counter[tuple[bool, type[Cue]]] = Counter()
    ranks = []
    for index, lead in enumerate(leads):
        turns[group := ("errors" in lead.found_in, type(lead.cue))] += 1
        ranks.append((-drops[index], turns[group], index))
    chosen = {index for *_, index in sorted(ranks)[:most]}
    if len(data.examples.classes.names) > 2:
        chosen |= set({lead.place: index for index, lead in [*enumerate(leads)][::-1]}.values())
    return [leads[index] for index in sorted(chosen)]
