"""The leaderboard in a real browser."""

import csv
import json
import re
from itertools import permutations

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from record_factory import (
    finetune_record,
    probe_record,
    records_with_an_erratic_model,
    store_records,
    suite_records,
    sweep_records,
    with_t_only,
)

from inductive_bias.analysis.comparison import compare_runs
from inductive_bias.api.leaderboard import leaderboard
from inductive_bias.cards import score_words
from inductive_bias.cards.hub import sources
from inductive_bias.cards.pages import leaderboard as leaderboard_page
from inductive_bias.cli import main
from inductive_bias.datasets_scripts.registry import DATASETS
from inductive_bias.errors import InputError
from inductive_bias.records import Adaptation, Outcome
from inductive_bias.records.store import Store
from inductive_bias.rows import Region, Row
from inductive_bias.settings.suites import SUITES

CORE = SUITES["core"]
MARKUP = '="></script><img src=x onerror=alert(1)>' + "W" * 60
GPT2, LORA = "openai-community/gpt2", "acme/small:lora"
BY_SCORE = [GPT2, "acme/small", LORA, MARKUP]
VIEWS = ["", "view=size", "view=heat", "view=probing", "view=pairs", "view=compare"]


@pytest.fixture(scope="module")
def records():
    luck = np.random.default_rng(0)
    pair, version = list(CORE.pairs.items())[-1]
    last = {"protocol": CORE.protocol, "data_version": version, "model": MARKUP}
    return [
        *suite_records(GPT2, 12, suite="full", luck=luck, size=124_000_000, family="decoder"),
        *suite_records("acme/small", 1.5, luck=luck),
        *suite_records("acme/small", 0.7, (1, 2), luck=luck),
        *suite_records("acme/small", 0.2, adaptation=Adaptation("lora", lora_rank=8)),
        *suite_records(MARKUP, 0.01, size=50_000_000)[:-1],
        finetune_record(pair, CORE.rates[-1], outcome=Outcome.DIVERGED, **last),
        *sweep_records({"sva/lexical": 1, "npi/<i>": 10}, model="hasty"),
    ]


@pytest.fixture(scope="module")
def path(records, tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    Store(folder).add_packed(records)
    return leaderboard(folder, tmp_path_factory.mktemp("leaderboard"))


def models(page):
    return page.locator("#view .model").all_text_contents()


def show(page, view):
    page.evaluate("view => { location.hash = view; show(); }", view)


def luminance(colour):
    channels = [int(value) / 255 for value in re.findall(r"\d+", colour)[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def test_it_opens_on_one_table_with_the_numbers_of_the_json(path, visit):
    page = visit(path)
    assert page.locator("table:visible").count() == 1
    assert models(page) == BY_SCORE
    rows = json.loads(path.with_name("leaderboard.json").read_text())["tables"][0]["rows"]
    shown = page.locator(".ranking tbody tr").all_inner_texts()
    for row, text in zip(rows, shown, strict=True):
        assert text.split()[0] == str(row["rank"])
        for number in (row["score"], *row["interval"], *row["datasets"].values()):
            assert f"{number:.3f}" in text
    assert re.search(r"124M\s+decoder\s+full fine-tuning", shown[0])
    assert re.search(r"1 of \d+ runs diverged", shown[-1])
    assert "ib submit" in page.inner_text("#add")
    assert DATASETS["npi"].short_title in page.inner_text(".ranking thead")
    assert DATASETS["npi"].description in page.inner_text(".terms")
    page.get_by_role("link", name="Custom runs").click()
    assert models(page) == ["hasty"]
    page.locator(".model").click()
    assert "its ratio says little: npi/<i>." in page.inner_text("#view")
    assert page.locator("main img, main i").count() == 0


def test_each_rank_is_by_score_and_has_its_range_beside_it(visit, tmp_path):
    Store(tmp_path / "results").add_packed(records_with_an_erratic_model())
    page = visit(leaderboard(tmp_path / "results", tmp_path / "board"))
    assert models(page) == ["best", "steady", "erratic"]
    shown = page.locator(".ranking .rank").all_inner_texts()
    assert shown == ["1\n1 to 2", "2\n2 to 3", "3\n1 to 3"]
    assert "<td>3</td><td>1 to 3</td>" in page.text_content("noscript")
    last = list(csv.DictReader(page.evaluate("csvText(DATA.tables)").splitlines()))[-1]
    assert (last["rank"], last["rank_best"], last["rank_worst"]) == ("3", "1", "3")


def test_the_t_only_error_stands_beside_a_perfect_score(visit, tmp_path):
    records = [with_t_only(r, 0.9) for r in suite_records("both", 999)] + suite_records("old", 999)
    Store(tmp_path / "results").add_packed(records)
    page = visit(leaderboard(tmp_path / "results", tmp_path / "board"))
    shown = dict(
        zip(models(page), page.locator(".ranking tbody tr").all_inner_texts(), strict=True)
    )
    assert re.search(r"(?s)1\.000.*0\.900", shown["both"])
    assert "not scored" in shown["old"]
    for name, words, is_drawn in (("both", "0.900", True), ("old", "not scored", False)):
        show(page, f"model={name}")
        assert f"0.000\n{words}" in page.locator("#view .scroll table").inner_text()
        assert bool(page.locator(".chart[aria-label^='t-only']").count()) == is_drawn


def test_a_failed_run_is_never_drawn_as_following_the_shortcut(path, visit):
    page = visit(path)
    show(page, "view=heat")
    assert [text[-1] for text in page.locator(".heat .failed").all_inner_texts()] == ["‡"]
    assert page.locator(".heat .failed").get_attribute("style") is None
    show(page, "view=size")
    assert page.locator(".hollow title").text_content().startswith(MARKUP)
    page.locator(".hollow").dispatch_event("click")
    assert page.locator(".columns .chart .mark").count() == len(CORE.pairs) - 1
    assert "Not drawn, since a run did not fit or diverged" in page.inner_text("#view")


def test_the_smallest_model_that_could_be_first_is_named(visit, tmp_path):
    records = suite_records("large", 12, size=10**8) + suite_records("small", 12)
    Store(tmp_path / "results").add_packed(records)
    page = visit(leaderboard(tmp_path / "results", tmp_path / "board"))
    assert "A smaller one among them is small (10M)." in page.inner_text(".answer")


def test_search_filters_and_order_survive_a_reload_and_go_back(path, visit):
    page = visit(path)
    page.get_by_label("Family").select_option("encoder")
    page.get_by_role("searchbox").press_sequentially("SMALL")
    page.get_by_role("button", name="Score").click()
    assert models(page) == [LORA, "acme/small"]
    page.reload()
    assert models(page) == [LORA, "acme/small"]
    assert page.get_by_role("searchbox").input_value() == "SMALL"
    for earlier in (["acme/small", LORA], BY_SCORE[1:], BY_SCORE):
        page.go_back()
        page.wait_for_timeout(50)
        assert models(page) == earlier
    show(page, "size=30M&method=LoRA+(rank+8)")
    assert models(page) == [LORA]
    show(page, "q=nothing&suite=gone&view=constructor&sort=x&model=y")
    page.get_by_role("link", name="Clear the filters").click()
    assert models(page) == BY_SCORE


def test_two_models_picked_by_keyboard_get_the_verdict_of_ib_compare(path, visit, records):
    page = visit(path)
    for name in (LORA, "acme/small"):
        page.get_by_label(f"Compare {name}", exact=True).press("Space")
    page.get_by_role("link", name="See each pair").press("Enter")
    page.reload()
    for b in ("acme/small", GPT2, MARKUP):
        page.locator("[data-key=B]").select_option(b)
        expected = score_words.verdict(compare_runs(LORA, b, records, "core"))
        assert page.inner_text(".verdict").strip() == expected


def test_a_suite_is_named_with_or_without_its_version(path, visit):
    page = visit(path)
    assert "--suite core@1" in page.inner_text("#add")
    for name in ("full", "full@1"):
        show(page, "suite=custom")
        show(page, f"suite={name}")
        assert models(page) == [GPT2]
        assert page.inner_text("#groups [aria-current]") == "full@1 suite (1)"


@pytest.mark.parametrize(("most_rows", "columns"), [(5, 5), (4, 3)])
def test_any_two_get_pythons_numbers_and_a_long_table_holds_none_by_pair(
    visit, tmp_path, monkeypatch, most_rows, columns
):
    monkeypatch.setattr(leaderboard_page, "_MOST_ROWS_WITH_PAIR_DIFFERENCES", most_rows)
    luck, skills = np.random.default_rng(0), {"a": 9, "b": 8, "c": 1, "d": 1, "e": 0.1}
    records = [r for name, skill in skills.items() for r in suite_records(name, skill, luck=luck)]
    Store(tmp_path / "results").add_packed(records)
    page, winners = visit(leaderboard(tmp_path / "results", tmp_path / "board")), set()
    for a, b in permutations(skills, 2):
        show(page, f"view=compare&pick={a}&pick={b}")
        found = compare_runs(a, b, records)
        winners.add(found.better and found.better is found.a)
        assert page.inner_text(".verdict").strip() == score_words.verdict(found)
        assert page.locator("#view thead th").count() == columns
        expected = [f"{n:+z.3f}" for n in (*(pair.difference for pair in found.pairs), found.value)]
        shown = page.locator("#view tbody td:nth-child(4)").all_inner_texts()
        assert shown == (expected if columns == 5 else [])
    assert winners == {None, True, False}
    show(page, "view=compare&pick=e&pick=e")
    assert "is better than e" in page.inner_text(".verdict")


def test_an_example_shows_both_texts_of_a_row(monkeypatch):
    rows = [Row("Der Hund bellt.", 1, Region.BOTH, "Ein Tier bellt.")]
    monkeypatch.setattr(leaderboard_page, "distinct_rows", lambda *_: rows)
    assert (
        leaderboard_page.pair_example("sva/lexical")["good"] == "Der Hund bellt.\nEin Tier bellt."
    )


def test_a_model_shows_its_curves_and_its_rho_beside_the_papers(path, visit):
    page = visit(path)
    page.get_by_role("link", name="full@1 suite").click()
    page.locator(".model").press("Enter")
    assert page.locator("h2:focus").inner_text() == GPT2
    lines = [chart.locator(".line").count() for chart in page.locator(".cards .chart").all()]
    assert sum(lines) == len(SUITES["full"].pairs)
    assert max(lines) <= 5
    assert page.locator(".columns .chart .mark").count() == sum(lines)
    assert re.search(r"(?s)all pairs\s+0\.\d\d.*paper's rho\s+0\.73", page.inner_text(".rho"))


def test_the_pictures_hold_every_model_and_pair(path, visit):
    page = visit(path)
    show(page, "view=size")
    assert page.locator(".chart .mark").count() == len(BY_SCORE)
    show(page, "view=heat")
    cells = page.eval_on_selector_all(
        ".heat td", "all => all.map(cell => [cell.textContent, cell.style.backgroundColor])"
    )
    assert len(cells) == len(BY_SCORE) * len(CORE.pairs)
    assert sum(text.endswith("‡") for text, _ in cells) == 1
    by_score = sorted((float(f), -luminance(colour)) for f, colour in cells if colour)
    assert [darkness for _, darkness in by_score] == sorted(darkness for _, darkness in by_score)
    show(page, "view=pairs")
    assert page.locator("#view .good").count() == page.locator("#view .bad").count() > 0


def test_the_download_holds_the_rows_shown_and_no_formula(path, visit):
    page = visit(path)
    show(page, "family=encoder")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8").splitlines()))
    assert [row["name"] for row in rows] == ["acme/small", LORA, f"'{MARKUP}"]
    for row in rows:
        by_pair = [float(row[f"f_{pair}"]) for pair in CORE.pairs]
        assert float(row["score"]) == pytest.approx(np.mean(by_pair), abs=1e-5)


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1200, "light")])
def test_every_view_fits_the_screen_and_passes_axe(path, visit, width, scheme):
    page = visit(path, width=width, color_scheme=scheme)
    for cell in page.locator(".ranking .score, .ranking .model").all():
        box = cell.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= width
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (luminance(paper) < 0.1) == (scheme == "dark")
    for view in [*VIEWS, f"model={GPT2}", "suite=custom"]:
        show(page, view)
        assert page.evaluate("document.documentElement.scrollWidth") == width, view
        assert Axe().run(page).generate_snapshot() == "", view


def test_with_no_folder_it_ranks_the_shipped_results(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sources, "SHIPPED_RESULTS", tmp_path / "shipped")
    with pytest.raises(InputError, match="No results in"):
        leaderboard(out=tmp_path)
    store_records(tmp_path / "shipped", [finetune_record(model="theirs")])
    mine = store_records(tmp_path / "mine", sweep_records({"sva/a": 1}, model="mine"))

    def ranked(*words):
        assert main(["leaderboard", *map(str, words), "--out", str(tmp_path), "--json"]) == 0
        found = json.loads(capsys.readouterr().out)
        assert all({"model", "pairs", "rho", "interval"} < set(c) for c in found["correlations"])
        return {row["model"] for table in found["tables"] for row in table["rows"]}

    assert ranked() == {"theirs"}
    assert ranked(mine) == {"mine"}
    assert ranked(mine, "--include-shipped") == {"theirs", "mine"}


@pytest.mark.parametrize("record", [probe_record(), finetune_record("audit/shortcut")])
def test_probes_and_audits_cannot_be_ranked(tmp_path, record):
    with pytest.raises(InputError, match="only probes or audits"):
        leaderboard(store_records(tmp_path, [record]), tmp_path)
