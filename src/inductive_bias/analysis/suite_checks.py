"""What an entry must pass before it joins a leaderboard that others read.

These find mistakes and careless edits. They cannot show that a run took place.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

from inductive_bias.analysis.entries import Entry
from inductive_bias.datasets_scripts.registry import PAIRS
from inductive_bias.datasets_scripts.splits import probe_rows, task_splits
from inductive_bias.metrics.regions import (
    MAX_TRAINING_ERROR,
    balanced_error,
    keyed_rows,
    sampled_balanced_error,
)
from inductive_bias.records import (
    Confusion,
    FinetuneRecord,
    ModelIdentity,
    Outcome,
    ProbeRecord,
    Protocol,
    Record,
)
from inductive_bias.records.formats import RECORDS_FOLDER
from inductive_bias.records.store import read_record
from inductive_bias.rows import Feature, Region, Splits, content_hash
from inductive_bias.settings import BUILT_IN_MODELS

_MOST_FAULTS = 3
_OTHER_ROWS = "its rows are not those of the current data"


def is_hub_commit(model: ModelIdentity) -> bool:
    """A local folder has a hash of its files where a Hub model has a commit."""
    named = re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", model.name, re.ASCII)
    return bool(named and re.fullmatch(r"[0-9a-f]{40}", model.revision))


def misfiled_keys(folders: Iterable[Path]) -> set[str]:
    """Of the jobs whose settings no longer give the key that their file is named by."""
    files = (path for folder in folders for path in folder.glob(f"{RECORDS_FOLDER}/[!.]*.json"))
    return {key for path in files if (key := read_record(path).job.key) != path.stem}


@cache
def task_rows(pair: str, rate: float, protocol: Protocol) -> tuple[str, Splits]:
    """A fine-tune's rows, after their hash."""
    splits = task_splits(
        PAIRS[pair],
        rate,
        train_rows=protocol.train_rows,
        validation_rows=protocol.validation_rows,
        test_rows=protocol.test_rows,
    )
    return content_hash(*keyed_rows(splits, spare=protocol.spare_scoring)), splits


@cache
def probing_rows(pair: str, feature: Feature, protocol: Protocol) -> tuple[str, int]:
    """The hash of a probe's rows, and their number."""
    rows = probe_rows(PAIRS[pair], feature, rows=protocol.probe_rows)
    return content_hash(*Splits(rows, (), ())), len(rows)


def _is_possible(region: Region, counts: Confusion) -> bool:
    positives = counts.true_positives + counts.false_negatives
    return min(vars(counts).values()) >= 0 and positives == counts.rows * region.target


def _finetune_fault(record: FinetuneRecord) -> str | None:
    job, result = record.job, record.result
    data_hash, splits = task_rows(job.pair, job.rate, job.protocol)
    train, test = (Counter(row.region for row in rows) for rows in (splits.train, splits.test))
    if job.data_hash != data_hash:
        return _OTHER_ROWS
    if result.outcome is Outcome.DIVERGED:
        return None
    for region in Region:
        counted = result.test.get(region, Confusion()).rows
        not_scored = region is Region.T_ONLY and job.protocol.spare_scoring and not counted
        if counted != test[region] and not not_scored:
            return f"it counts {counted} {region} test rows, and the data has {test[region]}"
        if result.train.get(region, Confusion()).rows > train[region]:
            return f"it counts more {region} training rows than the data has"
    if not all(_is_possible(*part) for part in (*result.test.items(), *result.train.items())):
        return "its counts are negative, or disagree with their region's label"
    if not all(result.train.get(region, Confusion()).rows for region in train):
        return "it counts no training rows in some region"
    spare, counts = job.protocol.spare_scoring, result.train
    error = sampled_balanced_error(counts, splits.train) if spare else balanced_error(counts)
    fits = error <= MAX_TRAINING_ERROR
    if result.outcome is not (Outcome.OK if fits else Outcome.DID_NOT_FIT):
        return "its outcome disagrees with its training counts"
    return None


def _probe_fault(record: ProbeRecord) -> str | None:
    job, result = record.job, record.result
    data_hash, rows = probing_rows(job.pair, job.feature, job.protocol)
    if job.data_hash != data_hash:
        return _OTHER_ROWS
    if result.outcome is Outcome.DIVERGED:
        return None
    blocks = result.blocks
    joined = all(one.end == other.start for one, other in pairwise(blocks))
    if not (blocks and joined and blocks[0].start == 0 and blocks[-1].end <= rows):
        return "its blocks do not code each row once"
    bits = sum(block.bits for block in blocks)
    if not (0 < bits < math.inf and math.isclose(bits, result.mdl_bits or 0, rel_tol=1e-4)):
        return "its blocks do not add up to its MDL"
    return None


def record_fault(record: Record) -> str | None:
    return _finetune_fault(record) if isinstance(record, FinetuneRecord) else _probe_fault(record)


def _faults(entry: Entry, misfiled: Collection[str]) -> Iterator[str]:
    study = entry.study
    if study.model.name not in BUILT_IN_MODELS and not is_hub_commit(study.model):
        yield (
            "the model is neither a Hub commit nor built in, so nobody else can run it "
            "(upload it, and run it by its Hub id)"
        )
    if study.superseded:
        yield "this version of the suite is on superseded data"
        return
    if bare := [p.pair for p in study.pairs if not (p.spurious.records and p.target.records)]:
        yield f"it lacks a probe of {', '.join(bare)}"
    if len({(r.job.learning_rate, r.job.epochs) for r in study.finetunes}) > 1:
        yield "its fine-tunes differ in their learning rate or epochs"
    for record in entry.records:
        if misfiled and record.job.key in misfiled:
            yield f"{record.job.description}: its key disagrees with its file's name"
        elif fault := record_fault(record):
            yield f"{record.job.description}: {fault}"


def entry_faults(entry: Entry, misfiled: Collection[str] = ()) -> list[str]:
    faults = list(_faults(entry, misfiled))
    more = len(faults) - _MOST_FAULTS
    return faults[:_MOST_FAULTS] + [f"and {more} more"] * (more > 0)
