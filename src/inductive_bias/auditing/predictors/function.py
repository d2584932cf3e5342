"""Any function from a list of texts to their labels or probabilities."""

from collections.abc import Sequence

from inductive_bias.auditing.predictors.base import Predictor, plain_inputs, users_code
from inductive_bias.auditing.predictors.reading import Reading
from inductive_bias.auditing.predictors.scores import Scores
from inductive_bias.datasets_scripts.tables.examples import Texts


class FunctionPredictor(Predictor):
    def open(self) -> None:
        name = getattr(self.source, "__name__", type(self.source).__name__)
        self.name = "your classifier" if name == "<lambda>" else name
        self._reading = Reading(self.name, self.classes)

    @staticmethod
    def accepts(source: object) -> bool:
        # A bare network is callable, but it takes token ids.
        return callable(source) and not hasattr(source, "save_pretrained")

    def scores(self, rows: Sequence[Texts]) -> Scores:
        with users_code(self.name):
            output = self.source(plain_inputs(rows))
        return self._reading.read(output, len(rows))
