import math

import pytest
import torch
from transformers import TrainerCallback


class OneStep(TrainerCallback):
    def on_step_end(self, args, state, control, **_):
        control.should_training_stop = True


@pytest.mark.parametrize(("margin", "expected"), [(80, 0), (30, math.exp(-30)), (-80, 1)])
def test_only_rows_that_are_right_beyond_doubt_lose_their_gradient(
    experiment, splits, margin, expected
):
    rows = [row for row in splits.train if row.label == 0][:4]
    trainer = experiment(epochs=1).trainer(rows)
    head, gradients = trainer.model.classifier, []
    with torch.no_grad():
        head.weight.zero_()
        head.bias.copy_(torch.tensor([margin, 0]))
    head.bias.register_hook(lambda gradient: gradients.append(gradient[1].item()))
    trainer.add_callback(OneStep())
    trainer.train()
    assert sum(gradients) == pytest.approx(expected, rel=1e-3, abs=0)
