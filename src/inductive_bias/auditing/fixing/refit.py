"""Fit a classifier's last layer again, by logistic regression on what that layer reads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from torch import Tensor, nn

from inductive_bias.auditing.remedies.base import Treatment
from inductive_bias.datasets_scripts.tables.examples import Texts
from inductive_bias.metrics.intervals import Floats
from inductive_bias.trainers.scorer import Scorer

_MOST_ROWS = 20_000
_NEVER = -30.0
"""The logit of a class that no row has."""


class Layer(NamedTuple):
    weight: Floats
    bias: Floats


def last_layer(classifier: Scorer) -> nn.Linear | None:
    """`None` for a head that does not end in a linear layer."""
    layers = [
        module
        for module in classifier.model.modules()
        if isinstance(module, nn.Linear)
        and module.out_features == len(classifier.labels)
        and module.weight.requires_grad
    ]
    return layers[-1] if layers else None


def _features(classifier: Scorer, layer: nn.Linear, texts: Sequence[Texts]) -> Floats:
    def its_input(_: nn.Module, inputs: tuple[Tensor, ...], __: Tensor) -> Tensor:
        return inputs[0]

    features = np.empty((len(texts), layer.in_features))
    # A decoder picks each row's last position only after this layer, so the model runs on.
    with layer.register_forward_hook(its_input):
        for chunk, read in classifier.scores(texts, bar=True):
            features[chunk] = read.cpu().numpy()
    return features


def fit_layer(classifier: Scorer, layer: nn.Linear, treatment: Treatment) -> Layer:
    rows = np.random.default_rng(0).permutation(len(treatment.rows))[:_MOST_ROWS]
    features = _features(classifier, layer, [treatment.rows.texts[row] for row in rows])
    has_bias, classes = layer.bias is not None, layer.out_features
    scaler = StandardScaler(with_mean=has_bias).fit(features)
    fitted = LogisticRegression(fit_intercept=has_bias, max_iter=2000).fit(
        scaler.transform(features),
        treatment.rows.labels[rows],
        None if treatment.weights is None else treatment.weights[rows],
    )
    slopes = fitted.coef_ / scaler.scale_
    intercepts = fitted.intercept_ - slopes @ scaler.mean_
    if len(fitted.classes_) == 2:  # It has one logit, for the second class over the first.
        slopes, intercepts = np.vstack([-slopes, slopes]) / 2, np.r_[-intercepts, intercepts] / 2
    found = Layer(np.zeros((classes, layer.in_features)), np.full(classes, _NEVER))
    found.weight[fitted.classes_], found.bias[fitted.classes_] = slopes, intercepts
    return found


@torch.no_grad()
def put_layer(layer: nn.Linear, fitted: Layer) -> None:
    layer.weight.copy_(torch.from_numpy(fitted.weight))
    if layer.bias is not None:
        layer.bias.copy_(torch.from_numpy(fitted.bias))
