"""Someone else's core: its adapter, its vendor models and its departures from the contract."""

import re
import shutil
import struct

import pytest
from kyber_py.polynomials.polynomials import PolynomialRing

from pqsilicon import (
    InputError,
    ToolError,
    export_design,
    load_design,
    run_audit,
    run_bench,
    run_kat,
    synthesize,
)
from pqsilicon.tools import verilator
from support import NTT, TOY, VAULT, cli, cli_json, extending


def test_the_examples_answers_are_the_standards_and_the_core_gives_them():
    records = re.findall(r"f = (\w+)\nf_hat = (\w+)", NTT.with_suffix(".rsp").read_text())
    for record in records:
        f, f_hat = (list(struct.unpack("<256H", bytes.fromhex(text))) for text in record)
        assert [c % 3329 for c in PolynomialRing()(f).to_ntt().coeffs] == f_hat
    assert run_kat(design=NTT, stall=30).passed == len(records) == 3
    verilator.lint(load_design(NTT).rtl)


def test_eval_shows_the_adapter_apart_and_the_departures():
    report = cli_json("eval", NTT)
    synth = report["synth"]
    # The adapter has a state of three bits, or of six in one-hot, and an index of eight.
    assert synth["adapter"]["ff"] in (11, 14)
    assert 0 < synth["adapter"]["lut"] < synth["lut"] / 3
    assert (synth["adapter"]["bram36"], synth["bram36"]) == (0, 0.5)
    assert synth["slices"] == synth["lut"] / 4 + synth["ff"] / 8 + 100 * synth["dsp"] + 100
    assert synth["memory_bits"] == 256 * 12  # the table of twiddle factors is not counted
    assert "it ignores zeroize" in report["departures"]
    text = cli("eval", NTT).stdout
    assert "of which the adapter" in text
    assert "Departs from the contract: its vendor blocks" in text


def test_an_export_keeps_the_models_apart(tmp_path):
    export_design(NTT, tmp_path, activity=False)
    assert "acme" not in (tmp_path / "ntt.f").read_text()
    assert (tmp_path / "models.f").read_text() == "models/acme_sdp_ram.v\n"
    assert "u_core.words.contents,12,256,3072,1,1,clocked" in (tmp_path / "rams.csv").read_text()


def test_a_key_that_stays_inside_is_checked_through_its_use(tmp_path):
    report = run_kat(design=VAULT)
    assert (report.passed, report.failed, report.skipped) == (2, 0, 1)
    for name in ("vault.toml", "vault.sv"):
        shutil.copy(VAULT.with_name(name), tmp_path)
    answers = VAULT.with_suffix(".rsp").read_text()
    for right, wrong, field in (("tag = 4D", "tag = 4E", "tag"), ("pub = BD", "pub = BE", "pub")):
        (tmp_path / "vault.rsp").write_text(answers.replace(right, wrong))
        assert [f.field for f in run_kat(design=tmp_path / "vault.toml").failures] == [field]
    assert load_design(VAULT).departures == (
        "key stays inside the core, so no cycles go to moving it",
        "it checks no keys",
    )
    files = export_design(VAULT, tmp_path / "out", activity=False).files
    assert [file for file in files if "_board_" in file and "pqs_" not in file] == [
        "board/vault_board_keygen.sv"
    ]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('adapter.core = "other"', r"adapter\.core: no source has a module other"),
        ('adapter.core = "toy"', "inside the top module"),
        ('departures.kept_inside = ["key"]', r"kept_inside\[0\]: no operation makes key"),
        ('departures.kept_inside = ["inverse"]', "output: inverse is under departures"),
        ('models = ["ram.vhd"]', "models: ram.vhd is VHDL; convert it with ghdl"),
    ],
)
def test_a_wrong_declaration_is_refused(tmp_path, text, complaint):
    (tmp_path / "ram.vhd").touch()
    with pytest.raises(InputError, match=complaint):
        load_design(extending(tmp_path, TOY, text))


@pytest.mark.parametrize("target", ["xc7", "ecp5", "nangate45"])
def test_a_missing_model_shows_the_tools_complaint(tmp_path, target):
    with pytest.raises(ToolError, match=r"ntt_core\.v:\d+.*unknown module 'acme_sdp_ram'"):
        synthesize(extending(tmp_path, NTT, "models = []"), target)


@pytest.mark.full
def test_the_examples_study_runs_on_every_target(tmp_path):
    points = cli_json("sweep", NTT.with_name("study.toml"), "--out", tmp_path)["points"]
    assert [point["target"] for point in points] == ["xc7", "ecp5", "sky130hd", "nangate45"]
    assert all(point["adapter"]["ff"] > 0 for point in points)


@pytest.mark.parametrize("name", ["sntrup761", "HQC-1", "bike-l3", "SLH-DSA-SHA2-128f"])
def test_an_own_set_keeps_its_answers_when_a_later_scheme_has_its_name(tmp_path, name):
    for file in TOY.parent.glob("toy*"):
        (tmp_path / file.name).write_text(file.read_text().replace("Toy-1", name))
    design = load_design(tmp_path / TOY.name)
    assert run_kat(design=design).passed == run_kat(design=TOY).passed > 0
    assert run_kat(tmp_path / "toy.rsp", design=design).ok
    assert set(run_bench(design, name).operations) == {"invert", "verify"}
    assert run_audit(design, only="constant-time").ok


def test_an_own_set_cannot_pass_for_a_standards(tmp_path):
    (tmp_path / TOY.name).write_text(TOY.read_text().replace("Toy-1", "ml_kem_768"))
    with pytest.raises(InputError, match="ML-KEM-768 is a built-in set"):
        load_design(tmp_path / TOY.name)
