"""The models of one fix. Their weights are kept on disk, so only one need be in memory."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np
import torch
from peft import PeftModel
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from torch import Tensor, nn
from torch.nn.utils import parametrize
from transformers import PreTrainedModel

from inductive_bias.auditing.finetunes.sampling import MAX_VALIDATION_ROWS
from inductive_bias.auditing.finetunes.training import Finetunes
from inductive_bias.auditing.fixing.plan import Plan
from inductive_bias.auditing.fixing.results import Training
from inductive_bias.auditing.predictors.scores import Scores, finite, scores_of_probabilities
from inductive_bias.auditing.remedies.base import Treatment
from inductive_bias.datasets_scripts.tables.examples import Indices, Texts
from inductive_bias.errors import InputError
from inductive_bias.metrics.intervals import Floats
from inductive_bias.records import Adaptation
from inductive_bias.settings.fix import FixSettings
from inductive_bias.trainers.devices import release_memory
from inductive_bias.trainers.methods import describe_method
from inductive_bias.trainers.models.checkpoints import quiet_transformers
from inductive_bias.trainers.saved_models import save_model
from inductive_bias.trainers.scorer import Scorer

_MOST_ROWS = 20_000
_NEVER = -30.0
"""The logit of a class that no row has."""


class NoLastLayerError(InputError):
    pass


class Model:
    """It answers each text once, however many of the tests ask."""

    def __init__(self, classifier: Scorer) -> None:
        self.classifier = classifier
        self._known: dict[Texts, Floats] = {}

    def probabilities(self, rows: Sequence[Texts]) -> Floats:
        if new := [texts for texts in dict.fromkeys(rows) if texts not in self._known]:
            self._known.update(zip(new, self.classifier.probabilities(new), strict=True))
        shape = (len(rows), len(self.classifier.labels))
        return np.array([self._known[texts] for texts in rows]).reshape(shape)

    def ask(self, rows: Sequence[Texts]) -> Scores:
        return scores_of_probabilities(self.probabilities(rows), self.classifier.labels, False)

    def classes(self, rows: Sequence[Texts]) -> Indices:
        return np.asarray(finite(self.probabilities(rows)).argmax(axis=1))


def _last_layer(classifier: Scorer) -> nn.Linear:
    classes = len(classifier.labels)
    for module in reversed(list(classifier.model.modules())):
        if (
            isinstance(module, nn.Linear)
            and module.out_features == classes
            and module.weight.requires_grad
        ):
            return module
    raise NoLastLayerError("this model's head does not end in a linear layer")


def _features(classifier: Scorer, layer: nn.Linear, texts: Sequence[Texts]) -> Floats:
    def its_input(_: nn.Module, inputs: tuple[Tensor, ...], __: Tensor) -> Tensor:
        return inputs[0]

    features = np.empty((len(texts), layer.in_features))
    # A decoder picks each row's last position only after this layer, so the model runs on.
    with layer.register_forward_hook(its_input):
        for chunk, read in classifier.scores(texts, bar=True):
            features[chunk] = read.cpu().numpy()
    return features


def _fitted(classifier: Scorer, layer: nn.Linear, treatment: Treatment) -> list[Floats]:
    """Its new weight and bias, by logistic regression on what it reads."""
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
    weight, bias = np.zeros((classes, layer.in_features)), np.full(classes, _NEVER)
    weight[fitted.classes_], bias[fitted.classes_] = slopes, intercepts
    return [weight, bias] if has_bias else [weight]


class Models:
    def __init__(self, plan: Plan, settings: FixSettings, say: Callable[[str], None]) -> None:
        self._plan, self._settings, self._say = plan, settings, say
        self._finetunes = Finetunes(settings, plan.examples.classes, say)
        self._layers: dict[int, list[Floats]] = {}

    def _finetuned(self, treatment: Treatment) -> Scorer:
        release_memory()
        plan, rows = self._plan, treatment.rows
        return self._finetunes.on_classes(
            rows.examples,
            plan.examples.take(plan.splits["validation"][:MAX_VALIDATION_ROWS]),
            self._settings.seed,
            list(rows.regions.values()),
            treatment.weights,
            treatment.offsets,
        )

    def plain(self) -> Model:
        return Model(self._finetuned(Treatment(self._plan.train)))

    def treated(self, treatment: Treatment) -> Model:
        """A second call loads what the first one trained."""
        if not treatment.last_layer_only:
            return Model(self._finetuned(treatment))
        classifier = self.plain().classifier
        layer = _last_layer(classifier)
        if id(treatment) not in self._layers:
            self._say(f"Refitting the last layer on {len(treatment.rows):,} rows")
            self._layers[id(treatment)] = _fitted(classifier, layer, treatment)
        for own, fitted in zip(layer.parameters(), self._layers[id(treatment)], strict=True):
            own.detach().copy_(torch.from_numpy(fitted))
        return Model(classifier)

    @property
    def training(self) -> Training:
        experiment, protocol = self._finetunes.experiment, self._settings.protocol
        return Training(
            model=self._finetunes.name,
            revision=experiment.checkpoint.identity.revision,
            method=describe_method(experiment.adaptation),
            epochs=protocol.max_epochs,
            batch_size=protocol.batch_size,
            learning_rate=experiment.learning_rate(experiment.adaptation),
            max_length=experiment.encoder.max_length,
            precision=experiment.precision().name,
            seed=self._settings.seed,
        )


def save_classifier(classifier: Scorer, labels: Sequence[str], folder: Path) -> bool:
    """Whether `transformers` alone knows the model's class. An adapter is merged into its base."""
    # Merged into half-precision weights, most of an adapter would be rounded away.
    trained, encoder = classifier.model.float(), classifier.readout.encoder
    for module in list(filter(parametrize.is_parametrized, trained.modules())):
        for name in list(cast(nn.ModuleDict, module.parametrizations)):
            parametrize.remove_parametrizations(module, name, leave_parametrized=False)
    merged = trained.merge_and_unload() if isinstance(trained, PeftModel) else trained
    model = cast(PreTrainedModel, merged)
    model.config.id2label = dict(enumerate(labels))
    model.config.label2id = {name: place for place, name in enumerate(labels)}
    # So that `truncation=True` cuts a text where training did.
    encoder.tokenizer.model_max_length = encoder.max_length
    with quiet_transformers():
        save_model(replace(classifier, model=model), None, Adaptation(), folder)
    return not type(model).__module__.startswith("inductive_bias.")
