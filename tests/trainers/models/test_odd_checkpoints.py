"""Oddities that real checkpoints have."""

import shutil
from collections import Counter
from pathlib import Path

import pytest
import torch
import transformers

from inductive_bias import InputError, OperationError
from inductive_bias.trainers import memory
from inductive_bias.trainers.encoding import texts_of
from inductive_bias.trainers.models import half_storage


@pytest.fixture
def copied(tiny_checkpoint, tmp_path):
    return lambda kind: Path(shutil.copytree(tiny_checkpoint(kind), tmp_path / kind))


def test_a_git_lfs_pointer_is_named(experiment, copied):
    folder = copied("bert")
    (folder / "model.safetensors").write_text("version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(InputError, match="git lfs pull"):
        experiment(model=folder).scorer()


def test_a_pad_token_past_the_embeddings_is_replaced_and_a_word_is_named(
    experiment, copied, splits
):
    folder = copied("llama")
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    tokenizer.add_special_tokens({"pad_token": "<late pad>"})
    tokenizer.add_tokens(["zzyzx"])
    tokenizer.save_pretrained(folder)
    trainer = experiment(model=folder).trainer(splits.train)
    together = trainer.logits(texts_of(splits.test))
    torch.testing.assert_close(together[:1], trainer.logits(texts_of(splits.test[:1])))
    with pytest.raises(InputError, match="'zzyzx'"):
        trainer.logits([("zzyzx",)])


def test_texts_are_cut_to_few_positions_and_counted(experiment, tiny_checkpoint, splits):
    model = tiny_checkpoint("roberta", max_position_embeddings=12)
    result = experiment(model=model, epochs=1).finetune("p", "1", 0.25, splits, 0).result
    assert result.truncated_rows > 0


def test_a_model_of_characters_is_probed_at_its_last_layer_only(experiment, splits, tmp_path):
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.CanineConfig(
        **sizes, intermediate_size=32, num_hash_buckets=256, max_position_embeddings=256
    )
    for part in (transformers.CanineModel(config), transformers.CanineTokenizer()):
        part.save_pretrained(tmp_path / "canine")
    record = experiment(model=tmp_path / "canine").probe("p", "1", "target", splits.train, 0)
    assert record.result.mdl_bits > 0
    with pytest.raises(InputError, match="only its last"):
        experiment(model=tmp_path / "canine", layer=1).probe("p", "1", "target", splits.train, 0)


def test_under_lora_a_half_base_stays_half_in_one_copy_with_float32s_numbers(
    experiment, tiny_checkpoint, splits, tmp_path
):
    half = tiny_checkpoint("llama", dtype=torch.bfloat16)
    wide = shutil.copytree(half, tmp_path / "wide")
    transformers.AutoModelForCausalLM.from_pretrained(half, dtype=torch.float32).save_pretrained(
        wide
    )
    logits, matrices = [], []
    for model, checkpointing in ((wide, False), (half, True), (half, False)):
        built = experiment("llama", model, method="lora", gradient_checkpointing=checkpointing)
        trainer = built.trainer(splits.train)
        trainer.train()
        logits.append(trainer.logits(texts_of(splits.test)))
    for model in (trainer.model, built.checkpoint.fresh(1, frozen=True).model):
        frozen = [w for w in model.parameters() if not w.requires_grad and w.shape == (64, 32)]
        matrices.append({(weight.dtype, weight.data_ptr()) for weight in frozen})
    assert matrices[0] == matrices[1]
    assert {dtype for dtype, _ in matrices[0]} == {torch.bfloat16}
    for found in logits[1:]:
        torch.testing.assert_close(found, logits[0])


def test_adding_lora_widens_each_matrix_only_for_trial_passes(
    experiment, tiny_checkpoint, splits, monkeypatch
):
    built = experiment("llama", tiny_checkpoint("llama", dtype=torch.bfloat16), method="lora")
    built.trainer(splits.train)
    wide, widened = half_storage._wide, Counter()

    def counted(values):
        widened[values.data_ptr()] += isinstance(values, torch.nn.Parameter)
        return wide(values)

    monkeypatch.setattr(half_storage, "_wide", counted)
    built.trainer(splits.train)
    assert 0 < max(widened.values()) <= 3


def test_too_little_memory_names_the_flags_that_help():
    with pytest.raises(OperationError, match='method="lora"'):
        memory.require_memory(1e15, "Loading it")
    with (
        pytest.raises(OperationError, match="`gradient_checkpointing`"),
        memory.memory_errors_explained(),
    ):
        torch.empty(10**17, dtype=torch.uint8)
