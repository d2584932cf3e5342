import runpy
from pathlib import Path

import inductive_bias
from inductive_bias.cards.sources import shipped_folders
from inductive_bias.store import read_record, read_records

ROOT = Path(__file__).parents[2]


def test_every_shipped_record_is_stored_under_its_own_key():
    paths = [path for folder in shipped_folders() for path in folder.glob("records/*")]
    assert paths
    assert [read_record(path).job.key for path in paths] == [path.stem for path in paths]


def test_the_leaderboard_has_rows_with_no_results_of_ones_own(tmp_path):
    assert "all-MiniLM-L6-v2" in inductive_bias.leaderboard(out=tmp_path).read_text("utf-8")


def test_the_results_page_shows_the_shipped_records():
    script = runpy.run_path(ROOT / "benchmarks" / "results_page.py")
    made = script["page_text"](read_records(shipped_folders()))
    assert "| npi/lexical |" in made
    assert made == script["PAGE"].read_text(encoding="utf-8")
