"""GloVe and word2vec text files: a word and its numbers on each line, with or without a header."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

from inductive_bias.datasets_scripts.tables.compression import DAMAGED, ZIP, unpacking
from inductive_bias.errors import InputError
from inductive_bias.trainers.models.sources import first_line

GLOVE_REPO, GLOVE_ARCHIVE, GLOVE_MEMBER = "stanfordnlp/glove", "glove.6B.zip", "glove.6B.300d.txt"
# Not `str.split`: real vocabularies have words with no-break spaces and the like in them.
_GAP = re.compile(r"[ \t]+")
_HEADER = re.compile(r"(\d+)[ \t]+(\d+)")
_CHUNK_LINES = 4096
_LINES_FOR_WIDTH = 100
_FORMAT = (
    "Expected a GloVe or word2vec text file in UTF-8: a word and then its numbers on each line, "
    "separated by spaces. Convert a binary word2vec file to text first."
)

Line = tuple[int, str]


class WordVectors(NamedTuple):
    words: list[str]
    vectors: NDArray[np.float32]
    """Words by dimensions."""


def load_word_vectors(path: str | Path | None = None) -> WordVectors:
    """Read `path`, or Stanford's 300-dimensional GloVe vectors when there is none.

    The file may be compressed. Name a file inside a zip archive as `archive.zip/file.txt`. Of a
    word that is listed twice, the first vector stands.
    """
    file = _fetch_glove() if path is None else Path(path).expanduser()
    try:
        with _open_text(file) as text:
            stripped = enumerate((line.strip(" \t\n") for line in text), start=1)
            return _parse((number, line) for number, line in stripped if line)
    except InputError as error:
        raise InputError(f"Cannot read the word vectors in {file}: {error}") from None
    except DAMAGED as error:
        cause = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise InputError(
            f"Cannot read the word vectors in {file}: {cause}. "
            "Pass a complete GloVe or word2vec text file with --vectors FILE."
        ) from None


def _fetch_glove() -> Path:
    try:
        return Path(hf_hub_download(GLOVE_REPO, GLOVE_ARCHIVE))
    # The client raises its own errors, its HTTP library's and the system's, with no common base.
    except Exception as error:
        cause = first_line(error)
        raise InputError(
            f"Cannot fetch Stanford's GloVe vectors ({GLOVE_ARCHIVE} in {GLOVE_REPO} on the "
            "Hugging Face Hub). Download them from https://nlp.stanford.edu/projects/glove/, or "
            f"take any GloVe or word2vec text file, and pass --vectors FILE. The cause: {cause}"
        ) from error


@contextmanager
def _open_text(path: Path) -> Iterator[io.TextIOWrapper]:
    file = path if path.exists() else next((p for p in path.parents if p.is_file()), path)

    def member(names: list[str]) -> str:
        usual = names[0] if len(names) == 1 else GLOVE_MEMBER
        chosen = usual if file == path else path.relative_to(file).as_posix()
        if chosen not in names:
            raise InputError(f"choose one of its files, as in archive.zip/FILE: {names!r:.400}.")
        return chosen

    with file.open("rb") as raw:
        if file != path and not raw.peek(4).startswith(ZIP):
            raise InputError(f"{file} is not a zip archive.")
        # word2vec cuts long words at a byte, which may be inside a character.
        yield io.TextIOWrapper(unpacking(raw, member), "utf-8-sig", errors="replace")


def _parse(lines: Iterator[Line]) -> WordVectors:
    first = list(islice(lines, _LINES_FOR_WIDTH))
    header = _HEADER.fullmatch(first[0][1]) if first else None
    body = first[1:] if header else first
    if not body:
        raise InputError(f"it holds no vectors. {_FORMAT}")
    width = Counter(_trailing_numbers(line) for _, line in body).most_common(1)[0][0]
    if width == 0:
        raise InputError(f"line {body[0][0]} is {body[0][1][:40]!r}. {_FORMAT}")
    if header and int(header[2]) != width:
        raise InputError(f"its header says {header[2]} dimensions, but its lines have {width}.")

    remaining = chain(body, lines)
    batches = iter(lambda: list(islice(remaining, _CHUNK_LINES)), [])
    chunks = [_parse_chunk(batch, width) for batch in batches]
    words = [word for chunk in chunks for word in chunk.words]
    if header and int(header[1]) != len(words):
        raise InputError(
            f"its header says {header[1]} words, but it has {len(words)}. If it was shortened on "
            "purpose, remove the header line. If not, download it again."
        )
    first_rows: dict[str, int] = {}
    for row, word in enumerate(words):
        first_rows.setdefault(word, row)
    vectors = np.concatenate([chunk.vectors for chunk in chunks])
    chunks.clear()
    if len(first_rows) < len(words):
        vectors = vectors[list(first_rows.values())]
    return WordVectors(list(first_rows), vectors)


def _parse_chunk(chunk: list[Line], width: int) -> WordVectors:
    with suppress(ValueError):
        words, numbers = zip(*(_GAP.split(line, maxsplit=1) for _, line in chunk), strict=True)
        fields = pc.ascii_split_whitespace(pa.array(numbers, pa.string()))
        values = fields.flatten().cast(pa.float64()).to_numpy()
        complete = (fields.value_lengths().to_numpy() == width).all()
        if complete and np.abs(values).max() <= np.finfo(np.float32).max:
            return WordVectors(list(words), values.astype(np.float32).reshape(-1, width))
    # A word has a space in it, or a line is broken: go through this chunk line by line.
    parsed = [_parse_line(number, line, width) for number, line in chunk]
    return WordVectors([word for word, _ in parsed], np.stack([vector for _, vector in parsed]))


def _parse_line(number: int, line: str, width: int) -> tuple[str, NDArray[np.float32]]:
    fields = _GAP.split(line)
    found = _trailing_numbers(line)
    # "route 66" is a word with a space, but "route 0.66" is a word with a number too many.
    if found < width or (found > width and not fields[-width - 1].isdigit()):
        raise InputError(
            f"line {number} ({line[:40]!r}) ends in {found} numbers, and the others in {width}. "
            f"Fix or remove it. {_FORMAT}"
        )
    with np.errstate(over="ignore"):
        vector = np.array([float(field) for field in fields[-width:]], dtype=np.float32)
    if not np.isfinite(vector).all():
        raise InputError(f"line {number} ({line[:40]!r}) holds NaN or infinity. Fix or remove it.")
    return " ".join(fields[:-width]), vector


def _trailing_numbers(line: str) -> int:
    """The first field is the word, even when it is a number."""
    fields = _GAP.split(line)[1:]
    for count, field in enumerate(reversed(fields)):
        try:
            float(field)
        except ValueError:
            return count
    return len(fields)
