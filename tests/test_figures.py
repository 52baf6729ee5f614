"""The docs' tables are those of the stored results; `make stale` says whether those are current."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from evidence.records import DATA
from figures import comparison, pages, release
from figures.measurements import Command, measurements
from support import ROOT


def test_each_table_is_that_of_the_stored_results():
    assert not list(pages.outdated()), "run `make tables`"


def test_each_listed_command_has_a_file_of_its_own():
    paths = [each.path for each in measurements()]
    assert sorted(paths) == sorted(DATA.glob("*.json"))


def test_a_listed_design_enters_the_tables_and_a_routed_one_shows_its_clock(tmp_path, monkeypatch):
    area = {"lut": 4000, "ff": 800, "dsp": 1, "bram36": 2}
    cycles = {op: {"cycles": {"mean": 10_000}} for op in ("keygen", "encaps", "decaps")}
    results = {
        "synth new": area,
        "bench new --set ML-KEM-768": {"operations": cycles},
        "synth new --target ecp5": {"routed": False, "fmax_mhz": 120},
    }
    listed = [*map(Command, results), Command("bench unmeasured --set ML-KEM-768")]
    monkeypatch.setattr("evidence.records.DATA", tmp_path)
    monkeypatch.setattr("figures.measurements.commands", lambda: listed)
    for line, result in results.items():
        Command(line).keep("", result)
    row = "| `new` | ML-KEM-768 | 48 | 1,600 | 10,000 / 10,000 / 10,000 | 4,000 | 1 | 2 |"
    assert f"{row} - |" in comparison.headline("ML-KEM-768")
    Command("synth new --target ecp5").keep("", {"routed": True, "fmax_mhz": 101.2})
    assert f"{row} 101, ECP5 |" in comparison.headline("ML-KEM-768")
    assert "Cycles of keygen | `new`: 10,000 | HOPE" in comparison.where_we_lose("ML-KEM-768")


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    """A copy of the project to edit."""
    root = tmp_path_factory.mktemp("tree") / "copy"
    shutil.copytree(ROOT, root, ignore=shutil.ignore_patterns(".*", "results", "target"))
    return root


def keys(root):
    """Every stored result's key in that tree, by a name that holds its design."""
    script = """
import json
from evidence import mutation, proofs
from figures.measurements import Study, commands, read_study
found = {each.line: each.key() for each in commands()}
for study in (each for each in commands() if isinstance(each, Study)):
    for task in read_study(study.file, compiled=False)[1]:
        found[f"{study.name} {task.blank}"] = task.blank.id
found |= {name: proof.record() for name, proof in proofs.proofs().items()}
found |= {name: list(mutation.drawn(name).values()) for name in mutation.files()}
print(json.dumps(found))
"""
    env = {**os.environ, "PYTHONPATH": f"{root / 'src'}:{root / 'scripts'}"}
    return json.loads(subprocess.check_output([sys.executable, "-c", script], env=env))


def test_a_comment_outdates_nothing_and_falcon_nothing_but_its_own(tree):
    before = keys(tree)
    for pattern, comment in (("rtl/**/*.sv", "//"), ("src/**/*.h", "//"), ("**/*.py", "#")):
        for file in tree.glob(pattern):
            file.write_text(f"{comment} A remark.\n\n{file.read_text()}")
    assert keys(tree) == before

    (lane,) = tree.glob("rtl/**/pqs_falcon_lane.sv")
    lane.write_text(lane.read_text().replace("endmodule", "logic spare;\nendmodule"))
    for file in tree.glob("src/**/*.py"):
        if "falcon" in str(file.relative_to(tree)):
            file.write_text(f"{file.read_text()}\nSPARE = 1\n")
    changed = [name for name, key in keys(tree).items() if key != before[name]]
    assert "synth falcon-verify" in changed and "falcon_reduce" in changed
    assert not [name for name in changed if "falcon" not in name]


def test_release_measures_only_what_is_stale_and_goes_on_after_a_failure(tmp_path, monkeypatch):
    lines = [
        "bench keccak --set SHA3-256",
        "bench keccak --set SHA3-999",
        "bench keccak --set SHAKE128",
    ]
    first, impossible, last = listed = list(map(Command, lines))
    for name in ("evidence.records.DATA", "figures.release.DATA"):
        monkeypatch.setattr(name, tmp_path)
    monkeypatch.setattr("figures.release.measurements", lambda: listed)
    first.keep(first.key(), {"from": "an earlier run"})
    assert last.stale() == [("keccak", "bench --set SHAKE128")]

    assert not release.measure("", jobs=1)
    assert first.read()["from"] == "an earlier run" and last.read()["failed"] == 0
    assert [each for each in listed if each.stale()] == [impossible]


def test_links_between_the_pages_lead_somewhere():
    def anchors(page):
        titles = re.findall(r"(?m)^#+ (.*)", page.read_text())
        return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}

    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/*.md")]:
        for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {file}#{anchor}"
