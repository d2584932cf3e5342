from dataclasses import replace

import across_models
import pytest
from record_factory import suite_records
from table_cells import rows

from inductive_bias.analysis.ranking import rank
from inductive_bias.rows import Feature
from inductive_bias.settings.suites import SUITES

SKILLS = (0.2, 0.5, 1, 2, 4)


def tables(records):
    return across_models.tables(rank(records))


def in_core(record):
    return record.job.pair in SUITES["core"].pairs


def with_bits(records, feature, bits):
    return [
        replace(record, result=replace(record.result, mdl_bits=bits))
        if record.kind == "probe" and record.job.feature is feature
        else record
        for record in records
    ]


def models_with(feature, bits):
    return [
        record
        for skill, own in zip(SKILLS, bits, strict=True)
        for record in with_bits(suite_records(f"acme/m{skill}", skill), feature, own)
    ]


def test_a_model_that_is_good_only_on_the_core_pairs_shows_as_such():
    strong, weak = (suite_records("acme/narrow", skill, suite="full") for skill in (50, 0.01))
    narrow = [*filter(in_core, strong), *(record for record in weak if not in_core(record))]
    even, uneven = rows(tables(narrow + suite_records("acme/even", 2, suite="full"))["suites"])
    assert (even[1], uneven[1]) == ("even", "narrow")
    assert float(uneven[3]) > float(even[3])
    assert float(uneven[4]) < float(even[4])


def test_seeds_that_ran_only_core_stay_out_of_the_comparison_of_suites():
    full = suite_records("acme/model", suite="full")
    lucky = suite_records("acme/model", 50, seeds=(1,))
    assert tables(full + lucky)["suites"] == tables(full)["suites"]


@pytest.mark.parametrize(
    ("bits", "of_ratio", "of_target"),
    [
        ((900, 700, 500, 300, 100), "1.00", "-1.00"),
        ((100, 300, 500, 700, 900), "-1.00", "1.00"),
        ((300, 900, 500, 100, 700), "0.00", "0.00"),
    ],
)
def test_across_models_the_sign_follows_the_code_of_the_target(bits, of_ratio, of_target):
    found = rows(tables(models_with(Feature.TARGET, bits))["across_models"])
    assert [row[0] for row in found] == list(SUITES["core"].pairs)
    assert {(row[2].split()[0], row[3].split()[0]) for row in found} == {(of_ratio, of_target)}


def test_the_code_of_the_shortcut_moves_only_the_ratio():
    found = rows(tables(models_with(Feature.SPURIOUS, (1, 2, 3, 4, 5)))["across_models"])
    assert {(row[2].split()[0], row[3]) for row in found} == {("1.00", "undefined")}
