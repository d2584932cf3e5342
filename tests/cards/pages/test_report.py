import csv
import re
from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe
from record_factory import (
    PROTOCOL,
    finetune_record,
    probe_record,
    records_with_an_erratic_model,
    store_records,
    suite_records,
    sweep_records,
)

from inductive_bias.analysis.hypothesis import study_correlations
from inductive_bias.analysis.studies import group_studies
from inductive_bias.api.report import report
from inductive_bias.cards.pages import findings
from inductive_bias.cards.pages.report import TABLES
from inductive_bias.cards.wording import correlation_words
from inductive_bias.cli import main
from inductive_bias.records import Outcome, Probe

MODEL = "=1+1 <script>alert(1)</script> $x"
RATIOS = {"sva/a": 0.01, "sva/b": 0.2, "sva/c": 1, "sva/d": 4}


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    records = sweep_records(RATIOS, (0, 0.5), model=MODEL)
    records.append(finetune_record("npi/a", 0, outcome=Outcome.DIVERGED, model=MODEL))
    folder = store_records(tmp_path_factory.mktemp("results"), records)
    return report(folder, tmp_path_factory.mktemp("report"))


def table(page, name):
    with (page.parent / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_tables_hold_the_numbers_or_an_outcome(page):
    pairs = {row["pair"]: row for row in table(page, "pairs")}
    assert {name: float(pairs[name]["relative_extractability"]) for name in RATIOS} == RATIOS
    assert float(pairs["sva/d"]["average_f"]) == pytest.approx((2 / 2.301 + 1) / 2)
    assert (pairs["sva/a"]["evidence_needed"], pairs["sva/a"]["evidence_outcome"]) == (
        "",
        "never solved",
    )
    failed = [row for row in table(page, "rates") if row["pair"] == "npi/a"]
    assert [(row["outcome"], row["f"]) for row in failed] == [("diverged", ""), ("not run", "")]
    assert pairs["sva/a"]["model"] == f"'{MODEL}"


def test_rho_is_given_with_and_without_the_filter_and_within_each_dataset(page):
    rows = table(page, "correlations")
    assert len({(r["against"], r["within"], r["accurate_probes_only"]) for r in rows}) == 2 * 3 * 2
    headline = rows[0]
    assert (float(headline["rho"]), headline["left_out"]) == (pytest.approx(1), "npi/a")
    assert float(headline["p_value"]) == pytest.approx(2 / 24)
    assert all(float(r["rho"]) < 0 for r in rows if r["rho"] and r["against"] == "evidence_needed")
    assert all("at least 4 pairs" in r["undefined_reason"] for r in rows if r["within"] == "npi")


def test_a_constant_column_and_inaccurate_probes_give_undefined_with_the_reason():
    records = [finetune_record(pair) for pair in RATIOS] + sweep_records(RATIOS, rates=())
    records.append(probe_record("sva/a", accuracy=0.5, seed=1))
    unfiltered, filtered, *_ = study_correlations(*group_studies(records))
    assert (
        correlation_words(unfiltered.found)
        == "rho is undefined: average F is the same for every pair"
    )
    assert filtered.found.left_out == ("sva/a",)


def test_every_figure_is_also_a_file_for_a_paper(page):
    named = re.findall(r'href="(figures/[^"]+)\.pdf"', page.read_text())
    kinds = {name.rpartition("-")[2] for name in named}
    assert kinds == {"s_only_error", "regions", "hypothesis", "blocks", "learning"}
    for name in named:
        assert b"/Type3" not in (page.parent / f"{name}.pdf").read_bytes()
        assert b"<svg" in (page.parent / f"{name}.svg").read_bytes()


def test_the_page_stands_alone_fits_a_phone_and_keeps_names_as_text(page, visit, tmp_path):
    (tmp_path / "alone.html").write_bytes(page.read_bytes())
    shown = visit(tmp_path / "alone.html", width=360)
    assert shown.inner_text("#findings + section h2").startswith(MODEL)
    assert shown.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 5
    assert shown.evaluate("document.documentElement.scrollWidth") == 360
    assert "diverged at 0; not run at 0.5" in shown.inner_text(".pairs")
    assert "undefined: needs at least 4 pairs" in shown.text_content(".correlations")
    assert Axe().run(shown).generate_snapshot() == ""


def test_it_opens_with_findings_and_links_every_table(page):
    opening = page.read_text().partition("</section>")[0]
    assert "It solved 3 of 5 pairs" in opening
    assert "Of 9 fine-tunes, 1 diverged." in opening
    linked = re.findall(r'href="(\w+\.csv)"', opening)
    assert sorted(linked) == sorted(path.name for path in page.parent.glob("*.csv"))


@pytest.mark.parametrize(
    ("errors", "verb"),
    [
        ([9, 8, 7, 6, 5, 4], "predicted the order"),
        ([4, 5, 6, 7, 8, 9], "predicted the opposite"),
        ([6, 9, 4, 8, 5, 7], "did not clearly predict"),
    ],
)
def test_a_finding_claims_only_what_the_test_shows(errors, verb):
    records = sweep_records({f"sva/{n}": 1 + n for n in range(6)}, rates=())
    records += [finetune_record(f"sva/{n}", 0.1, error / 10) for n, error in enumerate(errors)]
    (study,) = group_studies(records)
    correlations = study_correlations(study)
    assert f"Probing {verb}" in findings.of_study(study, correlations)
    (summary,) = findings.overall(records, [(study, correlations)] * 2)
    assert f"in {2 * (verb == 'predicted the order')} of the 2 sections" in summary


def test_a_probe_that_found_nothing_is_a_finding():
    for ratio, is_blind in ((10, True), (2, False)):
        found = findings.of_study(*group_studies(sweep_records({"sva/a": ratio})), [])
        assert ("little better than guessing" in found) == is_blind


def test_a_suites_highest_and_lowest_models_are_findings():
    (found,) = findings.overall(suite_records("weak", 0.1) + suite_records("strong", 9), [])
    assert re.search(r"strong \(.*highest score of 2 models, and weak \(", found)
    assert found.endswith("the lowest.")


def test_a_model_that_could_be_first_is_named():
    (found,) = findings.overall(records_with_an_erratic_model(), [])
    assert found.endswith("the lowest. The evidence also allows first place for erratic.")


def test_no_two_sections_share_a_title_and_no_earlier_figure_is_left(tmp_path):
    protocols = (PROTOCOL, replace(PROTOCOL, max_epochs=1))
    both = store_records(tmp_path / "both", [probe_record(protocol=each) for each in protocols])
    titles = re.findall(r"<h\d>(.*)</h\d>", report(both, tmp_path / "out").read_text())
    assert len(set(titles)) == len(titles) == 4

    (tmp_path / "out/figures/my-blocks.svg").write_text("mine")
    page = report(store_records(tmp_path / "one", [probe_record()]), tmp_path / "out")
    linked = re.findall(r'href="figures/([^"]+)"', page.read_text())
    assert {path.name for path in page.parent.glob("figures/*")} == {*linked, "my-blocks.svg"}


def test_probes_alone_get_their_layer_figure_and_no_rho(tmp_path):
    records = [probe_record(probe=Probe(layer=layer)) for layer in (0, 1)]
    page = report(store_records(tmp_path / "results", records), tmp_path / "report")
    assert len(list(page.parent.glob("figures/*-layers.pdf"))) == 1
    assert "fine-tuning was not run" in page.read_text()
    assert table(page, "correlations") == []


@pytest.mark.parametrize("command", ["report", "leaderboard"])
def test_bad_folders_are_named_and_nothing_is_written(command, results, tmp_path, capsys):
    assert main([command, str(tmp_path / "typo"), "--out", str(tmp_path / "out")]) == 2
    assert "No results in" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
    (tmp_path / "out").write_text("mine")
    assert main([command, str(results), "--out", str(tmp_path / "out")]) == 2
    assert "a file is in the way" in capsys.readouterr().err


def test_reading_and_publishing_results_never_imports_torch(python, results):
    script = (
        "import sys, inductive_bias.api.report, inductive_bias.api.push as api;"
        "api.push(['results', 'leaderboard'], 'acme', folders=sys.argv[1], dry_run='dry');"
        "print('torch' in sys.modules)"
    )
    assert python("-c", script, results).stdout == "False\n"


def test_a_superseded_section_is_flagged_in_every_row_and_left_out_of_the_findings(tmp_path):
    ratios = {"sva/lexical": 0.1, "sva/plural": 0.3, "sva/agreement": 1, "npi/tense": 2}
    old = sweep_records({"npi/tense": 0.01}, data_version="1.0.0")
    old.append(finetune_record("npi/tense", seed=1, data_version="1.0.0", outcome=Outcome.DIVERGED))
    records = old + sweep_records(ratios) + sweep_records(ratios, model="other")
    page = report(store_records(tmp_path / "results", records), tmp_path / "report")
    for name in TABLES:
        flags = {
            (row["study"].endswith("-superseded"), row["superseded"]) for row in table(page, name)
        }
        assert flags == {(True, "True"), (False, "False")}, name
    current = [row for row in table(page, "pairs") if row["superseded"] == "False"]
    assert len(current) == 2 * len(ratios)
    text = page.read_text()
    assert "of the 2 sections" in text
    assert "leave out 1 section on superseded data" in text
    assert "1 diverged" not in text
