import copy
import math

import datasets
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_models import KINDS

from inductive_bias import RegionTrainer, RegionTrainerConfig
from inductive_bias.datasets_scripts.registry import resolve_pairs
from inductive_bias.datasets_scripts.splits import task_splits
from inductive_bias.records import CurvePoint, Outcome
from inductive_bias.rows import Region
from inductive_bias.trainers.encoding import texts_of
from inductive_bias.trainers.models.layers import layer_stack
from inductive_bias.trainers.regions.curve import LearningCurve
from inductive_bias.trainers.speed.chunking import CPU_COST, chunk_by_length

NO_DROPOUT = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.integers(1, 900), max_size=80))
def test_chunks_hold_every_row_once_within_the_memory_bound(lengths):
    chunks = chunk_by_length(lengths, "cpu")
    assert sorted(index for chunk in chunks for index in chunk) == list(range(len(lengths)))
    for chunk in chunks:
        assert len(chunk) == 1 or len(chunk) * max(lengths[i] for i in chunk) <= CPU_COST.max_tokens


def test_short_rows_are_not_padded_to_long_ones():
    assert sorted(chunk_by_length([5, 60, 5, 60, 5, 5], "cpu")) == [[0, 2, 4, 5], [1, 3]]


def test_training_gives_the_same_weights_as_a_stock_trainer(tiny_checkpoint, experiment, splits):
    built = experiment(model=tiny_checkpoint(**NO_DROPOUT))
    tokenizer, ours = built.checkpoint.tokenizer, built.checkpoint.fresh(0).model
    start, stock = copy.deepcopy(ours), copy.deepcopy(ours)
    rows = [r._replace(sentence=r.sentence * (1 + i % 3)) for i, r in enumerate(splits.train)]
    encoded = [tokenizer(row.sentence) | {"label": row.label} for row in rows]
    assert len(chunk_by_length([len(row["input_ids"]) for row in encoded], "cpu")) > 1
    shared = {
        "output_dir": built.settings.out,
        "per_device_train_batch_size": len(rows),
        "num_train_epochs": 3,
        "learning_rate": 1e-2,
        # Large enough that the update follows the gradient's size, not only its sign.
        "adam_epsilon": 1e-3,
        "eval_strategy": "no",
        "save_strategy": "no",
        "use_cpu": True,
    }
    transformers.Trainer(
        stock,
        transformers.TrainingArguments(**shared),
        train_dataset=encoded,
        processing_class=tokenizer,
    ).train()
    config = RegionTrainerConfig(**shared)
    RegionTrainer(ours, config, train_dataset=rows, processing_class=tokenizer).train()
    torch.testing.assert_close(ours.state_dict(), stock.state_dict(), atol=1e-6, rtol=1e-4)
    moved = ours.get_input_embeddings().weight - start.get_input_embeddings().weight
    assert moved.abs().max() > 1e-3


def test_it_takes_a_dataset_and_reports_each_region(experiment, splits):
    built = experiment()
    model = built.checkpoint.fresh(0).model
    model.classifier.bias.data = torch.tensor([0.0, 9.0])
    test = datasets.Dataset.from_list([row._asdict() for row in splits.test])
    config = RegionTrainerConfig(built.settings.out, eval_strategy="no", use_cpu=True)
    found = RegionTrainer(model, config, processing_class=built.checkpoint.tokenizer).evaluate(test)
    assert [found[f"eval_{region}_error"] for region in Region] == [0, 1, 1, 0]
    assert found["eval_s_only_false_positives"] == found["eval_both_true_positives"] == 4
    assert found["eval_f"] == 0.5


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("method", ["full", "lora", "top_layers", "head"])
def test_one_step_changes_the_head_and_only_what_the_method_allows(
    experiment, splits, kind, method
):
    built = experiment(kind, method=method, top_layers=1 if method == "top_layers" else None)
    trainer = built.trainer(splits.train, max_steps=1, warmup_steps=0)
    before = copy.deepcopy(trainer.model.state_dict())
    trainer.train()
    after = trainer.model.state_dict()
    assert before.keys() == after.keys()
    changed = [name for name in before if not torch.equal(before[name], after[name])]
    body = [
        name for name in changed if not any(w in name for w in ("classifier", "score", "pooler"))
    ]
    assert len(body) < len(changed)
    assert bool(body) is (method != "head")
    if method == "lora":
        assert all("lora_" in name for name in body)
    if method == "top_layers":
        assert all(any(f"{s}.1." in n for s in ("layer", "layers", "h", "block")) for n in body)


@pytest.mark.parametrize("kind", ["bert", "distilbert", "gpt2", "gpt_neox", "llama", "bart", "t5"])
def test_frozen_layers_run_once_a_row_and_change_nothing(experiment, splits, kind):
    built = experiment(kind, method="top_layers", top_layers=1, epochs=3, learning_rate=1e-2)
    logits, rows_seen = [], []
    for strategy in ("no", "steps"):  # saving checkpoints turns the cache off
        trainer = built.trainer(
            splits.train,
            save_strategy=strategy,
            output_dir=built.settings.out,
        )
        seen = []
        layer_stack(trainer.model)[0].register_forward_hook(
            lambda _, inputs, __, seen=seen: seen.append(len(inputs[0]))
        )
        trainer.train()
        rows_seen.append(sum(seen))
        logits.append(trainer.logits(texts_of(splits.test)))
    torch.testing.assert_close(*logits, atol=1e-4, rtol=1e-3)
    # One more row, or two, checks that a replay gives what the layers would.
    assert rows_seen == [pytest.approx(96 if kind == "t5" else 32, abs=2), 96]


def test_a_nan_loss_is_the_outcome_diverged_and_stops_at_once(experiment, splits):
    built = experiment(learning_rate=1e30, epochs=50, probe="finetuned")
    result = built.finetune("p", "1", 0.25, splits, 0).result
    assert (result.outcome, result.test) == (Outcome.DIVERGED, {})
    assert result.steps < 10
    probed = built.probe("p", "1", "target", splits.train, 0).result
    assert (probed.outcome, probed.mdl_bits) == (Outcome.DIVERGED, None)


def test_an_untrained_model_did_not_fit(experiment, splits):
    result = experiment(learning_rate=1e-9).finetune("p", "1", 0.25, splits, 0).result
    assert result.outcome is Outcome.DID_NOT_FIT
    assert [point.step for point in result.curve] == [1, 2, 3, 4]
    assert result.curve[0].validation_loss_nats == pytest.approx(math.log(2), abs=0.05)


def should_stop(losses, patience, training_errors):
    curve = LearningCurve()
    curve.points = [CurvePoint(step, step, loss, loss, {}) for step, loss in enumerate(losses)]
    return curve.should_stop(patience, lambda: training_errors)


def test_stopping_waits_on_the_shortcuts_plateau():
    flat, falling = [0.33, 0.32, 0.325, 0.32], [0.6, 0.4, 0.2, 0.1]
    assert should_stop(flat, 2, training_errors=[0, 0, 0.01])
    assert not should_stop(flat, 2, training_errors=[0, 0, 1.0])
    assert not should_stop(falling, 2, training_errors=[0, 0, 0])


def test_training_stops_early_whatever_the_test_rows_say(experiment):
    (pair,) = resolve_pairs(["sva/lexical"])
    splits = task_splits(pair, 0, train_rows=128, validation_rows=16, test_rows=8)
    flipped = splits._replace(test=tuple(r._replace(label=1 - r.label) for r in splits.test))
    built = experiment(epochs=30, learning_rate=3e-3)
    one, other = (built.finetune("p", "1", 0, rows, 0).result for rows in (splits, flipped))
    assert one.steps == other.steps < 30 * 8
    assert one.test[Region.BOTH].error == 1 - other.test[Region.BOTH].error


@pytest.mark.parametrize("kind", ["gpt2", "t5"])
def test_text_to_text_teaches_the_model_to_say_the_label_word(experiment, splits, kind):
    built = experiment(kind, method="text_to_text", learning_rate=1e-2, epochs=15)
    rows = [row._replace(sentence="good" if row.label else "bad") for row in splits.train]
    trainer = built.trainer(rows)
    trainer.train()
    encoder = trainer.scorer.readout.encoder
    for sentence, word in (("good", "yes"), ("bad", "no")):
        batch = encoder.collate(encoder.encode([(sentence,)]), trainer.args.device)
        said = trainer.model.eval().generate(**batch, max_new_tokens=1, do_sample=False)
        assert encoder.tokenizer.decode(said[0, -1]).strip() == word


def test_mixed_precision_is_used_and_is_part_of_the_key(experiment, splits):
    full, mixed = (experiment(precision=precision) for precision in ("fp32", "bf16"))
    trainer, dtypes = mixed.trainer(splits.train, max_steps=1), set()
    trainer.model.classifier.register_forward_hook(lambda _, __, out: dtypes.add(out.dtype))
    trainer.train()
    assert dtypes == {torch.bfloat16}
    keys = {b.finetune_tasks("p", "1", 0.25, splits, [0])[0].job.key for b in (full, mixed)}
    assert len(keys) == 2
