"""Trained classifiers of any make. A new kind is one file and one line of `KINDS`."""

from inductive_bias.auditing.cues.functions import load_object
from inductive_bias.auditing.predictors.base import Predictor
from inductive_bias.auditing.predictors.checkpoint import CheckpointPredictor
from inductive_bias.auditing.predictors.estimator import EstimatorPredictor
from inductive_bias.auditing.predictors.function import FunctionPredictor
from inductive_bias.auditing.predictors.pipeline import PipelinePredictor, ZeroShotPredictor
from inductive_bias.errors import InputError

KINDS: list[type[Predictor]] = [
    CheckpointPredictor,
    ZeroShotPredictor,
    PipelinePredictor,
    EstimatorPredictor,
    FunctionPredictor,
]
"""The first that accepts a classifier serves it."""


def find_classifier(given: object) -> tuple[type[Predictor], object]:
    """The kind and the classifier itself, with no weights loaded yet."""
    if isinstance(given, str) and given.startswith("python:"):
        given = load_object(given.removeprefix("python:"))
    for kind in KINDS:
        if kind.accepts(given):
            return kind, given
    raise InputError(
        f"Cannot use this {type(given).__name__} as a classifier. Pass a Hub id, a folder, a "
        "pipeline, a scikit-learn model, or a function from a list of texts to their labels."
    )
