"""What `run` and `probe` return: a table when printed, and plain data from `to_dict()`."""

from dataclasses import dataclass
from pathlib import Path

from inductive_bias.analysis.hypothesis import MEASURES, correlate
from inductive_bias.analysis.studies import Study
from inductive_bias.analysis.summaries import PairSummary, RateSummary
from inductive_bias.cards import wording
from inductive_bias.cards.terminal import text_tables
from inductive_bias.cards.terminal.json_values import JSON_FORMAT_VERSION, JsonObject, as_json
from inductive_bias.metrics.regions import F_NAME
from inductive_bias.rows import Region


def sweep_json(
    study: Study, seeds: tuple[int, ...], figure: Path | None, **own: object
) -> JsonObject:
    settings = {
        "format_version": JSON_FORMAT_VERSION,
        "model": study.model,
        "protocol": study.protocol,
        "precision": study.precision,
        "seeds": seeds,
        "figure": None if figure is None else str(figure),
    }
    return as_json(settings | own)


def extractability_of(pair: PairSummary) -> dict[str, object]:
    return {
        "pair": pair.pair,
        "data_version": pair.data_version,
        "mdl_spurious": pair.spurious.mdl_bits,
        "mdl_target": pair.target.mdl_bits,
        "accuracy_spurious": pair.spurious.accuracy,
        "accuracy_target": pair.target.accuracy,
        "relative_extractability": pair.relative_extractability,
    }


def _rate(rate: RateSummary) -> dict[str, object]:
    return {
        "rate": rate.rate,
        "outcome": rate.outcome.value,
        "s_only_error": rate.s_only_error,
        "t_only_error": rate.error(Region.T_ONLY),
        "t_only_outcome": wording.t_only_outcome(rate).replace(" ", "_"),
        "f": rate.f,
        "f_with_t_only": None if rate.error(Region.T_ONLY) is None else rate.f_score(list(Region)),
        "errors": {region.value: rate.error(region) for region in Region},
        "misfit_counterexamples": rate.misfit_counterexamples,
        "s_only_error_means_nothing": rate.rejects_good_rows,
        "transfer": rate.transfer,
        "seeds": [
            {"seed": r.job.seed, "outcome": r.result.outcome.value, "record": r.job.key}
            for r in rate.records
        ],
    }


def values_of(pair: PairSummary) -> dict[str, object]:
    return extractability_of(pair) | {
        "average_f": pair.average_f,
        "evidence_needed": pair.evidence_needed,
        "highest_rate_tried": pair.highest_rate_tried,
        "outcome": pair.outcome.value,
        "outcomes": {
            "relative_extractability": pair.probe_outcome.value,
            "average_f": pair.average_f_outcome.value,
            "evidence_needed": pair.evidence_outcome.value,
        },
        "rates": [_rate(rate) for rate in pair.rates],
    }


@dataclass(frozen=True, repr=False)
class RunResults:
    _study: Study
    _seeds: tuple[int, ...]
    figure: Path

    def to_dict(self) -> JsonObject:
        study = self._study
        correlations = {
            f"{against}{suffix}": correlate(study.pairs, against, accurate_probes_only=only)
            for against in MEASURES
            for suffix, only in (("", False), ("_accurate_probes", True))
        }
        found = {
            "adaptation": study.adaptation,
            "probe": study.probe,
            "f_definition": F_NAME,
            "pairs": [values_of(pair) for pair in study.pairs],
            "spearman": correlations,
        }
        return sweep_json(study, self._seeds, self.figure, **found)

    def __repr__(self) -> str:
        return f"{text_tables.run_table(self._study, self._seeds)}\nFigure: {self.figure}"


@dataclass(frozen=True, repr=False)
class ProbeResults:
    _studies: tuple[Study, ...]
    _seeds: tuple[int, ...]
    figure: Path | None

    def to_dict(self) -> JsonObject:
        pairs = [
            extractability_of(pair) | {"probe": study.probe, "outcome": pair.probe_outcome.value}
            for study in self._studies
            for pair in study.pairs
        ]
        return sweep_json(self._studies[0], self._seeds, self.figure, pairs=pairs)

    def __repr__(self) -> str:
        table = text_tables.probe_table(self._studies, self._seeds)
        return f"{table}\nFigure: {self.figure}" if self.figure else table
