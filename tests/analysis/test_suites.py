from dataclasses import replace

import pytest
from record_factory import suite_records

from inductive_bias.analysis.comparison import compare_runs
from inductive_bias.analysis.entries import SCORES, Score
from inductive_bias.analysis.ranking import rank
from inductive_bias.cards.terminal.standings import leaderboard_values
from inductive_bias.errors import InputError
from inductive_bias.records.shipped import SHIPPED_RESULTS
from inductive_bias.records.store import read_records
from inductive_bias.settings.presets import PRESETS
from inductive_bias.settings.suites import SUITE_NAMES, SUITES, every_suite, suite_named


def test_a_suite_is_named_with_or_without_its_version():
    assert {"core", "core@1", "full", "full@1"} <= set(SUITE_NAMES)
    assert [suite_named(name).id for name in ("core@1", "full@1")] == ["core@1", "full@1"]
    assert suite_named("core") is every_suite()[0]
    with pytest.raises(InputError, match=r"Unknown suite 'core@9'.*core@1"):
        suite_named("core@9")


def test_the_shipped_results_keep_their_suites_and_scores_whatever_lean_becomes(monkeypatch):
    shipped = read_records([SHIPPED_RESULTS])
    before = leaderboard_values(rank(shipped))
    lean = PRESETS["lean"]
    protocol = replace(lean.protocol, batch_size=8, algorithm_version=2)
    changed = replace(lean, protocol=protocol, probe="linear", rates=(0.2,), seeds=(4, 5))
    monkeypatch.setitem(PRESETS, "lean", changed)
    assert leaderboard_values(rank(shipped)) == before
    found = {(table["suite"], table["version"]): table["rows"] for table in before["tables"]}
    assert (len(found["core", 1]), len(found["full", 1])) == (15, 10)


def test_a_preset_whose_jobs_would_join_a_suite_has_its_learning_rates():
    """A protocol does not hold them, so a preset that changes them must change its protocol too."""
    for suite in every_suite():
        assert suite.score in SCORES
        for preset in (preset for preset in PRESETS.values() if preset.protocol == suite.protocol):
            assert preset.learning_rate == suite.preset.learning_rate
            assert (
                preset.encoder_decoder_learning_rate == suite.preset.encoder_decoder_learning_rate
            )


def test_two_versions_stand_side_by_side_each_with_its_own_score(monkeypatch):
    first = suite_named("core@1")
    preset = replace(first.preset, protocol=replace(first.protocol, name="later"))
    second = replace(first, version=2, preset=preset, score="solved")
    solved = Score("share solved", lambda pair: sum(r.solved for r in pair.rates) / len(pair.rates))
    monkeypatch.setitem(SCORES, "solved", solved)
    for name in ("core", "core@2"):
        monkeypatch.setitem(SUITES, name, second)
    old, new = (
        suite_records("a", 1e4, suite=name) + suite_records("b", 0, suite=name)
        for name in ("core@1", "core@2")
    )
    scores = {t.suite.id: [row.entry.score for row in t.rows] for t in rank(old + new)}
    assert list(scores.items()) == [("core@2", [1, 0]), ("core@1", [1, pytest.approx(2 / 3)])]
    for name, lead in ((None, 1), ("core", 1), ("core@2", 1), ("core@1", 1 / 3)):
        assert compare_runs("a", "b", old + new, name).value == pytest.approx(lead)
    assert compare_runs("a", "b", old).suite is first
