import json
import subprocess
import sys
from pathlib import Path

import pytest
from hub_stand_in import HubStandIn
from launchers import two_processes

EXAMPLES = Path(__file__).parents[2] / "examples"
CARD = """---
configs:
- config_name: small
  data_files:
  - {split: train, path: train.jsonl}
  - {split: validation, path: validation.jsonl}
  - {split: test, path: test.jsonl}
---
"""


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    """Every row reads the same, so a model can learn only how much each label weighs."""
    folder = tmp_path_factory.mktemp("rows")
    (folder / "README.md").write_text(CARD)
    counts = {("both", 1): 25, ("neither", 0): 4, ("s_only", 0): 3}
    lines = [
        json.dumps({"sentence": "the pilot", "label": label, "region": region}) + "\n"
        for (region, label), count in counts.items()
        for _ in range(count)
    ]
    for split in ("train", "validation", "test"):
        (folder / f"{split}.jsonl").write_text("".join(lines))
    return folder


@pytest.mark.parametrize("processes", [1, 2])
@pytest.mark.parametrize(("script", "s_only_error"), [("train", 1), ("train_reweighted", 0)])
def test_an_example_trains_reports_and_pushes(
    tiny_checkpoint, dataset, tmp_path, script, s_only_error, processes
):
    flags = "--config small --output_dir out --use_cpu --rows_per_step 32"
    flags += " --num_train_epochs 10 --learning_rate 1e-2 --push_to_hub --hub_model_id acme/mine"
    words = [EXAMPLES / f"{script}.py", "--model", tiny_checkpoint()]
    words += ["--dataset", dataset, *flags.split()]
    with HubStandIn() as hub:
        done = subprocess.run(
            [sys.executable, *(two_processes() if processes == 2 else ()), *words],
            cwd=tmp_path,
            env=hub.environment(tmp_path / "hf"),
            capture_output=True,
            text=True,
            timeout=600,
        )
    assert done.returncode == 0, done.stderr
    found = json.loads((tmp_path / "out" / "test_results.json").read_text())
    assert found["test_s_only_error"] == s_only_error
    assert found["test_both_true_positives"] + found["test_both_false_negatives"] == 25
    pushed = hub.repos["models/acme/mine"].files
    assert "model.safetensors" in pushed
    assert f"| s-only | 3 | {3 * s_only_error} |" in pushed["README.md"].decode()


def test_nothing_that_ships_asks_the_hub_for_the_namespace_ib(tiny_checkpoint, tmp_path):
    train = [EXAMPLES / "train.py", "--model", tiny_checkpoint(), "--max_samples", "8"]
    train += ["--output_dir", "out", "--use_cpu", "--num_train_epochs", "1"]
    audit = "-m inductive_bias audit ib/sva --config lexical_rate0.1 --counts-only --text sentence"
    with HubStandIn() as hub:
        for words in (train, audit.split()):
            environment = hub.environment(tmp_path / "hf")
            subprocess.run([sys.executable, *words], cwd=tmp_path, env=environment, check=True)
        assert [request for request in hub.requests if "ib/sva" in str(request)] == []
    root = EXAMPLES.parent
    shipped = [root / "README.md", *root.glob("docs/*.md"), *root.glob("cards/hub/templates/*")]
    assert [path for path in shipped if 'load_dataset("ib/' in path.read_text("utf-8")] == []
