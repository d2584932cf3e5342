import json
import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inductive_bias.datasets_scripts.lexicon import NOUNS, VERBS, words_of
from inductive_bias.datasets_scripts.pairs import Sizes
from inductive_bias.datasets_scripts.registry import PAIRS, resolve_pairs
from inductive_bias.datasets_scripts.splits import new_rows, probe_rows, s_only_count, task_splits
from inductive_bias.errors import InputError
from inductive_bias.rows import Feature, Region, content_hash
from inductive_bias.settings.suites import SUITES

PINNED = json.loads((Path(__file__).parent / "pinned_hashes.json").read_text())
SVA = PAIRS["sva/lexical"]
# So few sentences that the splits would collide at once if nothing kept them apart.
CRAMPED = replace(
    SVA,
    write=lambda dice, region: f"{region} {dice.pick(range(100))}",
    sizes=Sizes(train=100, validation=20, test=20, probe=100),
)


@pytest.mark.parametrize("name", PAIRS)
def test_rows_change_only_with_the_version(name):
    pair = PAIRS[name]
    probes = (probe_rows(pair, feature) for feature in Feature)
    found = content_hash(*task_splits(pair, 0.5, train_rows=2000), *probes)
    assert found == PINNED[name][pair.version]


@pytest.mark.parametrize("name", [name for name in PAIRS if not name.startswith("toy/")])
def test_new_rows_change_only_with_their_own_version(name):
    pair = PAIRS[name]
    assert content_hash(new_rows(pair)) == PINNED[name][f"test_new {pair.new_version}"]


def cramped_in(*names):
    return replace(CRAMPED, constructions=dict.fromkeys(names, CRAMPED.write))


def test_constructions_share_test_new_equally_and_never_repeat_a_row():
    rows = new_rows(cramped_in("a", "b", "c"), test_rows=92)
    assert Counter((name, row.region) for row, name in rows) == {
        (name, region): 30 for name in "abc" for region in Region
    }
    assert len({row for row, _ in rows}) == len(rows)
    assert len({(name, row.region) for row, name in rows[:12]}) == 12
    assert rows != new_rows(cramped_in("a", "b", "c"), test_rows=92, seed=1)
    with pytest.raises(InputError, match=r"40 distinct both rows of the construction 'c'.* 20"):
        new_rows(cramped_in("a", "b", "c"), test_rows=120)


def test_another_process_gets_the_same_rows_without_heavy_imports():
    code = """
import sys
from inductive_bias.datasets_scripts import registry, splits
from inductive_bias.rows import content_hash
print(content_hash(*splits.task_splits(registry.PAIRS["gap/hard_none"], 0.1)))
print(*{"datasets", "sklearn", "torch"} & set(sys.modules))
"""
    environment = {**os.environ, "PYTHONHASHSEED": "7", "LC_ALL": "C"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert printed.split() == [content_hash(*task_splits(PAIRS["gap/hard_none"], 0.1))]


@pytest.mark.parametrize(
    ("rate", "rows", "count"),
    # In floats, 0.07 * 100 is above 7 and 0.29 * 100 is below 29.
    [(0.07, 100, 7), (0.29, 100, 29), (0.001, 2000, 2), (0.001, 500, 1), (1e-5, 200_000, 2)],
)
def test_the_s_only_count_is_exact(rate, rows, count):
    assert s_only_count(rate, rows) == count


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(rows=st.integers(50, 120), percents=st.tuples(st.integers(0, 100), st.integers(0, 100)))
def test_any_two_rates_differ_only_in_the_swapped_rows(rows, percents):
    low, high = sorted(percents)
    lower, higher = (task_splits(SVA, p / 100, train_rows=rows) for p in (low, high))
    counts = Counter(row.region for row in higher.train)
    assert counts.total() == rows
    assert counts[Region.S_ONLY] == (high * rows + 50) // 100
    assert counts[Region.BOTH] - counts[Region.NEITHER] in (0, 1)
    changed = [new for old, new in zip(lower.train, higher.train, strict=True) if old != new]
    assert len(changed) == counts[Region.S_ONLY] - (low * rows + 50) // 100
    assert {row.region for row in changed} <= {Region.S_ONLY}
    assert lower.test == higher.test


def test_smaller_sets_are_inside_larger_ones():
    small, large = task_splits(SVA, 0.1, train_rows=300), task_splits(SVA, 0.1)
    assert set(small.train) < set(large.train)
    assert small[1:] == large[1:]
    assert task_splits(SVA, 0.1, test_rows=50).test == large.test[:200]
    assert probe_rows(SVA, Feature.TARGET, rows=101) == probe_rows(SVA, Feature.TARGET)[:101]


def test_another_seed_gives_other_rows():
    assert set(task_splits(SVA, 0, seed=1).train).isdisjoint(task_splits(SVA, 0).train)


def test_a_small_grammar_never_repeats_a_sentence():
    splits = task_splits(CRAMPED, 0.5)
    sentences = [row.sentence for split in splits for row in split]
    assert len(sentences) == len(set(sentences)) == 200
    probed = {row.sentence for row in probe_rows(CRAMPED, Feature.TARGET)}
    assert probed.isdisjoint(row.sentence for row in splits.test)


def test_more_rows_than_a_grammar_has_are_refused():
    assert len(task_splits(CRAMPED, 0, train_rows=140).train) == 140
    with pytest.raises(InputError, match=r"needs 500,000 distinct both rows.* only 70"):
        task_splits(CRAMPED, 0, train_rows=1_000_000)
    with pytest.raises(InputError, match="at most 5,000,000"):
        task_splits(SVA, 0, train_rows=10**12)


@pytest.mark.parametrize(
    ("feature", "regions"),
    [(Feature.TARGET, ("both", "s_only")), (Feature.SPURIOUS, ("s_only", "neither"))],
)
def test_a_probing_set_holds_the_other_feature_fixed(feature, regions):
    rows = probe_rows(SVA, feature)
    assert [(row.label, row.region) for row in rows] == [(1, regions[0]), (0, regions[1])] * 1000


@pytest.mark.parametrize("rate", [-0.1, 1.5, float("nan"), float("inf"), "0.1", True, None])
def test_a_rate_outside_0_to_1_is_refused(rate):
    with pytest.raises(InputError, match="from 0 to 1"):
        task_splits(SVA, rate)


@pytest.mark.parametrize("rows", [0, -5, 2.5, "100"])
def test_a_size_must_be_a_positive_whole_number(rows):
    with pytest.raises(InputError, match="test_rows must be a whole number"):
        task_splits(SVA, 0, test_rows=rows)


def test_a_positive_rate_never_becomes_no_evidence():
    with pytest.raises(InputError, match="at least 500 rows"):
        task_splits(SVA, 0.001, train_rows=499)


def test_t_only_is_missing_just_where_it_is_impossible():
    without = [name for name, pair in PAIRS.items() if Region.T_ONLY not in pair.regions]
    assert without == ["npi/lexical", "gap/hard_none"]


def test_names_resolve_to_the_papers_pairs_without_repeats():
    sizes = {name: len(resolve_pairs([name])) for name in ("sva", "npi", "gap", "natural", "all")}
    assert sizes == {"sva": 7, "npi": 4, "gap": 9, "natural": 20, "all": 34}
    names = [pair.name for pair in resolve_pairs(["npi/tense", "npi", "npi/tense"])]
    assert names == ["npi/tense", "npi/lexical", "npi/length", "npi/plural"]


@pytest.mark.parametrize(
    ("names", "message"),
    [(["sva/lexcal"], "Did you mean 'sva/lexical'"), (["gone.csv"], "no file"), ([], "at least")],
)
def test_an_unknown_pair_is_refused(names, message):
    with pytest.raises(InputError, match=message):
        resolve_pairs(names)


def test_test_rows_are_not_twins_of_training_rows():
    lemmas = {form: noun.singular for noun in NOUNS for form in noun[:2]}
    lemmas |= {form: verb.base for verb in VERBS for form in verb[:3]}

    def content(sentence):
        return tuple(lemmas[word] for word in words_of(sentence) if word in lemmas)

    assert content("The son of the men helps him.") == content("The sons of the man help him.")
    for pair in resolve_pairs(["natural"]):
        train, _, test = task_splits(pair, 0.5)
        trained_on = {content(row.sentence) for row in train}
        # Short gap sentences with pronouns have few content words, which can recur by chance.
        twins = sum(content(r.sentence) in trained_on for r in test if len(content(r.sentence)) > 3)
        assert twins <= 2, pair


@pytest.mark.parametrize("suite", SUITES.values(), ids=SUITES)
def test_suites_name_the_current_data_versions(suite):
    assert suite.pairs == {name: PAIRS[name].version for name in suite.pairs}
