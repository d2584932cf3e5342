"""An audit as paragraphs and tables, which the terminal and the HTML report both show."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from inductive_bias.auditing.evidence import CueFinding, Estimate, Link, percent
from inductive_bias.auditing.results import Audit, Measurement, Run
from inductive_bias.cards.audits.findings import HOLDING
from inductive_bias.rows import Region

Cell = str | Estimate | tuple[str, ...]
"""A tuple holds examples, of which the terminal shows the first."""
_KINDS = {
    Region.BOTH: "cue and class",
    Region.NEITHER: "neither",
    Region.S_ONLY: "cue only",
    Region.T_ONLY: "class only",
}


class Section(NamedTuple):
    title: str
    text: str
    rows: Sequence[Mapping[str, Cell]] = ()
    """Each has its cells by their headings."""


def _share(link: Link | None) -> str:
    return "-" if link is None or link.share_with is None else f"{link.share_with:.0%}"


def _cues(audit: Audit) -> Section:
    def row(found: CueFinding) -> dict[str, str]:
        link = found.link
        cells = {"cue": found.shortcut, "goes with": link.points_to, "rows": f"{link.rows:,}"}
        cells["share"] = _share(link)
        if audit.test:
            cells["in the test sample"] = (
                f"{_share(found.test_link)}, {HOLDING[found.holds_in_test]}"
            )
        if audit.model:
            cells["the model"] = found.verdict.words
        return cells

    text = "Each with the rows that have it, and the share of them that are in its class."
    if search := audit.search:
        text += (
            f" The search tried {search.candidates_tested:,} candidates on {search.rows:,} rows, "
            "and corrected for their number and for the classes."
        )
    return Section("Cues", text, list(map(row, audit.findings)))


def overview(audit: Audit) -> str:
    data, model = audit.data, audit.model
    texts = " and ".join(map(repr, data.text_columns))
    words = f"{data.source}: {data.rows:,} rows, text in {texts}, label in {data.label_column!r}."
    if audit.test:
        words += f" The test sample is {audit.test.source}, with {audit.test.rows:,} rows."
    if model is None:
        return words
    trained = f", fine-tuned on {model.trained_rows:,} rows," if model.trained_rows else ""
    words += (
        f" The accuracy of {model.name}{trained} is {model.accuracy.share} on "
        f"{model.accuracy.rows:,} {'held-out ' if trained else ''}rows"
    )
    if model.test_accuracy:
        words += f", and {model.test_accuracy.share} on the test sample"
    if not trained:
        words += ". Any rows that it was trained on flatter it"
    return f"{words}. Brackets hold 95% intervals."


def _error(run: Run, region: Region) -> Cell:
    return run.errors.get(region, "no rows" if run.errors else "diverged")


def _sweep_row(run: Run) -> dict[str, Cell]:
    cells: dict[str, Cell] = {"share": percent(run.rate), "rows": f"{run.train[Region.S_ONLY]:,}"}
    cells[_KINDS[Region.S_ONLY]] = _error(run, Region.S_ONLY)
    for region in (Region.T_ONLY, Region.BOTH, Region.NEITHER):
        cells[_KINDS[region]] = f"{run.errors[region].value:.0%}" if region in run.errors else "-"
    return cells | {"verdict": run.finding.words}


def _measurement(found: Measurement) -> Iterator[Section]:
    if mdl := found.extractability:
        easier = "the shortcut" if mdl.relative_extractability < 1 else "the label"
        yield Section(
            "Before fine-tuning",
            "The minimum description length (MDL) is the bits that it takes to send a feature of "
            "each row to someone who has the model. For the shortcut, MDL(s) is "
            f"{mdl.mdl_spurious:,.1f} bits, and for the label, MDL(t) is {mdl.mdl_target:,.1f} "
            f"bits, where guessing costs {mdl.rows:,}. Their ratio is "
            f"{mdl.relative_extractability:.2f}: {easier} is easier to read.",
        )
    present = found.present
    yield Section(
        "After fine-tuning",
        f"{found.model}, trained on {present.rows:,} rows in the data's own proportions "
        f"({found.protocol} protocol, seed {', '.join(map(str, found.seeds))}).",
        [
            {
                "rows with": _KINDS[region],
                "trained on": f"{present.train[region]:,}",
                "held out": f"{found.test[region]:,}",
                "error (95% interval)": _error(present, region),
            }
            for region in Region
        ],
    )
    if found.sweep:
        yield Section(
            "Sweep",
            "The error on each kind of row, after training with other shares of counterexamples. "
            f"Held fixed: {found.sweep[0].rows:,} distinct training rows, the proportions among "
            "the other kinds, and the held-out rows. The rows to add assume that a share does "
            "the same at the data's full size.",
            list(map(_sweep_row, found.sweep)),
        )


def sections(audit: Audit) -> Iterator[Section]:
    """The figures behind the findings."""
    if audit.findings:
        yield _cues(audit)
    if alone := audit.texts_alone:
        yield Section(
            "Each text alone",
            "A simple model of words (naive Bayes) saw one text only, and answered "
            f"{alone[0].rows:,} held-out rows. Always giving the commonest label scores "
            f"{alone[0].commonest_class:.0%}. A text that does clearly better gives the label away "
            "by itself.",
            [{"text": text.column, "accuracy (95% interval)": text.accuracy} for text in alone],
        )
    if audit.regions and audit.examples and audit.s_only_rate is not None:
        yield Section(
            "Regions",
            f"The rows by whether they have the cue {audit.shortcut} and the class "
            f"{audit.points_to!r}. Those with the cue but not the class are its "
            f"counterexamples, or s-only rows: {percent(audit.s_only_rate)} of all.",
            [
                {
                    "rows with": _KINDS[region],
                    "rows": f"{rows:,}",
                    "example": audit.examples[region],
                }
                for region, rows in audit.regions.items()
            ],
        )
    if audit.measurement:
        yield from _measurement(audit.measurement)
