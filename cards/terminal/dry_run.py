"""What a command returns with `dry_run`."""

from collections.abc import Iterable
from dataclasses import dataclass

from inductive_bias.cards.terminal.json_values import JSON_FORMAT_VERSION, JsonObject, as_json
from inductive_bias.records import Job


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


@dataclass(frozen=True)
class PlannedJob:
    job: str
    key: str
    finished: bool


@dataclass(frozen=True, repr=False)
class DryRun:
    jobs: tuple[PlannedJob, ...]
    min_seconds: float
    max_seconds: float
    """If every job stops as early as it can, and if none stops early."""
    seconds: float
    """If jobs stop when they usually do."""
    peak_bytes: int
    """The most memory that the timed steps took, on the device that trains."""

    @classmethod
    def of(
        cls,
        jobs: Iterable[tuple[Job, bool]],
        min_seconds: float,
        seconds: float,
        max_seconds: float,
        peak_bytes: int,
    ) -> "DryRun":
        planned = tuple(PlannedJob(job.description, job.key, finished) for job, finished in jobs)
        return cls(planned, min_seconds, max_seconds, seconds, peak_bytes)

    def to_dict(self) -> JsonObject:
        return as_json({"format_version": JSON_FORMAT_VERSION, **vars(self)})

    def __repr__(self) -> str:
        lines = [f"{'done ' if job.finished else 'to do'}  {job.job}" for job in self.jobs]
        left = sum(not job.finished for job in self.jobs)
        lines.append(f"\n{left} of {len(self.jobs)} jobs to do.")
        if left:
            time, memory = _duration(self.seconds), f"{self.peak_bytes / 1e9:.1f} GB"
            lines.append(f"From a few timed steps, expect about {time} and {memory} of memory.")
        return "\n".join(lines)
