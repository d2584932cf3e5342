import runpy

import pytest
from manual import ROOT


@pytest.fixture
def script(monkeypatch):
    """Runs a file of `benchmarks/` with its neighbours in reach, as Python does, for its names."""

    def run(name, run_name=None):
        path = ROOT / "benchmarks" / name
        monkeypatch.syspath_prepend(path.parent)
        return runpy.run_path(str(path), run_name=run_name)

    return run
