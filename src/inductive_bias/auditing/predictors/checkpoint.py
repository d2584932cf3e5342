"""A Hub id or a folder, with its head as it is."""

import os
from collections.abc import Sequence

from inductive_bias.auditing.predictors.base import Predictor
from inductive_bias.auditing.predictors.scores import Scores, scores_of_probabilities
from inductive_bias.datasets_scripts.tables.examples import Texts


class CheckpointPredictor(Predictor):
    IS_CHECKPOINT = True

    def open(self) -> None:
        from inductive_bias.trainers.classifiers.trained import load_trained

        self.name, self._network = load_trained(str(self.source), self.settings)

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
