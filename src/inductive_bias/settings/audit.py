"""The settings of an audit. Each field is both a Python argument and a command-line flag."""

from dataclasses import dataclass, fields
from fractions import Fraction
from pathlib import Path
from typing import ClassVar

from inductive_bias.errors import InputError
from inductive_bias.settings import ModelSettings, flag_name, option
from inductive_bias.settings.presets import PRESETS

_OF_LOADING = ("revision", "trust_remote_code", "max_length", "precision")


@dataclass(frozen=True, kw_only=True)
class AuditSettings(ModelSettings):
    # The sizes of the held-out sets follow from the data.
    WITHOUT_EFFECT: ClassVar[tuple[str, ...]] = ("validation_rows", "test_rows")

    model: str = option("", str, "a Hub id or a local folder, to fine-tune afresh", path=True)
    preset: str = option("quick", str, "the protocol", choices=tuple(PRESETS))
    out: str = option(
        "ib-audit", str, "the folder for audit.html and finished jobs", metavar="DIR", path=True
    )
    text: tuple[str, ...] | None = option(
        None, str, "one text column, or two", many=True, metavar="COL"
    )
    label: str | None = option(None, str, "the label column", metavar="COL")
    positive: str | None = option(None, str, "the class to set against the rest", metavar="CLASS")
    label_separator: str | None = option(
        None, str, "what stands between the labels of one cell, or none", metavar="MARK"
    )
    minus_one: str | None = option(
        None, str, "what the label -1 means", choices=("missing", "class")
    )
    no_header: bool = option(False, bool, "the first line is a row; columns are named 1, 2, ...")
    test_split: str | None = option(None, str, "the split of a --test dataset (default: test)")
    predictions: str | None = option(
        None, str, "a column of a trained classifier's labels or probabilities", metavar="COL"
    )
    label_map: tuple[str, ...] | None = option(
        None, str, "which class each of a classifier's labels is", many=True, metavar="ITS=YOURS"
    )
    classifier_rows: int = option(20_000, int, "the most rows to run a classifier on", minimum=1)
    max_cues: int = option(20, int, "cues to list and test, beside each class's best", minimum=1)
    config: str | None = option(None, str, "a dataset's configuration")
    split: str | None = option(None, str, "a dataset's split (default: train)")
    counts_only: bool = option(False, bool, "the regions and the search, with no model")
    rates: tuple[float, ...] | None = option(None, float, "s-only rates to try", many=True)
    no_sweep: bool = option(False, bool, "fine-tune at the data's own s-only rate alone")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.label_separator == "":
            raise InputError("--label-separator takes a mark such as ',', or the word none.")
        if self.rates and self.no_sweep:
            raise InputError("--rates has no effect with --no-sweep.")
        for rate in self.rates or ():
            if not 0 <= rate < 1:
                raise InputError(
                    f"--rates takes shares from 0 to below 1, such as 0.1, not {rate}."
                )

    def check_sources(self, *, classifier: bool, checkpoint: bool, test: bool, named: int) -> None:
        """Refuse what has no effect beside the arguments that may be Python objects.

        `checkpoint` says that the classifier is a Hub id or a folder. `named` counts shortcuts.
        """
        sources = {
            "--model": self.model,
            "--classifier": classifier,
            "--predictions": self.predictions,
        }
        given = [flag for flag, value in sources.items() if value]
        if len(given) > 1:
            raise InputError(f"{' and '.join(given)} each name the model to audit. Give one.")
        if not given and not self.counts_only:
            raise InputError(
                "Name a trained classifier with --classifier or --predictions, or a checkpoint to "
                "fine-tune with --model. --counts-only goes without."
            )
        if classifier and self.counts_only:
            raise InputError("--counts-only runs no model, so it cannot go with --classifier.")
        trained = classifier or self.predictions is not None
        needs = {
            "test_split": (test, "--test"),
            "label_map": (trained, "--classifier or --predictions"),
            "classifier_rows": (classifier or self.model, "--classifier or --model"),
            "max_cues": (not named, "a search, which --shortcut replaces"),
            "rates": (named < 2, "one --shortcut"),
        }
        if trained:
            of_training = {spec.name for spec in fields(ModelSettings)} - {"model", "out"}
            needs |= dict.fromkeys({*of_training, "rates", "no_sweep"}, (False, "--model"))
            loading = (checkpoint, "--model, or a --classifier that is a Hub id or a folder")
            needs |= dict.fromkeys(_OF_LOADING, loading)
        for spec in fields(self):
            applies, condition = needs.get(spec.name, (True, ""))
            if not applies and getattr(self, spec.name) not in (spec.default, {}):
                name = next(iter(self.options)) if spec.name == "options" else spec.name
                raise InputError(f"{flag_name(name)} has an effect only with {condition}.")

    @property
    def folder(self) -> Path:
        return Path(self.out).expanduser()

    @property
    def exact_rates(self) -> list[Fraction] | None:
        """`None` leaves them to the data. 0.1 is one tenth, not the binary float nearest to it."""
        if self.no_sweep:
            return []
        return None if self.rates is None else [Fraction(str(rate)) for rate in self.rates]
