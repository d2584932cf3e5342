"""Commands that a message tells its reader to type."""

import re
import shlex
import sys
from collections.abc import Iterable


def shell_word(word: str) -> str:
    """Quoted for this system's shell. cmd.exe takes single quotes as letters."""
    if sys.platform != "win32":
        return shlex.quote(word)
    if re.fullmatch(r"[\w@+=:./\\-]+", word):
        return word
    # A program's own parser halves the backslashes before a quote, and reads "" as a quote.
    # cmd.exe expands %NAME% even inside quotes, so each % stands outside them, escaped.
    parts = (re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", part) for part in word.split("%"))
    return "^%".join(f'"{part}"' if part or not word else "" for part in parts)


def shell_command(words: Iterable[str]) -> str:
    return " ".join(map(shell_word, words))
