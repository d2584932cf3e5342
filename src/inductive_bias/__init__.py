"""Will a model learn the real feature or a shortcut?"""

from importlib import import_module
from typing import TYPE_CHECKING

from inductive_bias.errors import InputError as InputError
from inductive_bias.errors import OperationError as OperationError
from inductive_bias.version import __version__ as __version__

# Imported on first use, so that `ib --help` and reading results never wait for torch.
_API = "audit compare intervene leaderboard predict probe push report run setup submit validate"
_NAMES = {f"api.{name}": name for name in _API.split()} | {
    "api.fix": "fix remedy_loss",
    "cards.hub.contents": "Pushed",
    "cards.hub.submission": "Submission",
    "cards.terminal.audits": "AuditResult",
    "cards.terminal.comparisons": "ComparisonResult",
    "cards.terminal.dry_run": "DryRun",
    "cards.terminal.fixes": "FixResult",
    "cards.terminal.interventions": "InterventionResults",
    "cards.terminal.predictions": "Predictions",
    "cards.terminal.results": "ProbeResults RunResults",
    "cards.terminal.setups": "SetupResults",
    "cards.terminal.validations": "ValidationResults",
    "datasets_scripts.pairs": "Dataset Pair Sizes",
    "datasets_scripts.registry": "register_dataset",
    "rows": "Region",
    "settings": "Option",
    "trainers.methods": "register_method",
    "trainers.methods.base": "Method",
    "trainers.probes": "register_probe",
    "trainers.probes.base": "ProbeKind",
    "trainers.region_trainer": "RegionTrainer",
    "trainers.regions.config": "RegionTrainerConfig",
    "trainers.regions.reporting": "region_metrics",
    "trainers.saved_models": "Classifier load_classifier",
}
_HOMES = {name: home for home, names in _NAMES.items() for name in names.split()}

if TYPE_CHECKING:
    from inductive_bias.api.audit import audit as audit
    from inductive_bias.api.compare import compare as compare
    from inductive_bias.api.fix import fix as fix
    from inductive_bias.api.fix import remedy_loss as remedy_loss
    from inductive_bias.api.intervene import intervene as intervene
    from inductive_bias.api.leaderboard import leaderboard as leaderboard
    from inductive_bias.api.predict import predict as predict
    from inductive_bias.api.probe import probe as probe
    from inductive_bias.api.push import push as push
    from inductive_bias.api.report import report as report
    from inductive_bias.api.run import run as run
    from inductive_bias.api.setup import setup as setup
    from inductive_bias.api.submit import submit as submit
    from inductive_bias.api.validate import validate as validate
    from inductive_bias.cards.hub.contents import Pushed as Pushed
    from inductive_bias.cards.hub.submission import Submission as Submission
    from inductive_bias.cards.terminal.audits import AuditResult as AuditResult
    from inductive_bias.cards.terminal.comparisons import ComparisonResult as ComparisonResult
    from inductive_bias.cards.terminal.dry_run import DryRun as DryRun
    from inductive_bias.cards.terminal.fixes import FixResult as FixResult
    from inductive_bias.cards.terminal.interventions import (
        InterventionResults as InterventionResults,
    )
    from inductive_bias.cards.terminal.predictions import Predictions as Predictions
    from inductive_bias.cards.terminal.results import ProbeResults as ProbeResults
    from inductive_bias.cards.terminal.results import RunResults as RunResults
    from inductive_bias.cards.terminal.setups import SetupResults as SetupResults
    from inductive_bias.cards.terminal.validations import ValidationResults as ValidationResults
    from inductive_bias.datasets_scripts.pairs import Dataset as Dataset
    from inductive_bias.datasets_scripts.pairs import Pair as Pair
    from inductive_bias.datasets_scripts.pairs import Sizes as Sizes
    from inductive_bias.datasets_scripts.registry import register_dataset as register_dataset
    from inductive_bias.rows import Region as Region
    from inductive_bias.settings import Option as Option
    from inductive_bias.trainers.methods import register_method as register_method
    from inductive_bias.trainers.methods.base import Method as Method
    from inductive_bias.trainers.probes import register_probe as register_probe
    from inductive_bias.trainers.probes.base import ProbeKind as ProbeKind
    from inductive_bias.trainers.region_trainer import RegionTrainer as RegionTrainer
    from inductive_bias.trainers.regions.config import RegionTrainerConfig as RegionTrainerConfig
    from inductive_bias.trainers.regions.reporting import region_metrics as region_metrics
    from inductive_bias.trainers.saved_models import Classifier as Classifier
    from inductive_bias.trainers.saved_models import load_classifier as load_classifier
else:
    # Checkers cannot read a computed list. They take the names from the imports above.
    __all__ = sorted(["InputError", "OperationError", "__version__", *_HOMES])

    def __dir__() -> list[str]:
        return list(__all__)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
