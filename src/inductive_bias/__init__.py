"""Will a model learn the real feature or a shortcut?"""

from importlib import import_module
from typing import TYPE_CHECKING

from inductive_bias.errors import InputError, OperationError
from inductive_bias.version import __version__

if TYPE_CHECKING:
    from inductive_bias.api.audit import audit
    from inductive_bias.api.compare import compare
    from inductive_bias.api.fix import fix, remedy_loss
    from inductive_bias.api.intervene import intervene
    from inductive_bias.api.leaderboard import leaderboard
    from inductive_bias.api.predict import predict
    from inductive_bias.api.probe import probe
    from inductive_bias.api.push import push
    from inductive_bias.api.report import report
    from inductive_bias.api.run import run
    from inductive_bias.api.setup import setup
    from inductive_bias.api.submit import submit
    from inductive_bias.api.validate import validate
    from inductive_bias.cards.hub.contents import Pushed
    from inductive_bias.cards.hub.submission import Submission
    from inductive_bias.cards.terminal.audits import AuditResult
    from inductive_bias.cards.terminal.comparisons import ComparisonResult
    from inductive_bias.cards.terminal.dry_run import DryRun
    from inductive_bias.cards.terminal.fixes import FixResult
    from inductive_bias.cards.terminal.interventions import InterventionResults
    from inductive_bias.cards.terminal.predictions import Predictions
    from inductive_bias.cards.terminal.results import ProbeResults, RunResults
    from inductive_bias.cards.terminal.setups import SetupResults
    from inductive_bias.cards.terminal.validations import ValidationResults
    from inductive_bias.datasets_scripts.pairs import Dataset, Pair, Sizes
    from inductive_bias.datasets_scripts.registry import register_dataset
    from inductive_bias.rows import Region
    from inductive_bias.settings import Option
    from inductive_bias.trainers.methods import register_method
    from inductive_bias.trainers.methods.base import Method
    from inductive_bias.trainers.probes import register_probe
    from inductive_bias.trainers.probes.base import ProbeKind
    from inductive_bias.trainers.region_trainer import RegionTrainer
    from inductive_bias.trainers.regions.config import RegionTrainerConfig
    from inductive_bias.trainers.regions.reporting import region_metrics
    from inductive_bias.trainers.saved_models import Classifier, load_classifier

__all__ = [
    "AuditResult",
    "Classifier",
    "ComparisonResult",
    "Dataset",
    "DryRun",
    "FixResult",
    "InputError",
    "InterventionResults",
    "Method",
    "OperationError",
    "Option",
    "Pair",
    "Predictions",
    "ProbeKind",
    "ProbeResults",
    "Pushed",
    "Region",
    "RegionTrainer",
    "RegionTrainerConfig",
    "RunResults",
    "SetupResults",
    "Sizes",
    "Submission",
    "ValidationResults",
    "__version__",
    "audit",
    "compare",
    "fix",
    "intervene",
    "leaderboard",
    "load_classifier",
    "predict",
    "probe",
    "push",
    "region_metrics",
    "register_dataset",
    "register_method",
    "register_probe",
    "remedy_loss",
    "report",
    "run",
    "setup",
    "submit",
    "validate",
]

# Imported on first use, so that `ib --help` and reading results never wait for torch.
_HOMES = {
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


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = next((home for home, names in _HOMES.items() if name in names.split()), f"api.{name}")
    return getattr(import_module(f"{__name__}.{home}"), name)


def __dir__() -> list[str]:
    return list(__all__)
