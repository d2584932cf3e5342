"""A remedy for the rows of a user's own training loop, whose classes are numbered already."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inductive_bias.auditing.cues import Cue
from inductive_bias.auditing.data import read_data
from inductive_bias.auditing.remedies import REMEDIES, find_remedies
from inductive_bias.auditing.remedies.base import Treatment
from inductive_bias.auditing.remedies.rows import CuedRows, Shortcut, check_varies
from inductive_bias.auditing.search.leads import named_lead
from inductive_bias.datasets_scripts.tables.examples import Examples, incidence
from inductive_bias.errors import InputError
from inductive_bias.settings.audit import AuditSettings


def _in_the_models_order(examples: Examples) -> Examples:
    """A class's place becomes its number, as the user's model has it."""
    classes = examples.classes
    numbers = [classes.aliases.get(name, name) for name in classes.names]
    if classes.several_a_row or not all(number.isdecimal() for number in numbers):
        raise InputError(
            f"Column {examples.label_column!r} must hold one class number a row, from 0 up. "
            "`dataset.class_encode_column` numbers the classes."
        )
    places = np.array(list(map(int, numbers)))
    known = [int(alias) for alias in classes.aliases.values() if alias.isdecimal()]
    names = tuple(map(str, range(1 + max([*places.tolist(), *known]))))
    labels = incidence((examples.labels @ places)[:, None].tolist(), len(names))
    return replace(examples, classes=replace(classes, names=names), labels=labels)


def loss_treatment(
    name: str, source: object, cues: Sequence[Cue], settings: AuditSettings
) -> Treatment:
    (remedy,) = find_remedies([name])
    if not remedy.is_loss:
        losses = " or ".join(other.name for other in REMEDIES if other.is_loss)
        raise InputError(f"The remedy {remedy.name} is no loss. Use {losses}, or `ib fix`.")
    examples = read_data(source, settings, cues).examples
    if dropped := sum(examples.dropped.values()):
        raise InputError(f"{dropped:,} rows lack a text or a label. Filter them out first.")
    examples, every = _in_the_models_order(examples), np.arange(len(examples))
    places = [named_lead(cue, cue.rows(examples), examples, every).place for cue in cues]
    rows = CuedRows.of(examples, [Shortcut(*both, None) for both in zip(cues, places, strict=True)])
    check_varies(rows)
    if obstacle := remedy.obstacle(rows):
        raise InputError(f"The remedy {remedy.name} cannot work: {obstacle}.")
    return remedy.treat(rows)
