"""The delivered model, as a folder that `pipeline` and `load_classifier` both open."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

from peft import PeftModel
from torch import nn
from torch.nn.utils import parametrize
from transformers import PreTrainedModel

from inductive_bias.records import Adaptation
from inductive_bias.trainers.models.checkpoints import quiet_transformers
from inductive_bias.trainers.saved_models import save_model
from inductive_bias.trainers.scorer import Scorer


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
