"""From a job to a learner that is ready to train. Nothing here sees the user's settings."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from transformers import PreTrainedModel, TrainerCallback

from inductive_bias.errors import InputError
from inductive_bias.records import Adaptation, Job
from inductive_bias.trainers.devices import device_type
from inductive_bias.trainers.learners.base import Learner
from inductive_bias.trainers.learners.built_in import FineTuner
from inductive_bias.trainers.learners.course import Course
from inductive_bias.trainers.memory import require_memory
from inductive_bias.trainers.methods import METHODS
from inductive_bias.trainers.models.checkpoints import Checkpoint
from inductive_bias.trainers.models.networks import TWO_LABELS
from inductive_bias.trainers.readout import Readout, make_readout
from inductive_bias.trainers.regions.config import RegionTrainerConfig
from inductive_bias.trainers.scorer import Scorer
from inductive_bias.trainers.speed.kernels import DEFAULT, fastest_kernels
from inductive_bias.trainers.speed.linears import Needs
from inductive_bias.trainers.speed.trial import checked_needs, steered_shapes, steering


class _Ticker(TrainerCallback):
    def __init__(self, tick: Callable[[], None]) -> None:
        self.tick = tick

    def on_step_end(self, *_: object, **__: object) -> None:
        self.tick()


def _training_bytes(model: PreTrainedModel) -> int:
    """The weights, and for those that train a gradient and Adam's two averages."""
    trained = model.num_parameters(only_trainable=True, exclude_embeddings=True)
    return sum(weight.nbytes for weight in model.parameters()) + 12 * trained


@dataclass
class Recipe:
    checkpoint: Checkpoint
    own_learner: type[Learner] = FineTuner
    """For the jobs that name a trainer."""
    gradient_checkpointing: bool = False
    """It saves memory and changes no number, so it is no part of a job."""
    on_rows: Callable[[float], None] = lambda _: None
    """Told of each step's rows, for the progress bar."""
    kept_kernels: Callable[[Callable[[], str]], str] = lambda measure: measure()
    _kernels: str | None = field(default=None, init=False)
    _needs: dict[object, dict[str, Needs]] = field(default_factory=dict, init=False)
    _readouts: dict[tuple[object, ...], Readout] = field(default_factory=dict, init=False)

    def scorer(
        self,
        adaptation: Adaptation,
        seed: int,
        max_length: int,
        labels: tuple[str, ...] = TWO_LABELS,
    ) -> Scorer:
        """A fresh copy of the model, with an untrained head."""
        words, method = adaptation.label_words, METHODS[adaptation.method]
        network = self.checkpoint.fresh(seed, words is not None, labels, method.freezes_body)
        readout = make_readout(network.model, self.checkpoint.tokenizer, max_length, words)
        # Jobs share the first readout, and with it the texts that are already tokenised.
        readout = self._readouts.setdefault((words, max_length), readout)
        readout.check_padding(network.model)
        model = method.prepare(network, adaptation)
        if self.gradient_checkpointing and not model.base_model.supports_gradient_checkpointing:
            raise InputError(
                "--gradient-checkpointing does not work with this model. Leave it out."
            )
        return Scorer(model.to(device_type()), readout, labels)

    def untrained(self, job: Job, labels: tuple[str, ...] = TWO_LABELS) -> Scorer:
        scorer = self.scorer(job.adaptation, job.seed, job.protocol.max_length, labels)
        return replace(self.sped_up(scorer, job.adaptation), in_bf16=job.precision == "bf16")

    def sped_up(self, scorer: Scorer, adaptation: Adaptation) -> Scorer:
        # A user's loss may read any position.
        if adaptation.trainer or not (shapes := steered_shapes(scorer)):
            return scorer
        self._kernels = self._kernels or self.kept_kernels(lambda: fastest_kernels(shapes))
        if (key := (adaptation, len(scorer.labels))) not in self._needs:
            self._needs[key] = checked_needs(scorer, self._kernels)
        return steering(scorer, self._needs[key], self._kernels)

    def kernels_of(self, job: Job) -> str:
        """What multiplied a finished job's linear layers."""
        steered = job.precision == "fp32" and not job.adaptation.trainer
        return (steered and any(self._needs.values()) and self._kernels) or DEFAULT

    def forget_texts(self) -> None:
        for readout in self._readouts.values():
            readout.encoder.forget()

    def learner(self, course: Course, start: Scorer | None = None, **overrides: Any) -> Learner:
        options: dict[str, Any] = course.schedule | {
            "output_dir": tempfile.gettempdir(),  # nothing is written, but it must exist
            "optim": "adamw_torch_fused",
            "weight_decay": 0.0,
            "use_cpu": device_type() == "cpu",
            "logging_strategy": "no",
            "disable_tqdm": True,
            "report_to": "none",
        }
        if self.gradient_checkpointing:
            renamed = hasattr(RegionTrainerConfig, "activation_checkpointing")
            options["activation_checkpointing" if renamed else "gradient_checkpointing"] = True
        start = start or self.untrained(course.job)
        require_memory(_training_bytes(start.model), "Training this model", device_type())
        kind = self.own_learner if course.job.adaptation.trainer else FineTuner
        learner = kind.on(start, course, RegionTrainerConfig(**options | overrides))
        rows = course.rows_per_step
        learner.add_callback(_Ticker(lambda: self.on_rows(rows)))
        return learner
