"""A fix in plain words."""

from collections.abc import Iterator, Sequence

from inductive_bias.auditing.evidence import CueFinding, Finding
from inductive_bias.auditing.fixing.choice import Choice
from inductive_bias.auditing.fixing.held_out import ENOUGH_ROWS
from inductive_bias.auditing.fixing.results import Candidate, Figures, RegionRows, Reliance
from inductive_bias.auditing.verdicts.intervals import difference, wilson
from inductive_bias.auditing.verdicts.regions import MIN_TEST_ROWS
from inductive_bias.auditing.verdicts.wording import COMPANY
from inductive_bias.datasets_scripts.tables.examples import Classes
from inductive_bias.rows import Region


def label_names(classes: Classes) -> list[str]:
    """As the table spells them."""
    names = [classes.spellings.get(name, name) for name in classes.names]
    return [f"not {names[1]}", names[1]] if classes.against_rest else names


def class_words(classes: Classes, place: int, *, inside: bool) -> str:
    names = label_names(classes)
    if inside or len(names) == 2:
        return f"“{names[place if inside else 1 - place]}”"
    return f"not “{names[place]}”"


def region_words(region: Region, classes: Classes, place: int) -> str:
    having = "with" if region.spurious else "without"
    return f"{class_words(classes, place, inside=region.target)}, {having} the cue"


def warnings_on(findings: Sequence[CueFinding]) -> Iterator[str]:
    for found in findings:
        if found.holds_in_test and found.test_link:
            yield (
                f"{found.shortcut} holds in the test sample: {found.test_link.share_with:.0%} of "
                f"its {found.test_link.rows:,} rows there are “{found.points_to}”. It may be a "
                "fair cue, and removing it will then cost accuracy."
            )


def row_notes(regions: Sequence[RegionRows], findings: Sequence[CueFinding]) -> Iterator[str]:
    validation = sum(region.validation_edits for region in regions)
    test = sum(region.test_edits for region in regions)
    if validation or test:
        yield (
            f"Regions with under {ENOUGH_ROWS} held-out rows were filled with cue edits of their "
            f"own split's rows: {validation:,} for validation and {test:,} for the test. An edit "
            "keeps its row's label, and edits flatter the remedies that train on their like, so "
            "real rows count first."
        )
    for rows in regions:
        sizes = {
            "validation": rows.validation + rows.validation_edits,
            "test": rows.test + rows.test_edits,
        }
        if short := [f"{n} {split} rows" for split, n in sizes.items() if n < MIN_TEST_ROWS]:
            yield (
                f"For {rows.shortcut}, the region {rows.description} has only "
                f"{' and '.join(short)}, so there it is left out of the worst region."
            )
    if all(found.test_link is None for found in findings):
        yield "No --test sample was given, so nothing here tells a shortcut from a fair cue."


def _reliance_after(reliance: Sequence[Reliance]) -> str:
    verdicts = {
        Finding.RELIES: "It still relies on {}.",
        Finding.INCONCLUSIVE: "It is not clear whether it still relies on {}.",
        Finding.LITTLE_RELIANCE: "It now relies little on {}.",
    }
    sentences = []
    for verdict, sentence in verdicts.items():
        if cues := [r.before.shortcut for r in reliance if r.after and r.after.verdict is verdict]:
            sentences.append(sentence.format(" and ".join(cues)))
        if verdict is Finding.RELIES and any(
            r.after and r.after.rests_on_errors_alone for r in reliance
        ):
            sentences.append(COMPANY)
    return " ".join(sentences)


def _on_real_rows(before: Figures, after: Figures) -> str:
    """A gain on edited rows can hide that the real counterexamples are no better."""
    if not (rows := after.real_counterexamples):
        return (
            "No real test row is a counterexample of the scarce kinds, so only edits show a gain."
        )
    was, now = before.real_right, after.real_right
    is_clear = difference(wilson(now, rows), wilson(was, rows)).low > 0
    doubt = "" if is_clear else ", which does not show a gain on real rows"
    return (
        f"Of the real counterexamples of the scarce kinds among the test rows, it gets {now} of "
        f"{rows} right, and the plain model {was}{doubt}."
    )


def conclusion(
    choice: Choice, before: Candidate, after: Candidate | None, reliance: Sequence[Reliance]
) -> str:
    if after is None or after.test.change is None:
        return f"No remedy was chosen, and the plain model is kept. {choice.reason}"
    change = after.test.change
    doubt = "" if change.worst_region_accuracy.low > 0 else ", which does not confirm the gain"
    worst = (
        f"the worst region goes from {before.worst_region_accuracy:.0%} to "
        f"{after.worst_region_accuracy:.0%}: {change.worst_region_accuracy.points}{doubt}."
    )
    written, balanced = change.accuracy.points, change.balanced_accuracy.points
    figures = (
        f"On the test rows {worst} Accuracy changes by {balanced} with the cue balanced, and by "
        f"{written} on the rows as written."
    )
    if after.test.rests_on_edits:
        figures = (
            f"{_on_real_rows(before.test, after.test)} Accuracy on the rows as written changes by "
            f"{written}. With edited rows added, {worst} With the cue balanced too, accuracy "
            f"changes by {balanced}."
        )
    return f"Chose {after.name}. {figures} {_reliance_after(reliance)}"
