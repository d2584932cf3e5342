"""A Hub id or a folder, with its head as it is."""

import os
from collections.abc import Sequence

from inductive_bias.auditing.predictors.base import Predictor
from inductive_bias.auditing.predictors.scores import Scores, scores_of_probabilities
from inductive_bias.datasets_scripts.tables.examples import Classes, Texts
from inductive_bias.settings.audit import AuditSettings


class CheckpointPredictor(Predictor):
    IS_CHECKPOINT = True

    def __init__(self, source: object, settings: AuditSettings, classes: Classes) -> None:
        from inductive_bias.trainers.classifiers.trained import load_trained

        super().__init__(source, settings, classes)
        self.name, self._network = load_trained(str(source), settings)

    @staticmethod
    def accepts(source: object) -> bool:
        return isinstance(source, str | os.PathLike)

    def scores(self, rows: Sequence[Texts]) -> Scores:
        network = self._network
        return scores_of_probabilities(
            network.probabilities(rows), network.labels, network.multi_label
        )

    def count_truncated(self, rows: Sequence[Texts]) -> int:
        return self._network.count_truncated(rows)
