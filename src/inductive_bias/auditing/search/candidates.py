"""Test every proposed cue against every class, and keep one of each that mark the same rows."""

import numpy as np
from scipy.sparse import csr_array, hstack

from inductive_bias.auditing.cues import KINDS, parse_cue
from inductive_bias.auditing.cues.sample import MIN_ROWS_WITH, Sample
from inductive_bias.auditing.search.association import SIGNIFICANCE, Floats, Tables
from inductive_bias.auditing.search.leads import Lead
from inductive_bias.datasets_scripts.tables.examples import Indices, Mask, column_mask

MAX_LEADS = 400
_CONSIDERED = 2000
_SLACK_NATS = 12
"""A table's p-value is never this far below exp(-nats), so weaker tables need no exact test."""
_SAME = 0.9
"""The share of their rows that two cues have in common, when they are one."""
_MOST = 0.6
"""A cue within a stronger one, and with this share of its rows, is one with it too."""
_RELATED_Z = 3.3
_ADDS_Z = 2.58


def _stratified_z(first: Tables, second: Tables) -> Floats:
    """Cochran, Mantel and Haenszel's statistic over two strata."""
    variance = first.variance + second.variance
    return np.asarray((first.surplus + second.surplus) / np.sqrt(np.maximum(variance, 1e-12)))


class Leaders:
    """The cues that have been listed so far, the strongest first."""

    def __init__(self, rows: int, most: int) -> None:
        self._masks, self._count = np.zeros((rows, most), bool), 0
        self._sums: dict[tuple[str, int], Floats] = {}

    def add(self, rows: Indices) -> None:
        self._masks[rows, self._count] = True
        self._count += 1

    def _among(self, key: tuple[str, int], rows: Mask) -> Floats:
        known = self._sums.get(key, np.zeros(0))
        new = self._masks[:, len(known) : self._count][rows].sum(axis=0)
        self._sums[key] = np.concatenate([known, new])
        return self._sums[key]

    def explaining(self, rows: Indices, place: int, outcome: Mask, scope: Mask) -> Indices:
        """The leaders that leave nothing for a cue with `rows` to say about the class `place`.

        Either they mark nearly the same rows, or the opposite ones. Or they occur together with
        it even within a class, and beside them it no longer goes with the outcome.
        """
        rows = rows[scope[rows]]
        leading, leading_hits = (
            self._among(("scope", place), scope),
            self._among(("hits", place), outcome),
        )
        masks, is_hit = self._masks[rows, : self._count], outcome[rows]
        both, both_hits = masks.sum(axis=0).astype(float), masks[is_hit].sum(axis=0).astype(float)
        having, hits, total, outcomes = (
            np.full(self._count, count, float)
            for count in (len(rows), is_hit.sum(), scope.sum(), outcome.sum())
        )
        same = both >= _SAME * (having + leading - both)
        same |= (both >= _SAME * having) & (both >= _MOST * leading)
        opposite = having - both >= _SAME * (total - leading + both)
        related = _stratified_z(
            Tables(both_hits, hits, leading_hits, outcomes),
            Tables(both - both_hits, having - hits, leading - leading_hits, total - outcomes),
        )
        adds = _stratified_z(
            Tables(both_hits, both, leading_hits, leading),
            Tables(hits - both_hits, having - both, outcomes - leading_hits, total - leading),
        )
        return np.flatnonzero(same | opposite | ((abs(related) > _RELATED_Z) & (adds < _ADDS_Z)))


class Candidates:
    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        proposals = [found for kind in KINDS for found in kind.propose(sample)]
        matrix = hstack([found.rows.astype(np.int32) for found in proposals], format="csc")
        counts = matrix.sum(axis=0)
        # This filter does not look at labels, so only what passes it needs correcting for.
        usable = np.flatnonzero((counts >= MIN_ROWS_WITH) & (counts <= len(sample) - MIN_ROWS_WITH))
        specs = [spec for found in proposals for spec in found.specs]
        favours = np.repeat(
            [found.favour for found in proposals], [len(f.specs) for f in proposals]
        )
        self._specs, self._favours = [specs[place] for place in usable], favours[usable]
        self._matrix, self._counts = matrix[:, usable], counts[usable]

    def __len__(self) -> int:
        return len(self._specs)

    def _significant(
        self, outcomes: csr_array, excluded: csr_array, tests: int
    ) -> tuple[Indices, Indices]:
        """Each cue with the class that it goes with most, the strongest first."""
        hits = (self._matrix.T @ outcomes).tocoo()
        cues, places = hits.row, hits.col
        left_out = (self._matrix.T @ excluded).tocsr()[cues, places] if len(cues) else 0
        counts = (
            hits.data,
            self._counts[cues] - left_out,
            outcomes.sum(axis=0)[places],
            len(self.sample) - excluded.sum(axis=0)[places],
        )
        tables = Tables(*(np.asarray(count, float) for count in counts))
        nats = tables.nats
        kept = np.flatnonzero(
            (tables.surplus > 0) & (nats > np.log(tests / SIGNIFICANCE) - _SLACK_NATS)
        )
        kept = kept[np.argsort(-nats[kept] * self._favours[cues[kept]], kind="stable")]
        kept = kept[np.sort(np.unique(cues[kept], return_index=True)[1])][:_CONSIDERED]
        kept = kept[tables.at(kept).p * tests < SIGNIFICANCE]
        return cues[kept], places[kept]

    def search(self, answers: csr_array | None = None, searches: int = 1) -> list[Lead]:
        """Cues that go with a class or, given a model's `answers`, with giving it wrongly.

        Bonferroni's correction covers the cues, the classes and the number of `searches`.
        """
        examples = self.sample.examples
        labels, names = examples.labels, examples.classes.names
        outcomes = labels if answers is None else answers - answers * labels
        excluded = csr_array(labels.shape, dtype=np.int32) if answers is None else labels
        tests = max(1, len(self)) * len(names) * searches
        cues, places = self._significant(outcomes, excluded, tests)
        masks = {k: (column_mask(outcomes, k), ~column_mask(excluded, k)) for k in set(places)}

        leaders = Leaders(len(examples), min(MAX_LEADS, len(cues)))
        leads: list[Lead] = []
        for column, place in zip(cues, places.tolist(), strict=True):
            cue, (outcome, scope) = parse_cue(self._specs[column]), masks[place]
            rows = self._matrix.indices[slice(*self._matrix.indptr[column : column + 2])]
            if any(lead.cue.family == cue.family for lead in leads):
                continue
            # A column is no part of the text, so it never stands in for a cue that is.
            in_text = cue.column(examples.table) is None
            stronger = [leads[number] for number in leaders.explaining(rows, place, outcome, scope)]
            stronger = [s for s in stronger if (s.cue.column(examples.table) is None) == in_text]
            if stronger:
                stronger[0].same_rows.append(cue.name)
                continue
            leaders.add(rows)
            leads.append(Lead(cue, place, ["labels" if answers is None else "errors"]))
            if len(leads) == MAX_LEADS:
                break
        return leads
