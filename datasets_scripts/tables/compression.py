"""Compressed files, as streams. The format is told by its first bytes."""

import bz2
import errno
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from typing import IO, cast

ZIP = b"PK\x03\x04"
DAMAGED = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)
"""What reading a damaged or unsupported file raises."""


def _with_arrow(codec: str, file: IO[bytes]) -> object:
    import pyarrow

    return io.BufferedReader(pyarrow.input_stream(file, codec))


_FORMATS: dict[bytes, Callable[[IO[bytes]], object]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd": partial(_with_arrow, "zstd"),
    rb"\x04\x22\x4d\x18": partial(_with_arrow, "lz4"),
}


def unpacking(file: io.BufferedReader, choose: Callable[[list[str]], str | None]) -> IO[bytes]:
    """A stream of what the file holds, or the file itself if it is not compressed.

    `choose` picks one of a zip archive's files, or none to leave the archive as it is.
    """
    start = file.peek(8)
    for magic, decompress in _FORMATS.items():
        if re.match(magic, start):
            return cast(IO[bytes], decompress(file))
    if not start.startswith(ZIP):
        return file
    archive = zipfile.ZipFile(file)
    # Folders and the hidden files that macOS adds are no choice.
    chosen = choose([n for n in archive.namelist() if not re.search(r"^__MACOSX|(^|/)\.|/$", n)])
    if chosen is None:
        file.seek(0)
        return file
    if archive.getinfo(chosen).flag_bits & 1:
        raise PermissionError(errno.EACCES, "it is encrypted, so unpack it first")
    return archive.open(chosen)
