"""Steered layers give the plain model's scores and gradients, with the same dropout."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from tiny_models import KINDS
from transformers import TrainerCallback

from inductive_bias.trainers import recipe
from inductive_bias.trainers.encoding import texts_of
from inductive_bias.trainers.learners.course import Course
from inductive_bias.trainers.learners.labelled import LabelledRows
from inductive_bias.trainers.speed import chunking, kernels, linear, linears, trial
from inductive_bias.trainers.speed.linears import Linears, Needs

LIBRARY = list(kernels.KERNELS)[-1]


@pytest.fixture(autouse=True)
def tiny_layers_are_steered(monkeypatch):
    monkeypatch.setattr(linears, "LEAST_WEIGHTS", 256)
    monkeypatch.setattr(chunking, "CPU_COST", chunking.PassCost(16, 64))
    monkeypatch.setattr(recipe, "fastest_kernels", lambda _: LIBRARY)


def one_step(built, splits, steered, rows=12):
    job, train = built.job(splits), LabelledRows.of(splits.train[:rows])
    start = built.runner.recipe.untrained(job)
    assert start.linears.layers
    start = start if steered else replace(start, linears=Linears())
    course, found = Course(job, train, batches=[list(range(rows))]), {}

    class Gradients(TrainerCallback):
        def on_pre_optimizer_step(self, *_, model, **__):
            weights = model.named_parameters()
            found.update({name: w.grad.clone() for name, w in weights if w.grad is not None})

    learner = built.runner.recipe.learner(course, start, max_grad_norm=0)
    learner.add_callback(Gradients())
    scores = learner.logits(texts_of(splits.test))
    learner.train()
    return scores, found


def assert_same_step(built, splits, within=1e-4, **more):
    (plain, expected), (scores, found) = (one_step(built, splits, s, **more) for s in (False, True))
    assert (scores - plain).abs().max() <= within * plain.abs().max()
    assert found.keys() == expected.keys()
    largest = max(each.norm() for each in expected.values())
    for name, each in expected.items():
        assert (found[name] - each).norm() <= within * max(each.norm(), largest / 100), name


@pytest.mark.parametrize("kind", KINDS)
def test_every_architecture(experiment, splits, kind):
    assert_same_step(experiment(kind, precision="fp32"), splits)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("gpt2", {"method": "text_to_text"}),
        ("t5", {"method": "text_to_text"}),
        ("gpt2", {"method": "lora"}),
        ("bert", {"method": "top_layers", "top_layers": 1}),
        ("bert", {"gradient_checkpointing": True}),
    ],
)
def test_every_way_to_train(experiment, splits, kind, settings):
    assert_same_step(experiment(kind, precision="fp32", **settings), splits)


def test_weights_stored_in_half_precision(experiment, splits, tiny_checkpoint):
    model = tiny_checkpoint("llama", dtype=torch.bfloat16)
    assert_same_step(experiment(model=model, method="lora", precision="fp32"), splits)


@pytest.mark.parametrize("kind", ["bert", "gpt2"])
def test_in_bf16(experiment, splits, kind):
    assert_same_step(experiment(kind, precision="bf16"), splits, within=0.05)


@pytest.mark.parametrize("kind", ["bert", "gpt2"])
def test_layers_wide_enough_for_one_product_over_all_chunks(
    experiment, splits, kind, tiny_checkpoint
):
    width = {"bert": {"hidden_size": 256, "intermediate_size": 512}, "gpt2": {"n_embd": 256}}[kind]
    assert_same_step(experiment(model=tiny_checkpoint(kind, **width), precision="fp32"), splits)


def test_the_comparison_sees_a_chunks_lost_gradient(experiment, splits, monkeypatch):
    gradient = linear.LinearLayer.gradient

    def forgetful(self, *given):
        return None if self.more_to_come else gradient(self, *given)

    monkeypatch.setattr(linear.LinearLayer, "gradient", forgetful)
    with pytest.raises(AssertionError, match="weight"):
        assert_same_step(experiment(precision="fp32"), splits)


def test_a_layer_that_the_last_chunk_misses_gets_its_gradient():
    layer, rows = torch.nn.Linear(64, 64), torch.randn(1, 2, 64)
    batch = {"input_ids": torch.ones(1, 2), "attention_mask": torch.ones(1, 2)}
    (expected,) = torch.autograd.grad(layer(rows).square().sum(), layer.weight)
    with Linears({layer: Needs.TOKENS}, LIBRARY).steered(0) as begin:
        begin(batch, True)
        layer(rows).square().sum().backward()
        assert layer.weight.grad is None
    torch.testing.assert_close(layer.weight.grad, expected)


def needs_of(scorer):
    return trial.checked_needs(scorer, LIBRARY)


def test_the_last_layer_works_out_only_the_position_that_the_head_reads(experiment):
    bert, gpt2, t5 = (needs_of(experiment(kind).scorer()) for kind in ("bert", "gpt2", "t5"))
    narrow = {name.partition("layer.")[2] for name, needs in bert.items() if needs is Needs.FIRST}
    assert narrow == {
        *("1.attention.self.query", "1.attention.output.dense"),
        *("1.intermediate.dense", "1.output.dense"),
    }
    assert list(gpt2.values()) == [Needs.TOKENS] * 5 + [Needs.LAST] * 3
    assert set(t5.values()) == {Needs.TOKENS}  # Its head reads the mean.


def test_a_path_whose_weight_is_zero_for_now_still_counts(experiment):
    scorer = experiment().scorer()
    scorer.model.bert.pooler.register_forward_pre_hook(
        lambda _, given: given[0] + 0 * given[0].mean(dim=1, keepdim=True)
    )
    assert Needs.FIRST not in needs_of(scorer).values()


def test_leaving_positions_out_turns_itself_off_where_it_moves_a_score(experiment):
    scorer = experiment().scorer()
    scorer.model.bert.pooler.register_forward_pre_hook(
        lambda _, given: given[0] + given[0].detach()[:, 1:2]
    )
    assert set(needs_of(scorer).values()) == {Needs.ALL}


def test_all_of_it_turns_itself_off_where_the_kernels_are_wrong(experiment, monkeypatch):
    right = kernels.KERNELS[LIBRARY]
    wrong = right._replace(a_bt=lambda a, b, bias: 2 * right.a_bt(a, b, bias))
    monkeypatch.setitem(kernels.KERNELS, LIBRARY, wrong)
    assert needs_of(experiment().scorer()) == {}


def test_a_decoders_row_that_ends_in_the_paddings_token(experiment, splits):
    built = experiment("gpt2", precision="fp32")
    scorer = built.runner.recipe.untrained(built.job(splits))
    rows, pad = scorer.encode(texts_of(splits.test[:2])), scorer.readout.encoder.pad_id
    rows[0] = rows[0]._replace(ids=[*rows[0].ids, pad])
    with scorer.passes(rows) as passes:
        ((_, batch, _),) = passes
        steered = scorer.readout.scores(scorer.model.eval(), batch)
    torch.testing.assert_close(steered, scorer.readout.scores(scorer.model, batch))


@pytest.mark.skipif(len(kernels.KERNELS) < 2, reason="torch was built without oneDNN")
@pytest.mark.parametrize(("seconds", "chosen"), [(0.5, "oneDNN"), (0.95, "torch"), (2, "torch")])
def test_only_a_clearly_faster_library_is_chosen(monkeypatch, seconds, chosen):
    left = [1, seconds]
    monkeypatch.setattr(kernels, "least_seconds", lambda work, _: (work(), left.pop(0))[1])
    assert kernels.fastest_kernels([(32, 64)] * 3) == chosen


def test_the_choice_is_recorded_and_kept(experiment, splits, monkeypatch, tmp_path):
    def kernels_of(seed, **settings):
        built = experiment(epochs=1, **{"precision": "fp32"} | settings)
        return built.finetune("p", "1", 0.25, splits, seed).provenance.kernels

    assert kernels_of(0) == LIBRARY
    monkeypatch.setattr(recipe, "fastest_kernels", lambda _: pytest.fail("It measured again."))
    assert (kernels_of(1), kernels_of(1, precision="bf16")) == (LIBRARY, "torch")
    (kept,) = (tmp_path / "out" / "kernels").glob("*.json")
    assert json.loads(kept.read_text())["name"] == LIBRARY
    shutil.copy(Path(__file__).parents[2] / "sweeps/fixtures/kernels_v1.json", kept)
    assert kernels_of(2) == "torch"
