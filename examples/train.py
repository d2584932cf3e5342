"""Fine-tune a checkpoint on one config, and report its error in each region.

    accelerate launch examples/train.py --model distilbert/distilbert-base-uncased \
        --dataset ib/sva --config lexical_rate0.1 --output_dir out

The `ib/` datasets are built here, and never fetched from the Hub.
Every flag of `TrainingArguments` works too, such as `--push_to_hub`.
"""

from dataclasses import dataclass, field

from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    HfArgumentParser,
    set_seed,
)

from inductive_bias import RegionTrainer, RegionTrainerConfig
from inductive_bias.datasets_scripts.builders import load_rows


@dataclass
class ScriptArguments:
    model: str = field(metadata={"help": "A Hub id or a folder."})
    dataset: str = field(default="ib/sva", metadata={"help": "Its rows have a region."})
    config: str = field(
        default="lexical_rate0.1", metadata={"help": "The shortcut, and the counterexamples' rate."}
    )
    max_samples: int | None = field(default=None, metadata={"help": "Cut each split, for a trial."})


def main(trainer_class: type[RegionTrainer] = RegionTrainer) -> None:
    parser = HfArgumentParser((ScriptArguments, RegionTrainerConfig))
    script, training = parser.parse_args_into_dataclasses()
    set_seed(training.seed)

    rows = load_rows(script.dataset, script.config)
    if script.max_samples is not None:
        rows = {name: part.take(min(len(part), script.max_samples)) for name, part in rows.items()}
    trainer = trainer_class(
        AutoModelForSequenceClassification.from_pretrained(script.model, dtype="float32"),
        training,
        train_dataset=rows["train"],
        eval_dataset=rows["validation"],
        processing_class=AutoTokenizer.from_pretrained(script.model),
    )
    trainer.train(resume_from_checkpoint=training.resume_from_checkpoint)

    metrics = trainer.evaluate(rows["test"], metric_key_prefix="test")
    trainer.log_metrics("test", metrics)
    trainer.save_metrics("test", metrics)
    # With --push_to_hub this pushes too, with a card that holds each region's error.
    trainer.save_model()


if __name__ == "__main__":
    main()
