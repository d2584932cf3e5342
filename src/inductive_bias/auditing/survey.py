"""The half of an audit that needs no fine-tune: which cues there are, and which of them last."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inductive_bias.auditing.cues import Cue
from inductive_bias.auditing.cues.sample import Sample
from inductive_bias.auditing.data import Data
from inductive_bias.auditing.evidence import CueFinding, Link
from inductive_bias.auditing.regions import region_sizes
from inductive_bias.auditing.results import Search
from inductive_bias.auditing.search.association import SIGNIFICANCE, Tables, holding
from inductive_bias.auditing.search.candidates import Candidates
from inductive_bias.auditing.search.leads import Lead, merged, named_lead, shortlist
from inductive_bias.auditing.trials import Trial
from inductive_bias.datasets_scripts.tables.examples import Indices, Mask
from inductive_bias.settings.audit import AuditSettings


@dataclass(frozen=True, eq=False)
class Suspect:
    cue: Cue
    column: str | None
    """The one that it reads in place of the texts."""
    has: Mask
    """For each of the table's rows."""
    having: Indices
    """Where its rows are in the table that a model is judged on: the second sample, if any."""
    finding: CueFinding
    drop: float
    """How far its link fell in the second sample, if it broke."""


@dataclass(frozen=True)
class Survey:
    sample: Sample
    search: Search | None
    leads: list[Lead]
    """All that were named or found."""
    suspects: list[Suspect]
    """Those that break come first, and then the strongest, or the first that the user named."""


def _link(data: Data, has: Mask, place: int) -> tuple[Link, Tables]:
    """With the table of the distinct rows."""
    names, inside = data.examples.classes.names, data.examples.members(place)
    distinct = Tables.of(has[data.parts.independent], inside[data.parts.independent])
    hits, having = float(distinct.hits[0]), float(distinct.having[0])
    link = Link(
        points_to=names[place],
        rows=int(has.sum()),
        share_with=float(inside[has].mean()) if has.any() else None,
        share_without=None if has.all() else float(inside[~has].mean()),
        significant=bool(distinct.p[0] * max(2, len(names)) < SIGNIFICANCE),
        distinct_rows=int(having),
        distinct_share=hits / having if having else None,
    )
    return link, distinct


def suspect_of(lead: Lead, has: Mask, data: Data, test: Data | None, cues: int) -> Suspect:
    """What the labels say of a lead. `cues` is how many are compared with the second sample."""
    examples, (link, first) = data.examples, _link(data, has, lead.place)
    holds, drop, test_link, having = None, 0.0, None, examples.table_rows[has]
    if test:
        in_test = lead.cue.rows(test.examples)
        test_link, second = _link(test, in_test, lead.place)
        (holds, drop), having = holding(first, second, cues), test.examples.table_rows[in_test]
    found = CueFinding(
        shortcut=lead.cue.name,
        points_to=link.points_to,
        holds_in_test=holds,
        description=lead.cue.words,
        found_in=tuple(lead.found_in),
        same_rows=tuple(lead.same_rows[:20]),
        regions=region_sizes(examples.members(lead.place), has),
        link=link,
        test_link=test_link,
    )
    column = lead.cue.column(examples.table)
    return Suspect(lead.cue, column, has, having, found, drop)


def _search(
    sample: Sample, trials: Sequence[Trial], reserved: Sequence[str]
) -> tuple[Search, list[Lead]]:
    candidates, searches = Candidates(sample), 1 + len(trials)
    leads = candidates.search(searches=searches)
    for trial in trials:
        rows = Sample(trial.examples, np.arange(len(trial.examples)), reserved)
        same = rows.examples.table is sample.examples.table and len(rows) == len(sample)
        among = candidates if same else Candidates(rows)
        leads = merged(leads, among.search(trial.answers.chosen[: len(rows)], searches))
    return Search(len(sample), len(candidates)), leads


def survey(
    data: Data,
    test: Data | None,
    cues: Sequence[Cue],
    trials: Sequence[Trial],
    settings: AuditSettings,
) -> Survey:
    """`trials` are a trained classifier's. Without them, rows stay held out for a fine-tune."""
    examples, parts = data.examples, data.parts
    rows = parts.independent if trials else parts.independent_train
    reserved = [examples.table.name(settings.predictions)] if settings.predictions else []
    sample, search = Sample(examples, rows, reserved), None
    if cues:
        masks = [cue.rows(examples) for cue in cues]
        listed = leads = [
            named_lead(cue, has, examples, rows) for cue, has in zip(cues, masks, strict=True)
        ]
    else:
        search, leads = _search(sample, trials, reserved)
        listed = shortlist(leads, data, test, settings.max_cues)
        masks = [lead.cue.rows(examples) for lead in listed]
    suspects = [
        suspect_of(lead, has, data, test, len(leads))
        for lead, has in zip(listed, masks, strict=True)
    ]
    return Survey(sample, search, leads, sorted(suspects, key=lambda suspect: -suspect.drop))
