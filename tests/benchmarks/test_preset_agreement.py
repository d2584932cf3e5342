from dataclasses import replace

import numpy as np
import pytest
from preset_agreement import agreement, matched_pairs, tables
from record_factory import finetune_record, sweep_records
from table_cells import rows

from inductive_bias.errors import InputError
from inductive_bias.records import Outcome, Probe
from inductive_bias.settings.presets import PRESETS

RATIOS = {"sva/a": 0.05, "sva/b": 0.1, "npi/a": 0.2, "npi/b": 0.4, "gap/a": 0.8, "gap/b": 1.6}


def records_of(preset, ratios=RATIOS, rates=(0.01, 0.1), seeds=(0, 1)):
    chosen = PRESETS[preset]
    return sweep_records(ratios, rates, seeds, protocol=chosen.protocol, probe=Probe(chosen.probe))


def test_difference_and_spreads_by_hand():
    found = agreement(
        own=[[[0.1, 0.2, 0.3]], [[0.5, 0.5, 0.5]]], reference=[[[0.0, 0.2]], [[0.6, 1.0]]]
    )
    assert found.difference == pytest.approx((0.1 + 0.3) / 2)
    assert found.reference_spread == pytest.approx((0.2 + 0.4) / 2)
    assert found.own_spread == pytest.approx((0.4 / 3 + 0) / 2)
    assert found.bias.mean == pytest.approx((0.1 - 0.3) / 2)


def trials(shift):
    rng = np.random.default_rng(0)
    for _ in range(200):
        truth = rng.uniform(size=(6, 2, 1))
        yield agreement(
            (truth + shift + rng.normal(0, 0.05, (6, 2, 3))).tolist(),
            (truth + rng.normal(0, 0.05, (6, 2, 2))).tolist(),
        )


def test_the_same_protocol_is_mostly_within_the_spread_and_has_no_bias():
    found = list(trials(shift=0))
    assert np.mean([each.within_spread for each in found]) > 0.85
    assert np.mean([each.bias.interval[0] < 0 < each.bias.interval[1] for each in found]) > 0.9


def test_a_protocol_that_is_off_by_two_deviations_is_caught():
    found = list(trials(shift=0.1))
    assert np.mean([each.within_spread for each in found]) < 0.05
    assert np.mean([each.bias.interval[0] > 0 for each in found]) > 0.95


def test_only_the_references_pairs_and_rates_are_compared():
    wider = records_of("standard", RATIOS | {"gap/c": 3}, rates=(0, 0.01, 0.1, 0.5))
    backwards = dict(zip(RATIOS, reversed(RATIOS.values()), strict=True))
    made = tables(records_of("paper") + wider + records_of("quick", backwards))
    assert "| `standard` | s-only error | 0.000 |" in made["agreement"]
    assert [row[5] for row in rows(made["agreement"])] == ["yes", "yes", "no", "no"]
    assert "| `standard` | finetuned | 1.00 " in made["ratios"]
    assert "| `quick` | linear | -1.00 " in made["ratios"]


FAILED = finetune_record("sva/a", 0.1, outcome=Outcome.DID_NOT_FIT)


@pytest.mark.parametrize(
    "quick",
    [
        [],
        records_of("quick", seeds=(0,)),
        records_of("quick", rates=(0.01,)),
        records_of("quick")[:-1],
        records_of("quick", dict(list(RATIOS.items())[1:])),
        [
            *records_of("quick"),
            replace(FAILED, job=replace(FAILED.job, protocol=PRESETS["quick"].protocol)),
        ],
    ],
    ids=["absent", "one seed", "a rate short", "a job short", "a pair short", "did not fit"],
)
def test_an_unfinished_or_failed_comparison_gives_no_number(quick):
    with pytest.raises(InputError, match="quick"):
        matched_pairs(records_of("paper") + records_of("standard") + quick)
