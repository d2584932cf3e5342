"""What methods and probes have in common: a name, words for it, options, and a registry."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, TypeVar

from inductive_bias.errors import InputError, unknown_name
from inductive_bias.settings import Option, flag_name


class Extension:
    name: ClassVar[str]
    """What users type, and what records hold."""
    options: ClassVar[Mapping[str, Option]] = {}
    """Each becomes a keyword of the Python functions, and a flag of the commands."""


_E = TypeVar("_E", bound=Extension)


class Registry(dict[str, _E]):
    def __init__(self, kind: str, built_in: Iterable[type[_E]]) -> None:
        super().__init__({entry.name: entry() for entry in built_in})
        self._kind = kind

    def register(self, entry: type[_E]) -> type[_E]:
        if not entry.name.isidentifier():
            raise InputError(
                f"Name the {self._kind} with letters, digits and _, not {entry.name!r}."
            )
        known = type(self.get(entry.name, entry()))
        # Running a notebook's cell again defines the same class anew.
        if (known.__module__, known.__qualname__) != (entry.__module__, entry.__qualname__):
            raise InputError(
                f"There is already a {self._kind} {entry.name!r}. Choose another name."
            )
        self[entry.name] = entry()
        return entry

    def __missing__(self, name: str) -> _E:
        if (entry := self.get(name.replace("-", "_"))) is None:
            raise unknown_name(self._kind, name, self)
        return entry

    @property
    def options(self) -> dict[str, Option]:
        return {name: option for entry in self.values() for name, option in entry.options.items()}

    def job_fields(
        self, chosen: _E, given: Mapping[str, object], own_fields: Iterable[str]
    ) -> dict[str, Any]:
        """Its options, for an `Adaptation` or a `Probe`. One that is only for others is refused."""
        for name in sorted(given.keys() & self.options.keys() - chosen.options.keys()):
            owners = [f"--{self._kind} {key}" for key in self if name in self[key].options]
            raise InputError(f"{flag_name(name)} has an effect only with {' or '.join(owners)}.")
        values = {
            name: option.check(name, value)
            for name, option in chosen.options.items()
            if (value := given.get(name, option.default)) is not None
        }
        own = {name: values.pop(name) for name in own_fields if name in values}
        return {**own, "options": tuple(sorted(values.items()))}
