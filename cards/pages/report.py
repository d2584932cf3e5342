"""One HTML page with everything in it, and the same figures and numbers as files."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from matplotlib.figure import Figure
from tqdm import tqdm

from inductive_bias.analysis.hypothesis import StudyCorrelation, study_correlations
from inductive_bias.analysis.studies import Study, group_studies, ids_of
from inductive_bias.cards import wording
from inductive_bias.cards.figures import curves, drawing, layers, report_figures
from inductive_bias.cards.pages import csv_tables, findings
from inductive_bias.cards.pages.rendering import is_our_page, render_page, svg_source
from inductive_bias.files import write_atomically
from inductive_bias.metrics.correlation import FEWEST_PAIRS
from inductive_bias.outputs import Output, opens_with
from inductive_bias.records import Record

PAGE_NAME = "report.html"
TABLES = {
    "pairs": "each pair",
    "rates": "each rate",
    "correlations": "each rho",
    "blocks": "the probes' blocks",
    "learning": "the learning curves",
}
CAPTIONS = {
    "s_only_error": "How far the model leans on the shortcut, against the s-only rate: bad rows "
    "that it accepts with the shortcut (s-only), and good ones that it rejects without (t-only)",
    "regions": "The error in each region against the s-only rate",
    "hypothesis": "Relative extractability against average F",
    "blocks": "The cost of each block of the online code, averaged over seeds",
    "layers": "MDL by layer",
    "learning": "Both errors during training, on a sample of the test rows; one line a seed",
}
_OUR_FIGURE = re.compile(rf".+-[0-9a-f]{{8}}(-superseded)?-({'|'.join(CAPTIONS)})\.(svg|pdf)")


@dataclass(frozen=True)
class _Section:
    study_id: str
    title: str
    study: Study
    first_of_its_finetunes: bool
    """Fine-tunes are in one study for each probe, and probes in one for each method."""
    first_of_its_probes: bool
    layers: list[Study]
    """Where it is the first of several that differ only in the probe's layer: all of them."""

    @cached_property
    def correlations(self) -> list[StudyCorrelation]:
        return study_correlations(self.study)

    @property
    def finding(self) -> str:
        return findings.of_study(self.study, self.correlations)


def _titles(studies: Sequence[Study], ids: Sequence[str]) -> list[str]:
    titles = [f"{wording.study_title(s)} · {wording.study_settings(s)}" for s in studies]
    uses = Counter(titles)
    return [
        title if uses[title] == 1 else f"{title} · {wording.plain(study.precision)} · {study_id}"
        for title, study, study_id in zip(titles, studies, ids, strict=True)
    ]


def _sections(studies: Sequence[Study]) -> Iterator[_Section]:
    ids = ids_of(studies)
    for study, study_id, title in zip(studies, ids, _titles(studies, ids), strict=True):
        family = [other for other in studies if _family(other) == _family(study)]
        same_finetunes = [other for other in family if other.adaptation == study.adaptation]
        same_probes = [other for other in family if other.probe == study.probe]
        depths = [other for other in same_finetunes if _differs_only_in_layer(other, study)]
        first_of_probes = study.probe is not None and same_probes[0] is study
        yield _Section(
            study_id,
            title,
            study,
            study.adaptation is not None and same_finetunes[0] is study,
            first_of_probes,
            depths if first_of_probes and len(depths) > 1 and depths[0] is study else [],
        )


def _family(study: Study) -> tuple[object, ...]:
    return study.model, study.protocol, study.precision, study.superseded


def _differs_only_in_layer(one: Study, other: Study) -> bool:
    if one.probe is None or other.probe is None or None in (one.probe.layer, other.probe.layer):
        return False
    return replace(one.probe, layer=None) == replace(other.probe, layer=None)


def _figures(section: _Section) -> Iterator[tuple[str, Figure]]:
    study = section.study
    if study.adaptation is not None:
        yield "s_only_error", curves.error_figure(study)
    if section.correlations and section.correlations[0].found.pairs >= FEWEST_PAIRS:
        yield "hypothesis", report_figures.hypothesis_figure(study, section.correlations[0].found)
    if section.first_of_its_finetunes:
        if report_figures.tested_regions(study):
            yield "regions", report_figures.regions_figure(study)
        if report_figures.has_learning_curves(study):
            yield "learning", report_figures.learning_figure(study)
    if section.layers:
        yield "layers", layers.layer_figure(section.layers)
    if section.first_of_its_probes:
        yield "blocks", report_figures.blocks_figure(study)


def _save_figures(section: _Section, folder: Path) -> dict[str, str]:
    sources = {}
    with drawing.house_style():
        for name, figure in _figures(section):
            svg = drawing.figure_bytes(figure, "svg")
            write_atomically(folder / f"{section.study_id}-{name}.svg", svg)
            pdf = drawing.figure_bytes(figure, "pdf")
            write_atomically(folder / f"{section.study_id}-{name}.pdf", pdf)
            sources[name] = svg_source(svg)
    return sources


def _save_tables(sections: Iterable[_Section], folder: Path) -> None:
    tables: dict[str, list[csv_tables.Row]] = {name: [] for name in TABLES}
    for section in sections:
        study = section.study
        columns = csv_tables.study_columns(study, section.study_id)
        tables["pairs"] += [columns | row for row in csv_tables.pair_rows(study)]
        correlations = csv_tables.correlation_rows(section.correlations)
        tables["correlations"] += [columns | row for row in correlations]
        if section.first_of_its_probes:
            del columns["method"]
            tables["blocks"] += [columns | row for row in csv_tables.block_rows(study)]
        if section.first_of_its_finetunes:
            columns = csv_tables.study_columns(replace(study, probe=None), section.study_id)
            del columns["probe"]
            tables["rates"] += [columns | row for row in csv_tables.rate_rows(study)]
            tables["learning"] += [columns | row for row in csv_tables.learning_rows(study)]
    for name, rows in tables.items():
        write_atomically(folder / f"{name}.csv", csv_tables.csv_text(rows))


def _is_from_a_report(path: Path) -> bool:
    if path.suffix == ".csv":
        has_header = opens_with(path, b"study,model,revision,") or path.read_bytes() == b"study\n"
        return has_header and is_our_page(path.with_name(PAGE_NAME))
    return is_our_page(path) if path.name == PAGE_NAME else bool(_OUR_FIGURE.fullmatch(path.name))


def report_output(folder: Path) -> Output:
    names = [PAGE_NAME, *(f"{name}.csv" for name in TABLES)]
    return Output(folder, names, ["figures/*.svg", "figures/*.pdf"], _is_from_a_report)


def write_report(records: Sequence[Record], folder: Path) -> None:
    sections = list(_sections(group_studies(records)))
    progress = tqdm(sections, desc="Drawing figures", unit="section", delay=1, mininterval=1)
    drawn = [(section, _save_figures(section, folder / "figures")) for section in progress]
    _save_tables(sections, folder)
    tested = [(section.study, section.correlations) for section in sections]
    page = render_page(
        "report.html",
        findings=list(findings.overall(records, tested)),
        sections=drawn,
        tables=TABLES,
        captions=CAPTIONS,
    )
    write_atomically(folder / PAGE_NAME, page)
