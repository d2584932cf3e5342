"""`python:FILE.py:FUNCTION`: the user's own test of a row."""

import runpy
from collections.abc import Callable
from pathlib import Path
from typing import Self

from inductive_bias.auditing.cues.base import Cue, Spec, quoted
from inductive_bias.datasets_scripts.tables.examples import Examples, Mask, mask_of
from inductive_bias.errors import InputError

ShortcutFunction = Callable[..., object]
"""Takes a row's text, or its two texts, and says whether the row has the shortcut."""


def load_object(argument: str) -> object:
    """What `FILE.py:NAME` names."""
    file, _, name = argument.rpartition(":")
    path = Path(file).expanduser()
    if not path.is_file():
        raise InputError(f"No Python file {file!r}. Write it as python:FILE.py:FUNCTION.")
    try:
        found = runpy.run_path(str(path)).get(name)
    except Exception as error:
        raise InputError(f"{file} failed to run: {error!r}.") from error
    if found is None:
        raise InputError(f"{file} defines no function {name!r}.")
    return found


class Function(Cue):
    FORMS = ("python:FILE.py:FUNCTION",)

    def __init__(self, spec: Spec, function: ShortcutFunction) -> None:
        super().__init__(spec, f"the cue {quoted(spec.name.rpartition(':')[2])}")
        self._function = function

    @classmethod
    def of(cls, function: ShortcutFunction) -> Self:
        name = f"python:{getattr(function, '__name__', 'function')}"
        return cls(Spec(name, None, name), function)

    @classmethod
    def parse(cls, spec: Spec) -> Self | None:
        if (argument := spec.argument("python")) is None or spec.side is not None:
            return None
        if not callable(function := load_object(argument)):
            raise InputError(f"{argument} is no function.")
        return cls(spec, function)

    def _test(self, *texts: str) -> bool:
        try:
            return bool(self._function(*texts))
        except Exception as error:
            raise InputError(
                f"The shortcut {self.name} failed on {texts[0][:60]!r}: {error!r}. It gets one "
                "argument for each text column, and must return true or false."
            ) from error

    def rows(self, examples: Examples) -> Mask:
        return mask_of(map(self._test, *examples.texts))
