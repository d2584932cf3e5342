"""A method and a probe from outside the package, as docs/development.md writes them."""

import json
import re
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import pytest
import torch

import inductive_bias
from inductive_bias.cli import main
from inductive_bias.records.store import read_records
from inductive_bias.trainers.methods import METHODS
from inductive_bias.trainers.probes import PROBES

PAGE = Path(__file__).parents[2] / "docs" / "development.md"
SIZES = {"preset": "quick", "train_rows": 128, "test_rows": 20, "probe_rows": 200, "epochs": 2}


@pytest.fixture
def registered():
    """Runs the page's code, and gives a function that takes its classes away again."""
    with ExitStack() as stack:
        for registry in (METHODS, PROBES):
            stack.enter_context(patch.dict(registry))
        for block in re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL):
            exec(block, {"__name__": "outside"})
        yield stack.close


def test_they_are_run_stored_and_reported(registered, tiny_checkpoint, easy_pair, tmp_path):
    chosen = {"method": "suffix", "suffix": "LayerNorm.bias", "probe": "centroid", "sharpness": 3}
    results = inductive_bias.run(
        tiny_checkpoint(),
        pairs=easy_pair,
        rates=0.4,
        out=tmp_path,
        save_models=True,
        **chosen,
        **SIZES,
    )
    words = ("suffix (suffix LayerNorm.bias)", "centroid probe (sharpness 3.0)")
    assert all(each in str(results) for each in words)
    assert results.to_dict()["pairs"][0]["mdl_target"] < 150

    (tuned,) = (record for record in read_records([tmp_path]) if record.kind == "finetune")
    assert (tuned.job.learning_rate, tuned.job.adaptation.values) == (
        1e-3,
        {"suffix": "LayerNorm.bias"},
    )
    (saved,) = (tmp_path / "models").iterdir()
    after = inductive_bias.load_classifier(saved).model.bert.encoder.state_dict()
    before = type(inductive_bias.load_classifier(saved).model).from_pretrained(tiny_checkpoint())
    moved = [n for n, w in before.bert.encoder.state_dict().items() if not torch.equal(w, after[n])]
    assert moved
    assert all(name.endswith("LayerNorm.bias") for name in moved)
    assert words[0] in (saved / "README.md").read_text("utf-8")

    registered()  # Someone who reads the results need not have the code.
    page = inductive_bias.report(tmp_path, tmp_path / "report").read_text("utf-8")
    assert all(each in page for each in words)
    with pytest.raises(inductive_bias.InputError, match="registers that method"):
        inductive_bias.load_classifier(saved)


def test_their_options_are_flags_and_part_of_the_key(registered, tiny_checkpoint, capsys):
    def keys(*flags):
        words = ["run", tiny_checkpoint(), "--pairs", "sva/lexical", "--preset", "quick"]
        own = ["--rates", "0", "--method", "suffix", "--probe", "centroid", "--dry-run", "--json"]
        assert main([*words, *own, *flags]) == 0
        return {job["key"] for job in json.loads(capsys.readouterr().out)["jobs"]}

    assert keys() == keys("--suffix", "bias")
    assert len(keys() & keys("--suffix", "weight", "--sharpness", "2")) == 0
    assert main(["run", "acme/model", "--sharpness", "2"]) == 2
    assert "only with --probe centroid" in capsys.readouterr().err


def test_a_name_that_is_taken_is_refused(registered):
    with pytest.raises(inductive_bias.InputError, match="already a method 'lora'"):
        inductive_bias.register_method(type("Mine", (inductive_bias.Method,), {"name": "lora"}))
    options = {"epochs": inductive_bias.Option(int, "")}
    inductive_bias.register_method(
        type("Mine", (inductive_bias.Method,), {"name": "mine", "options": options})
    )
    with pytest.raises(inductive_bias.InputError, match="'epochs', which is taken"):
        inductive_bias.run("acme/model")
