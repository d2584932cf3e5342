"""All that a fix settles before it loads a model: the rows of each split, and each treatment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from inductive_bias.auditing.cues import Cue
from inductive_bias.auditing.cues.sample import Sample
from inductive_bias.auditing.data import Data, read_data, read_test, unseen
from inductive_bias.auditing.evidence import CueFinding
from inductive_bias.auditing.fixing.held_out import HeldOut
from inductive_bias.auditing.fixing.meaning import Meaning, why_not_to_edit
from inductive_bias.auditing.remedies import find_remedies
from inductive_bias.auditing.remedies.base import Remedy, Treatment
from inductive_bias.auditing.remedies.rows import CuedRows, Shortcut, check_varies
from inductive_bias.auditing.search.leads import Lead, named_lead
from inductive_bias.auditing.survey import suspect_of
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
    leads: list[Lead]
    findings: tuple[CueFinding, ...]
    """What the labels say of each shortcut, in the training rows and in a second sample."""
    treatments: dict[Remedy, Treatment]
    skipped: dict[str, str]
    """The obstacle to each remedy that has no treatment."""
    data: Data
    second: Data | None
    seen: int
    """Rows of the second sample that were left out, as training or the choice may see them."""
    unedited: dict[str, Meaning]
    """The shortcuts that carry the label."""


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
    splits = {
        "train": parts.train[: settings.train_rows],
        "validation": parts.validation[: settings.validation_rows],
        "test": parts.test[: settings.test_rows],
    }
    sample, leads, findings = Sample(examples, parts.independent_train), [], []
    training = Data(examples, replace(parts, independent=parts.independent_train))
    for cue in cues:
        if second and (column := cue.column(examples.table)) is not None:
            second.examples.table.name(column)  # Without it, no test row would have the cue.
        has = cue.rows(examples)
        leads.append(named_lead(cue, has, examples, parts.independent_train))
        findings.append(suspect_of(leads[-1], has, training, second, len(cues)).finding)
    shortcuts = [Shortcut(lead.cue, lead.place, lead.cue.editor(sample)) for lead in leads]
    train, unedited = CuedRows.of(examples.take(splits["train"]), shortcuts), {}
    for index, shortcut in enumerate(train.shortcuts):
        if meaning := why_not_to_edit(train, index):
            shortcuts[index], unedited[shortcut.cue.name] = shortcut._replace(editor=None), meaning
    train = CuedRows.of(train.examples, shortcuts)
    validation = _held_out(examples.take(splits["validation"]), shortcuts, "validation")
    check_varies(train)
    tested, seen = examples.take(splits["test"]), 0
    if second:
        used = examples.take(np.concatenate([parts.train, parts.validation]))
        tested, seen = unseen(second, used, settings.test_rows)
        tested = tested.take(np.flatnonzero(tested.labels.sum(axis=1)))  # Of known classes.
    test = _held_out(tested, shortcuts, "test")
    skipped = {r.name: obstacle for r in remedies if (obstacle := r.obstacle(train))}
    if len(skipped) == len(remedies):
        reasons = "; ".join(f"{name}: {reason}" for name, reason in skipped.items())
        raise InputError(f"No remedy can work here ({reasons}). Leave out --remedies.")
    return Plan(
        examples=examples,
        splits=splits,
        train=train,
        validation=validation,
        test=test,
        leads=leads,
        findings=tuple(findings),
        treatments={r: r.treat(train) for r in remedies if r.name not in skipped},
        skipped=skipped,
        data=data,
        second=second,
        seen=seen,
        unedited=unedited,
    )
