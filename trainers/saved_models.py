"""Save a fine-tuned model with what it takes to use it again, and load one."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from transformers import PreTrainedModel

from inductive_bias.errors import InputError, OperationError
from inductive_bias.records import Adaptation
from inductive_bias.records.model_files import MANIFEST
from inductive_bias.trainers.devices import device_type
from inductive_bias.trainers.methods import METHODS
from inductive_bias.trainers.models.checkpoints import (
    Checkpoint,
    load_tokenizer,
    quiet_transformers,
)
from inductive_bias.trainers.models.networks import TWO_LABELS
from inductive_bias.trainers.models.sources import first_line, hub_file
from inductive_bias.trainers.readout import LabelWordReadout, Readout, make_readout
from inductive_bias.trainers.region_trainer import RegionTrainer

MODEL_FORMAT_VERSION = 1


@dataclass(frozen=True)
class SavedModel:
    location: str
    manifest: Mapping[str, object]
    base: str | None
    """Where the user says that the base model is now."""
    trust_remote_code: bool


@contextmanager
def saving_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # The Rust writers of safetensors and tokenizers raise no OSError.
        if not isinstance(error, OSError) and "os error" not in str(error):
            raise
        raise OperationError(
            f"Cannot save the model ({first_line(error)}). Free some space, or "
            "choose another --out, and run again. Finished jobs are kept."
        ) from error


def save_model(
    trainer: RegionTrainer, checkpoint: Checkpoint, adaptation: Adaptation, folder: Path
) -> None:
    model = trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False)
    with saving_errors():
        manifest = {
            "format_version": MODEL_FORMAT_VERSION,
            "method": adaptation.method,
            "label_words": adaptation.label_words,
            "max_length": trainer.readout.encoder.max_length,
            **METHODS[adaptation.method].save(model, folder, checkpoint.source),
        }
        checkpoint.tokenizer.save_pretrained(folder)
        (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


class Classifier:
    def __init__(self, model: PreTrainedModel, readout: Readout) -> None:
        self.model, self._readout = model, readout
        if not isinstance(readout, LabelWordReadout):
            readout.columns = range(len(self.labels))

    @property
    def labels(self) -> tuple[str, ...]:
        """The names of the classes: "0" and "1", or for a model of `ib fix` the table's own."""
        if isinstance(self._readout, LabelWordReadout):
            return TWO_LABELS
        return tuple(name for _, name in sorted((self.model.config.id2label or {}).items()))

    def probabilities(self, sentences: Sequence[str | tuple[str, str]]) -> list[list[float]]:
        """For each sentence, or pair of sentences, the probability of each of `labels`."""
        if isinstance(sentences, str):
            raise InputError("`predict` takes a list of sentences. Put this one in a list.")
        texts = [(text, None) if isinstance(text, str) else text for text in sentences]
        rows = self._readout.encoder.encode(texts)
        self._readout.encoder.forget()
        return self._readout.logits(self.model, rows).softmax(dim=1).tolist()

    def predict(self, sentences: Sequence[str | tuple[str, str]]) -> list[float]:
        """The probability of label 1 for each sentence, or pair of sentences."""
        if len(self.labels) > 2:
            raise InputError(
                f"This model has {len(self.labels)} classes, and `predict` is for two. "
                "Use `probabilities`, whose columns are `labels`."
            )
        return [row[1] for row in self.probabilities(sentences)]


def _read_manifest(location: str) -> dict[str, Any]:
    folder = Path(location)
    path = folder / MANIFEST if folder.is_dir() else hub_file(location, MANIFEST, None)
    try:
        manifest: dict[str, Any] = json.loads(path.read_bytes())
        newer = manifest["format_version"] > MODEL_FORMAT_VERSION
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{location} has no readable {MANIFEST}. Name a model saved by `ib run --save-models`."
        ) from error
    if newer:
        raise InputError(f"{location} was saved by a later release. Upgrade inductive-bias.")
    return manifest


def _location(model: str | Path) -> str:
    folder = Path(model).expanduser()
    return str(folder if folder.exists() else model)


def load_classifier(
    model: str | Path, *, base: str | Path | None = None, trust_remote_code: bool = False
) -> Classifier:
    """Load a model that `ib run --save-models` or `ib fix` wrote, from its folder or its Hub id.

    `base` says where a LoRA adapter's base model is now, if it has moved.
    """
    location = _location(model)
    manifest = _read_manifest(location)
    if (method := METHODS.get(manifest["method"])) is None:
        raise InputError(
            f"{location} was trained by the method {manifest['method']!r}. Import the code that "
            "registers that method first, or upgrade inductive-bias."
        )
    saved = SavedModel(
        location, manifest, None if base is None else _location(base), trust_remote_code
    )
    with quiet_transformers():
        tokenizer = load_tokenizer(location, trust_remote_code=trust_remote_code)
        network = method.load(saved)
        readout = make_readout(network, tokenizer, manifest["max_length"], manifest["label_words"])
    return Classifier(network.to(device_type()), readout)
