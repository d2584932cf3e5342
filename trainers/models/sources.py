"""Find a checkpoint, pin its revision, and say why when that fails."""

import inspect
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huggingface_hub import errors as hub_errors
from huggingface_hub import hf_hub_download
from transformers import CONFIG_MAPPING, MODEL_MAPPING, AutoConfig, PreTrainedConfig

from inductive_bias.errors import InputError, OperationError
from inductive_bias.files import file_sha256
from inductive_bias.records import fingerprint
from inductive_bias.trainers.memory import memory_errors_explained
from inductive_bias.trainers.models.layers import text_config

_MODEL_FILES = {".json", ".safetensors", ".bin", ".txt", ".model", ".spm", ".tiktoken", ".py"}
_HUB_REFUSALS: dict[type[Exception], str] = {
    hub_errors.HFValidationError: "{name!r} is no folder, and no Hub id of the form owner/name.",
    hub_errors.GatedRepoError: "{name} is gated. Ask for access on its Hub page, then run "
    "`hf auth login`.",
    hub_errors.RepositoryNotFoundError: "{name!r} was not found, as a folder or on the Hub. Check "
    "the spelling; for a private model, run `hf auth login`.",
    hub_errors.RevisionNotFoundError: "{name} has no revision {revision!r}. Its Hub page lists the "
    "branches.",
    hub_errors.RemoteEntryNotFoundError: "{name} has no {filename}, so it is not a checkpoint of "
    "the needed kind.",
}


@dataclass(frozen=True)
class Source:
    name: str
    """What records call the model: a Hub id, or a folder's name without its private path."""
    revision: str
    location: str
    options: dict[str, Any]
    """Arguments for every `from_pretrained`, so that all files come from one commit."""
    config: PreTrainedConfig


def first_line(error: BaseException) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)


@contextmanager
def named_failure(doing: str) -> Iterator[None]:
    """Each architecture's code fails in its own way."""
    try:
        with memory_errors_explained():
            yield
    except (InputError, OperationError):
        raise
    except Exception as error:
        raise InputError(f"{doing} ({type(error).__name__}: {first_line(error)}).") from error


def _reads_tokens(config: PreTrainedConfig) -> bool:
    if any(hasattr(config, trait) for trait in ("num_mel_bins", "conv_dim")):
        return False
    if hasattr(text_config(config), "vocab_size"):
        return True
    if type(config) not in MODEL_MAPPING:
        return False
    found = MODEL_MAPPING[type(config)]
    body: Any = found[0] if isinstance(found, tuple) else found
    return "input_ids" in inspect.signature(body.forward).parameters


def _folder_hash(folder: Path) -> str:
    files = (path for path in folder.iterdir() if path.suffix in _MODEL_FILES and path.is_file())
    return fingerprint({path.name: file_sha256(path) for path in files})


def hub_file(name: str, filename: str, revision: str | None) -> Path:
    try:
        return Path(hf_hub_download(name, filename, revision=revision))
    except tuple(_HUB_REFUSALS) as error:
        why = next(words for kind, words in _HUB_REFUSALS.items() if isinstance(error, kind))
        why = why.format(name=name, filename=filename, revision=revision)
        raise InputError(f"The model {why}") from error
    except (hub_errors.LocalEntryNotFoundError, hub_errors.HfHubHTTPError) as error:
        wanted = f"{name!r} at revision {revision!r}" if revision else repr(name)
        raise InputError(
            f"The model {wanted} is no folder, is not in the cache, and could not be fetched from "
            f"the Hub ({first_line(error.__cause__ or error)}). Check the spelling, your access "
            "and your connection."
        ) from error


def model_file(model: str, filename: str, revision: str | None) -> Path | None:
    """A file that a folder or a Hub repo may lack."""
    if (folder := Path(model).expanduser()).is_dir():
        return folder / filename if (folder / filename).is_file() else None
    try:
        return hub_file(model, filename, revision)
    except InputError:
        return None


def local_folder(model: str, revision: str | None) -> Path | None:
    if not (folder := Path(model).expanduser()).is_dir():
        return None
    if revision:
        raise InputError(f"--revision is for Hub models, and {model} is a local folder.")
    return folder


def find_source(model: str, revision: str | None, trust_remote_code: bool) -> Source:
    options: dict[str, Any] = {"trust_remote_code": trust_remote_code}
    if folder := local_folder(model, revision):
        config_file = folder / "config.json"
        if not config_file.is_file():
            raise InputError(
                f"The folder {model} has no config.json. Name a folder that `save_pretrained` "
                "wrote for a whole model; merge an adapter into its base first."
            )
        folder = folder.resolve()
        name, pinned, location = folder.name, _folder_hash(folder), str(folder)
    else:
        config_file = hub_file(model, "config.json", revision)
        name, pinned, location = model, config_file.parent.name, model  # snapshots/<commit>/
        options["revision"] = pinned
    try:
        stored = json.loads(config_file.read_bytes())
        own_code = "auto_map" in stored and stored.get("model_type") not in CONFIG_MAPPING
        refused = own_code and not trust_remote_code
        config = None if refused else AutoConfig.from_pretrained(location, **options)
    except (OSError, ValueError, TypeError, ImportError) as error:
        raise InputError(f"Cannot read the config of {model}: {first_line(error)}") from error
    if config is None:
        raise InputError(
            f"The model {model} needs to run its own Python code. Read that code, and if you "
            "trust it, add --trust-remote-code."
        )
    if not _reads_tokens(config):
        raise InputError(
            f"The model {model} ({config.model_type}) is not a text model: it does not read "
            "tokens. Name a text encoder, decoder or encoder-decoder."
        )
    return Source(name, pinned, location, options, config)
