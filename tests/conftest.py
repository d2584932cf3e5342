import functools
import gc
import os
import subprocess
import sys

import pytest

# Tiny models gain nothing from threads, and the test processes would fight over the cores.
os.environ["OMP_NUM_THREADS"] = "1"


def pytest_collection_finish():
    # Each job ends with a garbage collection, which would walk all of torch and transformers.
    gc.freeze()


@pytest.fixture(scope="session")
def tiny_checkpoint(tmp_path_factory):
    """Builds a tiny random checkpoint of a kind in `tiny_models.KINDS`, and gives its folder."""
    from tiny_models import save_tiny_checkpoint

    @functools.cache
    def build(kind="bert", **changes):
        return save_tiny_checkpoint(tmp_path_factory.mktemp(kind) / f"tiny-{kind}", kind, **changes)

    return build


@pytest.fixture
def ib(tmp_path):
    """Runs the command in a process of its own, in an empty folder, with the Hub out of reach."""

    def run(*words, launcher=(), **variables):
        isolated = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hf")}
        return subprocess.run(
            [sys.executable, *launcher, "-m", "inductive_bias", *map(str, words)],
            cwd=tmp_path,
            env=os.environ | isolated | variables,
            capture_output=True,
            text=True,
            timeout=600,
        )

    return run


@pytest.fixture
def easy_pair(tmp_path):
    words = {"both": "good yes", "neither": "bad no", "s_only": "bad yes", "t_only": "good no"}
    lines = [
        f"{cue} {' '.join(f'{number:03}')},{region}"
        for region, cue in words.items()
        for number in range(400)
    ]
    path = tmp_path / "easy.csv"
    path.write_text("\n".join(["sentence,region", *lines]))
    return path
