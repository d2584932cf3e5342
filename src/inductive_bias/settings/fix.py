"""The settings of a fix. It reads a table, and fine-tunes a model, as an audit does."""

from dataclasses import dataclass

from inductive_bias.errors import InputError
from inductive_bias.settings import option
from inductive_bias.settings.audit import AuditSettings
from inductive_bias.settings.model import jobs_option


@dataclass(frozen=True, kw_only=True)
class FixSettings(AuditSettings):
    TAKES_PROBE_OPTIONS = False
    WITHOUT_EFFECT = (
        *("predictions", "label_map", "classifier_rows", "max_cues", "counts_only"),
        *("rates", "no_sweep", "probe", "probe_rows", "random_weights"),
    )

    out: str = option(
        "ib-fix", str, "the folder for the model, the page and the tables", metavar="DIR", path=True
    )
    remedies: tuple[str, ...] | None = option(
        None, str, "the remedies to try (default: all)", many=True
    )
    max_loss: float = option(
        0.02, float, "the most balanced accuracy that a remedy may cost", minimum=0, maximum=1
    )
    train_rows: int | None = option(
        None, int, "the most rows to train on (default: all)", minimum=4
    )
    validation_rows: int = option(2000, int, "the most rows to choose a remedy on", minimum=20)
    test_rows: int = option(5000, int, "the most rows to score the models on", minimum=20)
    label_rows: int = option(100, int, "the most rows to list for labelling", minimum=1)
    jobs: int | str = jobs_option()
    dry_run: bool = option(False, bool, "show the rows and the work, and train nothing")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.model:
            raise InputError("Name the checkpoint to fine-tune with --model.")
        if len(self.seeds or ()) > 1:
            raise InputError(
                "A fix delivers one model, so --seeds takes one seed. For another seed, run it "
                "again with another --out."
            )

    @property
    def seed(self) -> int:
        return self.chosen_seeds[0]
