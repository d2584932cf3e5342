"""A fix with its sentences. These classes are what `ib fix --json` prints."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Self

from inductive_bias.auditing.fixing.plan import Plan
from inductive_bias.auditing.fixing.results import PLAIN, Figures, Measures, Reliance, Training
from inductive_bias.auditing.results import DataSummary
from inductive_bias.cards.audits import fix_words
from inductive_bias.rows import Region
from inductive_bias.settings.fix import FixSettings

if TYPE_CHECKING:
    from inductive_bias.auditing.fixing.pipeline import Outcome

FORMAT_VERSION = 1
MODEL_FOLDER = "model"


def table_name(remedy: str) -> str:
    return f"train_{remedy}.jsonl"


@dataclass(frozen=True)
class Candidate:
    """The plain model, or a remedy's."""

    name: str
    description: str
    trained_rows: int
    validation: Figures
    test: Figures
    objection: str | None
    """Why the validation rows rule a remedy out."""
    table: str | None

    @property
    def accuracy(self) -> float:
        return self.test.measures.accuracy.value

    @property
    def worst_region_accuracy(self) -> float:
        return self.test.measures.worst_region_accuracy.value

    def to_dict(self) -> dict[str, object]:
        on_test = {m.name: getattr(self.test.measures, m.name).value for m in fields(Measures)}
        return {"name": self.name, **on_test, **asdict(self)}


@dataclass(frozen=True)
class RegionRows:
    shortcut: str
    region: Region
    description: str
    train: int
    validation: int
    validation_edits: int
    test: int
    test_edits: int


def _region_rows(plan: Plan) -> Iterator[RegionRows]:
    for place, (index, region) in enumerate(plan.validation.regions):
        shortcut, trained = plan.train.shortcuts[index], plan.train.regions[index, region].sum()
        counts = [
            int((split.members[:, place] & kind).sum())
            for split in (plan.validation, plan.test)
            for kind in (split.rows.written, ~split.rows.written)
        ]
        words = fix_words.region_words(region, plan.examples.classes, shortcut.place)
        yield RegionRows(shortcut.cue.name, region, words, int(trained), *counts)


@dataclass(frozen=True)
class Outline:
    """What a dry run shows too."""

    data: DataSummary
    test_source: str | None
    rows: dict[str, int]
    """Written rows, for `train`, `validation` and `test`."""
    regions: tuple[RegionRows, ...]
    skipped: dict[str, str]
    """Why each of these remedies has no model."""
    warnings: tuple[str, ...]
    notes: tuple[str, ...]

    @classmethod
    def of(cls, plan: Plan, outcome: "Outcome | None" = None) -> Self:
        splits = {"train": plan.train, "validation": plan.validation.rows, "test": plan.test.rows}
        return cls(
            data=plan.data.summary,
            test_source=plan.second.examples.table.source if plan.second else None,
            rows={name: int(rows.written.sum()) for name, rows in splits.items()},
            regions=tuple(_region_rows(plan)),
            skipped=plan.skipped | (outcome.failed if outcome else {}),
            warnings=tuple(fix_words.warnings_on(plan.findings)),
            notes=tuple(fix_words.fix_notes(plan, outcome)),
        )


@dataclass(frozen=True)
class Fix:
    chosen: str | None
    text: str
    model: str
    """The chosen remedy's folder, or the plain model's if there is none."""
    before: Candidate
    remedies: tuple[Candidate, ...]
    max_loss: float
    reliance: tuple[Reliance, ...]
    to_label: str | None
    training: Training
    outline: Outline

    @classmethod
    def of(cls, plan: Plan, outcome: "Outcome", settings: FixSettings) -> Self:
        def candidate(name: str, words: str, rows: int) -> Candidate:
            validation, test = outcome.validation.figures(name), outcome.test.figures(name)
            objection = fix_words.objection_words(outcome.choice.objections.get(name), validation)
            table = None if objection or name == PLAIN else str(settings.folder / table_name(name))
            return Candidate(name, words, rows, validation, test, objection, table)

        return cls(
            chosen=outcome.choice.chosen,
            text=fix_words.conclusion(outcome, settings.max_loss),
            model=str(settings.folder / MODEL_FOLDER),
            before=candidate(PLAIN, fix_words.PLAIN_WORDS, len(plan.train)),
            remedies=tuple(
                candidate(remedy.name, remedy.words, len(treatment.rows))
                for remedy, treatment in plan.treatments.items()
                if remedy.name not in outcome.failed
            ),
            max_loss=settings.max_loss,
            reliance=outcome.reliance,
            to_label=None,
            training=outcome.training,
            outline=Outline.of(plan, outcome),
        )

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        return self.before, *self.remedies

    @property
    def after(self) -> Candidate | None:
        return next((remedy for remedy in self.remedies if remedy.name == self.chosen), None)

    def to_dict(self) -> dict[str, object]:
        values = asdict(self) | {"before": self.before.to_dict()}
        values["remedies"] = [remedy.to_dict() for remedy in self.remedies]
        outline = values.pop("outline")
        return {"format_version": FORMAT_VERSION, **values, **outline}
