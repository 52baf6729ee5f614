"""The papers' pages, on made-up results for every point that the studies plan."""

import json
import shutil
from collections import defaultdict

import pytest

from evidence.records import DATA
from figures import measurements, papers
from figures.measurements import Study, command
from made_up import compiled_in, study_points
from pqsilicon import InputError
from pqsilicon.study.compiled import Compilation
from pqsilicon.study.sweep import SweepReport
from support import ROOT

STUDIES = [file for file in sorted(ROOT.glob("studies/*.toml")) if file.stem != "quick"]
TABLES = """hls-variants encaps sign; hls-variants decaps verify; hls-kem-levels; hls-others;
    hls-signature-levels; hls-keccak; hls-cells; elements; kem-energy; saber-energy;
    signature-study; saber-study; lanes; hls-pipelined"""
SIGNING = "sphincs-128f-sign-baseline"


def render(marker):
    name, *arguments = marker.split()
    return papers.TABLES[name](*arguments)


def verdicts(paper):
    rows = (line.strip("| ").split(" | ") for line in render(f"findings {paper}").splitlines()[2:])
    return {claim: (here, holds) for claim, here, holds in rows}


@pytest.fixture(scope="module")
def planned():
    return {file: list(study_points(file)) for file in STUDIES}


@pytest.fixture
def store(planned, tmp_path, monkeypatch):
    """Lists a command, and keeps a result for it. At first every study has one."""
    listed = {each.line: each for each in measurements.commands()}
    monkeypatch.setattr("evidence.records.DATA", shutil.copytree(DATA, tmp_path / "data"))
    monkeypatch.setattr("figures.measurements.commands", lambda: list(listed.values()))

    def keep(line, result):
        listed.setdefault(line, command(line)).keep("", result)

    for file, points in planned.items():
        report = SweepReport(title="Made up", planned=len(points), points=points)
        keep(f"sweep studies/{file.name}", report.to_json())
    return keep


def edited(store, name, change):
    result = measurements.study(name)
    result["points"] = list(filter(None, map(change, result["points"])))
    store(result["command"], result)


def test_the_studies_plan_what_the_tables_show_and_no_more(planned, store):
    text = "\n".join(map(render, TABLES.split(";")))
    for file, points in planned.items():
        for point in points if file.stem != "lanes" else ():
            figures = [*point.cycles.values(), sum(point.cycles.values())]
            assert any(f" {cycles:,} " in text for cycles in figures), f"no table has {point}"


def test_a_point_in_two_studies_is_the_same_point(planned):
    keys = defaultdict(set)
    for file, points in planned.items():
        for what, target, settings in compiled_in(file):
            keys[what, target].add(json.dumps(settings))
        for point in points:
            keys[str(point)].add(point.id)
    assert not [key for key, found in keys.items() if len(found) > 1]


def test_a_study_takes_a_point_that_another_has_stored(store, tmp_path, monkeypatch):
    (tmp_path / "studies").mkdir()
    shutil.copy(ROOT / "studies/saber-levels.toml", tmp_path / "studies/again.toml")
    monkeypatch.setattr("figures.measurements.ROOT", tmp_path)
    again = Study("sweep studies/again.toml")
    again.run()
    assert again.read()["points"] == measurements.study("saber-levels")["points"]


def test_a_verdict_follows_the_figures(store):
    def slow_down(point):
        if point["design"] == "saber-r2-decaps-unroll":
            point["cycles"]["decaps"] *= 10
        return point

    claim = "Unrolling does the same for decapsulation and verification"
    assert verdicts("basu")[claim][1] == "Yes"
    edited(store, "hls-decaps", slow_down)
    assert verdicts("basu")[claim][1] == "In part"


def test_a_missing_point_is_named(store):
    edited(store, "hls", lambda point: point["design"] != SIGNING and point)
    for marker in ("hls-variants sign", "findings basu"):
        with pytest.raises(InputError, match=f"no result is stored for {SIGNING} on xc7"):
            render(marker)


def test_a_compiled_designs_name_says_what_it_is():
    for point in measurements.study("hls")["points"]:
        what = Compilation.of(point["design"])
        assert bool(what) == any("from C" in note for note in point["departures"])
        assert not what or (what.name, [what.op]) == (point["design"], list(point["cycles"]))
