"""A results folder. A running sweep adds one file a job; finished results are one file a model."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from inductive_bias.errors import InputError
from inductive_bias.files import write_atomically
from inductive_bias.outputs import Output
from inductive_bias.records.formats import (
    RECORDS_FOLDER,
    dump_record,
    packed,
    parse_lines,
    parse_record,
)
from inductive_bias.records.jobs import Job
from inductive_bias.records.model_files import is_saved_with_a_model
from inductive_bias.records.results import Record
from inductive_bias.text import plain


def read_record(path: Path) -> Record:
    return parse_record(path.read_bytes(), path)


def each_once(records: Iterable[Record]) -> list[Record]:
    """In the order of the keys. Of several records of a job, the one that finished last stands."""
    jobs: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        jobs[record.job.key].append(record)
    for rivals in (rivals for rivals in jobs.values() if len(rivals) > 1):
        rivals.sort(key=lambda record: (record.provenance.finished_at, dump_record(record)))
    groups = [jobs[key] for key in sorted(jobs)]
    warn_of_differences(((one, last) for *rest, last in groups for one in rest), "latest")
    return [rivals[-1] for rivals in groups]


def warn_of_differences(rivals: Iterable[tuple[Record, Record]], standing: str) -> None:
    """Each of `rivals` is two records of one job."""
    jobs = {one.job.key: one.job for one, other in rivals if one.result != other.result}
    if jobs:
        first = jobs[min(jobs)]
        logging.getLogger(__name__).warning(
            "Warning: records of the same job differ, for %d of the jobs, such as %s. The %s one "
            "of each stands. `ib run --name` keeps a second run apart.",
            *(len(jobs), plain(f"{first.model.name}: {first.description}"), standing),
        )


class Store:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).expanduser()

    def record_path(self, job: Job) -> Path:
        return self.folder / RECORDS_FOLDER / f"{job.key}.json"

    def model_folder(self, job: Job) -> Path:
        return self.folder / "models" / job.key

    def model_output(self, job: Job) -> Output:
        place = self.model_folder(job)
        name = place.relative_to(self.folder).as_posix()
        return Output(
            self.folder,
            [f"{name}/config.json", f"{name}/README.md"],
            [f"{name}/**/*"],
            lambda path: path.parent == place and is_saved_with_a_model(path),
        )

    def _files(self, suffix: str) -> list[Path]:
        # macOS leaves a hidden `._name` beside each file that it copies to another file system.
        return sorted((self.folder / RECORDS_FOLDER).glob(f"[!.]*{suffix}"))

    def _lines(self) -> list[Record]:
        return [r for path in self._files(".jsonl") for r in parse_lines(path.read_bytes(), path)]

    @cached_property
    def _packed(self) -> dict[str, Record]:
        return {record.job.key: record for record in each_once(self._lines())}

    def get(self, job: Job) -> Record | None:
        path = self.record_path(job)
        if not path.exists():
            return self._packed.get(job.key)
        record = read_record(path)
        if record.job != job:
            raise InputError(f"{path} holds another job's result. Delete it and run again.")
        return record

    def put(self, record: Record) -> None:
        write_atomically(self.record_path(record.job), dump_record(record))

    def lock_path(self, job: Job) -> Path:
        return self.folder / ".locks" / job.key

    def records(self) -> list[Record]:
        """Each job once, in the order of the keys, whichever form it is stored in."""
        return each_once([*self._lines(), *map(read_record, self._files(".json"))])

    def add_packed(self, records: Iterable[Record]) -> None:
        """Add finished records to their models' files. No sweep may be running in this folder."""
        for path, content in packed([*self._packed.values(), *records]).items():
            write_atomically(self.folder / path, content)
        del self._packed


def read_records(folders: Iterable[str | Path]) -> list[Record]:
    """Every record in the results folders and JSON Lines files, each job once."""
    found: list[Record] = []
    for folder in folders:
        store = Store(folder)
        path = store.folder
        records = parse_lines(path.read_bytes(), path) if path.is_file() else store.records()
        if not records:
            raise InputError(
                f"No results in {folder}. Name a folder that `ib run --out` has written."
            )
        found += records
    return each_once(found)
