"""How much work a job is."""

from enum import Enum, auto

from inductive_bias.records import FinetuneJob, Job, ProbeJob
from inductive_bias.trainers.finetuning import curve_sample, fit_sample
from inductive_bias.trainers.probes import PROBES
from inductive_bias.trainers.probes.base import Work
from inductive_bias.trainers.runner import Task

# The earliest that `curve.has_settled` can end a job, at two checks an epoch.
_FEWEST_EPOCHS = 1.5
# Means over the stored runs of small models.
_USUAL_EPOCHS, _USUAL_EPOCHS_WITHOUT_COUNTEREXAMPLES = 4, 2.2
# With skipping, a model that never fits trains on up to four times the rows of one that does.
# These lie between the two, so that neither is far off.
_USUAL_SHARE_OF_EPOCHS, _USUAL_SHARE_KEPT = 0.75, 0.5
# A model that has fitted its rows stops, so a higher limit adds nothing to the usual job.
_MOST_USUAL_EPOCHS_WITH_SKIPPING = 7.5


class Outlook(Enum):
    """How soon a job stops."""

    BEST = auto()
    USUAL = auto()
    WORST = auto()


def epochs_of(job: Job, outlook: Outlook) -> float:
    if outlook is Outlook.WORST or job.protocol.patience is None:
        return job.max_epochs
    usual: float = max(_USUAL_EPOCHS, job.max_epochs / 2)
    if isinstance(job, FinetuneJob) and job.rate == 0:
        usual = _USUAL_EPOCHS_WITHOUT_COUNTEREXAMPLES
    elif isinstance(job, FinetuneJob) and job.protocol.skipping is not None:
        usual = min(_USUAL_SHARE_OF_EPOCHS * job.max_epochs, _MOST_USUAL_EPOCHS_WITH_SKIPPING)
    return min(job.max_epochs, usual if outlook is Outlook.USUAL else _FEWEST_EPOCHS)


def share_not_skipped(job: Job, outlook: Outlook) -> float:
    skipping = job.protocol.skipping
    if skipping is None or isinstance(job, ProbeJob) or outlook is Outlook.WORST:
        return 1
    kept = _USUAL_SHARE_KEPT if outlook is Outlook.USUAL else skipping.least_kept
    # No row is skipped in the first epoch.
    return kept + (1 - kept) / epochs_of(job, outlook)


def work_of(task: Task, outlook: Outlook = Outlook.WORST) -> Work:
    """Rows that are skipped count as trained."""
    job, (train, validation, test) = task.job, task.splits
    epochs = epochs_of(job, outlook)
    if isinstance(job, ProbeJob):
        return PROBES[job.probe.kind].work(len(train), job.protocol, epochs)
    watched = len(validation) + len(curve_sample(test, job.protocol))
    at_the_end = len(test) + len(fit_sample(train, job.protocol.spare_scoring))
    return Work(epochs * len(train), epochs * job.protocol.checks_per_epoch * watched + at_the_end)
