"""The report's numbers as CSV. A value that does not exist is empty, beside an outcome in words."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from inductive_bias.analysis.hypothesis import StudyCorrelation
from inductive_bias.analysis.studies import Study
from inductive_bias.cards import wording
from inductive_bias.records import Record
from inductive_bias.rows import Region

Row = dict[str, object]


def not_a_formula(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _cell(value: object) -> object:
    return not_a_formula(wording.plain(value)) if isinstance(value, str) else value


def csv_text(rows: Sequence[Row]) -> str:
    buffer = io.StringIO()
    columns = dict.fromkeys(["study", *(column for row in rows for column in row)])
    writer = csv.DictWriter(buffer, list(columns), lineterminator="\n")
    writer.writeheader()
    writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)
    return buffer.getvalue()


def study_columns(study: Study, study_id: str, without: str = "") -> Row:
    columns = {
        "study": study_id,
        "model": wording.model_name(study.model),
        "revision": study.model.revision,
        "control": "; ".join(wording.controls(study.model, study.probe)),
        "protocol": study.protocol.name,
        "precision": study.precision,
        "method": wording.method_words(study.adaptation),
        "probe": wording.probe_words(study.probe),
        "superseded": study.superseded,
    }
    return {name: value for name, value in columns.items() if name != without}


def pair_rows(study: Study) -> Iterator[Row]:
    for pair in study.pairs:
        yield {
            "pair": pair.pair,
            "data_version": pair.data_version,
            "mdl_spurious_bits": pair.spurious.mdl_bits,
            "mdl_target_bits": pair.target.mdl_bits,
            "probe_accuracy_spurious": pair.spurious.accuracy,
            "probe_accuracy_target": pair.target.accuracy,
            "relative_extractability": pair.relative_extractability,
            "probe_outcome": pair.probe_outcome.words,
            "average_f": pair.average_f,
            "average_f_outcome": pair.average_f_outcome.words,
            "evidence_needed": pair.evidence_needed,
            "evidence_outcome": pair.evidence_outcome.words,
            "highest_rate_tried": pair.highest_rate_tried,
        }


def rate_rows(study: Study) -> Iterator[Row]:
    for pair in study.pairs:
        for rate in pair.rates:
            yield {
                "pair": pair.pair,
                "rate": rate.rate,
                "seeds": len(rate.records),
                "outcome": rate.outcome.words,
                "f": rate.f,
                **{f"{region.value}_error": rate.error(region) for region in Region},
                "t_only_outcome": wording.t_only_outcome(rate),
                "misfit_counterexamples": rate.misfit_counterexamples,
                "s_only_error_means_nothing": rate.rejects_good_rows,
                **{f"transfer_{wording.plain(name)}": x for name, x in rate.transfer.items()},
            }


def correlation_rows(correlations: Iterable[StudyCorrelation]) -> Iterator[Row]:
    for correlation in correlations:
        found = correlation.found
        low, high = found.interval or (None, None)
        yield {
            "against": correlation.against,
            "within": correlation.within,
            "accurate_probes_only": correlation.accurate_probes_only,
            "pairs": found.pairs,
            "rho": found.rho,
            "interval_low": low,
            "interval_high": high,
            "p_value": found.p_value,
            "undefined_reason": found.undefined_reason,
            "left_out": "; ".join(found.left_out),
            "ranked_last": "; ".join(found.ranked_last),
        }


def _job_columns(record: Record, **own: object) -> Row:
    job = record.job
    return {"pair": job.pair, **own, "seed": job.seed, "outcome": record.result.outcome.words}


def block_rows(study: Study) -> Iterator[Row]:
    for record in (r for pair in study.pairs for probe in pair.probes for r in probe.records):
        job = _job_columns(record, feature=record.job.feature.value)
        yield from [job | vars(block) for block in record.result.blocks] or [job]


def learning_rows(study: Study) -> Iterator[Row]:
    for record in study.finetunes:
        job = _job_columns(record, rate=record.job.rate)
        if not record.result.curve:
            yield job
        for point in record.result.curve:
            errors = {f"{region.value}_error": point.test_error.get(region) for region in Region}
            yield (
                job | {name: x for name, x in vars(point).items() if name != "test_error"} | errors
            )
