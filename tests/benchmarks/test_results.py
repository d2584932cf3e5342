"""The manual's figures against the records."""

import re

import numpy as np
import pytest
from manual import ROOT

from inductive_bias.analysis.data_versions import is_superseded
from inductive_bias.records.store import read_records


def test_the_generated_tables_are_those_of_the_shipped_records(script):
    tables = script("results/tables.py")
    blocks = tables["blocks"]()
    texts = [page.read_text("utf-8") for page in tables["PAGES"]]
    assert [tables["filled"](text, blocks) for text in texts] == texts
    assert set(re.findall(r"<!-- begin (\w+)", "".join(texts))) == blocks.keys()


def test_the_table_of_agreement_is_that_of_the_stored_records(script):
    agreement = script("results/agreement.py")
    page, records = (ROOT / "docs/performance.md").read_text("utf-8"), agreement["stored_records"]()
    for comparison in agreement["COMPARISONS"]:
        _, s_only_error, *_ = agreement["lines"](comparison, records)
        cells = re.search("difference (.*), spread (.*), signed (.*)", s_only_error).groups()
        assert " | ".join(cells) in page


def test_no_stored_record_is_on_replaced_rows():
    records = read_records((ROOT / "benchmarks" / "records").iterdir())
    assert not any(is_superseded(record.job.pair, record.job.data_version) for record in records)


def test_difference_and_spread_by_hand(script):
    found = script("results/agreement.py")["agreement"](
        own=np.array([[[0.1, 0.2, 0.3]], [[0.5, 0.5, 0.5]]]),
        reference=np.array([[[0.0, 0.2]], [[0.6, 1.0]]]),
    )
    assert found.difference == pytest.approx((0.1 + 0.3) / 2)
    assert found.spread == pytest.approx((0.2 + 0.4) / 2)
    assert found.bias == pytest.approx((0.1 - 0.3) / 2)


def test_one_protocol_agrees_with_itself_and_one_off_by_two_deviations_does_not(script):
    agreement, rng = script("results/agreement.py")["agreement"], np.random.default_rng(0)

    def shares_within_the_spread_and_unbiased(shift):
        found = [
            agreement(
                truth + shift + rng.normal(0, 0.05, (6, 2, 3)),
                truth + rng.normal(0, 0.05, (6, 2, 2)),
            )
            for truth in rng.uniform(size=(200, 6, 2, 1))
        ]
        checks = [(f.difference <= f.spread, f.interval[0] < 0 < f.interval[1]) for f in found]
        return np.mean(checks, axis=0)

    assert all(shares_within_the_spread_and_unbiased(0) > (0.85, 0.9))
    assert all(shares_within_the_spread_and_unbiased(0.1) < 0.05)
