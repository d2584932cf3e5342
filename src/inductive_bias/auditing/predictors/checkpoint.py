"""A Hub id or a folder, with its head as it is."""

import os
from collections.abc import Sequence

from inductive_bias.auditing.predictors.base import Predictor
from inductive_bias.auditing.predictors.scores import Scores, scores_of_probabilities
from inductive_bias.datasets_scripts.tables.examples import Classes, Texts
from inductive_bias.settings.audit import AuditSettings


def truncation_notes(cut: int, rows: int, remedy: str = "See --max-length.") -> list[str]:
    note = (
        f"{cut:,} of the {rows:,} rows were truncated to what the model reads, which may have cut "
        f"a cue off. {remedy}"
    )
    return [note] if cut else []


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

    def notes(self, rows: Sequence[Texts]) -> list[str]:
        return truncation_notes(self._network.count_truncated(rows), len(rows))
