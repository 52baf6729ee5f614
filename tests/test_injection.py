"""A manifest's or a study's names, paths and text stay text in every script, page and table."""

import csv
import io
import json
import re
import shutil
import tomllib
from html.parser import HTMLParser

import pytest
import yaml

from support import CORES, VAULT, cli, cli_json

# Each would make the file `ran`, in a shell, a makefile, Tcl or a Yosys script.
PATH = "a b;touch ran;$(touch ran)`touch ran` $(shell touch ran) [exec touch ran] '\"\n!touch ran"
TEXT = '=1+1 </title></script><img src=x onerror=alert(1)> "\n[exec touch ran] {{ 7 * 7 }} */'


@pytest.fixture
def manifest(tmp_path):
    folder = tmp_path / PATH
    folder.mkdir()
    shutil.copy(CORES / "vault.sv", folder / f"-{PATH}.sv")
    shutil.copy(CORES / "vault.rsp", folder / f"{PATH}.rsp")
    (folder / f"{PATH}.svh").write_text("// nothing\n")
    shutil.copy(CORES / "cells.lib", folder / f"{PATH}.lib")
    path = folder / f"{PATH}.toml"
    values = {
        "extends": str(VAULT),
        "description": TEXT,
        "sources": [f"-{PATH}.sv"],
        "includes": [f"{PATH}.svh"],
        "scheme.known_answers": [f"{PATH}.rsp"],
        "departures.notes": [TEXT],
    }
    path.write_text("format = 1\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in values.items()))
    yield path
    assert not list(tmp_path.rglob("ran"))


@pytest.mark.parametrize("bus", ["stream", pytest.param("axi", marks=pytest.mark.full)])
def test_an_export_holds_none_of_it_as_code(manifest, tmp_path, bus):
    out = tmp_path / f"out {PATH}"
    cli_json("export", manifest, "--out", out, "--bus", bus, cwd=tmp_path)
    for file in (file for file in out.rglob("*") if file.is_file()):
        text = file.read_text()
        if file.name.endswith((".core", ".xeda.toml")):
            parsed = (yaml.safe_load if file.suffix == ".core" else tomllib.loads)(text)
            assert parsed["description"] == TEXT.replace("\n", " ")
        elif file.suffix != ".md":
            assert not re.search("touch ran|onerror", text), file.name


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.seen, self.text = set(), ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.seen |= {tag, *dict(attributes)}

    def handle_data(self, data):
        self.text += data


def test_a_study_runs_on_it_and_shows_it_as_text(manifest, tmp_path):
    study, out = manifest.with_name("study.toml"), tmp_path / f"out {PATH}"
    name, process = json.dumps(manifest.name), json.dumps(TEXT)
    study.write_text(
        f"format = 1\ntitle = {process}\ndesigns = [{name}]\ntargets = ['xc7', {process}]\n"
        f"runs = 1\n[processes.{process}]\nliberty = {json.dumps(f'{PATH}.lib')}\n"
    )
    points = cli_json("sweep", study, "--out", out, "--jobs", 1, cwd=tmp_path)["points"]
    assert [point["status"] for point in points] == ["ok"] * 2
    rows = list(csv.reader(io.StringIO((out / "results.csv").read_text())))
    assert len(rows) == 3 and any(f"'{TEXT}" in row for row in rows)
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))]
    cli_json("report", out, "--out", tmp_path / "report.html", cwd=tmp_path)
    page = Tags((tmp_path / "report.html").read_text())
    assert "onerror" not in page.seen and TEXT in page.text


@pytest.mark.parametrize(
    "line",
    [
        'name = "a; touch ran"',
        'top = "vault; !touch ran"',
        'parameters."A=1; !touch ran".default = 1',
        'probes.busy = "x); initial $system(\\"touch ran\\""',
        'adapter.core = "x\\n!touch ran"',
        'top = "vault\\n"',
    ],
)
def test_a_name_that_goes_into_a_script_is_refused(tmp_path, line):
    path = tmp_path / "mine.toml"
    path.write_text(f"format = 1\nextends = {json.dumps(str(VAULT))}\n{line}\n")
    done = cli("synth", path, cwd=tmp_path)
    assert (done.returncode, "should be" in done.stderr) == (2, True), done.stderr
