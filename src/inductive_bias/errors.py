"""The errors that reach users as a message, not a traceback."""

import json
import re
import shlex
from collections.abc import Iterable
from contextlib import suppress
from contextvars import ContextVar
from difflib import get_close_matches

on_command_line = ContextVar("on_command_line", default=False)

_FLAG = re.compile(
    r"""`(?P<whole>--[^`]*)`  # a flag with its values, quoted for a shell
    |`[^`]*`|(?<!\w)'[^']*'(?!\w)|"[^"]*"  # Commands and users' text stay as they are.
    |(?<![^\s(])--(?P<name>[a-z][a-z-]*)(?![\w/])
    (?:\ [A-Z]{3,}\b  # a placeholder
      |(?:(?<=method)|(?<=probe))\ (?!(?:has|to|and|or)\b)(?P<kind>\w+)
      |\ (?P<choice>bf16|fp32|target|spurious|class|missing|none)\b)?""",
    re.VERBOSE,
)


def _as_argument(found: re.Match[str]) -> str:
    name, values = found["name"], [v for v in (found["kind"], found["choice"]) if v]
    with suppress(ValueError):  # It is no flag with values, or a backtick in them cut it short.
        name, *values = shlex.split((found["whole"] or "")[2:])
    if not name:
        return found[0]
    name = "folders" if name == "from" else name.replace("-", "_")
    given = json.dumps(values if len(values) != 1 else values[0], ensure_ascii=False)
    return f"`{name}={given}`" if values else f"`{name}`"


class _Message(Exception):
    """It is written with the command line's flags. In Python it names the arguments."""

    def __str__(self) -> str:
        message = super().__str__()
        return message if on_command_line.get() else _FLAG.sub(_as_argument, message)


class InputError(_Message, ValueError):
    """Bad input. The message names the cause and the fix. Exit status 2."""


class OperationError(_Message, RuntimeError):
    """Good input, but the work failed, as an upload can. Exit status 1."""


def unknown_name(kind: str, name: str, choices: Iterable[str]) -> InputError:
    known = list(choices)
    nearest = get_close_matches(name, known, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return InputError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(known)}.")
