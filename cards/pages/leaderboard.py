"""The leaderboard's page and JSON. Every statistic is worked out here, and none in its script."""

import base64
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from inductive_bias.analysis.published import PAPER_MODELS, in_the_paper
from inductive_bias.analysis.ranking import Standing, Table
from inductive_bias.analysis.run_names import model_id
from inductive_bias.analysis.suite_checks import is_hub_commit
from inductive_bias.analysis.summaries import PairSummary
from inductive_bias.cards import score_words, wording
from inductive_bias.cards.pages.rendering import is_our_page, render_page
from inductive_bias.cards.terminal.standings import leaderboard_values
from inductive_bias.cards.terminal.text_tables import s_only_error_words
from inductive_bias.datasets_scripts.pairs import texts_of
from inductive_bias.datasets_scripts.registry import DATASETS, PAIRS
from inductive_bias.datasets_scripts.splits import distinct_rows
from inductive_bias.metrics import intervals
from inductive_bias.metrics.correlation import Correlation
from inductive_bias.metrics.places import FEWEST_PAIRS_TO_PLACE
from inductive_bias.outputs import Output, opens_with
from inductive_bias.records import fingerprint, stored_form
from inductive_bias.rows import Region
from inductive_bias.settings.suites import SUITES

PAGE_NAME = "index.html"
JSON_NAME = "leaderboard.json"
# Its rule and its shortcut need no linguistics.
_OPENING_PAIR = "sva/lexical"
Values = dict[str, object]
_EXAMPLES_DRAWN = 30
# They grow with the pairs times the square of the rows. `ib compare` has them for any two.
_MOST_ROWS_WITH_PAIR_DIFFERENCES = 50


def _rounded(values: ArrayLike | None) -> object:
    return None if values is None else np.asarray(values).round(6).tolist()


def _packed(table: ArrayLike) -> str:
    """As 16-bit thousandths, since there is a line for every two models."""
    return base64.b64encode(np.rint(1000 * np.asarray(table)).astype("<i2").tobytes()).decode()


def pair_example(name: str) -> dict[str, str]:
    """Both rows have the shortcut. Short ones are the easiest to take in."""
    pair = PAIRS[name]

    def shortest(region: Region) -> str:
        rows = distinct_rows(pair, region, _EXAMPLES_DRAWN, "card")
        return min(("\n".join(texts_of(row)) for row in rows), key=len)

    about = {"rule": pair.target_description, "shortcut": pair.spurious_description}
    return about | {"good": shortest(Region.BOTH), "bad": shortest(Region.S_ONLY)}


def _pair(pair: PairSummary, f: float) -> Values:
    return {
        "f": _rounded(f),
        "marks": score_words.failure_marks(pair),
        "ratio": _rounded(pair.relative_extractability),
        "ratioWords": wording.ratio_words(pair),
        "blind": pair.a_probe_found_nothing,
        "errors": [_rounded(rate.s_only_error) for rate in pair.rates],
        "errorWords": list(map(s_only_error_words, pair.rates)),
        "tOnly": [_rounded(rate.error(Region.T_ONLY)) for rate in pair.rates],
        "tOnlyWords": list(map(wording.t_only_words, pair.rates)),
        "evidence": wording.evidence_words(pair),
    }


def _rho(found: Correlation) -> Values:
    if found.rho is None:
        return {"value": "undefined", "detail": found.undefined_reason}
    last = f", {len(found.ranked_last)} tied last" * bool(found.ranked_last)
    span = score_words.interval_words(found.interval, "z.2f")
    return {"value": f"{found.rho:z.2f}", "detail": f"{span}, {found.pairs} pairs{last}"}


def _row(row: Standing, prefix: str) -> Values:
    entry, study = row.entry, row.entry.study
    best, worst = row.rank_range
    paper, how = in_the_paper(study.model), study.adaptation
    return {
        "id": prefix + wording.plain(row.name),
        "name": wording.plain(row.name),
        "model": wording.plain(model_id(study)),
        "hubId": study.model.name if is_hub_commit(study.model) else None,
        "revision": wording.plain(study.model.revision),
        "method": wording.method_words(how and replace(how, label=None)),
        "probe": wording.probe_words(study.probe),
        "precision": wording.plain(study.precision),
        "size": entry.parameters,
        "family": entry.family and wording.plain(entry.family),
        "seeds": len(entry.seeds),
        "rank": row.rank,
        "rankRange": row.rank_range,
        "places": str(best) if best == worst else f"{best} to {worst}",
        "tOnly": _rounded(entry.t_only_error),
        "tOnlyWords": score_words.t_only_words(entry),
        "score": _rounded(entry.score),
        "interval": _rounded(entry.interval),
        "datasets": _rounded(list(entry.dataset_scores.values())),
        "badges": wording.controls(study.model) + score_words.failure_words(entry),
        "failed": bool(score_words.failure_words(entry)),
        "pairs": list(map(_pair, study.pairs, entry.pair_scores)),
        "rho": list(map(_rho, row.correlations)),
        "paper": paper and f"{paper.rho} ({paper.name})",
    }


def _leads(table: Table) -> Iterator[Values]:
    """Each row less each of the rows below it, as `ib compare` would find."""
    scores = np.array([row.entry.score for row in table.rows])
    by_pair = np.array([[*row.entry.pair_scores, row.entry.score] for row in table.rows])
    spans = intervals.paired_intervals([row.entry.scores for row in table.rows])
    for own in range(len(table.rows)):
        lead: Values = {}
        if len(table.grid.pairs) >= intervals.FEWEST_PAIRS_TO_COMPARE:
            span, value = next(spans), scores[own] - scores[own + 1 :]
            lead["verdicts"] = _packed(np.column_stack([intervals.clear_sign(span), value, span]))
        if len(table.rows) <= _MOST_ROWS_WITH_PAIR_DIFFERENCES:
            lead["differences"] = _packed(by_pair[own] - by_pair[own + 1 :])
        yield lead


def _smallest_rival(table: Table) -> int | None:
    """Its place. Naming it recommends it, which a model whose runs failed does not earn."""
    sizes = {
        table.rows.index(row): size
        for row in table.rivals
        if (size := row.entry.parameters) and not score_words.failure_words(row.entry)
        if size < (table.rows[0].entry.parameters or 0)
    }
    return min(sizes, key=sizes.__getitem__, default=None)


def _dataset(name: str) -> list[str | None]:
    """A user's own pair has no dataset to give it a title."""
    known = DATASETS.get(name)
    return [wording.plain(name), wording.plain(known.short_title or known.title) if known else None]


def _table_pair(table: Table, place: int) -> Values:
    name, version = table.grid.pairs[place]
    scores = [row.entry.scores[place].mean() for row in table.rows]
    return {
        "name": wording.plain(name),
        "version": wording.plain(version),
        "example": pair_example(name) if name in PAIRS and PAIRS[name].version == version else None,
        "meanAndBest": _rounded([np.mean(scores), max(scores)]) if scores else None,
    }


def _table(table: Table) -> Values:
    suite, scope = table.suite, score_words.table_scope(table)
    prefix = "" if suite else fingerprint(stored_form([table.protocol, table.grid]))[:6] + "/"
    rows = zip(table.rows, _leads(table), strict=True)
    return {
        "group": suite.id if suite else "custom",
        "version": suite and suite.version,
        "title": f"The {suite.name} suite, version {suite.version}" if suite else scope,
        "scope": scope,
        "settings": wording.protocol_words(table.protocol),
        "superseded": table.superseded,
        "rates": table.grid.rates,
        "pairs": [_table_pair(table, place) for place in range(len(table.grid.pairs))],
        "datasets": list(map(_dataset, table.grid.datasets)),
        "rows": [_row(row, prefix) | lead for row, lead in rows],
        "rivals": len(table.rivals) if len(table.grid.pairs) >= FEWEST_PAIRS_TO_PLACE else None,
        "smallestRival": _smallest_rival(table),
        "unranked": [wording.plain(f"{left.name}: {left.reason}") for left in table.unranked],
    }


def leaderboard_files(tables: Sequence[Table], results_repo: str) -> dict[str, bytes]:
    shown = {name for table in tables for name in table.grid.datasets}
    page = render_page(
        "leaderboard.html",
        first=tables[0],
        data={
            "tables": list(map(_table, tables)),
            "suites": {name: suite.id for name, suite in SUITES.items()},
            "paper": [[model.name, model.rho] for model in PAPER_MODELS],
            "fewestPairs": intervals.FEWEST_PAIRS_TO_COMPARE,
            "marksMeaning": score_words.MARKS_MEANING,
            "verdicts": {"better": score_words.BETTER, "level": score_words.LEVEL},
        },
        example=pair_example(_OPENING_PAIR),
        datasets=[dataset for name, dataset in DATASETS.items() if name in shown],
        results_repo=results_repo,
    )
    values = json.dumps(leaderboard_values(tables), indent=2, allow_nan=False)
    return {JSON_NAME: f"{values}\n".encode(), PAGE_NAME: page.encode()}


def leaderboard_output(folder: Path) -> Output:
    mark = b'"tables": [\n    {\n      "suite"'
    return Output(
        folder, [PAGE_NAME, JSON_NAME], (), lambda p: is_our_page(p) or opens_with(p, mark)
    )
