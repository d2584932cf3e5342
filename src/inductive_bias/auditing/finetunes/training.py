"""The fine-tunes of one audit. Each keeps its weights, so that no later audit repeats it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from inductive_bias.auditing.finetunes.measurement import PAIR
from inductive_bias.datasets_scripts.tables.examples import Classes, Examples
from inductive_bias.errors import InputError
from inductive_bias.files import check_writable
from inductive_bias.records import FinetuneJob, fingerprint
from inductive_bias.rows import Region, Row, Splits, content_hash
from inductive_bias.settings.audit import AuditSettings
from inductive_bias.sweeps.experiment import Experiment
from inductive_bias.trainers.classifiers.finetuning import ClassTrainer, LabelledRows
from inductive_bias.trainers.classifiers.fresh import FreshClassifier
from inductive_bias.trainers.devices import device_type, repeatably
from inductive_bias.trainers.memory import memory_errors_explained
from inductive_bias.trainers.methods import METHODS, adapt
from inductive_bias.trainers.models.checkpoints import quiet_transformers
from inductive_bias.trainers.readout import make_readout

WEIGHTS_FOLDER = "classifiers"


def _labelled(examples: Examples) -> LabelledRows:
    return LabelledRows(list(zip(*examples.texts, strict=True)), examples.labels.toarray() > 0)


class Finetunes:
    def __init__(
        self, settings: AuditSettings, classes: Classes, say: Callable[[str], None]
    ) -> None:
        self._settings, self._classes, self._say = settings, classes, say
        check_writable(settings.folder / WEIGHTS_FOLDER)
        self.experiment = Experiment(settings)
        if self.experiment.adaptation.label_words and (
            len(classes.names) > 2 or classes.multi_label
        ):
            raise InputError(
                f"--method {settings.method} tells two classes apart. Set one against the rest "
                "with --positive, or choose another method."
            )
        model = self.experiment.checkpoint.identity
        self.name = model.name + (
            f"@{model.requested_revision}" if model.requested_revision else ""
        )

    def untrained(self, seed: int) -> FreshClassifier:
        experiment, classes = self.experiment, self._classes
        words = experiment.adaptation.label_words
        frozen = METHODS[experiment.adaptation.method].freezes_body
        network = experiment.checkpoint.fresh(seed, words is not None, classes.names, frozen)
        length = self._settings.protocol.max_length
        readout = make_readout(network.model, experiment.checkpoint.tokenizer, length, words)
        readout.check_padding(network.model)
        if self._settings.gradient_checkpointing:
            network.model.gradient_checkpointing_enable({"use_reentrant": False})
        model = adapt(network, experiment.adaptation).to(device_type())
        in_bf16 = experiment.precision().name == "bf16"
        return FreshClassifier(model, readout, classes.names, classes.multi_label, in_bf16)

    def _path(self, key: str) -> Path:
        return self._settings.folder / WEIGHTS_FOLDER / f"{key}.safetensors"

    def on_regions(self, splits: Splits, rate: float, seed: int) -> FreshClassifier:
        """The very model whose errors the sweep's record for this rate holds."""
        experiment = self.experiment
        (task,) = experiment.finetune_tasks(PAIR, content_hash(*splits), rate, splits, [seed])
        with quiet_transformers(), memory_errors_explained():
            classifier = self.untrained(seed)
            if not classifier.load_weights(self._path(task.job.key)):
                self._say(f"Fine-tuning on {len(splits.train):,} rows with seed {seed}")
                assert isinstance(task.job, FinetuneJob)
                record, trainer = experiment.runner.finetune(task.job, splits)
                classifier.model.load_state_dict(trainer.model.state_dict())
                classifier.save_weights(self._path(task.job.key))
                if experiment.finished(task.job) is None:
                    experiment.store.put(record)
        return classifier

    def on_classes(
        self,
        train: Examples,
        validation: Examples,
        seed: int,
        trainer: Callable[..., ClassTrainer] = ClassTrainer,
        variant: Sequence[object] = (),
    ) -> FreshClassifier:
        """`variant` says, in JSON values, all that another `trainer` does differently."""
        experiment, parts = self.experiment, (_labelled(train), _labelled(validation))
        rows = [Row(texts[0], 0, Region.NEITHER, *texts[1:]) for texts in parts[0].texts]
        # The job says all that training depends on but the labels, and checks the language.
        (task,) = experiment.finetune_tasks(PAIR, "classes", 0, Splits(tuple(rows), (), ()), [seed])
        content = [
            [part.texts, [list(map(int, a)) for a in part.labels.nonzero()]] for part in parts
        ]
        path = self._path(fingerprint([task.job.key, self._classes.names, content, *variant]))

        def work() -> FreshClassifier:
            classifier = self.untrained(seed)
            if not classifier.load_weights(path):
                self._say(f"Fine-tuning on {len(train):,} rows with seed {seed}")
                rate = experiment.learning_rate(experiment.adaptation)
                protocol = replace(task.job.protocol, max_epochs=task.job.max_epochs)
                trainer(classifier, *parts, protocol, rate, seed).train()
                classifier.save_weights(path)
            return classifier

        with quiet_transformers(), memory_errors_explained():
            return repeatably(work)
