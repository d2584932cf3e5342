"""All that a fix settles before it loads a model: the rows of each split, and each treatment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from inductive_bias.auditing.cues import Cue
from inductive_bias.auditing.cues.sample import Sample
from inductive_bias.auditing.data import Data, read_data, read_test
from inductive_bias.auditing.evidence import CueFinding
from inductive_bias.auditing.finetunes.fresh import unseen
from inductive_bias.auditing.fixing.held_out import HeldOut
from inductive_bias.auditing.fixing.meaning import why_not_to_edit
from inductive_bias.auditing.fixing.results import Outline, RegionRows
from inductive_bias.auditing.fixing.wording import region_words, row_notes, warnings_on
from inductive_bias.auditing.leads import finding_of, named_lead
from inductive_bias.auditing.remedies import find_remedies
from inductive_bias.auditing.remedies.base import Remedy, Treatment
from inductive_bias.auditing.remedies.rows import CuedRows, Shortcut, check_varies
from inductive_bias.datasets_scripts.tables.examples import Examples, Indices
from inductive_bias.datasets_scripts.tables.partition import MIN_ROWS_TO_SPLIT, partition
from inductive_bias.errors import InputError
from inductive_bias.launcher import launcher_size
from inductive_bias.settings.fix import FixSettings
from inductive_bias.trainers.methods import adaptation_of

HELD_OUT_PERCENT = 20
"""For validation, and as many for the test where no second sample is given."""
_FEWEST_HELD_OUT = 20


@dataclass(frozen=True)
class Plan:
    examples: Examples
    """The whole table."""
    splits: dict[str, Indices]
    """Its rows that each split uses."""
    train: CuedRows
    validation: HeldOut
    test: HeldOut
    findings: tuple[CueFinding, ...]
    """What the labels say of each shortcut, in the training rows and in a second sample."""
    treatments: dict[Remedy, Treatment]
    outline: Outline


def check_trainable(settings: FixSettings) -> None:
    if adaptation_of(settings).label_words:
        raise InputError(
            f"--method {settings.method} answers with words, and a fix delivers a model with a "
            "classification head. Choose another method."
        )
    if launcher_size() > 1:
        raise InputError("A fix runs in one process. Start it without the launcher.")


def _held_out(examples: Examples, shortcuts: Sequence[Shortcut], name: str) -> HeldOut:
    if len(examples) < _FEWEST_HELD_OUT:
        raise InputError(
            f"Only {len(examples)} distinct {name} rows are left, and a fix needs "
            f"{_FEWEST_HELD_OUT}. Give more rows: none are held out of a table that has fewer "
            f"than {MIN_ROWS_TO_SPLIT} distinct ones, and near-duplicates count once."
        )
    held_out = HeldOut.filled(CuedRows.of(examples, shortcuts))
    if not held_out.measured.any():
        raise InputError(f"No region has {name} rows enough to be scored. Give more rows.")
    return held_out


def _second_sample(test: Data, data: Data, most: int, notes: list[str]) -> Examples:
    """Its rows of known classes that neither training nor the choice has seen."""
    used = np.concatenate([data.parts.train, data.parts.validation])
    rows = unseen(test, replace(data, parts=replace(data.parts, train=used)), most, notes)
    return rows.take(np.flatnonzero(rows.labels.sum(axis=1)))


def _region_rows(train: CuedRows, validation: HeldOut, test: HeldOut) -> list[RegionRows]:
    found = []
    for place, (index, region) in enumerate(validation.regions):
        shortcut, trained = train.shortcuts[index], int(train.regions(index)[region].sum())
        counts = [
            int((split.members[:, place] & kind).sum())
            for split in (validation, test)
            for kind in (split.rows.written, ~split.rows.written)
        ]
        words = region_words(region, train.examples.classes, shortcut.place)
        found.append(RegionRows(shortcut.cue.name, region, words, trained, *counts))
    return found


def make_plan(
    source: object, test_source: object, cues: Sequence[Cue], settings: FixSettings
) -> Plan:
    remedies = find_remedies(settings.remedies)
    if test_source is None and settings.test_split:
        raise InputError("--test-split has an effect only with --test.")
    examples = read_data(source, settings, cues).examples
    if examples.classes.multi_label:
        raise InputError(
            f"Column {examples.label_column!r} gives some rows several classes or none, and a fix "
            "needs one a row. Set one class against the rest with --positive."
        )
    parts = partition(examples, HELD_OUT_PERCENT if test_source is None else 0, HELD_OUT_PERCENT)
    data = Data(examples, parts)
    second = None if test_source is None else read_test(test_source, settings, data)
    notes = data.notes + [f"In the test sample: {n}" for n in (second.notes if second else ())]
    splits = {
        "train": parts.train[: settings.train_rows],
        "validation": parts.validation[: settings.validation_rows],
        "test": parts.test[: settings.test_rows],
    }
    sample, shortcuts, findings = Sample(examples, parts.independent_train), [], []
    training = Data(examples, replace(parts, independent=parts.independent_train))
    for cue in cues:
        if second and (column := cue.column(examples.table)) is not None:
            second.examples.table.name(column)  # Without it, no test row would have the cue.
        has = cue.rows(examples)
        lead = named_lead(cue, has, examples, parts.independent_train, notes)
        shortcuts.append(Shortcut(cue, lead.place, cue.editor(sample)))
        findings.append(finding_of(lead, has, training, second, len(cues))[0])
    train = CuedRows.of(examples.take(splits["train"]), shortcuts)
    for index, shortcut in enumerate(train.shortcuts):
        if reason := why_not_to_edit(train, index):
            shortcuts[index] = shortcut._replace(editor=None)
            notes.append(f"{shortcut.cue.name} is never put in or taken out here: {reason}.")
    train = CuedRows.of(train.examples, shortcuts)
    validation = _held_out(examples.take(splits["validation"]), shortcuts, "validation")
    check_varies(train)
    tested = examples.take(splits["test"])
    if second:
        tested = _second_sample(second, data, settings.test_rows, notes)
    test = _held_out(tested, shortcuts, "test")
    if len(train) < len(parts.train):
        notes.append(f"--train-rows kept {len(train):,} of the {len(parts.train):,} training rows.")
    skipped = {r.name: obstacle for r in remedies if (obstacle := r.obstacle(train))}
    if len(skipped) == len(remedies):
        reasons = "; ".join(f"{name}: {reason}" for name, reason in skipped.items())
        raise InputError(f"No remedy can work here ({reasons}). Leave out --remedies.")
    regions = _region_rows(train, validation, test)
    rows = {name: len(each) for name, each in splits.items()} | {"test": len(tested)}
    outline = Outline(
        data=data.summary,
        test_source=second.examples.table.source if second else None,
        rows=rows,
        regions=tuple(regions),
        skipped=skipped,
        warnings=tuple(warnings_on(findings)),
        notes=(*row_notes(regions, findings), *notes),
    )
    treatments = {remedy: remedy.treat(train) for remedy in remedies if remedy.name not in skipped}
    return Plan(examples, splits, train, validation, test, tuple(findings), treatments, outline)
