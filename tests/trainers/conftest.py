import pytest

from inductive_bias.datasets_scripts.registry import resolve_pairs
from inductive_bias.datasets_scripts.splits import task_splits
from inductive_bias.rows import Splits
from inductive_bias.settings import ModelSettings
from inductive_bias.sweeps.experiment import Experiment
from inductive_bias.trainers.choices import parse_settings
from inductive_bias.trainers.learners.course import Course
from inductive_bias.trainers.learners.labelled import LabelledRows


@pytest.fixture(scope="session")
def splits():
    (pair,) = resolve_pairs(["sva/hard_lexical"])
    return task_splits(pair, 0.25, train_rows=32, validation_rows=8, test_rows=4)


class Bench(Experiment):
    def job(self, splits):
        return self.finetune_tasks("p", "1", 0.25, splits, [0])[0].job

    def trainer(self, train, **overrides):
        course = Course(self.job(Splits(tuple(train), (), ())), LabelledRows.of(train))
        return self.runner.recipe.learner(course, **overrides)

    def scorer(self):
        return self.runner.recipe.scorer(self.adaptation, 0, self.settings.protocol.max_length)


@pytest.fixture
def experiment(tiny_checkpoint, tmp_path):
    def build(kind="bert", model=None, write_card=None, trainer=None, **settings):
        settings = {"preset": "quick", "epochs": 2, "out": tmp_path / "out"} | settings
        chosen = parse_settings(
            ModelSettings, {"model": model or tiny_checkpoint(kind), **settings}
        )
        return Bench(chosen, write_card=write_card, trainer=trainer)

    return build
