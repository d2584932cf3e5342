import os
import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(scope="session")
def documented_code():
    """The Python blocks of docs/own-pairs.md: the pair, its builder, and its test_new."""
    page = (DOCS / "own-pairs.md").read_text(encoding="utf-8")
    return re.findall(r"```python\n(.*?)```", page, flags=re.DOTALL)


@pytest.fixture
def pair_file(tmp_path, documented_code):
    """Write the documented pair, with one edit or with more code at its end."""

    def write(old="", new="", *, extra="", name="reflexive.py"):
        assert old in documented_code[0]
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(documented_code[0].replace(old, new) + extra, encoding="utf-8")
        return path

    return write


@pytest.fixture
def offline(tmp_path, monkeypatch):
    """Caches of the test's own, for this process and for those that it starts."""
    for name in [name for name in os.environ if name.startswith("HF_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    for name in ("HF_HUB_OFFLINE", "HF_EVALUATE_OFFLINE"):
        monkeypatch.setenv(name, "1")
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "home" / "datasets")
