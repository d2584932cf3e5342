"""Texts in, class probabilities out."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar

from inductive_bias.auditing.predictors.scores import Scores
from inductive_bias.datasets_scripts.tables.examples import Classes, Texts
from inductive_bias.errors import InputError
from inductive_bias.settings.audit import AuditSettings


class Predictor(ABC):
    IS_CHECKPOINT: ClassVar[bool] = False
    """Whether the settings for loading weights apply."""
    name: str

    def __init__(self, source: Any, settings: AuditSettings, classes: Classes) -> None:
        self.source, self.settings, self.classes = source, settings, classes
        self.open()

    @abstractmethod
    def open(self) -> None:
        """Name the classifier, and make it ready to answer."""

    @staticmethod
    @abstractmethod
    def accepts(source: object) -> bool: ...

    @abstractmethod
    def scores(self, rows: Sequence[Texts]) -> Scores: ...

    def count_truncated(self, rows: Sequence[Texts]) -> int:
        return 0


def plain_inputs(rows: Sequence[Texts]) -> list[str | Texts]:
    return [texts[0] if len(texts) == 1 else texts for texts in rows]


@contextmanager
def users_code(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise InputError(
            f"The classifier {name} failed: {error!r:.300}. It gets a list of texts, or of pairs "
            "for two text columns. A scikit-learn model needs its vectorizer in one pipeline."
        ) from error
