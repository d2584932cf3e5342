"""What a job's name needs of the weights. It is measured once for a folder, and then kept."""

import json
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from inductive_bias.files import locked, read_versioned, write_atomically
from inductive_bias.records import Adaptation, ModelIdentity, Protocol, fingerprint, stored_form
from inductive_bias.records.store import Store
from inductive_bias.trainers.devices import machine_kind
from inductive_bias.trainers.precision import Precision

FORMAT_VERSION = 1
_Choice = TypeVar("_Choice")


def _precision(stored: Mapping[str, Any]) -> Precision:
    return Precision(stored["precision"], stored["reason"])


def read_precision(path: Path) -> Precision:
    return read_versioned(path, FORMAT_VERSION, _precision)


class Choices:
    def __init__(
        self, store: Store, model: ModelIdentity, protocol: Protocol, how: Adaptation, stores: bool
    ) -> None:
        self._store, self._stores = store, stores
        self._model, self._protocol, self._how = model, protocol, how

    def _kept(
        self,
        folder: str,
        about: tuple[object, ...],
        decide: Callable[[], dict[str, object]],
        read: Callable[[Mapping[str, Any]], _Choice],
    ) -> _Choice:
        path = self._store.folder / folder / f"{fingerprint(stored_form(about))}.json"
        if not path.exists():
            if not self._stores:
                return read(decide())
            # Processes that start together would each measure, and timings can differ.
            with locked(path.with_suffix(".lock")):
                decided = {} if path.exists() else decide()
                if not path.exists():  # Without locks, another may have decided meanwhile.
                    stored = {"format_version": FORMAT_VERSION, **decided}
                    write_atomically(path, json.dumps(stored) + "\n")
        return read_versioned(path, FORMAT_VERSION, read)

    def precision(self, measure: Callable[[], Precision]) -> Precision:
        setting = self._model, self._protocol

        def decide() -> dict[str, object]:
            jobs = (record.job for record in self._store.records())
            earlier = {job.precision for job in jobs if (job.model, job.protocol) == setting}
            if earlier:
                name = "fp32" if "fp32" in earlier else "bf16"
                return {"precision": name, "reason": "as this folder's earlier jobs"}
            return dict(zip(("precision", "reason"), measure(), strict=True))

        about = *setting, self._how.method, self._how.values
        return self._kept("precision", about, decide, _precision)

    def kernels(self, measure: Callable[[], str]) -> str:
        """Machines that share a folder each have their own."""
        about = self._model, machine_kind(), version("torch")
        return self._kept(
            "kernels", about, lambda: {"name": measure()}, lambda kept: str(kept["name"])
        )

    def equal_lengths(self, measure: Callable[[], bool]) -> bool:
        """Whether padding changes the scores, which is up to the model's code too."""
        about = (
            self._model,
            self._protocol.max_length,
            self._how.label_words,
            version("transformers"),
        )
        return self._kept(
            "padding", about, lambda: {"matters": measure()}, lambda kept: bool(kept["matters"])
        )
