"""What a method knows. The defaults are those of full fine-tuning."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from inductive_bias.records import Adaptation, OptionValues
from inductive_bias.settings import ModelSettings
from inductive_bias.trainers.registry import Extension

if TYPE_CHECKING:
    from transformers import PreTrainedModel

    from inductive_bias.trainers.models.networks import Network
    from inductive_bias.trainers.models.sources import Source
    from inductive_bias.trainers.saved_models import SavedModel


class Method(Extension):
    """Which weights fine-tuning may change, and how the result is saved and described."""

    learning_rate: ClassVar[float | None] = None
    """`None` takes the preset's."""
    freezes_body: ClassVar[bool] = False
    """No pre-trained weight changes, so jobs share one copy of them, in its stored precision."""
    library_name: ClassVar[str] = "transformers"
    card_note: ClassVar[str] = ""
    """What a saved model's card says about its files."""

    def check(self, values: OptionValues, settings: ModelSettings) -> None:
        """Raise `InputError` for options and settings that do not go together."""

    def prepare(self, network: Network, adaptation: Adaptation) -> PreTrainedModel:
        """The model to train. `network.head` names the modules that no pre-training has shaped."""
        return network.model

    def save(
        self, model: PreTrainedModel, folder: Path, source: Source | None
    ) -> dict[str, object]:
        """Write the weights, and return whatever else `load` needs, as JSON values."""
        model.save_pretrained(folder)
        return {}

    def load(self, saved: SavedModel) -> PreTrainedModel:
        from transformers import AutoModelForSequenceClassification

        model: PreTrainedModel = AutoModelForSequenceClassification.from_pretrained(
            saved.location, trust_remote_code=saved.trust_remote_code
        )
        return model

    def describe(self, adaptation: Adaptation) -> str:
        name = adaptation.method.replace("_", " ")
        details = ", ".join(f"{option} {value}" for option, value in adaptation.values.items())
        return f"{name} ({details})" if details else name


class Full(Method):
    name = "full"

    def describe(self, adaptation: Adaptation) -> str:
        return "full fine-tuning"
