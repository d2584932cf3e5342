import pytest
import torch
from transformers import Trainer

import inductive_bias
from inductive_bias import InputError, RegionTrainer
from inductive_bias.analysis.studies import group_studies
from inductive_bias.datasets_scripts.registry import resolve_pairs
from inductive_bias.datasets_scripts.splits import task_splits
from inductive_bias.records.store import Store

NO_DROPOUT = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}


class Contrary(RegionTrainer):
    extra_columns = ("region",)

    def compute_loss(self, model, inputs, return_outputs=False, num_items_in_batch=None):
        assert len(inputs.pop("region")) == len(inputs["labels"])
        return model(**inputs | {"labels": 1 - inputs["labels"]}).loss


def test_an_own_trainer_gets_its_own_row_and_its_loss_acts(tiny_checkpoint, easy_pair, tmp_path):
    settings = {"pairs": easy_pair, "preset": "lean", "rates": 0.25, "train_rows": 128}
    settings |= {"probe_rows": 32, "test_rows": 20, "validation_rows": 20, "epochs": 8}
    settings |= {"learning_rate": 1e-2, "out": tmp_path / "out"}
    inductive_bias.run(tiny_checkpoint(), **settings)
    inductive_bias.run(tiny_checkpoint(), trainer=Contrary, name="contrary", **settings)
    studies = group_studies(Store(tmp_path / "out").records())
    errors = {
        study.adaptation.label: study.pairs[0].rates[0].records[0].result.test["both"].error
        for study in studies
    }
    assert errors == {None: 0, "contrary": 1}
    assert all(study.pairs[0].relative_extractability for study in studies)


def test_with_the_stock_loss_it_trains_as_the_built_in_trainer_skipping_included(
    experiment, tiny_checkpoint
):
    (pair,) = resolve_pairs(["sva/lexical"])
    rows = task_splits(pair, 0, train_rows=128, validation_rows=16, test_rows=8).train
    model, found = tiny_checkpoint(**NO_DROPOUT), []
    for own in (None, type("Plain", (Trainer,), {})):
        built = experiment(model=model, trainer=own, preset="lean", epochs=16, learning_rate=1e-2)
        trainer = built.trainer(rows, adam_epsilon=1e-4)
        trainer.train()
        found.append((trainer.course.rows_trained, trainer.model.state_dict()))
    assert found[0][0] == found[1][0] < 15 * 128
    torch.testing.assert_close(found[0][1], found[1][1], atol=1e-3, rtol=1e-2)


class OwnLoader(RegionTrainer):
    def get_train_dataloader(self):
        return []


class Accumulating(RegionTrainer):
    def __init__(self, *args, **kwargs):
        kwargs["args"].gradient_accumulation_steps = 2
        super().__init__(*args, **kwargs)


@pytest.mark.parametrize(
    ("trainer", "words"),
    [(OwnLoader, "get_train_dataloader"), (Accumulating, "accumulation"), (dict, "subclass")],
)
def test_what_a_sweep_cannot_honour_is_refused_by_name(experiment, splits, trainer, words):
    with pytest.raises(InputError, match=words):
        experiment(trainer=trainer).finetune("p", "1", 0.25, splits, 0)


def test_it_trains_on_texts_that_are_cut_as_the_protocol_says(experiment, splits):
    widths = []

    class Measuring(RegionTrainer):
        def compute_loss(self, model, inputs, **_):
            widths.append(inputs["input_ids"].shape[1])
            return model(**inputs).loss

    experiment(trainer=Measuring, max_length=8, epochs=1).finetune("p", "1", 0.25, splits, 0)
    assert set(widths) == {8}
