"""Save a fine-tuned model with what it takes to use it again, and load one."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from transformers import PreTrainedModel

from inductive_bias.errors import InputError, OperationError
from inductive_bias.records import Adaptation
from inductive_bias.records.model_files import MANIFEST
from inductive_bias.trainers.devices import device_type
from inductive_bias.trainers.encoding import text_of
from inductive_bias.trainers.methods import METHODS
from inductive_bias.trainers.models.checkpoints import load_tokenizer, quiet_transformers
from inductive_bias.trainers.models.networks import TWO_LABELS
from inductive_bias.trainers.models.sources import Source, first_line, hub_file
from inductive_bias.trainers.readout import make_readout
from inductive_bias.trainers.scorer import Scorer

MODEL_FORMAT_VERSION = 1


@dataclass(frozen=True)
class SavedModel:
    location: str
    manifest: dict[str, Any]
    base: str | None
    """Where the user says that the base model is now."""
    trust_remote_code: bool


def save_model(scorer: Scorer, source: Source | None, how: Adaptation, folder: Path) -> None:
    encoder = scorer.readout.encoder
    try:
        manifest = {
            "format_version": MODEL_FORMAT_VERSION,
            "method": how.method,
            "label_words": how.label_words,
            "max_length": encoder.max_length,
            **METHODS[how.method].save(scorer.model, folder, source),
        }
        encoder.tokenizer.save_pretrained(folder)
        (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
    except Exception as error:
        # The Rust writers of safetensors and tokenizers raise no OSError.
        if not isinstance(error, OSError) and "os error" not in str(error):
            raise
        raise OperationError(
            f"Cannot save the model ({first_line(error)}). Free some space, or "
            "choose another --out, and run again. Finished jobs are kept."
        ) from error


class Classifier:
    def __init__(self, scorer: Scorer) -> None:
        self.model, self._scorer = scorer.model, scorer
        self.labels = tuple(scorer.labels)
        """The names of the classes: "0" and "1", or for a model of `ib fix` the table's own."""

    def probabilities(self, sentences: Sequence[str | tuple[str, str]]) -> list[list[float]]:
        """For each sentence, or pair of sentences, the probability of each of `labels`."""
        if isinstance(sentences, str):
            raise InputError("`predict` takes a list of sentences. Put this one in a list.")
        texts = [(text,) if isinstance(text, str) else text_of(*text) for text in sentences]
        return [row.tolist() for row in self._scorer.probabilities(texts)]

    def predict(self, sentences: Sequence[str | tuple[str, str]]) -> list[float]:
        """The probability of label 1 for each sentence, or pair of sentences."""
        if len(self.labels) > 2:
            raise InputError(
                f"This model has {len(self.labels)} classes, and `predict` is for two. "
                "Use `probabilities`, whose columns are `labels`."
            )
        return [row[1] for row in self.probabilities(sentences)]


def labels_of(model: PreTrainedModel) -> list[str]:
    return [str(name) for _, name in sorted((model.config.id2label or {}).items())]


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
    return Classifier(load_saved(_location(model), base, trust_remote_code))


def load_saved(location: str, base: str | Path | None, trust_remote_code: bool) -> Scorer:
    manifest = _read_manifest(location)
    if (method := METHODS.get(manifest["method"])) is None:
        raise InputError(
            f"{location} was trained by the method {manifest['method']!r}. Import the code that "
            "registers that method first, or upgrade inductive-bias."
        )
    moved_base = None if base is None else _location(base)
    with quiet_transformers():
        tokenizer = load_tokenizer(location, trust_remote_code=trust_remote_code)
        network = method.load(SavedModel(location, manifest, moved_base, trust_remote_code))
        readout = make_readout(network, tokenizer, manifest["max_length"], manifest["label_words"])
    labels = TWO_LABELS if readout.label_ids else labels_of(network)
    return Scorer(network.to(device_type()), readout, labels)
