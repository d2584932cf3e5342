"""Rewrite the tables and figures of docs/results.md from the shipped records.

    python benchmarks/results_page.py

The text outside the `begin` and `end` comments is kept.
"""

import re
from pathlib import Path

from inductive_bias.api import text_tables
from inductive_bias.api.forecasting import Basis
from inductive_bias.api.prediction_results import skill_lines
from inductive_bias.cards import drawing, figures, wording
from inductive_bias.cards.correlations import correlation_words, study_correlations
from inductive_bias.cards.sources import shipped_folders
from inductive_bias.files import write_atomically
from inductive_bias.presets import PRESETS
from inductive_bias.rows import Region
from inductive_bias.store import read_records
from inductive_bias.studies import group_studies

PAGE = Path(__file__).parent.parent / "docs" / "results.md"


def table(heading, rows):
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join("| " + " | ".join(line).replace("*", r"\*") + " |" for line in lines)


def title(study):
    return f"{wording.study_title(study)} · {wording.study_settings(study)}"


def figure_name(study):
    words = f"{study.model.name.rpartition('/')[2]} {study.protocol.name} {study.probe.kind}"
    return f"images/{'-'.join(re.findall('[a-z0-9]+', words.lower()))}.png"


def has_correlation(study):
    return len(study.pairs) >= 4


def correlations(studies):
    rows = [
        [
            wording.model_name(study.model).rpartition("/")[2],
            study.probe.kind,
            row.against.replace("_f", " F").replace("_", " "),
            "both probes above 90%" if row.accurate_probes_only else row.within,
            correlation_words(row.found),
        ]
        for study in filter(has_correlation, studies)
        for row in study_correlations(study)
        if not row.accurate_probes_only or row.within == "all datasets"
    ]
    return table(["model", "probe", "ratio against", "pairs", "result"], rows)


def study_section(study):
    heading = ["pair", *text_tables.result_headings(study.rates)]
    rows = [[pair.pair, *text_tables.result_cells(pair)] for pair in figures.by_ratio(study.pairs)]
    image = [f"![s-only error against rate]({figure_name(study)})"] * has_correlation(study)
    return "\n\n".join([f"### {title(study)}", *image, table(heading, rows)])


def page_text(records):
    studies = group_studies(records)
    prediction = skill_lines(Basis.of(records, PRESETS["quick"].protocol, "linear"))
    blocks = {
        "correlations": correlations(studies),
        "prediction": "\n".join(re.sub("^  ", "- ", line) for line in prediction[:4]),
        "studies": "\n\n".join(map(study_section, studies)),
    }
    blocks["prediction"] += "".join(f"\n\n{line}" for line in prediction[4:])
    return re.sub(
        r"(<!-- begin (\w+) -->).*?(<!-- end -->)",
        lambda found: f"{found[1]}\n{blocks[found[2]]}\n{found[3]}",
        PAGE.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )


def main():
    records = read_records(shipped_folders())
    write_atomically(PAGE, page_text(records))
    with drawing.house_style():
        for study in filter(has_correlation, group_studies(records)):
            figure = figures.error_figure(study, [Region.S_ONLY])
            drawing.save_figure(figure, PAGE.parent / figure_name(study))


if __name__ == "__main__":
    main()
