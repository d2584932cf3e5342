"""Any function from a list of texts to their labels or probabilities."""

from collections.abc import Sequence

from inductive_bias.auditing.predictors.base import Predictor, plain_inputs, users_code
from inductive_bias.auditing.predictors.reading import Reading
from inductive_bias.auditing.predictors.scores import Scores
from inductive_bias.datasets_scripts.tables.examples import Classes, Texts
from inductive_bias.settings.audit import AuditSettings


class FunctionPredictor(Predictor):
    def __init__(self, source: object, settings: AuditSettings, classes: Classes) -> None:
        super().__init__(source, settings, classes)
        name = getattr(source, "__name__", type(source).__name__)
        self.name = "your classifier" if name == "<lambda>" else name
        self._reading = Reading(self.name, classes)

    @staticmethod
    def accepts(source: object) -> bool:
        # A bare network is callable, but it takes token ids.
        return callable(source) and not hasattr(source, "save_pretrained")

    def scores(self, rows: Sequence[Texts]) -> Scores:
        assert callable(self.source)
        with users_code(self.name):
            output = self.source(plain_inputs(rows))
        return self._reading.read(output, len(rows))
