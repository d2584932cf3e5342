"""One setting: its type, its limits and its help, for the Python API and the command line alike."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import ClassVar, TypedDict, TypeVar, Unpack

from inductive_bias.errors import InputError, unknown_name
from inductive_bias.records.jobs import OptionValue, Scalar

_T = TypeVar("_T")


def flag_name(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True)
class Option:
    kind: type[Scalar]
    help: str
    default: OptionValue | None = None
    many: bool = False
    choices: tuple[str, ...] = ()
    minimum: float = -math.inf
    maximum: float = math.inf
    metavar: str | None = None
    path: bool = False
    or_auto: bool = False
    """A number may also be "auto"."""

    @property
    def annotation(self) -> str:
        """The type of what `check` accepts."""
        one = f"Literal{list(self.choices)}" if self.choices else self.kind.__name__
        one += " | PathLike[str]" * self.path + " | Literal['auto']" * self.or_auto
        return one + f" | Iterable[{one}]" * self.many + " | None" * (self.default is None)

    def check(self, name: str, value: object) -> OptionValue:
        """The value in its one spelling, so that equal settings give equal keys."""
        if not self.many:
            return self._check_one(name, value)
        several = isinstance(value, Iterable) and not isinstance(value, str)
        values = list(value) if several else [value]  # type: ignore[call-overload]
        if not values:
            raise InputError(f"{flag_name(name)} needs at least one value.")
        return tuple(dict.fromkeys(self._check_one(name, each) for each in values))

    def _check_one(self, name: str, given: object) -> Scalar:
        kind, flag = self.kind, flag_name(name)
        if self.or_auto and isinstance(given, str):
            if given == "auto":
                return given
            if not given.isdecimal():
                raise InputError(f"{flag} takes a whole number or auto, not {given!r}.")
            given = int(given)
        if isinstance(given, os.PathLike):
            given = os.fspath(given)
        accepted = Integral if kind is int else Real if kind is float else kind
        if not isinstance(given, accepted) or (isinstance(given, bool) and kind is not bool):
            raise InputError(f"{flag} takes values of type {kind.__name__}, not {given!r}.")
        value: Scalar = kind(given)  # type: ignore[arg-type]
        if isinstance(value, bool):
            return value
        if isinstance(value, str):
            if self.choices and (value := value.replace("-", "_")) not in self.choices:
                raise unknown_name(name, value, self.choices)
            # Not `Path`, which would rewrite a Hub id on Windows.
            return os.path.expanduser(value) if self.path else value  # noqa: PTH111
        low, high = self.minimum, self.maximum
        if not (math.isfinite(value) and low <= value <= high):
            allowed = f"at least {low}" if high == math.inf else f"from {low} to {high}"
            raise InputError(f"{flag} must be a finite number {allowed}, not {value}.")
        return value + 0  # -0.0 and 0.0 are one rate, so they must be one key


class _Rules(TypedDict, total=False):
    many: bool
    choices: tuple[str, ...]
    minimum: float
    maximum: float
    metavar: str
    path: bool
    or_auto: bool


def option(default: _T, kind: type[Scalar], help: str, **rules: Unpack[_Rules]) -> _T:
    """A field of a `Settings` class."""
    declared = Option(kind, help, default, **rules)  # type: ignore[arg-type]
    return field(default=default, metadata={"option": declared})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Checks every field that was made by `option`."""

    WITHOUT_EFFECT: ClassVar[tuple[str, ...]] = ()
    """Inherited fields that this command does not take."""

    @classmethod
    def declared(cls) -> Mapping[str, Option]:
        return {
            spec.name: spec.metadata["option"]
            for spec in fields(cls)
            if "option" in spec.metadata and spec.name not in cls.WITHOUT_EFFECT
        }

    @classmethod
    def implied_by(cls, given: Mapping[str, object]) -> Mapping[str, object]:
        """Settings that others among `given` decide."""
        return {}

    def __post_init__(self) -> None:
        defaults = {spec.name: spec.default for spec in fields(self)}
        for name, declared in self.declared().items():
            if (value := getattr(self, name)) is not None or defaults[name] is not None:
                object.__setattr__(self, name, declared.check(name, value))
