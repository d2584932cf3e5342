"""A small table runs under every preset, and a size that the user gave is never cut."""

from pathlib import Path

import pytest

from inductive_bias.errors import InputError
from inductive_bias.rows import Region
from inductive_bias.settings import RunSettings
from inductive_bias.settings.presets import PRESETS
from inductive_bias.sweeps.pair_rows import PairRows


@pytest.fixture
def built(tmp_path):
    def build(rows, t_only=None, **given):
        counts = dict.fromkeys(Region, rows) | {Region.T_ONLY: rows if t_only is None else t_only}
        lines = [f"{region} row {i},{region}" for region in Region for i in range(counts[region])]
        path = tmp_path / "mine.csv"
        path.write_text("\n".join(["sentence,region", *lines]))
        settings = RunSettings(model="any", pairs=(str(path),), **given)
        (found,) = PairRows.build_all(settings, settings.chosen_rates)
        return found

    return build


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("rows", [8, 9, 61, 300, 749, 750, 799, 801])
def test_any_table_from_the_minimum_up_runs_with_no_leak(built, preset, rows):
    found = built(rows, preset=preset)
    assert 0.5 in found.tasks
    for splits in found.tasks.values():
        assert len({row for split in splits for row in split}) == sum(map(len, splits))


def test_the_cut_sizes_and_the_rates_left_out_are_told(built, caplog):
    found = built(300, preset="quick")
    assert [len(split) for split in found.tasks[0.1]] == [376, 74, 4 * 75]
    assert "376 training rows (not 1,000)" in caplog.text
    assert "450 probing rows (not 1,000)" in caplog.text
    assert 0.001 not in built(300, preset="standard").tasks
    assert "Rate 0.001 is left out" in caplog.text


def test_a_table_that_is_large_enough_keeps_the_presets_sizes(built, caplog):
    assert [len(split) for split in built(750, preset="quick").tasks[0.5]] == [1000, 100, 800]
    assert not caplog.text


def test_few_t_only_rows_cut_the_test_set_alone(built):
    splits = built(2000, t_only=30, preset="quick").tasks[0.5]
    assert [len(split) for split in splits] == [1000, 100, 120]


@pytest.mark.parametrize(
    ("rows", "given", "message"),
    [
        (7, {}, "at least 8"),
        (300, {"train_rows": 1000}, "Ask for fewer rows"),
        (300, {"rates": (0.001, 0.5)}, "Rate 0.001 of the 376 training rows"),
    ],
)
def test_what_cannot_be_supplied_is_refused(built, rows, given, message):
    with pytest.raises(InputError, match=message):
        built(rows, preset="quick", **given)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_pair_files_own_sizes_outrank_the_preset_and_yield_to_a_flag(tmp_path, preset):
    page = (Path(__file__).parents[2] / "docs/own-pairs.md").read_text("utf-8")
    code = page.partition("```python")[2].partition("```")[0]
    path = tmp_path / "mine.py"
    path.write_text(code + "ROWS = {'probe': 40, 'validation': 12, 'train': 60, 'test': 5}")
    for given, probed in (({}, 40), ({"probe_rows": 20}, 20)):
        settings = RunSettings(model="any", pairs=(str(path),), preset=preset, **given)
        (found,) = PairRows.build_all(settings, [0.5])
        assert [len(rows) for rows in found.probing.values()] == [probed] * 2
        assert [len(split) for split in found.tasks[0.5]] == [60, 12, 4 * 5]
