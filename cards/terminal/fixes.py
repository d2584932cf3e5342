"""What `fix` returns: tables when printed, and plain data from `to_dict()`."""

from dataclasses import asdict, dataclass
from typing import Self

from inductive_bias.auditing.fixing.plan import Plan
from inductive_bias.auditing.fixing.results import PLAIN
from inductive_bias.cards.audits import fix_sections as parts
from inductive_bias.cards.audits.audit_sections import Section
from inductive_bias.cards.audits.fix_result import FORMAT_VERSION, Fix, Outline
from inductive_bias.cards.terminal.audits import section_text, wrapped
from inductive_bias.cards.wording import plain


def _text(outline: Outline, sections: list[Section], *ending: str) -> str:
    remarks = [f"Note: {note}" for note in parts.outline_notes(outline)]
    remarks += [f"Warning: {warning}" for warning in outline.warnings]
    blocks = [
        wrapped(f"Data. {parts.overview(outline)}"),
        *map(section_text, [parts.region_rows(outline), *sections]),
        "\n".join(wrapped(line, "  ") for line in remarks),
    ]
    return "\n\n".join(filter(None, [*blocks, *ending]))


class FixResult(Fix):
    def __repr__(self) -> str:
        sections = [parts.on_validation(self), parts.on_test(self), parts.edit_tests(self)]
        files = "\n".join(f"{plain(path)}: {what}" for path, what in parts.files(self))
        return _text(self.outline, sections, files, wrapped(self.text))


@dataclass(frozen=True)
class PlannedModel:
    name: str
    rows: int
    most_epochs: int
    """0 for a refit, which reads each row once and trains nothing else."""


@dataclass(frozen=True, repr=False)
class FixDryRun:
    outline: Outline
    models: tuple[PlannedModel, ...]

    @classmethod
    def of(cls, plan: Plan, epochs: int) -> Self:
        remedies = (
            PlannedModel(
                remedy.name, len(treatment.rows), 0 if treatment.last_layer_only else epochs
            )
            for remedy, treatment in plan.treatments.items()
        )
        return cls(Outline.of(plan), (PlannedModel(PLAIN, len(plan.train), epochs), *remedies))

    def to_dict(self) -> dict[str, object]:
        models = list(map(asdict, self.models))
        return {"format_version": FORMAT_VERSION, "models": models, **asdict(self.outline)}

    def __repr__(self) -> str:
        text = "This is a dry run: no model was loaded, and nothing was written."
        rows = []
        for model in self.models:
            epochs = f"up to {model.most_epochs}" if model.most_epochs else "one pass"
            rows.append({"model": model.name, "rows": f"{model.rows:,}", "epochs": epochs})
        return _text(self.outline, [], section_text(Section("The work", text, rows)))
