"""The peak memory of two LoRA steps on a random Llama that is stored in bf16. Linux only.

    python benchmarks/models/lora_memory.py [--layers 32] [--rows 2] [--ways ours ...]

At 32 layers it has the stack of a 7B model. The baseline is peft on float32 weights, which gives
the same numbers. Each way runs in a process of its own.
"""

import argparse
import multiprocessing
import tempfile

import peft
import torch
import transformers
from architectures import save

from inductive_bias.rows import Region, Row, Splits
from inductive_bias.settings import ModelSettings
from inductive_bias.sweeps.experiment import Experiment
from inductive_bias.trainers.choices import parse_settings
from inductive_bias.trainers.learners.course import Course
from inductive_bias.trainers.learners.labelled import LabelledRows
from inductive_bias.trainers.memory import peak_bytes
from inductive_bias.trainers.models.checkpoints import quiet_transformers

TOKENS = 16
WAYS = ("float32", "ours", "checkpointing")


def build(folder, layers):
    config = transformers.LlamaConfig(vocab_size=64, num_hidden_layers=layers, pad_token_id=0)
    with torch.device("meta"):
        model = transformers.LlamaForCausalLM(config).bfloat16()
    noise = (0.02 * torch.randn(config.hidden_size)).bfloat16()
    for weight in model.to_empty(device="cpu").parameters():
        weight.data.view(-1, config.hidden_size).copy_(noise)
    save(model, folder)
    return model.num_parameters()


def peak(way, folder, count):
    rows = tuple(Row("a " * TOKENS, number % 2, Region.BOTH) for number in range(count))
    if way == "float32":
        auto = transformers.AutoModelForSequenceClassification
        adapter = peft.LoraConfig(task_type="SEQ_CLS", target_modules="all-linear")
        model = peft.get_peft_model(auto.from_pretrained(folder, dtype=torch.float32), adapter)
        optimizer = torch.optim.AdamW(model.parameters())
        for _ in range(2):
            model(input_ids=torch.full((count, TOKENS), 5)).logits.sum().backward()
            optimizer.step()
        return peak_bytes()
    settings = {"model": folder, "method": "lora", "precision": "fp32", "epochs": 2}
    settings |= {"out": folder, "gradient_checkpointing": way == "checkpointing"}
    experiment = Experiment(parse_settings(ModelSettings, settings))
    (task,) = experiment.finetune_tasks("letters", "1", 0, Splits(rows, (), ()), [0])
    experiment.runner.recipe.learner(Course(task.job, LabelledRows.of(rows))).train()
    return peak_bytes()


def quietly(function, *arguments):
    with quiet_transformers():
        return function(*arguments)


def apart(function, *arguments):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(quietly, (function, *arguments))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--layers", type=int, default=32)
    parser.add_argument("--rows", type=int, default=2)
    parser.add_argument("--ways", nargs="+", default=WAYS, choices=WAYS)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print(f"{apart(build, folder, args.layers) / 1e9:.2f} billion weights", flush=True)
        for way in args.ways:
            print(f"{way}: {apart(peak, way, folder, args.rows) / 1e9:.2f} GB", flush=True)
