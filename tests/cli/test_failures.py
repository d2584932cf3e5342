"""Each failure is one line, and leaves no partial file."""

import os
import subprocess
import sys

import pytest
from record_factory import finetune_record

from inductive_bias import OperationError, run
from inductive_bias.cli import main
from inductive_bias.records.formats import dump_record


def test_a_full_disk_while_saving_a_model(tiny_checkpoint, tmp_path):
    resource = pytest.importorskip("resource")
    model, limits = tiny_checkpoint(), resource.getrlimit(resource.RLIMIT_FSIZE)
    settings = {"pairs": "sva/lexical", "preset": "quick", "rates": 0, "epochs": 1}
    settings |= {"train_rows": 8, "probe_rows": 8, "test_rows": 2, "validation_rows": 2}
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, limits[1]))
    try:
        with pytest.raises(OperationError, match=r"^Cannot save the model .* Free some space"):
            run(model, out=tmp_path, save_models=True, **settings)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not (tmp_path / "models").exists()
    assert not list(tmp_path.rglob("*.partial"))


def test_a_closed_pipe(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    words = [sys.executable, "-m", "inductive_bias", "audit", "sample:reviews", "--counts-only"]
    done = subprocess.run(words, stdout=writer, stderr=subprocess.PIPE, text=True, cwd=tmp_path)
    os.close(writer)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("ib audit: the output's reader closed it")
    assert "BrokenPipe" not in done.stderr


WHOLE = dump_record(finetune_record("sva/lexical", 0.1))
WHOLE = WHOLE if isinstance(WHOLE, bytes) else WHOLE.encode()


@pytest.mark.parametrize("name", ["one.json", "model.jsonl"])
@pytest.mark.parametrize(
    "content",
    [
        WHOLE[:200],
        b"[1]",
        b"null",
        b"\xff\x00\xfe",
        b"[" * 100_000,
        b'{"format_version": "one"}',
        WHOLE.replace(b'"rate"', b'"gone"'),
        WHOLE.replace(b'"s_only"', b'"elsewhere"'),
    ],
    ids=range(8),
)
def test_a_malformed_results_file(tmp_path, capsys, name, content):
    (tmp_path / "records").mkdir()
    (tmp_path / "records" / name).write_bytes(content)
    assert main(["report", str(tmp_path), "--out", str(tmp_path / "report")]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert name in line
    assert not (tmp_path / "report").exists()
