"""The adaptation methods. Naming, checking and describing one never imports torch."""

from inductive_bias.records import Adaptation
from inductive_bias.records.jobs import ADAPTATION_FIELDS
from inductive_bias.settings import ModelSettings, RunSettings
from inductive_bias.trainers.methods.base import Full, Method
from inductive_bias.trainers.methods.freezing import Head, TopLayers
from inductive_bias.trainers.methods.lora import Lora
from inductive_bias.trainers.methods.text_to_text import TextToText
from inductive_bias.trainers.registry import Registry

METHODS = Registry[Method]("method", [Full, Lora, TopLayers, Head, TextToText])


def register_method(method: type[Method]) -> type[Method]:
    """A class decorator, after which `method=` and `--method` take the class's `name`."""
    return METHODS.register(method)


def adaptation_of(settings: ModelSettings) -> Adaptation:
    method = METHODS[settings.method]
    label = settings.name if isinstance(settings, RunSettings) else None
    options = METHODS.job_fields(method, settings.options, ADAPTATION_FIELDS)
    adaptation = Adaptation(method.name, label=label, **options)
    method.check(adaptation.values, settings)
    return adaptation


def describe_method(adaptation: Adaptation) -> str:
    """Also for stored results whose method is not registered here."""
    words = (METHODS.get(adaptation.method) or Method()).describe(adaptation)
    words += f" with {adaptation.trainer}" if adaptation.trainer else ""
    return f"{adaptation.label}: {words}" if adaptation.label else words
