"""The models of one fix. Their weights are kept on disk, so only one need be in memory."""

from collections.abc import Callable, Sequence

import numpy as np

from inductive_bias.auditing.finetunes.sampling import MAX_VALIDATION_ROWS
from inductive_bias.auditing.finetunes.training import Finetunes
from inductive_bias.auditing.fixing.plan import Plan
from inductive_bias.auditing.fixing.refit import Layer, fit_layer, last_layer, put_layer
from inductive_bias.auditing.fixing.results import Training
from inductive_bias.auditing.predictors.scores import Scores, finite, scores_of_probabilities
from inductive_bias.auditing.remedies.base import Treatment
from inductive_bias.datasets_scripts.tables.examples import Indices, Texts
from inductive_bias.errors import InputError
from inductive_bias.metrics.intervals import Floats
from inductive_bias.settings.fix import FixSettings
from inductive_bias.trainers.devices import release_memory
from inductive_bias.trainers.methods import describe_method
from inductive_bias.trainers.scorer import Scorer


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


class Models:
    def __init__(self, plan: Plan, settings: FixSettings, say: Callable[[str], None]) -> None:
        self._plan, self._settings, self._say = plan, settings, say
        self._finetunes = Finetunes(settings, plan.examples.classes, say)
        self._experiment = self._finetunes.experiment
        self._layers: dict[int, Layer] = {}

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
        if (layer := last_layer(classifier)) is None:
            raise NoLastLayerError("this model's head does not end in a linear layer")
        if id(treatment) not in self._layers:
            self._say(f"Refitting the last layer on {len(treatment.rows):,} rows")
            self._layers[id(treatment)] = fit_layer(classifier, layer, treatment)
        put_layer(layer, self._layers[id(treatment)])
        return Model(classifier)

    @property
    def training(self) -> Training:
        experiment, protocol = self._experiment, self._settings.protocol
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
