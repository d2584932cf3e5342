"""Rewrite the tables and figures of the README and the docs from stored records.

    python benchmarks/results_page.py

The text outside the `begin` and `end` comments is kept.
"""

import re

import across_models
import lean_agreement
import paper_models
import preset_agreement
from page_blocks import DOCS, RECORDS, filled, rho_words, score_words, short_name, table, with_label
from stored_interventions import read_comparisons

from inductive_bias.analysis.forecasting import Basis
from inductive_bias.analysis.hypothesis import correlate
from inductive_bias.analysis.ranking import rank
from inductive_bias.analysis.studies import group_studies
from inductive_bias.cards import wording
from inductive_bias.cards.figures import curves, drawing
from inductive_bias.cards.score_words import places_words
from inductive_bias.cards.terminal import text_tables
from inductive_bias.cards.terminal.interventions import arm_rows, effect_words
from inductive_bias.files import write_atomically
from inductive_bias.metrics.correlation import FEWEST_PAIRS
from inductive_bias.metrics.forecast import hold_out_each_model
from inductive_bias.records import Outcome
from inductive_bias.records.shipped import SHIPPED_RESULTS
from inductive_bias.records.store import read_records
from inductive_bias.settings.presets import PRESETS

DATASETS = ("sva", "npi", "gap")
# MDL(s) / MDL(t) at full size, as Lovering et al. (2021) published it.
PAPER_RATIOS = {
    "contains_1": 1.259,
    "prefix_duplicate": 0.002,
    "adjacent_duplicate": 0.001,
    "first_last": 0.001,
}


def probe_name(study):
    return {"finetuned": "fine-tuned", "one_pass": "one-pass", "linear": "frozen"}[study.probe.kind]


def has_correlation(study):
    tuned = [pair for pair in study.pairs if any(rate.records for rate in pair.rates)]
    return len(tuned) >= FEWEST_PAIRS


def on_current_rows(studies):
    return [study for study in studies if not study.superseded]


def figure_name(study):
    words = f"{short_name(study)} {study.protocol.name}".lower()
    return f"images/{'-'.join(re.findall('[a-z0-9]+', words))}.png"


def figure_link(study):
    return f"![{short_name(study)}: s-only error against rate]({figure_name(study)})"


def over_all_pairs(study):
    return {
        "average F": correlate(study.pairs),
        "average F, both probes above 90%": correlate(study.pairs, accurate_probes_only=True),
        "evidence needed": correlate(study.pairs, "evidence_needed"),
    }


def within_datasets(study):
    return {
        name: correlate([pair for pair in study.pairs if pair.dataset == name]) for name in DATASETS
    }


def correlation_table(studies, correlations_of):
    rows = []
    for study in filter(has_correlation, studies):
        columns = correlations_of(study)
        cells = [f"{rho_words(found)}, n = {found.pairs}" for found in columns.values()]
        settings = [f"`{study.protocol.name}`", str(len(study.rates)), probe_name(study)]
        rows.append([short_name(study), *settings, *cells])
    return table(["model", "preset", "rates", "probe", *columns], rows)


def suite_table(core):
    rows = []
    for standing in core.rows:
        entry = standing.entry
        score = score_words(entry)
        by_dataset = (f"{entry.dataset_scores[name]:.3f}" for name in DATASETS)
        failed = f"{entry.count(Outcome.DID_NOT_FIT)} of {len(entry.finetunes)}"
        rows.append(
            [
                str(standing.rank),
                places_words(standing),
                short_name(entry.study),
                score,
                *by_dataset,
                failed,
            ]
        )
    return table(
        ["rank", "possible places", "model", "score (95% interval)", *DATASETS, "did not fit"], rows
    )


def _skill(found):
    if found is None:
        return "untested"
    verdict = "" if found.beats_guessing else ", no better"
    errors = f"{found.mean_error:.3f} against {found.mean_error_of_guessing:.3f}"
    if found.mean_error_of_pair_means is not None:
        errors += f" ({found.mean_error_of_pair_means:.3f})"
    return f"{errors}{verdict}; {found.coverage:.0%} of {found.points}"


def prediction_table(records, studies):
    kinds = {(s.protocol, s.probe.kind): s for s in filter(has_correlation, studies)}
    rows = []
    for (protocol, kind), study in kinds.items():
        basis = Basis.of(records, protocol, kind)
        models = ", ".join(model.name.rpartition("/")[2] for model in basis.models)
        rates = wording.rates_words(basis.rates)
        skills = map(_skill, (basis.average_f.held_out, basis.average_f.held_out_models))
        rows.append([f"`{protocol.name}`", probe_name(study), models, rates, *skills])
    held_out = ["a dataset held out", "a model held out"]
    return table(["preset", "probe", "fitted on", "rates", *held_out], rows)


def prediction_by_model_table(records):
    lean, rows = PRESETS["lean"], []
    basis = Basis.of(records, lean.protocol, lean.probe)
    held_out = hold_out_each_model(basis.average_f.points, basis.average_f.bounds)
    for model in basis.models:
        found = held_out[repr(model)]
        errors = found.mean_error, found.mean_error_of_guessing, found.mean_error_of_pair_means
        cells = [f"{error:.3f}" for error in errors]
        covered = f"{found.coverage:.0%} of {found.points}"
        rows.append([model.name.rpartition("/")[2], *cells, covered])
    return table(["held out", "forecast", "overall mean", "pair's mean", "intervals held"], rows)


def pair_sections(studies):
    for study in studies:
        pairs = curves.by_ratio(study.pairs)
        yield f"### {with_label(wording.study_title(study), study)}"
        yield figure_link(study)
        yield table(
            ["pair", *text_tables.result_headings(study.rates)],
            [row for pair in pairs for row in text_tables.result_rows([pair.pair], pair)],
        )


def synthetic_section(study):
    pairs = {pair.pair.removeprefix("custom/small_"): pair for pair in study.pairs}
    rows = [
        [*row, published]
        for target, ratio in PAPER_RATIOS.items()
        for row, published in zip(
            text_tables.result_rows([target], pairs[target]), (f"{ratio:g}", ""), strict=True
        )
    ]
    heading = ["target", *text_tables.result_headings(study.rates), "paper's ratio"]
    return f"{table(heading, rows)}\n\n{figure_link(study)}"


def intervention_sections(comparisons):
    for each in comparisons:
        study = each.no_lesson.study
        yield f"### {short_name(study)}, taught {each.lesson_name}"
        heading, *rows = arm_rows(each)
        yield table(heading, rows)
        ratio, f = (effect_words(each.effect(name)) for name in ("log2_ratio", "average_f"))
        yield f"Lesson minus control is {f} in average F, and {ratio} in log2 of the ratio."


def shipped_studies():
    records = read_records([SHIPPED_RESULTS])
    return records, sorted(group_studies(records), key=lambda study: -len(study.pairs))


def synthetic_study():
    (study,) = group_studies(read_records([RECORDS / "synthetic"]))
    return study


def pages():
    records, studies = shipped_studies()
    current, ranked = on_current_rows(studies), rank(records)
    results = {
        "core": suite_table(ranked[0]),
        "correlations": correlation_table(current, over_all_pairs),
        "datasets": correlation_table(current, within_datasets),
        "superseded": correlation_table([s for s in studies if s.superseded], over_all_pairs),
        "prediction": prediction_table(records, studies),
        "prediction_by_model": prediction_by_model_table(records),
        "synthetic": synthetic_section(synthetic_study()),
        "cause": "\n\n".join(intervention_sections(read_comparisons(RECORDS / "intervention"))),
        "studies": "\n\n".join(pair_sections(current)),
        **across_models.tables(ranked),
        **paper_models.tables([*records, *read_records([RECORDS / "extra"])]),
    }
    agreement = preset_agreement.tables(read_records([RECORDS / "agreement"]))
    compared = read_records([RECORDS / "lean", RECORDS / "bf16"])
    agreement |= lean_agreement.tables([*records, *compared])
    blocks = {
        DOCS / "results.md": results,
        DOCS / "performance.md": agreement,
        DOCS.parent / "README.md": {"core": results["core"]},
    }
    return {page: filled(page, found) for page, found in blocks.items()}


def main():
    for page, text in pages().items():
        write_atomically(page, text)
    with drawing.house_style():
        for study in [*on_current_rows(shipped_studies()[1]), synthetic_study()]:
            figure = drawing.figure_bytes(curves.error_figure(study), "png")
            write_atomically(DOCS / figure_name(study), figure)


if __name__ == "__main__":
    main()
