"""Run a tiny random model of every text architecture in the installed transformers.

    python benchmarks/models/architectures.py [TYPE ...]

Each must train, score a row the same alone and in a batch, and let LoRA and `top_layers` change
its scores with the head held still. Each probe must give a code, and a frozen one must see a row
the same alone and in a batch.
"""

import argparse
import string
import tempfile
import warnings
from collections import Counter
from functools import partial
from pathlib import Path

import torch
import transformers
from tiny_configs import text_architectures, tiny_model
from tokenizers import Tokenizer, models, pre_tokenizers

from inductive_bias.errors import InputError
from inductive_bias.rows import Feature, Region, Row, Splits
from inductive_bias.settings import ModelSettings
from inductive_bias.sweeps.experiment import Experiment
from inductive_bias.trainers.choices import parse_settings
from inductive_bias.trainers.encoding import texts_of
from inductive_bias.trainers.learners.course import Course
from inductive_bias.trainers.learners.labelled import LabelledRows
from inductive_bias.trainers.models.checkpoints import quiet_transformers
from inductive_bias.trainers.models.sources import first_line
from inductive_bias.trainers.probes import PROBES

ROWS = tuple(
    Row(" ".join(string.ascii_lowercase[start:][:length]), label, region)
    for start, length in ((0, 9), (3, 12))
    for start, label, region in ((start, 0, Region.NEITHER), (start + 7, 1, Region.BOTH))
)
METHODS = {"full": {}, "lora": {}, "top_layers": {"top_layers": 1}}


def save(model, folder):
    tokens = ["<pad>", "<s>", "</s>", "<unk>", "<mask>", *string.ascii_lowercase]
    pad = getattr(model.config.get_text_config(), "pad_token_id", None)
    if pad in range(5):
        tokens[0], tokens[pad] = tokens[pad], tokens[0]
    words = Tokenizer(models.WordLevel({token: n for n, token in enumerate(tokens)}, "<unk>"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=words, pad_token="<pad>", eos_token="</s>", unk_token="<unk>"
    )
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def check(folder, method):
    """Gives whether only rows of equal length share a batch."""
    settings = {"model": folder, "method": method, "preset": "quick", "precision": "fp32"}
    settings |= {"epochs": 1, "learning_rate": 1e-2, "out": Path(folder, "out")}
    experiment = Experiment(parse_settings(ModelSettings, settings | METHODS[method]))
    (task,) = experiment.finetune_tasks("letters", "1", 0, Splits(ROWS, (), ()), [0])
    trainer = experiment.runner.recipe.learner(
        Course(task.job, LabelledRows.of(ROWS)), warmup_steps=0
    )
    before = trainer.logits(texts_of(ROWS))
    head = experiment.checkpoint.fresh(0, frozen=method == "lora").head
    for name, weight in trainer.model.named_parameters():
        if any(f".{part}." in f".{name}" for part in head):
            weight.register_hook(torch.zeros_like) if weight.requires_grad else None
    trainer.train()
    together = trainer.logits(texts_of(ROWS))
    alone = torch.cat([trainer.logits(texts_of([row])) for row in ROWS])
    assert not trainer.course.curve.diverged, f"{method} diverged"
    assert not torch.equal(before, together), f"{method} did not reach the text stack"
    moved = (alone - together).abs().max() / together.abs().max()
    assert moved < 1e-3, f"a batch moves the scores by {moved:.0e} of their size"
    return task.job.equal_lengths


def check_probes(folder):
    settings = {"model": folder, "preset": "quick", "precision": "fp32", "epochs": 1}
    rows = [row._replace(sentence=f"{row.sentence} {end}") for end in "xyz" for row in ROWS]
    for kind in PROBES.values():
        chosen = settings | {"probe": kind.name, "out": Path(folder, "out")}
        experiment = Experiment(parse_settings(ModelSettings, chosen))
        record = experiment.probe("letters", "1", Feature.TARGET, rows, 0)
        assert record.result.mdl_bits > 0, f"the {kind.name} probe gave no code"
    encode = partial(experiment.runner.features.encode, record.job, pooling="mean", seed=0)
    together = encode(texts_of(ROWS))
    alone = torch.cat([encode(texts_of([row])) for row in ROWS])
    moved = (alone - together).abs().max() / together.abs().max()
    assert moved < 1e-3, f"a batch moves the features by {moved:.0e} of their size"


def outcome(model_type):
    """One of passed, refused, failed and no tiny config, with what there is to say."""
    with tempfile.TemporaryDirectory() as folder, quiet_transformers(), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            save(tiny_model(model_type), folder)
        except Exception as error:
            return "no tiny config", first_line(error)
        try:
            equal_lengths = [check(folder, method) for method in METHODS]
            check_probes(folder)
        except InputError as error:
            return "refused", str(error)
        except Exception as error:
            return "failed", f"{type(error).__name__}: {first_line(error)}"
    return "passed", "rows of equal length" if any(equal_lengths) else ""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("types", nargs="*", default=list(text_architectures()))
    counts = Counter()
    for name in parser.parse_args().types:
        kind, detail = outcome(name)
        counts[kind] += 1
        print(name, kind, detail, sep="\t", flush=True)
    print(f"transformers {transformers.__version__}:", dict(counts))
