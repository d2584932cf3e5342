"""Whole writes, versioned reads, digests, and locks between processes."""

import errno
import hashlib
import json
import os
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from inductive_bias.errors import InputError

# What NFS and Lustre answer when they are mounted without locks.
_NO_LOCKS = (errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP)

_T = TypeVar("_T")


def partial_name() -> str:
    return f".{uuid.uuid4().hex}.partial"


def write_atomically(path: Path, content: str | bytes) -> None:
    """It replaces whatever is there. Where that may be a user's, stage it in `outputs.Output`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(partial_name())
    try:
        with partial.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def read_versioned(path: Path, latest: int, parse: Callable[[dict[str, Any]], _T]) -> _T:
    """For a JSON file that a command can do without, so that deleting it is a cure."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format_version"] <= latest:
            return parse(stored)
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged. Delete it, and run again.") from error
    raise InputError(f"{path} was written by a later release. Upgrade inductive-bias.")


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_writable(folder: str | Path) -> None:
    """It creates nothing, so a command that fails later leaves no empty folder."""
    whole = Path(folder).absolute()
    nearest = next(place for place in (whole, *whole.parents) if os.path.lexists(place))
    if not nearest.is_dir():
        raise InputError(f"Cannot write into {folder}: a file is in the way. Name another folder.")
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(
            f"Cannot write into {folder} ({error.strerror}). Name a writable folder."
        ) from error


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[bool]:
    """Whether to go ahead: false only without `wait`, while another process holds the lock.

    The system drops a lock when its holder dies. Where it has no locks, all go ahead.
    """
    from filelock import FileLock, Timeout

    path.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        is_free = True
        try:
            stack.enter_context(FileLock(path).acquire(blocking=wait))
        except Timeout:
            is_free = False
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
        yield is_free
