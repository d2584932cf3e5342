"""A fix in plain words."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from inductive_bias.auditing.evidence import CueFinding, Finding
from inductive_bias.auditing.fixing.choice import Choice, Objection
from inductive_bias.auditing.fixing.held_out import ENOUGH_ROWS
from inductive_bias.auditing.fixing.labelling import Suggestion
from inductive_bias.auditing.fixing.meaning import Meaning
from inductive_bias.auditing.fixing.plan import Plan
from inductive_bias.auditing.fixing.results import PLAIN, Figures, Reliance
from inductive_bias.auditing.verdicts.intervals import difference, wilson
from inductive_bias.auditing.verdicts.regions import MIN_TEST_ROWS
from inductive_bias.cards.audits import notes
from inductive_bias.cards.audits.findings import COMPANY
from inductive_bias.datasets_scripts.tables.examples import Classes
from inductive_bias.rows import Region

if TYPE_CHECKING:
    from inductive_bias.auditing.fixing.pipeline import Outcome

PLAIN_WORDS = "It is fine-tuned on the rows as they are."
_MEANINGS = {
    Meaning.NEGATION: "it is a negation, which can turn a row's label",
    Meaning.ONLY_EVIDENCE: "without it, the rest of a row no longer tells that row's label",
}
_OBJECTIONS = {
    Objection.UNCHECKABLE: "cannot be checked",
    Objection.NOT_NEEDED: "not needed",
    Objection.NO_GAIN: "no clear gain",
    Objection.AT_CHANCE: "no better than chance",
    Objection.COSTLY: "costs {loss:.1f} points",
    Objection.CONTRADICTED: "real rows disagree",
}


def label_names(classes: Classes) -> list[str]:
    """As the table spells them."""
    names = [classes.spellings.get(name, name) for name in classes.names]
    return [f"not {names[1]}", names[1]] if classes.against_rest else names


def region_words(region: Region, classes: Classes, place: int) -> str:
    names, having = label_names(classes), "with" if region.spurious else "without"
    outside = f"“{names[1 - place]}”" if len(names) == 2 else f"not “{names[place]}”"
    return f"{f'“{names[place]}”' if region.target else outside}, {having} the cue"


def task_words(suggestion: Suggestion, classes: Classes) -> str:
    shortcut, region = suggestion.shortcut, suggestion.region
    if suggestion.label is None:
        return f"Label it. It may be {region_words(region, classes, shortcut.place)}."
    return (
        f"Rewrite it {'with' if region.spurious else 'without'} {shortcut.cue.words}, so that it "
        f"is still “{label_names(classes)[suggestion.label]}”."
    )


def warnings_on(findings: Sequence[CueFinding]) -> Iterator[str]:
    for found in findings:
        if found.holds_in_test and found.test_link:
            yield (
                f"{found.shortcut} holds in the test sample: {found.test_link.share_with:.0%} of "
                f"its {found.test_link.rows:,} rows there are “{found.points_to}”. It may be a "
                "fair cue, and removing it will then cost accuracy."
            )


def _on_regions(plan: Plan) -> Iterator[str]:
    splits = {"validation": plan.validation, "test": plan.test}
    validation, test = ((~split.rows.written).sum() for split in splits.values())
    if validation or test:
        yield (
            f"Regions with under {ENOUGH_ROWS} held-out rows were filled with cue edits of their "
            f"own split's rows: {validation:,} for validation and {test:,} for the test. An edit "
            "keeps its row's label, and edits flatter the remedies that train on their like, so "
            "real rows count first."
        )
    for place, (index, region) in enumerate(plan.test.regions):
        sizes = {name: split.members[:, place].sum() for name, split in splits.items()}
        if short := [f"{n} {split} rows" for split, n in sizes.items() if n < MIN_TEST_ROWS]:
            shortcut = plan.train.shortcuts[index]
            yield (
                f"For {shortcut.cue.name}, the region "
                f"{region_words(region, plan.examples.classes, shortcut.place)} has only "
                f"{' and '.join(short)}, so there it is left out of the worst region."
            )


def fix_notes(plan: Plan, outcome: "Outcome | None") -> Iterator[str]:
    yield from _on_regions(plan)
    if plan.second is None:
        yield "No --test sample was given, so nothing here tells a shortcut from a fair cue."
    yield from notes.on_samples(plan.data, plan.second)
    yield from notes.on_leads(plan.leads)
    for shortcut, meaning in plan.unedited.items():
        yield f"{shortcut} is never put in or taken out here: {_MEANINGS[meaning]}."
    yield from notes.on_seen_rows(plan.seen)
    if len(plan.train) < (available := len(plan.data.parts.train)):
        yield f"--train-rows kept {len(plan.train):,} of the {available:,} training rows."
    if outcome is None:
        return
    yield from notes.on_truncation(outcome.truncated)
    if not outcome.choice.chosen and not outcome.test.figures(PLAIN).beats_chance:
        yield (
            "With the cue balanced, the plain model is no better than chance: it learned the "
            "shortcut alone, or nothing. If no remedy does better, try more --epochs, more rows or "
            "another model."
        )


def objection_words(objection: Objection | None, validation: Figures) -> str | None:
    if objection is None or validation.change is None:
        return None
    return _OBJECTIONS[objection].format(loss=-100 * validation.change.balanced_accuracy.value)


def _why_none(choice: Choice, max_loss: float) -> str:
    if choice.against_all is Objection.UNCHECKABLE:
        return (
            f"The validation rows hold fewer than {MIN_TEST_ROWS} counterexamples of either kind, "
            "and edits could not make up for them, so no remedy can be shown to help."
        )
    if choice.against_all is Objection.NOT_NEEDED:
        return (
            "On the validation rows the plain model shows no reliance on the shortcut, so there "
            "is nothing to remove."
        )
    if Objection.CONTRADICTED in choice.objections.values():
        return "The only gains are on edited validation rows, and the real ones contradict them."
    return (
        "On the validation rows no remedy clearly raises the worst region, for at most "
        f"{100 * max_loss:g} points of balanced accuracy (--max-loss)."
    )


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


def conclusion(outcome: "Outcome", max_loss: float) -> str:
    chosen = outcome.choice.chosen
    before, after = outcome.test.figures(PLAIN), outcome.test.figures(chosen or PLAIN)
    if (change := after.change) is None:
        reason = _why_none(outcome.choice, max_loss)
        return f"No remedy was chosen, and the plain model is kept. {reason}"
    was, now = (figures.measures.worst_region_accuracy.value for figures in (before, after))
    doubt = "" if change.worst_region_accuracy.low > 0 else ", which does not confirm the gain"
    worst = (
        f"the worst region goes from {was:.0%} to {now:.0%}: "
        f"{change.worst_region_accuracy.points}{doubt}."
    )
    written, balanced = change.accuracy.points, change.balanced_accuracy.points
    figures = (
        f"On the test rows {worst} Accuracy changes by {balanced} with the cue balanced, and by "
        f"{written} on the rows as written."
    )
    if after.rests_on_edits:
        figures = (
            f"{_on_real_rows(before, after)} Accuracy on the rows as written changes by "
            f"{written}. With edited rows added, {worst} With the cue balanced too, accuracy "
            f"changes by {balanced}."
        )
    return f"Chose {chosen}. {figures} {_reliance_after(outcome.reliance)}"
