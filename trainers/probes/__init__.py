"""The probes. Naming, checking and describing one never imports torch."""

from dataclasses import replace

from inductive_bias.records import Adaptation, Probe
from inductive_bias.records.jobs import PROBE_FIELDS
from inductive_bias.settings import ModelSettings
from inductive_bias.trainers.probes.base import ProbeKind
from inductive_bias.trainers.probes.frozen import Linear, Mlp
from inductive_bias.trainers.probes.trained import Finetuned, OnePass
from inductive_bias.trainers.registry import Registry

PROBES = Registry[ProbeKind]("probe", [Finetuned, OnePass, Linear, Mlp])


def register_probe(probe: type[ProbeKind]) -> type[ProbeKind]:
    """A class decorator, after which `probe=` and `--probe` take the class's `name`."""
    return PROBES.register(probe)


def probe_of(settings: ModelSettings, adaptation: Adaptation) -> Probe:
    """As the user named it. `ProbeKind.fit_to` settles what depends on the model."""
    kind = PROBES[settings.probe_kind]
    options = PROBES.job_fields(kind, settings.options, PROBE_FIELDS)
    # A probe runs its own loop, so a run's trainer and label are nothing to it.
    method = replace(adaptation, trainer=None, label=None) if kind.follows_method else None
    return Probe(kind.name, adaptation=method, **options)


def kind_of(probe: Probe) -> ProbeKind:
    """Also for stored results whose probe is not registered here, which it can only describe."""
    return PROBES.get(probe.kind) or ProbeKind()
