"""The leaderboard as plain data: what `ib leaderboard --json` prints."""

from collections.abc import Iterator, Sequence

from inductive_bias.analysis.entries import Entry
from inductive_bias.analysis.published import in_the_paper
from inductive_bias.analysis.ranking import Standing, Table, identity
from inductive_bias.analysis.run_names import model_id
from inductive_bias.cards import wording
from inductive_bias.cards.terminal.json_values import JSON_FORMAT_VERSION, JsonObject, as_json
from inductive_bias.records import Outcome
from inductive_bias.settings.suites import Suite


def suite_values(suite: Suite | None) -> dict[str, object]:
    return {"suite": suite and suite.name, "version": suite and suite.version}


def entry_values(entry: Entry, name: str) -> dict[str, object]:
    study = entry.study
    return {
        "name": name,
        "model": model_id(study),
        "revision": study.model.revision,
        "random_weights": study.model.random_weights,
        "label": study.adaptation and study.adaptation.label,
        "method": wording.method_words(study.adaptation),
        "parameters": entry.parameters,
        "family": entry.family,
        "seeds": entry.seeds,
        "score": entry.score,
        "interval": entry.interval,
        "datasets": entry.dataset_scores,
        "average_f": {pair.pair: pair.counted_average_f for pair in study.pairs},
        "t_only_error": entry.t_only_error,
        "did_not_fit": entry.count(Outcome.DID_NOT_FIT),
        "diverged": entry.count(Outcome.DIVERGED),
    }


def _table(table: Table) -> dict[str, object]:
    rows = [
        {"rank": row.rank, "rank_range": row.rank_range, **entry_values(row.entry, row.name)}
        for row in table.rows
    ]
    return {
        **suite_values(table.suite),
        "protocol": table.protocol,
        "pairs": dict(table.grid.pairs),
        "rates": table.grid.rates,
        "superseded": table.superseded,
        "rows": rows,
        "unranked": [{"name": left.name, "reason": left.reason} for left in table.unranked],
    }


def _correlations(tables: Sequence[Table]) -> Iterator[dict[str, object]]:
    """One for each probed run, from its table with the most pairs."""
    fullest: dict[object, tuple[Table, Standing]] = {}
    for table in tables:
        for row in (row for row in table.rows if row.entry.study.probe):
            key = (identity(row.entry.study), row.name, table.superseded)
            if key not in fullest or len(fullest[key][0].grid.pairs) < len(table.grid.pairs):
                fullest[key] = table, row
    for table, row in fullest.values():
        study = row.entry.study
        paper, (overall, accurate) = in_the_paper(study.model), row.correlations
        yield {
            "model": model_id(study),
            "name": row.name,
            **suite_values(table.suite),
            "protocol": table.protocol.name,
            "superseded": table.superseded,
            "probe": wording.probe_words(study.probe),
            **vars(overall),
            "accurate_probes": accurate,
            "paper": paper and {"model": paper.name, "rho": paper.rho},
        }


def leaderboard_values(tables: Sequence[Table]) -> JsonObject:
    found = {"tables": list(map(_table, tables)), "correlations": list(_correlations(tables))}
    return as_json({"format_version": JSON_FORMAT_VERSION, **found})
