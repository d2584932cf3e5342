"""`RegionTrainer` beside a stock `Trainer`, weight for weight, with dropout on."""

import copy
import dataclasses
import inspect
import math

import datasets
import pytest
import torch
import transformers
from transformers import Trainer, TrainerCallback, TrainingArguments

from inductive_bias import InputError, RegionTrainer, RegionTrainerConfig, region_metrics


@pytest.fixture(scope="module")
def tokenizer(tiny_checkpoint):
    return transformers.AutoTokenizer.from_pretrained(tiny_checkpoint())


@pytest.fixture(scope="module")
def start(tiny_checkpoint):
    torch.manual_seed(0)
    return transformers.AutoModelForSequenceClassification.from_pretrained(tiny_checkpoint())


@pytest.fixture
def build(start, tokenizer, splits, tmp_path):
    """The stock trainer gets tokens, and ours the sentences."""

    def tokens(rows):
        return [{**tokenizer(row.sentence), "labels": row.label} for row in rows]

    def make(kind=RegionTrainer, arguments=None, config=TrainingArguments, **hooks):
        usual = {"learning_rate": 1e-2, "num_train_epochs": 2, "per_device_train_batch_size": 6}
        usual |= {"save_strategy": "no", "use_cpu": True, "disable_tqdm": True}
        read = list if issubclass(kind, RegionTrainer) else tokens
        given = {"model": copy.deepcopy(start), "processing_class": tokenizer}
        given |= {"train_dataset": read(splits.train), "eval_dataset": read(splits.validation)}
        return kind(args=config(tmp_path / "out", **usual | (arguments or {})), **given | hooks)

    return make


def weights(trainer, **options):
    trainer.train(**options)
    return torch.nn.utils.parameters_to_vector(trainer.model.parameters())


def squared_loss(outputs, labels, num_items_in_batch=None):
    return (outputs.logits.softmax(dim=1)[:, 1] - labels).square().mean()


class StopEarly(TrainerCallback):
    def on_step_end(self, args, state, control, **_):
        control.should_training_stop = state.global_step == 2


ARGUMENTS = [
    {"label_smoothing_factor": 0.3},
    {"data_seed": 7},
    {"seed": 7},
    {"train_sampling_strategy": "sequential"},
    {"train_sampling_strategy": "group_by_length"},
    {"gradient_accumulation_steps": 4},
    {"dataloader_drop_last": True},
    {"weight_decay": 0.5, "max_grad_norm": 0.01, "lr_scheduler_type": "cosine"},
    {"optim": "adafactor", "max_steps": 3},
    {"neftune_noise_alpha": 5},
    {"bf16": True},
    {"eval_strategy": "steps", "eval_steps": 2, "eval_on_start": True, "eval_delay": 3},
]


@pytest.mark.parametrize("arguments", ARGUMENTS, ids=lambda found: next(iter(found)))
def test_an_argument_acts_as_on_a_stock_trainer(build, arguments):
    ours = weights(build(arguments=arguments))
    assert torch.equal(ours, weights(build(Trainer, arguments)))
    assert not torch.equal(ours, weights(build()))


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"gradient_checkpointing": True},
        {"activation_checkpointing": True},
        {"remove_unused_columns": True, "include_num_input_tokens_seen": "all"},
        {"dataloader_num_workers": 1, "dataloader_multiprocessing_context": "fork"},
        {"auto_find_batch_size": True, "logging_steps": 1, "skip_memory_metrics": False},
    ],
    ids=lambda found: next(iter(found), "plain"),
)
def test_an_argument_that_moves_no_weight_moves_none_here(build, arguments):
    known = {field.name for field in dataclasses.fields(TrainingArguments)}
    arguments = {name: value for name, value in arguments.items() if name in known}
    assert torch.equal(weights(build(arguments=arguments)), weights(build(Trainer, arguments)))


@pytest.mark.parametrize("hook", ["loss", "collator", "optimizer", "callback", "model_init"])
def test_a_hook_acts_as_on_a_stock_trainer(build, tokenizer, start, hook):
    def first_tokens(rows):
        return {
            k: v[..., :4] if v.ndim == 2 else v
            for k, v in tokenizer.pad(rows, return_tensors="pt").items()
        }

    hooks = {
        "loss": {"compute_loss_func": squared_loss},
        "collator": {"data_collator": first_tokens},
        "optimizer": {"optimizer_cls_and_kwargs": (torch.optim.SGD, {"lr": 0.1})},
        "callback": {"callbacks": [StopEarly]},
        "model_init": {"model": None, "model_init": lambda: type(start)(start.config)},
    }[hook]
    ours = weights(build(**hooks))
    assert torch.equal(ours, weights(build(Trainer, **hooks)))
    assert not torch.equal(ours, weights(build()))


class OwnLoss:
    def compute_loss(self, model, inputs, return_outputs=False, num_items_in_batch=None):
        labels = inputs.pop("labels")
        return squared_loss(model(**inputs), labels)


class OwnSampler:
    def _get_train_sampler(self, train_dataset=None):
        return torch.utils.data.SubsetRandomSampler(range(12))


@pytest.mark.parametrize("own", [OwnLoss, OwnSampler])
def test_a_subclass_acts_as_on_a_stock_trainer(build, own):
    ours, stock = (weights(build(type("Own", (own, b), {}))) for b in (RegionTrainer, Trainer))
    assert torch.equal(ours, stock)
    assert not torch.equal(ours, weights(build()))


class OwnCrossEntropy(RegionTrainer):
    def compute_loss(self, model, inputs, return_outputs=False, num_items_in_batch=None):
        labels = inputs.pop("labels")
        return torch.nn.functional.cross_entropy(model(**inputs).logits, labels)


@pytest.mark.parametrize(("margin", "expected"), [(80, 0), (30, math.exp(-30))])
@pytest.mark.parametrize("bf16", [False, True])
@pytest.mark.parametrize("kind", [RegionTrainer, OwnCrossEntropy])
def test_only_rows_that_are_right_beyond_doubt_lose_their_gradient(
    build, splits, kind, bf16, margin, expected
):
    rows = [row for row in splits.train if row.label == 0][:4]
    trainer = build(kind, {"max_steps": 1, "bf16": bf16}, train_dataset=rows)
    head, gradients = trainer.model.classifier, []
    with torch.no_grad():
        head.weight.zero_()
        head.bias.copy_(torch.tensor([margin, 0]))
    head.bias.register_hook(lambda gradient: gradients.append(gradient[1].item()))
    trainer.train()
    assert gradients == [pytest.approx(expected, rel=1e-2, abs=0)]
    assert not head._forward_hooks


def test_a_datasets_own_tokens_and_labels_column_are_used(build, tokenizer, splits):
    rows = [
        {
            "input_ids": [2, 40 + n, 3],
            "labels": row.label,
            "region": str(row.region),
            "sentence": "a",
        }
        for n, row in enumerate(splits.train)
    ]
    given = {"train_dataset": datasets.Dataset.from_list(rows)}
    assert torch.equal(weights(build(**given)), weights(build(Trainer, **given)))


def test_it_takes_every_argument_of_trainer(build):
    own = inspect.signature(RegionTrainer).parameters
    assert list(own)[:6] == list(inspect.signature(Trainer).parameters)[:6]
    with pytest.raises(TypeError, match="no_such_hook"):
        build(no_such_hook=1)


@pytest.mark.parametrize("name", ["fsdp", "deepspeed"])
def test_sharding_is_refused_by_name(build, monkeypatch, name):
    made = build()
    monkeypatch.setenv(f"ACCELERATE_USE_{name.upper()}", "true")
    with pytest.raises(InputError, match=name):
        RegionTrainer(made.model, made.args)


@pytest.mark.parametrize(
    "arguments",
    [
        {"per_device_eval_batch_size": 5, "eval_accumulation_steps": 1},
        {"train_sampling_strategy": "group_by_length"},
        {"prediction_loss_only": True},
        {"eval_do_concat_batches": False},
    ],
    ids=lambda found: next(iter(found)),
)
def test_regions_are_counted_right_under_any_way_of_evaluating(build, splits, arguments):
    trainer = build(arguments=arguments)
    guesses = torch.tensor([len(row.sentence) % 2 for row in splits.test])
    by_tokens = {
        tuple(trainer.processing_class(row.sentence)["input_ids"]): guess
        for row, guess in zip(splits.test, guesses.tolist(), strict=True)
    }

    def answer(_, __, inputs, output):
        said = torch.tensor(
            [by_tokens[tuple(filter(None, ids))] for ids in inputs["input_ids"].tolist()]
        )
        output["logits"] = torch.nn.functional.one_hot(said, 2).float()

    trainer.model.register_forward_hook(answer, with_kwargs=True)
    found = trainer.evaluate(splits.test)
    for region in {row.region for row in splits.test}:
        wrong = [
            g != r.label for r, g in zip(splits.test, guesses, strict=True) if r.region is region
        ]
        assert found[f"eval_{region}_error"] == sum(wrong) / len(wrong)


def test_metrics_predict_and_several_sets(build, splits):
    ours = build(
        eval_dataset={"near": splits.validation, "far": splits.test},
        compute_metrics=lambda found: {"rows": len(found.predictions)},
        preprocess_logits_for_metrics=lambda logits, _: logits + 100,
    )
    found = ours.evaluate()
    assert (found["eval_near_rows"], found["eval_far_rows"]) == (len(splits.validation), 16)
    assert "eval_far_s_only_error" in found
    predicted = ours.predict([{"sentence": row.sentence} for row in splits.test]).predictions
    batch = ours.processing_class(
        [r.sentence for r in splits.test], padding=True, return_tensors="pt"
    )
    expected = ours.model(**batch).logits.detach() + 100
    torch.testing.assert_close(torch.tensor(predicted), expected)


def test_a_stock_trainer_gets_the_same_region_metrics(build, splits):
    stock = build(Trainer, compute_metrics=region_metrics(splits.validation))
    ours = build()
    weights(stock), weights(ours)
    theirs, found = stock.evaluate(), ours.evaluate()
    names = [name for name in found if name.endswith(("_error", "_positives", "_negatives", "_f"))]
    assert len(names) > 10
    assert [theirs[name] for name in names] == [found[name] for name in names]
    with pytest.raises(InputError, match="region_metrics"):
        stock.evaluate(stock.train_dataset)


def test_a_resumed_run_equals_an_unbroken_one_with_its_curve(build, splits, tmp_path):
    arguments = {"num_train_epochs": 3, "save_strategy": "steps", "save_steps": 8}
    unbroken, resumed = (
        build(arguments=arguments, config=RegionTrainerConfig, curve_dataset=splits.test)
        for _ in range(2)
    )
    expected = weights(unbroken)
    checkpoint = str(tmp_path / "out" / "checkpoint-8")
    assert torch.equal(weights(resumed, resume_from_checkpoint=checkpoint), expected)
    assert resumed.learning_curve == unbroken.learning_curve
    assert [point.step for point in resumed.learning_curve] == [6, 12, 18]


def test_the_best_model_can_be_chosen_by_a_region_metric(build):
    arguments = {"load_best_model_at_end": True, "metric_for_best_model": "f"}
    trainer = build(arguments=arguments | {"save_strategy": "epoch", "eval_strategy": "epoch"})
    trainer.train()
    assert trainer.evaluate()["eval_f"] == trainer.state.best_metric
