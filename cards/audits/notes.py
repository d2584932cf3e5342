"""What the reader of an audit should know beside its findings. A fix shares the first notes."""

from collections import Counter
from collections.abc import Iterator, Sequence

from inductive_bias.analysis.summaries import WEAK_COMPRESSION
from inductive_bias.auditing.data import Data
from inductive_bias.auditing.evidence import Finding, Portion, percent
from inductive_bias.auditing.finetunes.fresh import Fresh, Sweep
from inductive_bias.auditing.finetunes.sampling import MIN_PROBE_ROWS, Counts
from inductive_bias.auditing.pipeline import Inquiry
from inductive_bias.auditing.predictors.matching import Matching, shown
from inductive_bias.auditing.predictors.scores import THRESHOLD
from inductive_bias.auditing.predictors.trained import Trained
from inductive_bias.auditing.search.leads import Doubt, Lead
from inductive_bias.datasets_scripts.tables.labels import listed
from inductive_bias.rows import Region

_DOUBTS = {
    Doubt.IN_EVERY_ROW: "Every row has the shortcut {}. Check it.",
    Doubt.IN_NO_ROW: "No row has the shortcut {}. Check it.",
    Doubt.NO_CLEAR_CLASS: "The shortcut {} does not go clearly with any class on the training "
    "rows, so the class that it points to may be chance.",
}


def _on_rows(data: Data) -> Iterator[str]:
    dropped, parts = data.examples.dropped, data.parts
    counted = {
        "Rows dropped for an empty text": dropped["no_text"],
        "Rows dropped for a missing label": dropped["no_label"],
        "Repeated rows, counted in the regions but used once in the search and by models": (
            parts.duplicates
        ),
        "Texts that occur with different labels": parts.conflicts,
    }
    if data.repeats and data.repeats.rows:
        yield (
            f"{data.repeats.rows:,} of {data.repeats.of:,} rows repeat a text of the first table, "
            "or nearly so. If their labels are the same too, they make every cue seem to hold."
        )
    yield from (f"{what}: {count:,}." for what, count in counted.items() if count)
    if parts.near_duplicates:
        yield (
            f"{parts.near_duplicates:,} rows are near-duplicates of others with the same label. "
            "The statistical tests count each group once, which leaves "
            f"{len(parts.independent):,} rows."
        )


def on_samples(data: Data, test: Data | None) -> Iterator[str]:
    yield from data.examples.table.notes
    if (classes := data.examples.classes).against_rest and not classes.several_a_row:
        rest = Counter({name: n for name, n in classes.counts.items() if name != classes.names[1]})
        yield f"The class {classes.names[0]!r} is made of {listed(rest)}."
    yield from _on_rows(data)
    for note in (*test.examples.table.notes, *_on_rows(test)) if test else ():
        yield f"In the test sample: {note}"


def on_leads(leads: Sequence[Lead]) -> list[str]:
    return [_DOUBTS[lead.doubt].format(lead.cue.name) for lead in leads if lead.doubt]


def on_seen_rows(seen: int) -> Iterator[str]:
    if seen:
        yield f"The model was not tested on {seen:,} test rows that it may have seen."


def on_truncation(cut: Portion | None, *, in_a_pipeline: bool = False) -> Iterator[str]:
    own_limit = "The pipeline's own max_length sets that, up to the model's limit."
    if cut and cut.rows:
        yield (
            f"{cut.rows:,} of the {cut.of:,} rows were truncated to what the model reads, which "
            f"may have cut a cue off. {own_limit if in_a_pipeline else 'See --max-length.'}"
        )


def _on_labels(labels: Matching) -> Iterator[str]:
    if labels.never_given:
        yield f"--label-map names labels that were never given: {shown(labels.never_given)}."
    if renamed := [f"{label} is {name!r}" for label, name in labels.renamed.items()]:
        yield f"Of the classifier's labels, {', '.join(renamed[:10])}."
    if labels.unmatched:
        yield f"The table has no class {shown(labels.unmatched)}, so that answer is wrong."
    if labels.missing:
        yield f"The classifier never gives the class {shown(labels.missing)}."
    if labels.thresholded:
        yield f"A probability above {THRESHOLD} was read as the class {shown(labels.thresholded)}."


def _on_trained(trained: Trained, data: Data, test: Data | None) -> Iterator[str]:
    model = trained.summary
    for sample, tried in ((data, model.accuracy), (test, model.test_accuracy)):
        if sample and tried and tried.rows < len(sample.examples):
            yield (
                f"The classifier was run on a random {tried.rows:,} of the {len(sample.examples):,}"
                f" rows of {sample.examples.table.source}. --classifier-rows raises that."
            )
    yield from on_truncation(trained.truncated, in_a_pipeline=not trained.is_checkpoint)
    yield from _on_labels(trained.matching)
    yield (
        "If the classifier was trained on any of these rows, they flatter it: its accuracy is too "
        "high, and its errors hide what it relies on."
    )
    if model.accuracy.share.high < model.accuracy.chance:
        yield "It does worse than chance, so its labels may be swapped. See --label-map."


def _on_sweep(sweep: Sweep, regions: Counts) -> Iterator[str]:
    found, present = sweep.measurement, sweep.measurement.present
    if sweep.diverged_probe:
        yield f"No MDL was measured: the probe of the {sweep.diverged_probe} feature diverged."
    elif (mdl := found.extractability) is None:
        yield (
            f"No MDL was measured: the probes need {MIN_PROBE_ROWS // 2} training rows with the "
            "shortcut in its class, and as many outside it, with and without."
        )
    elif mdl.rows / min(mdl.mdl_spurious, mdl.mdl_target) < WEAK_COMPRESSION:
        yield "Neither probe did much better than guessing, so the MDL ratio says little."
    if sweep.is_capped:
        yield (
            f"Training was capped at {present.rows:,} of the {sum(regions.values()):,} rows, "
            f"with {present.train[Region.S_ONLY]:,} of the {regions[Region.S_ONLY]:,} "
            "counterexamples. A model that sees them all may rely less on the shortcut. "
            "--train-rows raises the cap."
        )
    if present.finding is Finding.LITTLE_RELIANCE and any(
        run.finding is Finding.RELIES and run.rows < present.rows and run.rate > 0
        for run in found.sweep
    ):
        yield "The sweep trained on fewer rows, and there the shortcut did mislead."
    if rates := ", ".join(map(percent, sweep.unreached)):
        yield (
            f"Too few training rows to try a rate of {rates}: rows are never repeated to reach one."
        )
    if rates := ", ".join(map(percent, sorted(sweep.unfitted))):
        yield (
            f"At a rate of {rates} the model did not fit its training rows. Longer training "
            "(--epochs) may change the errors."
        )
    if found.truncated_rows:
        yield (
            f"{found.truncated_rows:,} of the {sweep.used_rows:,} rows that were trained or tested "
            "on were truncated, which may have cut the shortcut off. --max-length raises the limit."
        )


def _on_fresh(fresh: Fresh, inquiry: Inquiry) -> Iterator[str]:
    if fresh.sweep and inquiry.main:
        yield from on_seen_rows(fresh.seen)
        yield from _on_sweep(fresh.sweep, inquiry.main.finding.regions)
        return
    reason = "more counterexamples" if inquiry.lacks else "two classes and one shortcut"
    yield f"No MDL was measured and no other rates were tried: those need {reason}."
    yield from on_seen_rows(fresh.seen)
    if fresh.trained.rows < fresh.trained.of:
        yield (
            f"Training was capped at {fresh.trained.rows:,} of the {fresh.trained.of:,} training "
            "rows. --train-rows raises the cap."
        )
    yield from on_truncation(fresh.truncated)


def audit_notes(inquiry: Inquiry) -> Iterator[str]:
    data, survey = inquiry.data, inquiry.survey
    yield from on_samples(data, inquiry.test)
    if inquiry.trained:
        yield from _on_trained(inquiry.trained, data, inquiry.test)
    yield from on_leads(survey.leads)
    if (most := survey.sample.column_limit) is not None:
        yield f"Only the first {most} of the other columns were searched."
    if unlisted := len(survey.leads) - len(survey.suspects):
        yield f"{unlisted:,} weaker cues are not listed. See --max-cues."
    if inquiry.fresh:
        yield from _on_fresh(inquiry.fresh, inquiry)
    for suspect in survey.suspects:
        if suspect.column is not None and not suspect.finding.found_in:
            yield f"A model of texts does not see the column {suspect.column!r}."
    if survey.suspects and inquiry.test is None:
        yield (
            "Reliance on a cue is not yet a fault: it may be a fair cue, as “excellent” is for "
            "praise. --test FILE, a second sample from where the model will be used, tells which "
            "cues hold there."
        )
    if inquiry.fresh and inquiry.model and (shared := data.parts.shared):
        yield f"Held-out rows set aside, as they share a text with other sets: {shared:,}."
