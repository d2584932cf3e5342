"""One HTML page with everything in it, and the same figures and numbers as files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from matplotlib.figure import Figure
from tqdm import tqdm

from inductive_bias.analysis.hypothesis import study_correlations
from inductive_bias.analysis.studies import Study, group_studies, ids_of
from inductive_bias.cards import wording
from inductive_bias.cards.figures import curves, drawing, layers
from inductive_bias.cards.pages import csv_tables, findings
from inductive_bias.cards.pages.rendering import is_our_page, render_page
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


def _title(study: Study) -> str:
    return f"{wording.study_title(study)} · {wording.study_settings(study)}"


def _family(study: Study) -> tuple[object, ...]:
    return study.model, study.protocol, study.precision, study.superseded


def _differs_only_in_layer(one: Study, other: Study) -> bool:
    if one.probe is None or other.probe is None or None in (one.probe.layer, other.probe.layer):
        return False
    return replace(one.probe, layer=None) == replace(other.probe, layer=None)


class _Section:
    """Fine-tunes are in one study for each probe, and probes in one for each method.

    Only the first section that holds them shows them in detail.
    """

    def __init__(self, study: Study, study_id: str, studies: Sequence[Study]) -> None:
        self.study, self.study_id, self.title = study, study_id, _title(study)
        namesakes = (other for other in studies if other.model.name == study.model.name)
        if list(map(_title, namesakes)).count(self.title) > 1:
            self.title += f" · {wording.plain(study.precision)} · {study_id}"
        self.correlations = study_correlations(study)
        self.finding = findings.of_study(study, self.correlations)
        family = [other for other in studies if _family(other) == _family(study)]
        same_finetunes = [other for other in family if other.adaptation == study.adaptation]
        same_probes = [other for other in family if other.probe == study.probe]
        self.first_of_its_finetunes = study.adaptation is not None and same_finetunes[0] is study
        self.first_of_its_probes = study.probe is not None and same_probes[0] is study
        self._layers = [other for other in same_finetunes if _differs_only_in_layer(other, study)]

    def figures(self) -> Iterator[tuple[str, Figure | None]]:
        study = self.study
        if study.adaptation is not None:
            yield "s_only_error", curves.error_figure(study)
        if self.correlations and self.correlations[0].found.pairs >= FEWEST_PAIRS:
            yield "hypothesis", curves.hypothesis_figure(study, self.correlations[0].found)
        if self.first_of_its_finetunes:
            yield "regions", curves.regions_figure(study)
            yield "learning", curves.learning_figure(study)
        if self.first_of_its_probes:
            yield "blocks", curves.blocks_figure(study)
            if len(self._layers) > 1 and self._layers[0] is study:
                yield "layers", layers.layer_figure(self._layers)

    def tables(self) -> Iterator[tuple[str, csv_tables.Row, Iterator[csv_tables.Row]]]:
        """Each table's name, the columns that say whose rows these are, and the rows."""
        study = self.study
        columns = csv_tables.study_columns(study, self.study_id)
        yield "pairs", columns, csv_tables.pair_rows(study)
        yield "correlations", columns, csv_tables.correlation_rows(self.correlations)
        if self.first_of_its_probes:
            columns = csv_tables.study_columns(study, self.study_id, without="method")
            yield "blocks", columns, csv_tables.block_rows(study)
        if self.first_of_its_finetunes:
            columns = csv_tables.study_columns(replace(study, probe=None), self.study_id, "probe")
            yield "rates", columns, csv_tables.rate_rows(study)
            yield "learning", columns, csv_tables.learning_rows(study)


def _is_from_a_report(path: Path) -> bool:
    if path.suffix == ".csv":
        has_header = opens_with(path, b"study,model,revision,") or path.read_bytes() == b"study\n"
        return has_header and is_our_page(path.with_name(PAGE_NAME))
    return is_our_page(path) if path.name == PAGE_NAME else bool(_OUR_FIGURE.fullmatch(path.name))


def report_output(folder: Path) -> Output:
    names = [PAGE_NAME, *(f"{name}.csv" for name in TABLES)]
    return Output(folder, names, ["figures/*.svg", "figures/*.pdf"], _is_from_a_report)


def report_files(records: Sequence[Record]) -> dict[str, str | bytes]:
    studies = group_studies(records)
    sections = [_Section(*each, studies) for each in zip(studies, ids_of(studies), strict=True)]
    figures: dict[str, bytes] = {}
    tables: dict[str, list[csv_tables.Row]] = {f"{name}.csv": [] for name in TABLES}
    for section in tqdm(sections, desc="Drawing figures", unit="section", delay=1, mininterval=1):
        with drawing.house_style():
            for name, figure in section.figures():
                if figure is not None:
                    for kind in ("svg", "pdf"):
                        path = f"figures/{section.study_id}-{name}.{kind}"
                        figures[path] = drawing.figure_bytes(figure, kind)
        for name, columns, rows in section.tables():
            tables[f"{name}.csv"] += [columns | row for row in rows]
    page = render_page(
        "report.html",
        findings=list(findings.overall(records, [(s.study, s.correlations) for s in sections])),
        sections=sections,
        figures=figures,
        tables=TABLES,
        captions=CAPTIONS,
    )
    texts = {name: csv_tables.csv_text(rows) for name, rows in tables.items()}
    return {PAGE_NAME: page, **texts, **figures}
