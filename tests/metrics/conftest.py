import os
import sys

import pytest

from inductive_bias.metrics.export import export_metric


@pytest.fixture(scope="session")
def metric_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported") / "mdl_probe"
    export_metric(folder)
    return folder


@pytest.fixture(scope="session")
def load_metric(metric_folder, tmp_path_factory):
    """Load the exported module as a user would, with every cache in a temporary folder."""
    import evaluate

    caches = tmp_path_factory.mktemp("evaluate")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(evaluate.config, "HF_MODULES_CACHE", caches / "modules")
        patch.setattr(sys, "path", list(sys.path))
        patch.delitem(sys.modules, "evaluate_modules", raising=False)
        patch.delitem(sys.modules, "evaluate_modules.metrics", raising=False)
        loaded = type(evaluate.load(str(metric_folder), cache_dir=str(caches)))
    # Forgotten again, so that other tests can load modules from caches of their own.
    for name in ("evaluate_modules", "evaluate_modules.metrics"):
        if str(caches) in getattr(sys.modules.get(name), "__file__", ""):
            del sys.modules[name]
    return lambda **settings: loaded(cache_dir=str(caches), **settings)


@pytest.fixture
def mdl(load_metric):
    return load_metric()


@pytest.fixture
def offline_environment(tmp_path, monkeypatch):
    for name in ("HF_MODULES_CACHE", "HF_METRICS_CACHE", "HF_EVALUATE_CACHE"):
        monkeypatch.setenv(name, str(tmp_path / "home" / name))
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_EVALUATE_OFFLINE", "1")
    return dict(os.environ)
