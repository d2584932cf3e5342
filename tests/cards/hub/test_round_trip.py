"""What is pushed loads again, from an empty cache, with the ecosystem's own calls."""

import json

import pytest
import yaml
from hub_stand_in import READ_TOKEN, HttpError
from huggingface_hub import DatasetCard, ModelCard
from record_factory import finetune_record
from tiny_models import AUTO_MODEL_RESTORES_AN_ADAPTERS_HEAD

from inductive_bias.cards.hub.model_card import eval_results_yaml
from inductive_bias.datasets_scripts.registry import resolve_pairs
from inductive_bias.datasets_scripts.splits import new_rows, task_splits
from inductive_bias.settings.suites import SUITES

WITH_BRIEF_CHECKS = """
from inductive_bias.cli import main
from inductive_bias.datasets_scripts.checks import surface_checks

surface_checks.CUE_ROWS = 200
raise SystemExit(main())
"""
LOAD_DATASET_AND_METRIC = """
import json, sys
import datasets, evaluate, numpy

rows = datasets.load_dataset("ib/sva", "lexical_rate0.1")
labels = [0, 1] * 100
features = numpy.random.default_rng(0).normal(size=(200, 3)) + 5 * numpy.c_[labels]
code = evaluate.load("ib/mdl_probe").compute(predictions=features, references=labels, seed=0)
assert "inductive_bias" not in sys.modules
sentences = {split: list(rows[split]["sentence"]) for split in rows}
print(json.dumps({"sentences": sentences, "compression": code["compression"]}))
"""
RUN = """
import json, pathlib, sys
import inductive_bias

found = {}
for method in ("full", "lora"):
    inductive_bias.run(
        sys.argv[1], pairs=["sva/lexical"], rates=[0.5], seeds=[0], preset="quick", method=method,
        train_rows=16, validation_rows=8, test_rows=4, probe_rows=16, epochs=1,
        out="runs", save_models=True, push_to_hub="acme",
    )
for folder in pathlib.Path("runs/models").iterdir():
    found[folder.name[:8]] = inductive_bias.load_classifier(folder).predict(["the aunt sings"])[0]
print(json.dumps(found))
"""
LOAD_MODELS = """
import json, sys
import inductive_bias, torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

found = {}
for name in sys.argv[1:]:
    model = AutoModelForSequenceClassification.from_pretrained(name).eval()
    inputs = AutoTokenizer.from_pretrained(name)(["the aunt sings"], return_tensors="pt")
    with torch.no_grad():
        plain = model(**inputs).logits.softmax(1)[0, 1].item()
    found[name[-8:]] = [plain, *inductive_bias.load_classifier(name).predict(["the aunt sings"])]
print(json.dumps(found))
"""


def test_a_pushed_dataset_and_metric_load_without_this_package(hub, python):
    python("-c", WITH_BRIEF_CHECKS, "push", "sva", "metric", "--namespace", "ib")
    loaded = json.loads(python("-c", LOAD_DATASET_AND_METRIC, token=None, home="empty").stdout)

    (pair,) = resolve_pairs(["sva/lexical"])
    expected = task_splits(pair, 0.1)._asdict() | {"test_new": [row for row, _ in new_rows(pair)]}
    assert loaded["sentences"] == {
        split: [row.sentence for row in rows] for split, rows in expected.items()
    }
    assert loaded["compression"] > 3
    files = hub.repos["datasets/ib/sva"].files
    card = DatasetCard(files["README.md"].decode())
    listed = {file["path"] for config in card.data["configs"] for file in config["data_files"]}
    assert listed == set(files) - {"README.md", "eval.yaml"}
    tasks = {task["id"]: task["config"] for task in yaml.safe_load(files["eval.yaml"])["tasks"]}
    assert set(tasks.values()) < {config["config_name"] for config in card.data["configs"]}
    suite = SUITES["full"]
    record = finetune_record(rate=suite.rates[0], protocol=suite.protocol)
    assert yaml.safe_load(eval_results_yaml(record, "acme"))[0]["dataset"]["task_id"] in tasks
    assert card.text.count("| passed |") == 7


def test_a_pair_of_ones_own_is_pushed_as_a_dataset_that_loads(hub, ib, python, easy_pair):
    ib("push", easy_pair, "--namespace", "acme")
    script = (
        "import datasets; print(*datasets.load_dataset('acme/easy')['train']['sentence'], sep='|')"
    )
    loaded = python("-c", script, token=None, home="empty").stdout
    expected = task_splits(resolve_pairs([easy_pair])[0], 0.1).train
    assert loaded.strip().split("|") == [row.sentence for row in expected]
    card = DatasetCard(hub.repos["datasets/acme/easy"].files["README.md"].decode())
    assert "these surface cues give t away" in card.text
    assert card.data.license is None


def test_a_file_that_the_hub_may_refuse_holds_back_no_other(hub, python):
    def refuse_the_second():
        if hub.commit_limit.used == 2:
            raise HttpError(400)

    hub.before_commit = refuse_the_second
    script = (
        "from inductive_bias.cards.hub.client import Hub, Repo;"
        "Hub().push(Repo('acme/a', 'dataset', None, {'a': b'1'}, offered={'eval.yaml': b'2'}))"
    )
    assert "but eval.yaml" in python("-c", script).stderr
    assert hub.repos["datasets/acme/a"].files == {"a": b"1"}


def test_a_model_and_an_adapter_pushed_by_a_run_predict_as_they_did(hub, python, tiny_checkpoint):
    saved = json.loads(python("-c", RUN, tiny_checkpoint()).stdout)
    models = {
        key.removeprefix("models/"): repo for key, repo in hub.repos.items() if "models/" in key
    }
    cards = [ModelCard(repo.files["README.md"].decode()).data for repo in models.values()]
    assert sorted(card.library_name for card in cards) == ["peft", "transformers"]
    assert all(card.datasets == ["acme/sva"] for card in cards)
    files = hub.repos["datasets/acme/inductive-bias-results"].files
    (records,) = (data for name, data in files.items() if name != "README.md")
    assert len(records.splitlines()) == len(["s probe", "t probe", "full", "lora"])

    loaded = json.loads(python("-c", LOAD_MODELS, *models, token=None, home="empty").stdout)
    plain, ours = ({key: both[way] for key, both in loaded.items()} for way in (0, 1))
    assert ours == pytest.approx(saved, abs=1e-6)
    if AUTO_MODEL_RESTORES_AN_ADAPTERS_HEAD:
        assert plain == pytest.approx(saved, abs=1e-6)


def test_a_run_that_could_not_push_stops_before_any_job(ib, tiny_checkpoint, tmp_path):
    arguments = ["--pairs", "sva/lexical", "--preset", "quick", "--out", "runs"]
    failed = ib(
        "run", tiny_checkpoint(), *arguments, "--push-to-hub", "acme", token=READ_TOKEN, status=2
    )
    assert "can only read" in failed.stderr
    assert list(tmp_path.glob("runs/records/*")) == []
