"""The report and the query, on made-up points."""

import json
import re
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from made_up import many_points, point, write_results
from pqsilicon import InputError, query, write_report
from pqsilicon.schemes.peers import peers_of
from pqsilicon.study.page import entries
from pqsilicon.study.page.entries import AT_LEAST, pareto_front, published_rows
from pqsilicon.study.page.losses import find_losses
from support import cli, cli_json

HOSTILE = r"<img src=x onerror=alert(1)></script> $x^{ & 100% _\input"
POINTS = [
    point("small", 7000, 9000),
    point("middle", 11999, 4000, departures=["it checks no keys"], adapter={"lut": 321}),
    point("wasteful", 12000, 5000),
    point("large", 30000, 1000),
    point("other-level", 8000, 100, set="ML-KEM-512"),
    point("small", 7000, 6000, set="ML-KEM-512"),
    point("small", 7000, 9000, "nangate45"),
    point("large", 30000, 1000, "nangate45"),
    point(HOSTILE, 40000, 900),
    point("broken", 1, 1, status="hung", error=f"the core hung {HOSTILE}"),
]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return write_results(tmp_path_factory.mktemp("results"), POINTS, HOSTILE)


@pytest.fixture(scope="module")
def page(results):
    cli_json("report", results, "--out", results / "page.html", "--assets", results / "assets")
    return results / "page.html"


def test_the_pareto_front():
    assert pareto_front([(3, 1), (1, 5), (2, 5), (2, 3), (4, 1), (2, 3)]) == [1, 3, 0]


def test_the_peers_are_compared_fairly():
    for name, mean in (("ML-DSA-44", 30700), ("ML-DSA-65", 50600), ("ML-DSA-87", 55100)):
        assert [peer.cycles["sign"] for peer in peers_of(name) if peer.name == "GMU"] == [mean]
    whole = [peer for peer in peers_of("Saber") if peer.lut and len(peer.cycles) == 3]
    best = min(whole, key=lambda peer: peer.lut * sum(peer.cycles.values()))
    assert best.name == "Dang et al., x2" and "open source, 218 million" in best.source
    rows = published_rows()
    assert {row["bytes_sent"] for row in rows if row["set"] == "BIKE-L3"} == {"6198", ""}
    assert all("not means" in row["place"] for row in rows if row["sign_uj"])


def test_a_verifier_is_compared_by_its_verification_alone(tmp_path):
    signer = point("signer", 9000, 500, set="ML-DSA-87")
    verifier = replace(point("verifier", 7000, 0, set="ML-DSA-87"), cycles={"verify": 900})
    write_report(write_results(tmp_path, [signer, verifier]), tmp_path / "p.html", assets=tmp_path)
    figure = (tmp_path / "pareto-ml-dsa-87-xc7-verify.svg").read_text()
    assert "3,575; 500" in figure and "2,725; 900" in figure


def test_the_figures_hold_the_right_points(page):
    def tips(name):
        figure = ElementTree.parse(page.parent / "assets" / f"{name}.svg")
        return [title.text for title in figure.findall(".//{*}title")]

    front = tips("pareto-ml-kem-768-xc7")
    assert "small, ML-KEM-768, xc7 (simulated and estimated): 2,725; 27,000" in front
    assert "Xing and Li, Kyber768, xc7 (peer, our flow): 3,521; 24,290" in front
    assert not any(name in tip for tip in front for name in ("broken", "other-level"))
    assert "large, ML-KEM-768, nangate45 (simulated and estimated): 600,000; 6" in tips(
        "pareto-ml-kem-768-nangate45"
    )
    assert "Dang et al., x4, Saber, Artix-7 board (published): 43,783; 7.62" in tips(
        "energy-throughput-kem-encaps"
    )
    assert "small, ML-KEM-768, nangate45 (simulated and estimated): 2,272; 0.63" in tips(
        "energy-bytes-kem-decaps"
    )
    assert "small, ML-KEM-512, xc7 (simulated and estimated): 1; 7,000" in tips("levels-kem-xc7")
    ranking = (page.parent / "assets" / "lap-kem-xc7.svg").read_text()
    assert ranking.index(">large<") < ranking.index(">middle<") < ranking.rindex(">Xing and Li (")
    assert "Basu et al." in ranking
    ranking = (page.parent / "assets" / "slice-time-kem-xc7.svg").read_text()
    assert ranking.index(">large<") < ranking.index(">Guo and Li (") < ranking.index(">middle<")
    assert f"{AT_LEAST}52.2M" in ranking and "Dang et al., Kyber768" not in ranking


def test_each_figure_is_also_a_pdf_with_its_fonts(page):
    figures = sorted((page.parent / "assets").glob("*.svg"))
    assert len(figures) >= 10
    for pdf in (figure.with_suffix(".pdf").read_bytes() for figure in figures):
        assert pdf.startswith(b"%PDF") and b"/FontFile2" in pdf and b"/CreationDate" not in pdf


def test_a_loss_is_listed_only_where_another_core_is_ahead():
    def losses(*points):
        found = find_losses(entries.ours(points), entries.others())
        return {loss.measure: loss.cells[2:4] for loss in found}

    assert losses(point("unbeatable", 100, 100)) == {}
    found = losses(point("small", 7000, 9000), point("large", 60000, 1000))
    assert found == {
        "Slice-time, million": ("large: 72", f"Guo and Li: {AT_LEAST}52.2"),
        f"All cycles, in their {AT_LEAST}3,225 slices": ("small: 27,000", "Guo and Li: 16,200"),
        "All cycles, in their 3,521 slices": ("small: 27,000", "Xing and Li: 24,290"),
        "All cycles, in their 3,234 slices": ("small: 27,000", "Xing and Li: 24,200"),
        "All cycles, in their 16,890 slices": ("small: 27,000", "HOPE-MLKEM: 16,507"),
    }


def test_latex_keeps_text_as_text_and_marks_departures(page):
    table = (page.parent / "assets" / "table-kem-fpga.tex").read_text()
    assert r"\label{tab:kem-fpga}" in table
    rows = [line for line in table.splitlines() if " & " in line]
    assert len({len(re.findall(r"(?<!\\)&", row)) for row in rows}) == 1
    assert r"\$x\textasciicircum{}\{ \& 100\% \_\textbackslash{}input" in table
    assert re.search(
        r"middle \(\{\*\}\) & ML-KEM-768 & xc7 & simulated and estimated & 3 & 56.40 & 4,700 "
        r"& 11,999 .* 321 ",
        table,
    )
    assert re.search(r"Guo and Li .* \$\\geq\$ 3,225 & 7,300 & - ", table)


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_page_in_a_browser(page):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab, events = browser.new_context(offline=True).new_page(), []
        for event in ("pageerror", "dialog", "console"):
            tab.on(event, lambda happened: events.append(happened))
        tab.on("request", lambda request: request.url == page.as_uri() or events.append(request))
        tab.goto(page.as_uri())
        assert tab.inner_text("h1") == HOSTILE
        assert "9 of 10 points passed" in tab.inner_text("header")
        assert "middle: it checks no keys" in tab.inner_text("main")
        assert "the core hung" in tab.inner_text("#failed + table")
        boxes = [figure.bounding_box() for figure in tab.locator("figure > svg").all()]
        assert len(boxes) >= 10
        assert all(box["width"] > 400 and box["height"] > 100 for box in boxes)

        table = tab.locator("#table-kem-fpga")

        def column(number):
            return table.locator(f"tbody tr:visible td:nth-child({number})").all_inner_texts()

        for descending in (False, True):
            table.get_by_role("button", name=re.compile(r"^slices\b")).click()
            slices = [float(re.sub(r"[^\d.]", "", text)) for text in column(7)]
            assert slices == sorted(slices, reverse=descending)
        assert set(column(4)) == {"simulated and estimated", "peer, our flow", "published"}
        tab.fill("#filter", "768 simulated wasteful")
        assert column(1) == ["wasteful"]
        with tab.expect_download() as saved:
            tab.locator("figure button").first.click()
        assert ElementTree.parse(saved.value.path()).getroot().tag.endswith("svg")
        assert events == []
        browser.close()


def test_a_report_replaces_only_a_report(results, page, tmp_path):
    (tmp_path / "mine.html").write_text("mine")
    with pytest.raises(InputError, match="is not a report"):
        write_report(results, tmp_path / "mine.html")
    again = shutil.copy(page, tmp_path)
    assert write_report(write_results(tmp_path, POINTS[-1:]), again).figures == []


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda text: text[:-9], "not valid JSON"),
        (lambda text: text.replace('"schema": 1', '"schema": 2'), "schema: it is 2"),
        (lambda text: text.replace('"lut": 7000', '"lut": "many"'), r"points\[0\].area.lut: "),
        (lambda text: text.replace('"lut": 7000', '"lut": NaN'), r"points\[0\].area.lut: "),
        (lambda text: json.dumps([1]), "does not hold a sweep's results"),
    ],
)
def test_damaged_results_are_refused(results, tmp_path, damage, complaint):
    (tmp_path / "results.json").write_text(damage((results / "results.json").read_text()))
    with pytest.raises(InputError, match=complaint):
        write_report(tmp_path, tmp_path / "page.html")


@pytest.mark.parametrize(
    ("question", "winners"),
    [
        ("the fastest ML-KEM-768 under 12,000 LUTs", ["middle"]),
        ("fastest mlkem768", [HOSTILE, "large"]),
        ("Fastest ML-KEM-768 under 12k LUTs and 2 DSPs?", ["small"]),
        ("smallest ML-KEM-768 encaps within 4000 cycles on xc7", ["middle"]),
        ("smallest ML-KEM-768 under 4000 cycles", ["large", "large"]),
        ("least energy ML-KEM-768 under 0.7 mm²", ["large"]),
        ("best area-time ML-KEM-768 at least 10000 LUT", ["large"]),
        ("best slice-time ML-KEM-768 under 5,000 slices", ["middle"]),
        ("fewest slices for ML-KEM-768", ["small"]),
        ("fastest ML-KEM-768 under 100 LUTs", []),
    ],
)
def test_questions(results, question, winners):
    assert [answer.ours[0].name for answer in query(results, question).answers] == winners


@pytest.mark.parametrize(
    ("question", "complaint"),
    [
        ("fastest", "names no set"),
        ("cheapest ML-KEM-768", "needs one of best slice-time"),
        ("fastest ML-KEM-768 under 9 tiles", "'tiles' in the question"),
        ("fastest ML-KEM-768 not under 9000 LUTs", "'not' in the question"),
        ("fastest ML-KEM-768 under 12,00 LUTs", "in the question"),
    ],
)
def test_a_question_that_is_not_understood_is_refused(results, question, complaint):
    with pytest.raises(InputError, match=complaint):
        query(results, question)


def test_the_answer_on_the_command_line_has_the_peers_below_it(results):
    lines = cli("query", results, "the fastest ML-KEM-768 under 12,000 LUTs").stdout.splitlines()
    assert lines[0] == "On xc7: middle, with 12,000 cycles"
    assert any(re.match(r"Xing and Li +Kyber768 +peer, our flow +24,290", line) for line in lines)


def test_every_published_figure_has_its_source():
    assert all(row["source"] and row["place"] for row in published_rows())


@pytest.mark.full
def test_a_thousand_points(tmp_path):
    report = write_report(write_results(tmp_path, many_points(1000)), tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text().count("<tr><td>made-up") == report.points == 1000
