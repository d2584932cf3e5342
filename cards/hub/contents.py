"""What a repo should hold, and the changes that bring one there."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from typing import Literal

from inductive_bias.cards.hub.card_text import BEGIN, merge_cards
from inductive_bias.files import write_atomically
from inductive_bias.outputs import Output

README = "README.md"
Content = bytes | Path


@dataclass(frozen=True)
class Repo:
    repo_id: str
    repo_type: Literal["model", "dataset", "space"]
    card: str | None
    """`None` leaves the card alone."""
    files: Mapping[str, Content] = field(default_factory=dict)
    replaces: tuple[str, ...] = ()
    """Patterns of files from earlier pushes. They go once neither `files` nor the card has them."""
    join: Callable[[str, bytes, bytes], bytes] | None = None
    """From a file's name, what the repo holds and what is pushed, to what it should hold."""
    offered: Mapping[str, bytes] = field(default_factory=dict)
    """Files that the Hub validates and may refuse, which must not hold back the others."""

    @property
    def path(self) -> str:
        prefix = "" if self.repo_type == "model" else f"{self.repo_type}s/"
        return prefix + self.repo_id


@dataclass(frozen=True)
class Pushed:
    location: str
    """The repo's address, or its folder in a dry run."""
    changed_files: int

    def to_dict(self) -> dict[str, str | int]:
        return dict(vars(self))


def as_bytes(content: Content) -> bytes:
    return content if isinstance(content, bytes) else content.read_bytes()


def changes_to(
    repo: Repo,
    held: Iterable[str],
    is_same: Callable[[str, Content], bool],
    read: Callable[[str], bytes],
) -> dict[str, Content | None]:
    """`None` deletes. The order is new files, the card that names them, and then old files."""
    names, wanted = set(held), dict(repo.files)

    def differs(name: str, content: Content) -> bool:
        return name not in names or not is_same(name, content)

    for name, content in wanted.items():
        if repo.join and name in names and differs(name, content):
            wanted[name] = repo.join(name, read(name), as_bytes(content))
    card = repo.card or ""
    if card:
        if README in names and differs(README, card.encode()):
            card = merge_cards(read(README), card, repo.path)
        wanted[README] = card.encode()
    wanted |= repo.offered
    unused = (name for name in sorted(names) if name not in wanted and name not in card)
    outdated = (name for name in unused if any(fnmatch(name, glob) for glob in repo.replaces))
    written = {name: content for name, content in wanted.items() if differs(name, content)}
    return {**written, **dict.fromkeys(outdated)}


@dataclass(frozen=True)
class DryRunFolder:
    """Takes pushes as the Hub does, with a folder for each repo."""

    root: Path

    def _output(self, repo: Repo, names: Iterable[str]) -> Output:
        place = f"{repo.repo_type}s/{repo.repo_id}"
        card = self.root / place / README
        is_ours = card.is_file() and BEGIN.encode() in card.read_bytes()
        merged = [f"{place}/{README}"] * is_ours
        return Output(
            self.root, [f"{place}/{name}" for name in names], (), lambda _: is_ours, merged
        )

    def open(self, repo: Repo) -> None:
        self._output(repo, [README]).check()

    def push(self, repo: Repo) -> Pushed:
        place = f"{repo.repo_type}s/{repo.repo_id}"
        folder = self.root / place
        held = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())

        def read(name: str) -> bytes:
            return (folder / name).read_bytes()

        changes = changes_to(repo, held, lambda name, new: read(name) == as_bytes(new), read)
        with self._output(repo, changes).writing() as staged:
            for name, content in changes.items():
                if content is not None:
                    write_atomically(staged / place / name, as_bytes(content))
        return Pushed(str(folder), len(changes))
