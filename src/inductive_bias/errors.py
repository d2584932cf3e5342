"""The errors that reach users as a message, not a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the cause and the fix. Exit status 2."""


class OperationError(RuntimeError):
    """Good input, but the work failed, as an upload can. Exit status 1."""


def unknown_name(kind: str, name: str, choices: Iterable[str]) -> InputError:
    known = list(choices)
    nearest = get_close_matches(name, known, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return InputError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(known)}.")
