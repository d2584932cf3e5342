import re

import pytest
from manual import PAGES, ROOT, code_spans, prose, shell_lines

MOST_WORDS = 2500

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def links(page):
    text = prose(page.read_text("utf-8"))
    targets = re.findall(r"\]\(([^)\s]+)\)", text) + re.findall(r'src="([^"]+)"', text)
    for target in targets:
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page.read_text("utf-8")), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    return [
        (path.name, anchor)
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]


@each_page
def test_a_page_is_short(page):
    assert len(page.read_text("utf-8").split()) <= MOST_WORDS


@each_page
def test_links_and_anchors_resolve(page):
    assert broken_links(page) == []


def test_a_missing_page_or_heading_is_a_broken_link(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# Does `it` work?\n[a](#does-it-work) [b](page.md#gone) [c](gone.md)")
    assert broken_links(page) == [("page.md", "gone"), ("gone.md", "")]


def test_the_readme_leads_to_every_page_and_every_image_is_shown():
    assert set(PAGES[1:]) <= {path for path, _ in links(ROOT / "README.md")}
    shown = {path for page in PAGES for path, _ in links(page)}
    assert set((ROOT / "docs" / "images").iterdir()) <= shown


@each_page
def test_the_scripts_and_records_that_a_page_names_exist(page):
    text = page.read_text("utf-8")
    code = " ".join(shell_lines(text) + code_spans(text))
    named = re.findall(r"(?<![\w/])(?:benchmarks|examples|tests|src|\.ci)/[\w./-]*", code)
    assert [path for path in named if not (ROOT / path).exists()] == []
