import math

import numpy as np
import pytest
import torch
from transformers import TrainerCallback

from inductive_bias.settings.presets import PRESETS
from inductive_bias.trainers.classifiers.finetuning import ClassTrainer, LabelledRows
from inductive_bias.trainers.classifiers.fresh import FreshClassifier


class OneStep(TrainerCallback):
    def on_step_end(self, args, state, control, **_):
        control.should_training_stop = True


@pytest.mark.parametrize("on_users_classes", [False, True])
@pytest.mark.parametrize(("margin", "expected"), [(80, 0), (30, math.exp(-30)), (-80, 1)])
def test_only_rows_that_are_right_beyond_doubt_lose_their_gradient(
    experiment, splits, on_users_classes, margin, expected
):
    rows = [row for row in splits.train if row.label == 0][:4]
    trainer = experiment(epochs=1).trainer(rows)
    head, gradients = trainer.model.classifier, []
    if on_users_classes:
        classifier = FreshClassifier(trainer.model, trainer.readout, ("a", "b"), False, False)
        given = LabelledRows([(row.sentence,) for row in rows], np.array([[True, False]] * 4))
        trainer = ClassTrainer(classifier, given, given, PRESETS["quick"].protocol, 1e-9, seed=0)
    with torch.no_grad():
        head.weight.zero_()
        head.bias.copy_(torch.tensor([margin, 0]))
    head.bias.register_hook(lambda gradient: gradients.append(gradient[1].item()))
    trainer.add_callback(OneStep())
    trainer.train()
    assert sum(gradients) == pytest.approx(expected, rel=1e-3, abs=0)
