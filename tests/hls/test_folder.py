"""Compiling into a folder again."""

import json

import pytest

from pqsilicon import InputError, hls
from pqsilicon.hls import Options, compile_c

C = """uint8_t first(uint8_t a[64]) { uint8_t s = 0; for (int i = 0; i < 64; i++) s += a[i]; return s; }
uint8_t other(uint8_t a[64]) { uint8_t s = 0; for (int i = 0; i < 64; i++) s ^= a[i]; return s; }"""  # noqa: E501


@pytest.fixture
def run(c_file, tmp_path, monkeypatch):
    """Compiles into `h`, with no simulator built."""
    monkeypatch.setattr(hls, "_check", lambda subject, manifest: 0)
    return lambda top, *options: compile_c([c_file(C)], top, tmp_path / "h", Options(*options))


def test_the_users_files_stay_and_outdated_ones_go(run, tmp_path):
    out = tmp_path / "h"
    run("first", "pipeline")
    copy = (out / "rtl" / "hls_first.sv").read_text()
    edited = (out / "directives.toml").read_text().replace("pipeline = true", "pipeline = false")
    mine = {"rtl/hls_my_wrapper.sv": copy, "rtl/hls_first_x.sv": "// x", "directives.toml": edited}
    for name, text in mine.items():
        (out / name).write_text(text)
    manifest = (out / "design.toml").read_text()
    added = 'sources = ["rtl/hls_my_wrapper.sv", "rtl/hls_first_x.sv",'
    (out / "design.toml").write_text(manifest.replace("sources = [", added))

    assert run("other").directives == "directives.used.toml"
    assert {name: (out / name).read_text() for name in mine} == mine
    assert [file.name for file in out.glob("rtl/hls_first*")] == ["hls_first_x.sv"]

    (out / "rtl" / "hls_first.sv").write_text("// mine")
    with pytest.raises(InputError, match=r"hls_first\.sv: it is not from an earlier hls run"):
        run("first")
    assert (out / "rtl" / "hls_other.sv").exists()


@pytest.mark.parametrize("checksum", [True, False])
def test_directives_are_replaced_unless_edited_or_an_input(run, tmp_path, checksum):
    file = tmp_path / "h" / "directives.toml"
    run("first", "pipeline")
    if not checksum:
        file.write_text(file.read_text().partition("\n# Checksum")[0])
    before = file.read_text()
    assert run("first", "pipeline", "source", file).directives == "directives.used.toml"
    assert file.read_text() == before
    assert run("first").directives == "directives.toml"
    assert "[[loops]]" in before and "[[loops]]" not in file.read_text()
    assert not file.with_name("directives.used.toml").exists()


def test_the_profile_counts_the_checks(c_file, tmp_path):
    compile_c([c_file(C)], "first", tmp_path / "h", calls=hls.Calls(cases=3))
    assert json.loads((tmp_path / "h" / "profile.json").read_text())["checked"] == 3
