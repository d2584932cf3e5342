"""A command's settings, with the options of every registered method and probe among them."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from inspect import Parameter
from typing import TypeVar

from inductive_bias.errors import InputError, unknown_name
from inductive_bias.records import Adaptation
from inductive_bias.settings import ModelSettings, Option, ProbeSettings
from inductive_bias.trainers.methods import METHODS, adaptation_of
from inductive_bias.trainers.probes import PROBES, probe_of

_Settings = TypeVar("_Settings", bound=ModelSettings)
_Function = TypeVar("_Function", bound=Callable[..., object])


def options_of(kind: type[ModelSettings]) -> dict[str, Option]:
    """Every setting that the command takes, by name."""
    found = dict(kind.declared())
    for name, registry, takes_options in (
        ("method", METHODS, kind.TAKES_METHOD_OPTIONS),
        ("probe", PROBES, kind.TAKES_PROBE_OPTIONS),
    ):
        if name in found:
            found[name] = replace(found[name], choices=tuple(registry))
        for taken in sorted(found.keys() & registry.options.keys()):
            raise InputError(f"A {name} has the option {taken!r}, which is taken. Rename it.")
        found |= registry.options if takes_options else {}
    return found


def parse_settings(kind: type[_Settings], given: Mapping[str, object]) -> _Settings:
    """Refuses whatever would have no effect, before any model is loaded."""
    known, own = options_of(kind), kind.declared()
    for name in given:
        if name not in known:
            raise unknown_name("setting", name, known)
    given = {**given, **kind.implied_by(given)}
    fields = {name: value for name, value in given.items() if name in own}
    options = {n: value for n, value in given.items() if n not in own and value is not None}
    settings = kind(**fields, options=options)  # type: ignore[arg-type]
    adaptation = adaptation_of(settings)
    probe = probe_of(settings, adaptation)
    if isinstance(settings, ProbeSettings):
        if probe.adaptation is None and adaptation != Adaptation():
            raise InputError(f"--method has no effect on the probe {probe.kind}. Leave it out.")
        if settings.by_layer and (probe.layer is None or "layer" in options):
            raise InputError(
                "--by-layer goes with a frozen probe, such as linear, and without --layer."
            )
    return settings


def takes(kind: type[ModelSettings]) -> Callable[[_Function], _Function]:
    """Spell out a function's `**settings`, for `help` and for a notebook's completion."""

    def spelled_out(function: _Function) -> _Function:
        signature = inspect.signature(function)
        *own, rest = signature.parameters.values()
        settings = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=o.default, annotation=o.annotation)
            for name, o in options_of(kind).items()
            if name not in signature.parameters
        ]
        vars(function)["__signature__"] = signature.replace(parameters=[*own, *settings, rest])
        return function

    return spelled_out
