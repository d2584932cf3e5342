import bz2
import gzip
import io
import lzma
import struct
import zipfile

import numpy as np
import pyarrow
import pytest
from huggingface_hub import constants

from inductive_bias.errors import InputError
from inductive_bias.trainers.models.word_vectors import load_word_vectors

WORDS = ["the", "1990", '"', "#", "café", "nan"]
VECTORS = np.array(
    [[0.5, -1, 2e-5], [1, 2, 3], [0, 0, 1], [-0.25, 4, 1], [7, 8, 9], [1, 1, 0]], np.float32
)
TEXT = 'the 0.5 -1 2e-05\n1990 1 2 3\n" 0 0 1\n# -.25 4 1\ncafé 7 8 9\nnan 1 1 0\n'


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def read(folder, content):
    path = folder / "vectors"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return load_word_vectors(path)


SAVED_AS = {
    "glove": TEXT,
    "word2vec": "6 3\n" + TEXT.replace("\n", " \n"),
    "header after a BOM": "\ufeff6 3\n" + TEXT,
    "BOM and CRLF": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "tabs": TEXT.replace(" ", "\t"),
    "blank lines": "\n" + TEXT.replace("\n", "\n\n"),
    "no final newline": TEXT.rstrip(),
    "a word twice": TEXT + "the 9 9 9\n",
    "gzip": gzip.compress(TEXT.encode()),
    "bzip2": bz2.compress(TEXT.encode()),
    "bzip2, level 1": bz2.compress(TEXT.encode(), 1),
    "zstd": pyarrow.compress(TEXT.encode(), "zstd", asbytes=True),
    "xz": lzma.compress(TEXT.encode()),
    "zip from a Mac": zipped({"v/a.txt": TEXT, "__MACOSX/v/._a.txt": "", "v/.DS_Store": ""}),
    "Stanford's zip": zipped({"glove.6B.50d.txt": "a 1 2\n", "glove.6B.300d.txt": TEXT}),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_way_of_saving_gives_the_same_vectors(tmp_path, form):
    loaded = read(tmp_path, SAVED_AS[form])
    assert loaded.words == WORDS
    np.testing.assert_array_equal(loaded.vectors, VECTORS, strict=True)


@pytest.mark.parametrize("word", [". . .", "at name@domain.com", "route 66", "a\xa0b", "\x85"])
def test_a_word_may_hold_spaces_even_on_the_first_line(tmp_path, word):
    loaded = read(tmp_path, f"{word} 4 5 6\n{TEXT}")
    assert loaded.words == [word, *WORDS]
    np.testing.assert_array_equal(loaded.vectors, np.vstack([[4, 5, 6], VECTORS]))


def test_a_long_file_keeps_words_and_vectors_together(tmp_path):
    words = [f"w {row}x" if row == 5000 else f"w{row}" for row in range(9000)]
    loaded = read(tmp_path, "".join(f"{word} {row} -1\n" for row, word in enumerate(words)))
    assert loaded.words == words
    assert loaded.vectors[:, 0].tolist() == list(range(9000))


def test_a_file_in_an_archive_can_be_named(tmp_path):
    with pytest.raises(InputError, match=r"choose one.*a\.txt.*b\.txt"):
        read(tmp_path, zipped({"a.txt": "x 1 2\n", "b.txt": TEXT}))
    assert load_word_vectors(tmp_path / "vectors" / "b.txt").words == WORDS


def marked_as_encrypted(archive):
    flags = archive.index(b"PK\x01\x02") + 8
    return archive[:flags] + b"\x01" + archive[flags + 1 :]


BROKEN = {
    "empty": ("", "no vectors"),
    "cut in a line": (TEXT + "dog 1 2", "line 7 .* 2 numbers"),
    "cut after a word": (TEXT + "dog", "line 7 .* 0 numbers"),
    "a number too many": (TEXT + "dog 0.1 2 3 4\n", "line 7 .* 4 numbers"),
    "fewer words than promised": ("9 3\n" + TEXT, "says 9 words, but it has 6"),
    "wrong width in the header": ("6 300\n" + TEXT, "300 dimensions"),
    "NaN": (TEXT + "dog 1 nan 2\n", "line 7 .* NaN"),
    "overflow": (TEXT + "dog 1 1e99 2\n", "line 7 .* infinity"),
    "UTF-16": (TEXT.encode("utf-16"), "in UTF-8"),
    "commas": (TEXT.replace(" ", ","), "separated by spaces"),
    "binary word2vec": (b"1 3\nthe " + struct.pack("3f", 0.1, -0.2, 0.3), "binary"),
    "cut gzip": (gzip.compress(TEXT.encode())[:-12], "cut short"),
    "encrypted zip": (marked_as_encrypted(zipped({"a.txt": TEXT})), "it is encrypted"),
    "cut zip": (zipped({"a.txt": TEXT})[:-30], "cut short"),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_file_is_refused_with_the_cause(tmp_path, fault):
    content, message = BROKEN[fault]
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"nowhere\.txt: No such file"):
        load_word_vectors(tmp_path / "nowhere.txt")
    with pytest.raises(InputError, match="`vectors`"):
        load_word_vectors(tmp_path)


@pytest.fixture
def offline_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    return tmp_path


def test_without_the_hub_the_message_names_the_flag(offline_cache):
    with pytest.raises(InputError, match=r"stanfordnlp/glove.*`vectors`"):
        load_word_vectors()


def test_the_default_is_the_300_dimensional_file_of_stanfords_archive(offline_cache):
    repo, commit = offline_cache / "models--stanfordnlp--glove", "0" * 40
    (repo / "snapshots" / commit).mkdir(parents=True)
    (repo / "snapshots" / commit / "glove.6B.zip").write_bytes(SAVED_AS["Stanford's zip"])
    (repo / "refs").mkdir()
    (repo / "refs" / "main").write_text(commit)
    assert load_word_vectors().words == WORDS
