"""`--precision auto` is decided once for a model and protocol in a folder, and then kept."""

import json
from collections.abc import Callable
from pathlib import Path

from inductive_bias.files import locked, read_versioned, write_atomically
from inductive_bias.records import Adaptation, ModelIdentity, Protocol, fingerprint, stored_form
from inductive_bias.records.store import Store
from inductive_bias.trainers.precision import Precision

FORMAT_VERSION = 1


def read_precision(path: Path) -> Precision:
    return read_versioned(
        path, FORMAT_VERSION, lambda stored: Precision(stored["precision"], stored["reason"])
    )


def kept_precision(
    store: Store,
    model: ModelIdentity,
    protocol: Protocol,
    adaptation: Adaptation,
    measure: Callable[[], Precision],
    *,
    stores: bool,
) -> Precision:
    name = fingerprint(stored_form((model, protocol, adaptation.method, adaptation.values)))
    path = store.folder / "precision" / f"{name}.json"

    def decide() -> Precision:
        if path.exists():
            return read_precision(path)
        jobs = (record.job for record in store.records())
        earlier = {job.precision for job in jobs if (job.model, job.protocol) == (model, protocol)}
        if not earlier:
            return measure()
        return Precision("fp32" if "fp32" in earlier else "bf16", "as this folder's earlier jobs")

    if not stores or path.exists():
        return decide()
    # Processes that start together would each measure, and timings can differ.
    with locked(path.with_suffix(".lock")):
        chosen = decide()
        if not path.exists():  # Without locks, another may have decided meanwhile.
            stored = {
                "format_version": FORMAT_VERSION,
                "precision": chosen.name,
                "reason": chosen.reason,
            }
            write_atomically(path, json.dumps(stored) + "\n")
    return read_precision(path)
