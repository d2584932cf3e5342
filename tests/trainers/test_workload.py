from statistics import fmean, geometric_mean

import pytest

from inductive_bias.analysis.ranking import rank
from inductive_bias.records.shipped import SHIPPED_RESULTS
from inductive_bias.records.store import read_records
from inductive_bias.trainers.probes import PROBES
from inductive_bias.trainers.workload import Outlook, epochs_of, share_not_skipped

TRAIN_ROWS = 2000


@pytest.fixture(scope="module")
def core_entries():
    entries = [standing.entry for standing in rank(read_records([SHIPPED_RESULTS]))[0].rows]
    assert len(entries) >= 5
    return entries


def real_rows(entry):
    return fmean(record.result.rows_trained for record in entry.study.finetunes)


def usual_rows(entry):
    job = entry.study.finetunes[0].job
    return TRAIN_ROWS * epochs_of(job, Outlook.USUAL) * share_not_skipped(job, Outlook.USUAL)


def test_the_usual_fine_tune_lies_midway_between_the_shortest_and_the_longest(core_entries):
    shares = [real_rows(entry) / usual_rows(entry) for entry in core_entries]
    assert geometric_mean([min(shares), max(shares)]) == pytest.approx(1, rel=0.1)


def test_the_usual_work_of_a_pair_is_within_a_factor_of_two_for_every_model(core_entries):
    for entry in core_entries:
        protocol, rates = entry.study.protocol, len(entry.grid.rates)
        probes = 2 * PROBES[entry.study.probe.kind].work(protocol.probe_rows, protocol, 1).trained
        real, usual = (probes + rates * rows(entry) for rows in (real_rows, usual_rows))
        assert 0.5 <= real / usual <= 2
