import json
from pathlib import Path

import pytest
import torch
import transformers
from tiny_models import AUTO_MODEL_RESTORES_AN_ADAPTERS_HEAD

from inductive_bias import InputError, load_classifier
from inductive_bias.trainers.encoding import texts_of
from inductive_bias.trainers.saved_models import MANIFEST, save_model

FIXTURES = Path(__file__).parent / "fixtures"


def train_and_save(built, splits, folder):
    trainer = built.trainer(splits.train)
    trainer.train()
    folder.mkdir()
    save_model(trainer.scorer, built.checkpoint.source, built.adaptation, folder)
    return trainer.logits(texts_of(splits.test)).softmax(dim=1)[:, 1].tolist()


@pytest.mark.parametrize(
    ("kind", "method"),
    [(kind, method) for kind in ("bert", "gpt2", "t5") for method in ("full", "lora", "head")]
    + [("distilbert", "lora"), ("roberta", "lora"), ("bart", "full"), ("llama", "top_layers")]
    + [("gpt2", "text_to_text"), ("t5", "text_to_text")],
)
def test_a_saved_model_predicts_as_it_did(experiment, splits, tmp_path, kind, method):
    built = experiment(kind, method=method, learning_rate=1e-2)
    expected = train_and_save(built, splits, tmp_path / "saved")
    found = load_classifier(tmp_path / "saved").predict([row.sentence for row in splits.test])
    assert found == pytest.approx(expected, abs=1e-6)


def test_a_saved_lstm_names_its_classes_as_other_models_do(experiment, tmp_path):
    built = experiment(model="lstm")
    save_model(built.scorer(), None, built.adaptation, tmp_path)
    assert load_classifier(tmp_path).labels == ("0", "1")


def test_an_adapter_on_a_three_class_checkpoint_keeps_its_new_head(
    tiny_checkpoint, experiment, splits, tmp_path
):
    base = tiny_checkpoint(architecture="BertForSequenceClassification", num_labels=3)
    expected = train_and_save(experiment(model=base, method="lora"), splits, tmp_path / "saved")
    found = load_classifier(tmp_path / "saved").predict([row.sentence for row in splits.test])
    assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("kind", "method"), [("gpt2", "full"), ("bert", "full"), ("bert", "lora")])
def test_transformers_alone_loads_a_saved_model(experiment, splits, tmp_path, kind, method):
    if method == "lora" and not AUTO_MODEL_RESTORES_AN_ADAPTERS_HEAD:
        pytest.skip("This transformers drops an adapter's head, as the card says.")
    saved = tmp_path / "saved"
    expected = train_and_save(experiment(kind, method=method, learning_rate=1e-2), splits, saved)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(saved)
    tokenizer = transformers.AutoTokenizer.from_pretrained(saved)
    batch = tokenizer([row.sentence for row in splits.test], padding=True, return_tensors="pt")
    with torch.no_grad():
        assert model(**batch).logits.softmax(1)[:, 1].tolist() == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("name", ["encoder", "adapter"])
def test_models_of_format_1_still_load(name):
    folder = FIXTURES / "models_v1"
    base = folder / "base" if name == "adapter" else None
    expected = json.loads((folder / "expected.json").read_text())[name]
    found = load_classifier(folder / name, base=base).predict(list(expected))
    assert found == pytest.approx(list(expected.values()), abs=1e-5)


def test_a_model_from_a_later_release_asks_for_an_upgrade(tmp_path):
    (tmp_path / MANIFEST).write_text('{"format_version": 99}')
    with pytest.raises(InputError, match="Upgrade"):
        load_classifier(tmp_path)
