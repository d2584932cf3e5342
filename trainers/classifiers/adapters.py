"""A PEFT adapter that someone else trained, in a folder or on the Hub."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar, cast

from peft import PeftConfig, PeftModel, load_peft_weights
from transformers import PreTrainedModel

from inductive_bias.errors import InputError
from inductive_bias.trainers.models.sources import (
    Source,
    find_source,
    local_folder,
    model_file,
    named_failure,
)

_Loaded = TypeVar("_Loaded")
_PREFIX = "base_model.model."
_WHOLE_WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin")


@dataclass(frozen=True)
class Adapter:
    name: str
    location: str
    revision: str | None
    trust_remote_code: bool

    @classmethod
    def find(cls, model: str, revision: str | None, trust_remote_code: bool) -> Self | None:
        if not model_file(model, "adapter_config.json", revision):
            return None
        if not (folder := local_folder(model, revision)):
            return cls(model, model, revision, trust_remote_code)
        folder = folder.resolve()
        return cls(folder.name, str(folder), None, trust_remote_code)

    def base(self) -> Source:
        """As in `pipeline`, a folder that holds a whole model too is its own base."""
        if any(Path(self.location, name).is_file() for name in _WHOLE_WEIGHTS):
            return find_source(self.location, None, self.trust_remote_code)
        with named_failure(f"Cannot read the adapter {self.name}"):
            config = PeftConfig.from_pretrained(self.location, revision=self.revision)
        base = str(config.base_model_name_or_path)
        try:
            revision = None if Path(base).is_dir() else config.revision
            return find_source(base, revision, self.trust_remote_code)
        except InputError as error:
            raise InputError(f"The adapter {self.name} needs its base model. {error}") from error

    def own(self, filename: str, load: Callable[..., _Loaded]) -> _Loaded | None:
        """A config or a tokenizer that was saved with it. Such a config names the classes."""
        if not model_file(self.location, filename, self.revision):
            return None
        return load(self.location, revision=self.revision, trust_remote_code=self.trust_remote_code)

    def weights(self) -> set[str]:
        """Their names in the base model. The head is among them if it was saved."""
        saved = load_peft_weights(self.location, "cpu", revision=self.revision)
        return {name.removeprefix(_PREFIX) for name in saved}

    def on(self, base: PreTrainedModel) -> PreTrainedModel:
        doing = (
            f"Cannot put the adapter {self.name} on its base. If its head has other classes than "
            f"the base's {base.config.num_labels}, save the model's config.json beside it"
        )
        with named_failure(doing):
            adapted = PeftModel.from_pretrained(base, self.location, revision=self.revision)
        return cast(PreTrainedModel, adapted)
