import json
import shutil
from pathlib import Path

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from inductive_bias.errors import InputError
from inductive_bias.records import Outcome


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("kind", "architecture", "head"),
    [
        ("bert", "BertForSequenceClassification", "classifier"),
        ("distilbert", "DistilBertForSequenceClassification", "pre_classifier"),
        ("roberta", "RobertaForSequenceClassification", "classifier.dense"),
        ("gpt2", "GPT2ForSequenceClassification", "score"),
    ],
)
def test_a_head_from_another_task_is_replaced(
    tiny_checkpoint, experiment, kind, architecture, head, classes
):
    folder = tiny_checkpoint(kind, architecture=architecture, num_labels=classes)
    saved = getattr(transformers, architecture).from_pretrained(folder)
    model = experiment(model=folder).checkpoint.fresh(seed=0).model
    assert model.config.num_labels == 2
    assert not torch.equal(model.get_submodule(head).weight[0], saved.get_submodule(head).weight[0])
    torch.testing.assert_close(model.base_model.state_dict(), saved.base_model.state_dict())


@pytest.mark.parametrize(
    ("kind", "architecture"),
    [("bart", "BartForSequenceClassification"), ("t5", "T5ForConditionalGeneration")],
)
def test_an_encoder_decoder_keeps_its_encoder_under_a_linear_head(
    tiny_checkpoint, experiment, kind, architecture
):
    folder = tiny_checkpoint(kind, architecture=architecture, num_labels=3)
    saved = getattr(transformers, architecture).from_pretrained(folder).get_encoder()
    model = experiment(model=folder).checkpoint.fresh(seed=0).model
    torch.testing.assert_close(model.encoder.state_dict(), saved.state_dict())
    assert model.classifier.weight.shape == (2, 32)


@pytest.mark.parametrize("random_weights", [False, True])
def test_the_seed_alone_decides_the_new_weights(experiment, random_weights):
    first, second = (experiment(random_weights=random_weights).checkpoint for _ in range(2))
    other = first.fresh(seed=2).model
    one, same = first.fresh(seed=1).model, second.fresh(seed=1).model
    torch.testing.assert_close(one.state_dict(), same.state_dict(), atol=0, rtol=0)
    assert not torch.equal(one.classifier.weight, other.classifier.weight)
    assert not torch.equal(one.bert.pooler.dense.weight, other.bert.pooler.dense.weight)
    tables = [model.get_input_embeddings().weight for model in (one, other)]
    assert torch.equal(*tables) is not random_weights


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_a_half_precision_checkpoint_trains_in_float32(tiny_checkpoint, experiment, splits, dtype):
    built = experiment(model=tiny_checkpoint("llama", dtype=dtype))
    assert {w.dtype for w in built.checkpoint.fresh(0).model.parameters()} == {torch.float32}
    assert built.finetune("p", "1", 0.25, splits, 0).result.outcome is not Outcome.DIVERGED


def test_a_model_that_returns_tuples_gives_the_same_result(tiny_checkpoint, experiment, splits):
    plain, tuples = experiment(), experiment(model=tiny_checkpoint(return_dict=False))
    assert isinstance(tuples.checkpoint.fresh(0).model(torch.tensor([[5]])), tuple)
    results = [
        (
            b.finetune("p", "1", 0.25, splits, 0).result,
            b.probe("p", "1", "target", splits.train, 0).result,
        )
        for b in (plain, tuples)
    ]
    assert results[0] == results[1]


@pytest.fixture
def folder(tiny_checkpoint, tmp_path):
    return Path(shutil.copytree(tiny_checkpoint(), tmp_path / "copy"))


def test_changed_weights_change_the_revision(experiment, folder):
    before = experiment(model=folder).checkpoint.identity
    weights = load_file(folder / "model.safetensors")
    weights["bert.embeddings.LayerNorm.bias"] += 1
    save_file(weights, folder / "model.safetensors")
    after = experiment(model=folder).checkpoint.identity
    assert before.name == after.name == "copy"
    assert before.revision != after.revision


def test_missing_weights_are_refused_not_left_random(experiment, folder):
    weights = load_file(folder / "model.safetensors")
    save_file({k: v for k, v in weights.items() if ".1." not in k}, folder / "model.safetensors")
    with pytest.raises(InputError, match=r"lacks 16 weights"):
        experiment(model=folder).scorer()


@pytest.mark.parametrize(
    ("pattern", "content", "cause"),
    [
        ("tokenizer*", None, "no tokenizer"),
        ("config.json", None, "has no config.json"),
        ("config.json", "{", "Cannot read the config"),
        ("model.safetensors", None, "Cannot load copy"),
        ("model.safetensors", "cut short", "Cannot load copy"),
    ],
)
def test_a_broken_folder_names_its_fault(experiment, folder, pattern, content, cause):
    for path in folder.glob(pattern):
        path.unlink() if content is None else path.write_text(content)
    with pytest.raises(InputError, match=cause):
        experiment(model=folder).scorer()


@pytest.mark.parametrize("config", ["ViTConfig", "WhisperConfig", "Wav2Vec2Config", "ResNetConfig"])
def test_a_model_that_reads_no_text_is_refused(experiment, tmp_path, config):
    getattr(transformers, config)().save_pretrained(tmp_path)
    with pytest.raises(InputError, match="not a text model"):
        experiment(model=tmp_path)


OWN_CODE = """
import pathlib
from transformers import BertConfig, BertForSequenceClassification
pathlib.Path({marker!r}).touch()
class OwnConfig(BertConfig):
    model_type = "own"
class OwnModel(BertForSequenceClassification):
    config_class = OwnConfig
"""


def test_remote_code_runs_only_when_trusted(folder, tmp_path, ib):
    marker = tmp_path / "ran"
    (folder / "own.py").write_text(OWN_CODE.format(marker=str(marker)))
    classes = {"AutoConfig": "own.OwnConfig", "AutoModelForSequenceClassification": "own.OwnModel"}
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(
        json.dumps(config | {"model_type": "own", "auto_map": classes})
    )
    words = ["probe", folder, "--pairs", "sva/lexical", "--preset", "quick", "--probe-rows", 16]
    refused = ib(*words)
    assert (refused.returncode, marker.exists()) == (2, False)
    assert "--trust-remote-code" in refused.stderr
    trusted = ib(*words, "--trust-remote-code")
    assert (trusted.returncode, marker.exists()) == (0, True), trusted.stderr


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"method": "text_to_text"}, "is an encoder"),
        ({"method": "top_layers", "top_layers": 3}, "stack of 2"),
        ({"layer": 3}, "layers 0 .* to 2"),
        ({"revision": "step1"}, "local folder"),
    ],
)
def test_settings_that_do_not_suit_the_model_fail_before_any_job(experiment, settings, cause):
    with pytest.raises(InputError, match=cause):
        experiment(**settings).scorer()
