"""The pages of the manual, and the commands on them."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)
_AFTER_THE_PROGRAM = re.compile(r"(?:^(?:\S+[/\\])?ib| -m inductive_bias) (.*)")


def prose(text):
    return _BLOCK.sub("", text)


def shell_lines(text):
    """Each command of the shell blocks, without its comment."""
    blocks = [code for language, code in _BLOCK.findall(text) if language in ("sh", "bat", "")]
    lines = "".join(blocks).replace("\\\n", "").splitlines()
    parts = (part for line in lines for part in re.split(r"&&|;", re.sub(r"(^|\s)#.*", "", line)))
    return [part.strip() for part in parts if part.strip()]


def code_spans(text):
    return re.findall(r"`([^`\n]+)`", prose(text))


def ib_arguments(command):
    """The words that `ib` gets, or None where the command is another program's."""
    found = _AFTER_THE_PROGRAM.search(command)
    return found and [word for word in shlex.split(found[1]) if word != "..."]


def on_every_page(find):
    """What `find` gives for the pages' texts, each once."""
    return sorted({found for page in PAGES for found in find(page.read_text("utf-8"))})
