"""The delivered model, as a folder that `pipeline` and `load_classifier` both open."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from peft import PeftModel
from torch import nn
from torch.nn.utils import parametrize
from transformers import PreTrainedModel

from inductive_bias.records.model_files import MANIFEST
from inductive_bias.trainers.classifiers.fresh import FreshClassifier
from inductive_bias.trainers.methods.base import Full
from inductive_bias.trainers.models.checkpoints import quiet_transformers
from inductive_bias.trainers.saved_models import MODEL_FORMAT_VERSION, saving_errors


def save_classifier(classifier: FreshClassifier, labels: Sequence[str], folder: Path) -> bool:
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
    manifest = {
        "format_version": MODEL_FORMAT_VERSION,
        "method": Full.name,
        "label_words": None,
        "max_length": encoder.max_length,
    }
    with quiet_transformers(), saving_errors():
        model.save_pretrained(folder)
        encoder.tokenizer.save_pretrained(folder)
        (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
    return not type(model).__module__.startswith("inductive_bias.")
