"""`mdl_probe` as a folder that `evaluate.load` reads, with no need for this package."""

import logging
import re
import subprocess
import sys
import tempfile
from importlib import resources
from pathlib import Path

from huggingface_hub import RepoCard, SpaceCardData

from inductive_bias.files import write_atomically
from inductive_bias.outputs import Output, opens_with

METRIC_NAME = "mdl_probe"
_SCRIPT = f"{METRIC_NAME}.py"
_REQUIREMENTS = "datasets\nevaluate>=0.4.6\nnumpy>=2\nscipy>=1.15\n"
# `evaluate` works without transformers, and starts seconds sooner. Loading is forced so that no
# other version stays in the cache to be taken for the latest.
_LOAD = """
import sys
sys.modules["transformers"] = None
import evaluate
evaluate.load(sys.argv[1], cache_dir=sys.argv[2], download_mode="force_redownload")
"""


def metric_card() -> RepoCard:
    data = SpaceCardData(
        title="MDL probe",
        # The Space only holds files for `evaluate.load`, so nothing needs to run there.
        sdk="static",
        app_file="README.md",
        license="apache-2.0",
        tags=["evaluate", "metric"],
        short_description="Online code length of labels given features, in bits",
    )
    return RepoCard(f"---\n{data.to_yaml()}\n---\n\n{_read(f'{METRIC_NAME}.md')}")


def _modules() -> list[str]:
    """The script, and the files that it names, which are those that `evaluate` copies."""
    return [*re.findall(r"^from \.(\w+) import", _read(_SCRIPT), re.MULTILINE), METRIC_NAME]


def _files() -> dict[str, str]:
    code = {f"{name}.py": _read(f"{name}.py") for name in _modules()}
    return code | {"requirements.txt": _REQUIREMENTS, "README.md": str(metric_card())}


def metric_output(folder: Path) -> Output:
    is_the_module = opens_with(folder / _SCRIPT, b"The `evaluate` module `mdl_probe`")
    return Output(folder, list(_files()), looks_ours=lambda _: is_the_module)


def export_metric(scratch: Path) -> None:
    """Write the module, its requirements and its card into a folder that is no user's."""
    for name, text in _files().items():
        write_atomically(scratch / name, text)


def install_metric(directory: Path) -> None:
    """Make `evaluate.load("mdl_probe")` work offline: in `directory`, and elsewhere by cache."""
    metric_output(directory / METRIC_NAME).write(_files())
    _seed_modules_cache()


def _seed_modules_cache() -> None:
    """Leave the module where `evaluate` looks when the Hub does not serve a bare name.

    That is under `evaluate-metric--mdl_probe`. Loading a local script of that name files it
    there, along with every file that it imports.
    """
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        export_metric(folder)
        lines = [f"from .{name} import __name__ as _\n" for name in _modules()]
        alias = folder / f"evaluate-metric--{_SCRIPT}"
        alias.write_text("".join(lines) + f"from .{METRIC_NAME} import MdlProbe\n")
        # In a process of its own, so that the caller imports neither `evaluate` nor torch.
        command = [sys.executable, "-P", "-c", _LOAD, str(alias), temporary]
        loaded = subprocess.run(command, capture_output=True, text=True, check=False)
    if loaded.returncode:
        logging.getLogger(__name__).warning(
            "%s could not be added to evaluate's cache, so its bare name works only in the folder "
            "that was set up. %s",
            METRIC_NAME,
            loaded.stderr.strip().rpartition("\n")[2],
        )


def _read(name: str) -> str:
    return resources.files("inductive_bias.metrics").joinpath(name).read_text(encoding="utf-8")
