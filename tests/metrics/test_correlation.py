import math
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from inductive_bias.analysis.hypothesis import correlate
from inductive_bias.analysis.summaries import PairSummary, ProbeSummary, RateSummary
from inductive_bias.errors import InputError
from inductive_bias.metrics.correlation import spearman
from inductive_bias.records import Confusion, Outcome
from inductive_bias.rows import Region


def test_a_perfect_order_has_the_exact_p_value():
    found = spearman([1, 2, 3, 4, 5], [50, 9, 3, 2, 1])
    assert found.rho == pytest.approx(-1)
    assert found.p_value == pytest.approx(2 / math.factorial(5))
    assert (found.interval, found.pairs, found.undefined_reason) == ((-1, -1), 5, None)


def test_one_untied_pair_gives_no_certainty():
    found = spearman([1, 2, 3, 4], [1, 1, 1, 0.998])
    assert (found.interval, found.p_value) == ((-1, 1), 0.5)


def test_the_interval_holds_zero_when_the_test_cannot_reject_it():
    found = spearman([1, 2, 3, 4], [1, 2, 3, 4])
    assert found.interval == (0, 1)
    assert found.p_value == pytest.approx(2 / 24)


def test_a_real_link_is_found():
    rng = np.random.default_rng(0)
    x = rng.normal(size=20)
    y = x + 0.5 * rng.normal(size=20)
    found = spearman(x, y)
    assert found.rho == pytest.approx(stats.spearmanr(x, y).statistic)
    assert 0 < found.p_value < 0.001
    assert 0 < found.interval[0] < found.rho < found.interval[1] < 1
    assert spearman(x[::-1], y[::-1]) == found
    assert spearman(x, y, seed=1).interval != found.interval


def test_unrelated_columns_are_seldom_significant():
    rng = np.random.default_rng(0)
    found = [spearman(rng.random(12), rng.random(12)) for _ in range(40)]
    assert sum(each.p_value < 0.05 for each in found) <= 5
    assert sum(each.interval[0] < 0 < each.interval[1] for each in found) >= 34
    assert 0.35 < np.mean([each.p_value for each in found]) < 0.65


@pytest.mark.filterwarnings("error")
def test_ties_and_infinities_are_ranks():
    found = spearman([1, 2, 3, 4, 5], [-np.inf, 0.1, 0.1, np.inf, np.inf])
    assert found == spearman([1, 2, 3, 4, 5], [1, 2, 2, 3, 3])
    assert found.rho == pytest.approx(3 / math.sqrt(10))
    assert np.isfinite(spearman([1, 2, 3, 4], [0, 0, 0, 1]).interval).all()


@pytest.mark.parametrize(
    ("x", "y", "reason"),
    [
        ([], [], "at least 4"),
        ([1, 2, 3], [1, 2, 3], "at least 4"),
        ([7] * 4, [1, 2, 3, 4], "x is the same"),
        ([1, 2, 3, 4], [np.inf] * 4, "y is the same"),
    ],
)
def test_an_undefined_correlation_has_a_reason_and_no_number(x, y, reason):
    found = spearman(x, y)
    assert (found.rho, found.interval, found.p_value, found.pairs) == (None, None, None, len(x))
    assert reason in found.undefined_reason


@pytest.mark.parametrize("y", [[1, 2, 3], [1, 2, 3, np.nan], [1, 2, 3, None]])
def test_missing_values_are_refused_not_dropped(y):
    with pytest.raises(ValueError, match=r"equal|missing"):
        spearman([1, 2, 3, 4], y)


def record(**result):
    return SimpleNamespace(result=SimpleNamespace(**result))


def pair(name, ratio, *mistakes, accuracy=0.95, probe=Outcome.OK):
    """`mistakes` has, for rates 0, 0.1 and 0.5, the false positives in 100, or an outcome."""
    spurious, target = (
        ProbeSummary((record(outcome=probe, mdl_bits=bits, accuracy=score),))
        for bits, score in ((100 * ratio, 0.99), (100, accuracy))
    )
    rates = []
    for rate, wrong in zip((0, 0.1, 0.5), mistakes, strict=True):
        outcome, wrong = (wrong, 0) if isinstance(wrong, Outcome) else (Outcome.OK, wrong)
        test = {
            Region.BOTH: Confusion(100, 0, 0, 0),
            Region.S_ONLY: Confusion(0, wrong, 100 - wrong, 0),
        }
        rates.append(RateSummary(rate, (record(outcome=outcome, test=test),)))
    return PairSummary(name, "1", spurious, target, tuple(rates))


SOLVED = [pair("a", 4, 0, 0, 0), pair("b", 3, 50, 0, 0), pair("c", 2, 90, 50, 0)]
NEVER_SOLVED = pair("never", 1, 100, 90, 80)


def test_a_pair_that_is_never_solved_stays_in_ranked_last():
    by_evidence = correlate([*SOLVED, NEVER_SOLVED], "evidence_needed")
    assert by_evidence.rho == pytest.approx(-1)
    assert (by_evidence.pairs, by_evidence.ranked_last, by_evidence.left_out) == (4, ("never",), ())
    by_f = correlate([*SOLVED, NEVER_SOLVED])
    assert by_f.rho == pytest.approx(1)
    assert by_f.ranked_last == ()


def test_pairs_that_did_not_fit_stay_in_tied_last():
    unfit = [pair(name, ratio, 0, 0, Outcome.DID_NOT_FIT) for name, ratio in (("u", 9), ("v", 1))]
    found = correlate([*SOLVED, *unfit])
    assert (found.pairs, found.ranked_last, found.left_out) == (5, ("u", "v"), ())
    assert found.rho == pytest.approx(stats.spearmanr([4, 3, 2, 9, 1], [3, 2, 1, 0, 0]).statistic)


@pytest.mark.parametrize("against", ["average_f", "evidence_needed"])
def test_only_diverged_and_missing_values_are_left_out_by_name(against):
    broken = [
        pair("diverged", 9, 90, 90, Outcome.DIVERGED),
        pair("not run", 9, 90, 90, Outcome.NOT_RUN),
        pair("no ratio", 9, 0, 0, 0, probe=Outcome.DIVERGED),
    ]
    found = correlate([*broken, *SOLVED, NEVER_SOLVED], against)
    assert (found.pairs, found.left_out) == (4, ("diverged", "not run", "no ratio"))
    assert abs(found.rho) == pytest.approx(1)


def test_the_papers_filter_needs_both_probes_above_90_percent():
    pairs = [*SOLVED, NEVER_SOLVED, pair("weak", 9, 100, 100, 100, accuracy=0.9)]
    assert correlate(pairs).rho == pytest.approx(0)
    filtered = correlate(pairs, accurate_probes_only=True)
    assert filtered.rho == pytest.approx(1)
    assert filtered.left_out == ("weak",)


def test_the_reason_names_the_constant_measure():
    pairs = [pair(str(ratio), ratio, 90, 90, 0) for ratio in (1, 2, 3, 4)]
    found = correlate(pairs, "evidence_needed")
    assert found.undefined_reason == "the evidence needed is the same for every pair"
    with pytest.raises(InputError, match="average_f"):
        correlate(pairs, "f")
