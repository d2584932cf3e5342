"""What the leaderboard's script shows. Ranks, intervals and words are worked out here."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from inductive_bias.analysis.published import PAPER_MODELS, in_the_paper
from inductive_bias.analysis.ranking import Standing, Table
from inductive_bias.analysis.run_names import model_id
from inductive_bias.analysis.studies import PairSummary
from inductive_bias.analysis.suite_checks import is_hub_commit
from inductive_bias.cards import score_words, wording
from inductive_bias.cards.terminal.text_tables import s_only_error_words
from inductive_bias.datasets_scripts.registry import PAIRS
from inductive_bias.datasets_scripts.splits import distinct_rows
from inductive_bias.metrics import intervals
from inductive_bias.metrics.correlation import Correlation
from inductive_bias.metrics.places import FEWEST_PAIRS_TO_PLACE
from inductive_bias.records import fingerprint, stored_form
from inductive_bias.rows import Region

Values = dict[str, object]
_DATASETS = {"sva": "Agreement", "npi": "Negation", "gap": "Gaps", "toy": "Symbols"}
_EXAMPLES_DRAWN = 30
# Past this, t's multiplier is within 1% of its limit.
_MOST_FREEDOM = 200


def _rounded(values: ArrayLike | None) -> object:
    return None if values is None else np.asarray(values).round(6).tolist()


def pair_example(name: str) -> dict[str, str]:
    """Both sentences have the shortcut. Short ones are the easiest to take in."""
    pair = PAIRS[name]
    good, bad = (
        min((row.sentence for row in distinct_rows(pair, region, _EXAMPLES_DRAWN, "card")), key=len)
        for region in (Region.BOTH, Region.S_ONLY)
    )
    rule, shortcut = pair.target_description, pair.spurious_description
    return {"rule": rule, "shortcut": shortcut, "good": good, "bad": bad}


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
        "places": score_words.places_words(row),
        "tOnly": _rounded(entry.t_only_error),
        "tOnlyWords": score_words.t_only_words(entry),
        "score": _rounded(entry.score),
        "interval": _rounded(entry.interval),
        "noise": intervals.seed_noise(entry.average_f).tolist(),
        "datasets": _rounded(list(entry.dataset_scores.values())),
        "badges": wording.controls(study.model) + score_words.failure_words(entry),
        "pairs": list(map(_pair, study.pairs, entry.pair_scores.values())),
        "rho": [_rho(row.correlation), _rho(row.correlation_of_accurate_probes)],
        "paper": paper and f"{paper.rho} ({paper.name})",
    }


def _table(table: Table) -> Values:
    suite, scope = table.suite, score_words.table_scope(table)
    prefix = "" if suite else fingerprint(stored_form([table.protocol, table.grid]))[:6] + "/"
    datasets = dict.fromkeys(pair.partition("/")[0] for pair, _ in table.grid.pairs)
    return {
        "group": suite.name if suite else "custom",
        "title": f"The {suite.name} suite, version {suite.version}" if suite else scope,
        "scope": scope,
        "settings": wording.protocol_words(table.protocol),
        "superseded": table.superseded,
        "rates": table.grid.rates,
        "pairs": [[wording.plain(pair), wording.plain(held)] for pair, held in table.grid.pairs],
        "datasets": [[wording.plain(name), _DATASETS.get(name)] for name in datasets],
        "rows": [_row(row, prefix) for row in table.rows],
        "unranked": [wording.plain(f"{left.name}: {left.reason}") for left in table.unranked],
    }


def page_data(tables: Sequence[Table]) -> Values:
    pairs = sorted({pair for table in tables for pair in table.grid.pairs})
    return {
        "tables": list(map(_table, tables)),
        "examples": {
            f"{name} {version}": pair_example(name)
            for name, version in pairs
            if name in PAIRS and PAIRS[name].version == version
        },
        "paper": [[model.name, model.rho] for model in PAPER_MODELS],
        "fewestPairs": intervals.FEWEST_PAIRS_TO_COMPARE,
        "fewestToPlace": FEWEST_PAIRS_TO_PLACE,
        "marksMeaning": score_words.MARKS_MEANING,
        "rounding": intervals.ROUNDING,
        "t": _rounded(intervals.t_multiplier(np.arange(1, _MOST_FREEDOM + 1))),
    }
