"""A fix as paragraphs and tables, which the terminal, the page and the model's card all show."""

from collections.abc import Sequence

from inductive_bias.auditing.evidence import CueFinding, Estimate
from inductive_bias.auditing.fixing.results import Figures, RegionScore
from inductive_bias.cards.audits.audit_sections import Cell, Section
from inductive_bias.cards.audits.fix_result import Candidate, Fix, Outline


def overview(outline: Outline) -> str:
    data, rows = outline.data, outline.rows
    source = f" of {outline.test_source}" if outline.test_source else ""
    return (
        f"{data.source} has {data.rows:,} rows in {len(data.classes):,} classes. Models train on "
        f"{rows['train']:,}, a remedy is chosen on {rows['validation']:,}, and {rows['test']:,}"
        f"{source} are the test."
    )


def outline_notes(outline: Outline) -> list[str]:
    skipped = (f"{name} has no model: {reason}." for name, reason in outline.skipped.items())
    return [*skipped, *outline.notes]


def _points(change: Estimate) -> str:
    return change.points.replace(" points", "")


def _name(fix: Fix, candidate: Candidate) -> str:
    return f"{candidate.name} (chosen)" if candidate.name == fix.chosen else candidate.name


def _figures(figures: Figures, *, drawn: bool = False) -> dict[str, Cell]:
    measures, change, rows = figures.measures, figures.change, figures.real_counterexamples

    def cell(measure: str) -> str:
        share = f"{getattr(measures, measure).value:.0%}"
        return f"{share}, {_points(getattr(change, measure))}" if change else share

    cells: dict[str, Cell] = {}
    if figures.rests_on_edits:  # Real rows come before any figure that rests on edits.
        cells["real"] = f"{figures.real_right} of {rows}" if rows else "none"
    cells["worst region"] = (
        measures.worst_region_accuracy if drawn else cell("worst_region_accuracy")
    )
    if drawn:
        cells["its gain"] = _points(change.worst_region_accuracy) if change else ""
    return cells | {"cue balanced": cell("balanced_accuracy"), "rows as written": cell("accuracy")}


def _real_words(figures: Figures) -> str:
    words = (
        " “Real” counts the right answers on the real counterexamples of the scarce kinds. The "
        "worst region and the balanced figure also count edited rows."
    )
    return words * figures.rests_on_edits


def on_test(fix: Fix, *, drawn: bool = False) -> Section:
    """`drawn` gives the worst region its own interval, for a page to draw."""
    return Section(
        "Accuracy on the test rows",
        "Beside a remedy's figure is its gain over the plain model in points, with a paired 95% "
        "interval. “Cue balanced” weighs the rows so that the cue no longer goes with the label. "
        "Rows as written reward the shortcut for as long as it holds."
        f"{_real_words(fix.before.test)}",
        [{"model": _name(fix, c), **_figures(c.test, drawn=drawn)} for c in fix.candidates],
    )


def on_validation(fix: Fix) -> Section:
    def row(candidate: Candidate) -> dict[str, Cell]:
        cells = {"model": candidate.name, **_figures(candidate.validation)}
        del cells["rows as written"]
        passed = "chosen" if candidate.name == fix.chosen else "helps"
        return cells | {"outcome": "" if candidate is fix.before else candidate.objection or passed}

    return Section(
        "The choice, on the validation rows",
        "A remedy must clearly raise the worst region, and cost at most "
        f"{100 * fix.max_loss:g} points with the cue balanced."
        f"{_real_words(fix.before.validation)}",
        list(map(row, fix.candidates)),
    )


def _count(written: int, edits: int) -> str:
    return f"{written:,} + {edits:,} edits" if edits else f"{written:,}"


def region_rows(outline: Outline) -> Section:
    return Section(
        "Rows in each region",
        "A region is the rows inside or outside the class that a cue points to, with or without "
        "that cue.",
        [
            {
                "shortcut": rows.shortcut,
                "region": rows.description,
                "training": f"{rows.train:,}",
                "validation": _count(rows.validation, rows.validation_edits),
                "test": _count(rows.test, rows.test_edits),
            }
            for rows in outline.regions
        ],
    )


def _region_score(score: RegionScore) -> str:
    share = f"{score.accuracy.value:.0%}" if score.accuracy else "too few"
    mixed = score.written_rows and (score.written_rows < score.rows or not score.accuracy)
    return f"{share} ({score.written_right} of {score.written_rows} written)" if mixed else share


def region_scores(fix: Fix, candidates: Sequence[Candidate]) -> Section:
    def scores(place: int) -> dict[str, str]:
        return {_name(fix, c): _region_score(c.test.regions[place]) for c in candidates}

    return Section(
        "Test accuracy in each region",
        "Where edits fill a region, the brackets count the right answers on its rows as written.",
        [
            {"shortcut": rows.shortcut, "region": rows.description, **scores(place)}
            for place, rows in enumerate(fix.outline.regions)
        ],
    )


def _reliance(found: CueFinding) -> dict[str, str]:
    effects = (found.edits.put_in, found.edits.taken_out) if found.edits else (None, None)
    put_in, taken_out = (_points(effect.excess) if effect else "-" for effect in effects)
    return {"put in": put_in, "taken out": taken_out, "verdict": found.verdict.words}


def edit_tests(fix: Fix) -> Section:
    return Section(
        "The edit test, on the test rows",
        "Of 100 answers, how many more turn when the cue is put in or taken out than after a "
        "control edit. The verdict is the audit's, which also weighs errors and probabilities.",
        [
            {"shortcut": found.shortcut, "model": name, **_reliance(found)}
            for test in fix.reliance
            for name, found in ((fix.before.name, test.before), (fix.chosen, test.after))
            if name and found
        ],
    )


def files(fix: Fix) -> list[tuple[str, str]]:
    """Each path, and what it is."""
    found = [(fix.model, f"the {'fixed' if fix.chosen else 'plain'} model, with its card")]
    if fix.after and fix.after.table:
        found.append((fix.after.table, "the whole table after that remedy, to train elsewhere"))
    if fix.to_label:
        found.append((fix.to_label, "rows to label or rewrite, since counterexamples are scarce"))
    return found
