"""The docs' tables are those of the result files, and the result files are those of this RTL."""

import re

import pytest

import figures
from figures.measurements import assurance, results
from support import ROOT


def test_each_table_is_that_of_its_result_files():
    for path, text in figures.pages():
        assert path.read_text() == text, f"run `make figures` for {path.name}"


@pytest.mark.parametrize("compiled", [False, pytest.param(True, marks=pytest.mark.full)])
def test_each_result_file_is_that_of_this_rtl(compiled):
    chosen = [m for m in results() if compiled == (m.name in ("study-hls", "study-kem-energy"))]
    assert chosen and not [m.name for m in chosen if not m.is_current()]


@pytest.mark.full
def test_the_evidence_is_that_of_this_rtl():
    assert not [m.name for m in assurance() if not m.is_current()], "run `make figures`"


def test_links_between_the_pages_lead_somewhere():
    def anchors(page):
        titles = re.findall(r"(?m)^#+ (.*)", page.read_text())
        return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}

    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.md")]:
        for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {file}#{anchor}"
