"""Writes that happen whole or not at all, and locks between processes."""

import errno
import os
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from inductive_bias.errors import InputError

# What NFS and Lustre answer when they are mounted without locks.
_NO_LOCKS = (errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP)


def partial_name() -> str:
    return f".{uuid.uuid4().hex}.partial"


def write_atomically(path: Path, content: str | bytes) -> None:
    """For files named by a hash of what made them. All others go through `outputs.Output`."""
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
