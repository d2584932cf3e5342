"""Real fine-tunes of tiny checkpoints."""

import random
from pathlib import Path

import numpy as np
import pytest
import torch
from transformers import pipeline

from inductive_bias import InputError, audit, fix, load_classifier
from inductive_bias.auditing.fixing.models import Models, save_classifier
from inductive_bias.auditing.remedies import find_remedies
from inductive_bias.settings.fix import FixSettings
from inductive_bias.trainers.choices import parse_settings

KEYS = {"Up": "abcdef", "Down": "ghijkl", "Level": "mnopqr"}


def table(rows, classes=3, seed=0):
    """One of a class's six letters tells it. "yes" marks the rows of Up, and no others."""
    dice, found = random.Random(seed), []
    for number in range(rows):
        label = list(KEYS)[number % classes]
        words = dice.choices("0123456789", k=dice.randint(2, 5))
        words += [dice.choice(KEYS[label])] + ["yes"] * (label == "Up")
        dice.shuffle(words)
        found.append({"text": " ".join(words), "label": label})
    return found


def test_a_shortcut_with_no_counterexample_is_removed_and_the_model_opens(tiny_checkpoint, capsys):
    settings = {"shortcut": "word:yes", "epochs": 6, "learning_rate": 5e-3, "batch_size": 32}
    result = fix(table(600), tiny_checkpoint(), **settings)
    assert result.before.worst_region_accuracy < 0.3
    assert result.after.worst_region_accuracy > 0.9
    assert (result.reliance[0].before.verdict, result.reliance[0].after.verdict) == (
        "relies",
        "little_reliance",
    )

    texts = ["1 2 3 a", "1 g 2 3 yes", "m 4 5 6 yes"]
    answers, loaded = (
        pipeline("text-classification", result.model)(texts),
        load_classifier(result.model),
    )
    assert [answer["label"] for answer in answers] == list(KEYS)
    assert np.max(loaded.probabilities(texts), axis=1) == pytest.approx(
        [a["score"] for a in answers], abs=1e-5
    )
    with pytest.raises(InputError, match="3 classes"):
        loaded.predict(texts)
    audited = audit(table(150, seed=1), classifier=result.model, shortcut="word:yes")
    assert audited.model.accuracy.share.value > 0.9

    assert capsys.readouterr().err.count("Fine-tuning") == 3
    next(Path("ib-fix/classifiers").iterdir()).unlink()
    assert fix(table(600), tiny_checkpoint(), **settings).to_dict() == result.to_dict()
    assert capsys.readouterr().err.count("Fine-tuning") == 1


@pytest.mark.parametrize(
    ("kind", "method", "classes", "stored"),
    [
        ("gpt2", "full", 2, {}),
        ("roberta", "lora", 3, {"dtype": torch.bfloat16}),
        ("t5", "head", 2, {}),
    ],
)
def test_a_refit_learns_its_rows_and_is_saved_as_it_was_scored(
    tiny_checkpoint, plan_of, tmp_path, kind, method, classes, stored
):
    plan = plan_of(table(200, classes), "word:yes", train_rows=12)
    given = {"model": tiny_checkpoint(kind, **stored), "method": method, "epochs": 2}
    models = Models(plan, parse_settings(FixSettings, given), print)
    treatment = plan.treatments[find_remedies(["last_layer"])[0]]
    rows, model = treatment.rows, models.treated(treatment)
    assert np.mean(models.plain().classes(rows.texts) == rows.labels) < 0.8
    assert np.mean(model.classes(rows.texts) == rows.labels) > 0.8

    scored = model.probabilities(rows.texts)
    save_classifier(model.classifier, model.classifier.labels, tmp_path / "saved")
    answers = pipeline("text-classification", str(tmp_path / "saved"))([t for (t,) in rows.texts])
    assert [answer["score"] for answer in answers] == pytest.approx(scored.max(axis=1), abs=2e-3)
