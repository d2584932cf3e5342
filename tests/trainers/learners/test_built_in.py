import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

import inductive_bias
from inductive_bias.trainers.learners.course import Course
from inductive_bias.trainers.learners.labelled import LabelledRows
from inductive_bias.trainers.models import checkpoints

CLASSES = ("a", "b", "c")


def letters(*counts):
    """Each row's text is its class's name."""
    labels = np.repeat(range(len(counts)), counts)
    return LabelledRows([(CLASSES[label],) for label in labels], labels)


@pytest.fixture
def learn(experiment, splits):
    def train(rows, validation=None, start=None, **settings):
        built = experiment(**{"epochs": 12, "learning_rate": 5e-3, "precision": "fp32"} | settings)
        course, recipe = Course(built.job(splits), rows, validation), built.runner.recipe
        learner = recipe.learner(course, start or recipe.untrained(course.job, CLASSES))
        learner.train()
        return learner

    return train


def answers(learner):
    return learner.logits([(name,) for name in CLASSES]).argmax(dim=1).tolist()


def test_it_learns_three_classes_and_goes_on_with_more_rows(learn):
    first = learn(letters(32, 32))
    assert answers(first)[:2] == [0, 1]
    assert answers(learn(letters(1, 1, 1), start=first.scorer, learning_rate=1e-9))[:2] == [0, 1]
    assert answers(learn(letters(32, 32, 32), start=first.scorer)) == [0, 1, 2]


@pytest.mark.parametrize(("weights", "answer"), [((1, 1), 0), ((1, 9), 1)])
def test_weights_decide_between_rows_that_contradict_each_other(learn, weights, answer):
    labels = np.array([0, 0, 0, 1] * 16)
    rows = LabelledRows([("a",)] * 64, labels, weights=np.array(weights, float)[labels])
    assert answers(learn(rows))[0] == answer


def test_a_small_misfitted_region_keeps_training_going(learn):
    rows = letters(98, 98, 4)
    # These four rows read like another class's, so they are never fitted.
    rows = replace(rows, texts=[*rows.texts[:-4], *[("a",)] * 4])
    regions = [rows.labels == label for label in range(3)]
    overall, by_region = (
        learn(replace(rows, regions=given), letters(8, 8)).state.epoch for given in ((), regions)
    )
    assert overall < 8
    assert by_region == 12


def test_lean_skips_fitted_rows_of_any_number_of_classes(learn):
    assert learn(letters(64, 64, 64)).course.rows_trained == 12 * 192
    assert learn(letters(64, 64, 64), preset="lean").course.rows_trained < 0.9 * 12 * 192


def test_several_labels_a_row(learn):
    labels = np.array([[1, 0, 1], [0, 1, 0]] * 32, bool)
    learner = learn(LabelledRows([("a",), ("b",)] * 32, labels))
    assert torch.equal(learner.logits([("a",), ("b",)]) > 0, torch.tensor(labels[:2]))


def test_a_finished_sweep_is_named_and_read_without_the_weights(
    tiny_checkpoint, easy_pair, tmp_path, monkeypatch
):
    settings = {"pairs": easy_pair, "preset": "quick", "rates": 0.25, "train_rows": 16, "epochs": 1}
    settings |= {"probe_rows": 32, "test_rows": 4, "validation_rows": 4, "out": tmp_path / "out"}
    first = inductive_bias.run(tiny_checkpoint(), **settings)
    monkeypatch.setattr(checkpoints, "load_network", lambda *_, **__: pytest.fail("It loaded."))
    assert inductive_bias.run(tiny_checkpoint(), **settings).to_dict() == first.to_dict()
    with pytest.raises(pytest.fail.Exception):
        inductive_bias.run(tiny_checkpoint(), seeds=1, **settings)


def test_a_padding_choice_of_format_1_is_followed(experiment, splits, tmp_path):
    assert not experiment().job(splits).equal_lengths
    (kept,) = (tmp_path / "out" / "padding").glob("*.json")
    shutil.copy(Path(__file__).parents[2] / "sweeps/fixtures/padding_v1.json", kept)
    assert experiment().job(splits).equal_lengths
