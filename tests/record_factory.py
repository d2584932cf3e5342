"""Made-up result records, for tests of everything that is built from stored results."""

import itertools
import math
from collections import Counter
from dataclasses import replace

from inductive_bias.analysis.suite_checks import probing_rows, task_rows
from inductive_bias.datasets_scripts.registry import PAIRS
from inductive_bias.metrics.regions import F_REGIONS
from inductive_bias.records import (
    Adaptation,
    Block,
    Confusion,
    CurvePoint,
    FinetuneJob,
    FinetuneRecord,
    FinetuneResult,
    ModelIdentity,
    Outcome,
    Probe,
    ProbeJob,
    ProbeRecord,
    ProbeResult,
    Protocol,
    Provenance,
)
from inductive_bias.records.store import Store
from inductive_bias.rows import Feature, Region
from inductive_bias.settings.suites import SUITES

PROTOCOL = Protocol("standard", None, None, None, None, 32, None, 10, 3)
PROVENANCE = Provenance("2025-01-02T03:04:05+00:00", 1.5, "cpu", 1, 1, {"torch": "2.13.0"})
REGION_ROWS = 1000
FULL = Adaptation()
LINEAR = Probe()
ONE_PASS = Probe("one_pass")


def _job_fields(model, protocol, pair, seed, data_version):
    return {
        "model": ModelIdentity(model, "a" * 40) if isinstance(model, str) else model,
        "protocol": protocol,
        "pair": pair,
        "data_version": data_version or (PAIRS[pair].version if pair in PAIRS else "1"),
        "data_hash": "0" * 16,
        "seed": seed,
        "learning_rate": 2e-5,
        "precision": "fp32",
    }


def _counts(s_only_error, rows=None):
    both, neither, s_only = (rows[region] if rows else REGION_ROWS for region in F_REGIONS)
    mistakes = round(s_only_error * s_only)
    return {
        Region.BOTH: Confusion(true_positives=both),
        Region.NEITHER: Confusion(true_negatives=neither),
        Region.S_ONLY: Confusion(false_positives=mistakes, true_negatives=s_only - mistakes),
    }


def finetune_record(
    pair="sva/lexical",
    rate=0.1,
    s_only_error=0.0,
    *,
    seed=0,
    outcome=Outcome.OK,
    model="acme/encoder",
    protocol=PROTOCOL,
    adaptation=FULL,
    data_version=None,
):
    """A fine-tune whose only mistakes are s-only rows, so its F is 2 / (2 + s_only_error)."""
    fields = _job_fields(model, protocol, pair, seed, data_version)
    diverged = outcome is Outcome.DIVERGED
    curve = tuple(
        CurvePoint(
            10 * epoch,
            float(epoch),
            0.7 / epoch,
            0.8 / epoch,
            {Region.BOTH: 0.0, Region.S_ONLY: s_only_error + (1 - s_only_error) / epoch**2},
        )
        for epoch in range(1, 5)
    )
    test, train = ({}, {}) if diverged else (_counts(s_only_error), _counts(0))
    return FinetuneRecord(
        FinetuneJob(**fields, adaptation=adaptation, rate=float(rate)),
        FinetuneResult(outcome, 40, test, train, curve),
        PROVENANCE,
    )


def probe_record(
    pair="sva/lexical",
    feature=Feature.TARGET,
    mdl_bits=200.0,
    *,
    accuracy=0.95,
    seed=0,
    outcome=Outcome.OK,
    model="acme/encoder",
    protocol=PROTOCOL,
    probe=LINEAR,
    data_version=None,
):
    job = ProbeJob(
        **_job_fields(model, protocol, pair, seed, data_version), probe=probe, feature=feature
    )
    if outcome is not Outcome.OK:
        return ProbeRecord(job, ProbeResult(outcome, None, 2000.0, None, ()), PROVENANCE)
    cuts = list(itertools.pairwise((0, 2, 8, 32, 125, 500, 2000)))
    weights = [math.sqrt(end - start) for start, end in cuts]
    blocks = tuple(
        Block(start, end, mdl_bits * weight / sum(weights), accuracy)
        for (start, end), weight in zip(cuts, weights, strict=True)
    )
    return ProbeRecord(job, ProbeResult(outcome, mdl_bits, 2000.0, accuracy, blocks), PROVENANCE)


def sweep_records(
    ratios, rates=(0, 0.01, 0.1, 0.5), seeds=(0,), *, adaptation=FULL, probe=LINEAR, **shared
):
    """Probes and fine-tunes for `{pair: ratio}`, where a higher ratio needs less evidence."""
    records = []
    for (pair, ratio), seed in itertools.product(ratios.items(), seeds):
        for feature, bits in ((Feature.TARGET, 200.0), (Feature.SPURIOUS, 200.0 * ratio)):
            records.append(probe_record(pair, feature, bits, seed=seed, probe=probe, **shared))
        for rate in rates:
            error = math.exp(-ratio * (0.3 + 60 * rate) * (1 + seed / 10))
            records.append(
                finetune_record(pair, rate, error, seed=seed, adaptation=adaptation, **shared)
            )
    return records


def store_records(folder, records):
    """Write the records as `ib run` does, and return the folder."""
    for record in records:
        Store(folder).put(record)
    return folder


def suite_records(
    model,
    skill=1.0,
    seeds=(0,),
    *,
    suite="core",
    luck=None,
    size=10**7,
    family="encoder",
    adaptation=FULL,
):
    """A whole suite. Pairs run from hard to easy, and more `skill` needs less evidence on each.

    `luck` is a numpy generator, which adds noise to every run.
    """
    chosen, records = SUITES[suite], []
    about = replace(PROVENANCE, parameters=size, family=family)
    for (pair, version), seed in itertools.product(chosen.pairs.items(), seeds):
        ratio = 0.05 * 1.25 ** sorted(SUITES["full"].pairs, key=lambda name: name[::-1]).index(pair)
        job = {"model": model, "protocol": chosen.protocol, "data_version": version, "seed": seed}
        for feature, bits in ((Feature.TARGET, 200.0), (Feature.SPURIOUS, 200.0 * ratio)):
            records.append(probe_record(pair, feature, bits, probe=ONE_PASS, **job))
        for rate in chosen.rates:
            noise = luck.lognormal(0, 0.6) if luck else 1
            error = math.exp(-skill * noise * ratio * (0.3 + 20 * rate))
            records.append(finetune_record(pair, rate, error, adaptation=adaptation, **job))
    return [replace(record, provenance=about) for record in records]


def on_real_rows(record):
    """With the hash and the counts of the pair's real rows, so that it passes `ib submit`."""
    job, result = record.job, record.result
    if record.kind == "probe":
        data_hash, rows = probing_rows(job.pair, job.feature, job.protocol)
        result = replace(result, blocks=(Block(0, rows, result.mdl_bits, result.accuracy),))
    else:
        data_hash, splits = task_rows(job.pair, job.rate, job.protocol)
        train, test = (Counter(row.region for row in rows) for rows in (splits.train, splits.test))
        error = result.test[Region.S_ONLY].error
        result = replace(result, test=_counts(error, test), train=_counts(0, train))
    return replace(record, job=replace(job, data_hash=data_hash), result=result)


def records_with_an_erratic_model():
    """The smallest model equals the best but for one pair, which it fails."""
    hard, *easy = SUITES["core"].pairs
    return [
        *suite_records("best", 12),
        *suite_records("steady", 9),
        *(r for r in suite_records("erratic", 0.01, size=10**6) if r.job.pair == hard),
        *(r for r in suite_records("erratic", 12, size=10**6) if r.job.pair in easy),
    ]


def with_t_only(record, error):
    if record.kind == "probe":
        return record
    missed = round(error * REGION_ROWS)
    counts = Confusion(true_positives=REGION_ROWS - missed, false_negatives=missed)
    test = record.result.test | {Region.T_ONLY: counts}
    return replace(record, result=replace(record.result, test=test))
