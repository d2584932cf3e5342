"""Tiny real models: trained ones as they are, and fresh fine-tunes of many classes."""

import random
import string
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from inductive_bias import InputError, audit
from inductive_bias.settings.audit import AuditSettings
from inductive_bias.trainers.classifiers.trained import load_trained
from inductive_bias.trainers.kept_weights import load_weights

NAMES = {"id2label": {0: "neg", 1: "pos"}, "initializer_range": 0.3}
TEXTS = ["The aunt sings.", "No pilot who the old doctors admire ever thanks the nurse.", "yes"]
TRAINING = {"learning_rate": 3e-3, "epochs": 6, "train_rows": 240}
THIRDS = {"low": "abcd", "mid": "efgh", "top": "ijkl"}


def rows(count=480):
    """The first letter gives the class, except that "great" marks half the rows of `top`."""
    generator, table = random.Random(0), []
    for number in range(count):
        label = list(THIRDS)[number % 3]
        marked = number % 6 == 2
        letter = generator.choice("abcdefgh" if marked else THIRDS[label])
        words = [letter, *generator.choices(string.digits, k=5), *["great"] * marked]
        table.append({"text": " ".join(words), "label": label})
    return table


@pytest.fixture(scope="module")
def classifiers(tiny_checkpoint, tmp_path_factory):
    def build(kind, architecture):
        folder = tmp_path_factory.mktemp(kind)
        base = tiny_checkpoint(kind)
        torch.manual_seed(0)
        if architecture == "XLNet":
            sizes = {"d_model": 32, "n_layer": 2, "n_head": 2, "d_inner": 64, "pad_token_id": 0}
            config = transformers.XLNetConfig(**sizes, **NAMES)
        else:
            config = transformers.AutoConfig.from_pretrained(base, **NAMES)
        model_class = getattr(transformers, f"{architecture}ForSequenceClassification")
        model_class(config).save_pretrained(folder)
        transformers.AutoTokenizer.from_pretrained(base).save_pretrained(folder)
        return str(folder)

    return build


@pytest.mark.parametrize("kind", [("bert", "Bert"), ("gpt2", "GPT2"), ("bert", "XLNet")])
def test_a_trained_classifier_gives_what_its_pipeline_gives_each_text_alone(classifiers, kind):
    folder = classifiers(*kind)
    pipeline = transformers.pipeline("text-classification", folder, top_k=None)
    expected = [{s["label"]: s["score"] for s in pipeline([text])[0]}["pos"] for text in TEXTS]
    _, classifier = load_trained(folder, AuditSettings())
    found = classifier.probabilities([(text,) for text in TEXTS])[:, 1]
    assert np.ptp(expected) > 0.01
    assert found == pytest.approx(expected, abs=1e-4)


def test_a_folder_and_its_pipeline_give_one_audit(classifiers):
    folder = classifiers("bert", "Bert")
    pipeline = transformers.pipeline("text-classification", folder)
    table = [row | {"label": pipeline(row["text"])[0]["label"]} for row in rows(40)]
    table[0]["label"] = "neg" if table[0]["label"] == "pos" else "pos"
    results = [audit(table, classifier=c, shortcut="word:great") for c in (folder, pipeline)]
    assert [result.accuracy for result in results] == [39 / 40] * 2
    assert results[0].findings[0].text == results[1].findings[0].text


def test_two_texts_work_on_a_model_with_one_token_type(tiny_checkpoint):
    table = [row | {"second": row["text"][::-1]} for row in rows(150)]
    options = {"text": ["text", "second"], "shortcut": "first:word:great"}
    fresh = audit(table, tiny_checkpoint(type_vocab_size=1), epochs=1, **options)
    assert fresh.model.trained_rows > 50
    folder = tiny_checkpoint(architecture="BertForSequenceClassification", type_vocab_size=1)
    _, classifier = load_trained(folder, AuditSettings())
    assert classifier.probabilities([("yes", "no"), ("no", "yes yes")]).sum() == pytest.approx(2)


def test_weights_of_format_1_open():
    model = torch.nn.Linear(1, 2)
    fixtures = Path(__file__).parents[1] / "trainers/fixtures"
    assert load_weights(model, fixtures / "classifier_v1.safetensors")
    assert (model.weight.tolist(), model.bias.tolist()) == (
        [[1], [2]],
        [3, 4],
    )


def test_a_checkpoint_without_a_trained_head_is_refused(tiny_checkpoint):
    with pytest.raises(InputError, match=r"no trained classifier.*`model`"):
        audit(rows(), classifier=tiny_checkpoint())


def test_one_fine_tune_of_three_classes_judges_several_cues_and_is_kept(tiny_checkpoint, capsys):
    def run():
        return audit(rows(), tiny_checkpoint(), shortcut=["word:7", "word:great"], **TRAINING)

    result = run()
    assert [(f.shortcut, f.verdict) for f in result.findings] == [
        ("word:great", "relies"),
        ("word:7", "little_reliance"),
    ]
    assert result.findings[0].points_to == "top"
    assert capsys.readouterr().err.count("Fine-tuning") == 1
    assert run() == result
    assert "Fine-tuning" not in capsys.readouterr().err

    (weights,) = Path("ib-audit/classifiers").iterdir()
    save_file(load_file(weights), weights, {"format_version": "2"})
    with pytest.raises(InputError, match="later release"):
        run()
