"""The one way that commands write: replace only what they wrote, and nobody has changed since."""

import json
import logging
import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from inductive_bias.errors import InputError, OperationError
from inductive_bias.files import (
    check_writable,
    file_sha256,
    locked,
    partial_name,
    read_versioned,
    write_atomically,
)
from inductive_bias.text import plain

FORMAT_VERSION = 1
LEDGER = ".inductive-bias/written.json"
"""The SHA-256 of each file, as it was written."""
KEPT_FOLDER = "previous"
_LOCK = ".inductive-bias/lock"
_OPENING_BYTES = 4096


def opens_with(path: Path, mark: bytes) -> bool:
    """Whether `mark` is among the first lines of the file."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return mark in file.read(_OPENING_BYTES)


def _files(folder: Path, patterns: Iterable[str]) -> set[str]:
    found = (path for pattern in patterns for path in folder.glob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix() for path in found}


def _read_ledger(folder: Path) -> dict[str, str]:
    if not (path := folder / LEDGER).exists():
        return {}
    return read_versioned(path, FORMAT_VERSION, lambda stored: dict(stored["files"]))


def _arrivals(staged: Path, place: Path) -> Iterator[tuple[Path, Path]]:
    """A new folder arrives in one move, so that nobody sees half of it."""
    if staged.is_dir() and place.is_dir():
        for part in sorted(staged.iterdir()):
            yield from _arrivals(part, place / part.name)
    else:
        yield staged, place


def _move_all(moves: Iterable[tuple[Path, Path]]) -> None:
    done = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(source, target)
            done.append((target, source))
    except BaseException:
        for back in reversed(done):
            shutil.move(*back)
        raise


@dataclass(frozen=True)
class Output:
    """The files of one command in a folder. `check` goes before the work, and `writing` after."""

    folder: Path
    names: Sequence[str] = ()
    """What it may write, as far as that is known before the work."""
    patterns: Sequence[str] = ()
    """Its earlier files among these go too, or they would pass for the new run's."""
    looks_ours: Callable[[Path], bool] = lambda _: False
    """Knows the files of releases with no ledger. Those may have been edited, so they are kept."""
    merged: Collection[str] = ()
    """People may edit these: the new content carries their parts over, and a copy is kept."""
    keeps_old: bool = False
    """Its earlier files move to `KEPT_FOLDER` even where they are unchanged."""

    def check(self) -> None:
        for place in sorted({Path(name).parent for name in ("", *self.names)}):
            check_writable(self.folder / place)
        with locked(self.folder / _LOCK) if (self.folder / LEDGER).exists() else nullcontext():
            self._outgoing(self.names, _read_ledger(self.folder))

    def written(self) -> set[str]:
        """Its files that are in the folder, changed or not."""
        return self._present(self.names) & _read_ledger(self.folder).keys()

    def _present(self, names: Iterable[str]) -> set[str]:
        named = {name for name in names if os.path.lexists(self.folder / name)}
        return named | _files(self.folder, self.patterns)

    def _outgoing(self, names: Collection[str], ledger: Mapping[str, str]) -> dict[str, bool]:
        """The files that must make way, each with whether it is safe to delete."""
        present = self._present(names)
        has_no_ledger, found = not present & ledger.keys(), {}
        for name in sorted(present):
            path = self.folder / name
            is_file = path.is_file() and not path.is_symlink()
            if is_file and ledger.get(name) == file_sha256(path):
                found[name] = True
            elif is_file and (name in self.merged or (has_no_ledger and self.looks_ours(path))):
                found[name] = False
            elif name in ledger or name in names:
                why = "was changed after it was" if name in ledger else "exists, and was not"
                raise InputError(
                    f"{plain(path)} {why} written by this command, which would replace it. "
                    "Move or delete it, or write into another folder."
                )
        return found

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yields an empty folder. All that is put there replaces the old files, or nothing does."""
        scratch = self.folder / partial_name()
        try:
            (scratch / "new").mkdir(parents=True)
            yield scratch / "new"
            with locked(self.folder / _LOCK):
                self._swap(scratch / "new", scratch / "old")
        except OSError as error:
            raise OperationError(
                f"Cannot write into {self.folder} ({error.strerror or error}), so nothing there "
                "was replaced. Free some space, or name another folder, and run again."
            ) from error
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def write(self, files: Mapping[str, str | bytes]) -> None:
        with self.writing() as staged:
            for name, content in files.items():
                write_atomically(staged / name, content)

    def _swap(self, new: Path, old: Path) -> None:
        folder, earlier = self.folder, _read_ledger(self.folder)
        digests = {name: file_sha256(new / name) for name in _files(new, ["**/*"])}
        outgoing = self._outgoing({*self.names, *digests}, earlier)
        kept = [
            name
            for name, is_safe in outgoing.items()
            if self.keeps_old or (not is_safe and file_sha256(folder / name) != digests.get(name))
        ]
        shelves = (folder / (KEPT_FOLDER + f"-{number}" * (number > 1)) for number in count(1))
        shelf = next(place for place in shelves if not os.path.lexists(place))
        files = {name: held for name, held in earlier.items() if name not in outgoing}
        ledger = {"format_version": FORMAT_VERSION, "files": files | digests}
        write_atomically(new / LEDGER, json.dumps(ledger, indent=1, sort_keys=True) + "\n")
        # Every old file leaves before a new one comes, so that not even a kill mixes the two.
        leaving = [*outgoing, *_files(folder, [LEDGER])]
        departures = [(folder / name, (shelf if name in kept else old) / name) for name in leaving]
        _move_all([*departures, *_arrivals(new, folder)])
        if kept:
            logging.getLogger(__name__).warning(
                "What an earlier run wrote is kept in %s. Delete it if you do not need it.", shelf
            )
