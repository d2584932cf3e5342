import json
import subprocess
import sys
from pathlib import Path

from hub_stand_in import HubStandIn, StoredRepo

import inductive_bias

PROBE = {"pairs": "npi/lexical", "preset": "quick", "probe_rows": 64}
PROBE_REVISIONS = f"""
import json, inductive_bias
found = [inductive_bias.probe("acme/lm", revision=r, **{PROBE}) for r in ("step1000", None)]
print(json.dumps([each.to_dict() for each in found]))
"""


def test_a_revision_selects_that_steps_weights(tiny_checkpoint, tmp_path):
    early, late = tiny_checkpoint("gpt_neox", initializer_range=0.5), tiny_checkpoint("gpt_neox")
    repo = StoredRepo(private=False)
    for folder in (early, late):
        repo.commit({path.name: path.read_bytes() for path in Path(folder).iterdir()})
        repo.branches.setdefault("step1000", repo.head)
    with HubStandIn() as hub:
        hub.repos["models/acme/lm"] = repo
        environment = hub.environment(tmp_path / "hf", token=None)
        words = [sys.executable, "-c", PROBE_REVISIONS]
        step, main = json.loads(subprocess.check_output(words, env=environment, cwd=tmp_path))
    assert [step["model"]["revision"], main["model"]["revision"]] == list(repo.commits)
    assert step["pairs"] == inductive_bias.probe(early, out=tmp_path, **PROBE).to_dict()["pairs"]
    assert step["pairs"] != main["pairs"]
