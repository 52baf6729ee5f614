"""`kat` on the public vectors. rtl/test_conformance.py runs them on every design."""

import gzip
import json
import re
import shutil

import pytest

from pqsilicon import InputError, evaluate, load_design, run_bench, run_kat
from pqsilicon.run.cases import runnable
from pqsilicon.schemes.mlkem import suite as mlkem
from rtl.samples import vector_files
from support import CORES, VECTORS, cli, cli_json, extending, needs_vectors

full = pytest.mark.full
ACVP = VECTORS / "acvp"
KYBER = VECTORS / "kat" / "kyber-r3"
KEMS = ["mlkem-compact", "mlkem-fast"]


def tally(report):
    assert not report.failures, report.failures[0]
    return report.passed, report.skipped


@needs_vectors
@pytest.mark.parametrize(
    ("design", "folder", "run", "left", "reason"),
    [
        ("keccak", "SHA", 549, 1843, "whole bytes|large-data"),
        *((design, "ML-KEM-", 240, 0, "") for design in KEMS),
        *((design, "kyber-r3", 200, 0, "") for design in KEMS),
        *((design, "saber-r3", 200, 0, "") for design in ("saber-compact", "saber-fast")),
        *((design, "ML-DSA-|dilithium", 815, 0, "") for design in ("mldsa-compact", "mldsa-fast")),
        ("mldsa-verify", "ML-DSA-|dilithium", 380, 435, "^$"),
        ("slhdsa", "SLH-DSA-keyGen", 60, 60, "^$"),
        ("slhdsa-all", "SLH-DSA", 212, 0, ""),
        ("falcon-verify", "falcon", 100, 0, ""),
    ],
)
def test_no_case_is_left_out_unnoticed(design, folder, run, left, reason):
    files = [file for file in vector_files() if re.match(folder, file.paths[0].parent.name)]
    cases, loaded = [case for file in files for case in file.cases], load_design(design)
    others = [case for case in cases if not runnable(loaded, case)]
    assert (len(cases), len(others)) == (run + left, left)
    assert all(re.search(reason, case.skip or "") for case in others)


@needs_vectors
@pytest.mark.parametrize(
    ("design", "pattern", "counts"),
    [
        ("keccak", "acvp/SHA*", (549, 1843)),
        *((design, "acvp/ML-KEM-*", (240, 0)) for design in KEMS),
        *((design, "kat/kyber-r3", (200, 0)) for design in KEMS),
        (None, "kat/falcon", (100, 0)),
    ],
)
def test_every_case_of_the_folders_that_run_quickly(design, pattern, counts):
    assert tally(run_kat(VECTORS.glob(pattern), design=design, stall=30)) == counts


@full
@needs_vectors
@pytest.mark.parametrize(
    ("parameters", "stall"),
    [
        ({"ROUNDS": 2}, 30),
        ({"BUFFERS": 1}, 30),
        ({"ROUNDS": 2, "BUFFERS": 1}, 0),
        ({"FOLDED": 1}, 30),
    ],
    ids=str,
)
def test_the_sha_3_cases_in_other_settings(parameters, stall):
    report = run_kat(ACVP.glob("SHA*"), design=load_design("keccak", parameters), stall=stall)
    assert tally(report) == (549, 1843)


@needs_vectors
@pytest.mark.parametrize("name", ["ML-KEM-keyGen-FIPS203", "ML-KEM-encapDecap-FIPS203"])
def test_the_response_equals_nists_expected_results(tmp_path, name):
    prompt = tmp_path / "prompt.json.gz"
    prompt.symlink_to(ACVP / name / prompt.name)
    report = run_kat(prompt, design="mlkem-fast", respond=tmp_path / "response.json")
    expected = json.loads(gzip.decompress((ACVP / name / "expectedResults.json.gz").read_bytes()))
    assert json.loads((tmp_path / "response.json").read_text()) == expected
    assert report.passed == 0 < report.answered


@needs_vectors
def test_set_and_limit_choose_cases_and_the_file_chooses_the_design():
    report = run_kat(ACVP / "ML-KEM-encapDecap-FIPS203", set="ml-kem-512", limit=2)
    assert tally(report) == (8, 0)
    assert list(report.designs) == ["mlkem-compact"]


@needs_vectors
def test_a_round_3_file_is_not_run_as_fips():
    done = cli("kat", KYBER / "PQCkemKAT_2400.rsp", "--set", "ML-KEM-768")
    assert done.returncode == 2
    assert "looks like Kyber768 (round-3 Kyber), not ML-KEM-768" in done.stderr


@needs_vectors
def test_one_changed_digit_fails_one_case(tmp_path):
    text = (KYBER / "PQCkemKAT_1632.rsp").read_text()
    at = text.index("pk = ") + 5 + 2 * 799  # in rho, from which the set is recognised
    (tmp_path / "k.rsp").write_text(text[:at] + "10"[text[at] == "1"] + text[at + 1 :])
    report = cli_json("kat", tmp_path / "k.rsp", "--limit", 3, status=1)
    (failure,) = report["failures"]
    assert (report["passed"], failure["field"], failure["byte"]) == (2, "pk", 799)


def test_a_req_file_becomes_the_rsp_file(tmp_path):
    seed = mlkem.Drbg().draw(48).hex()
    (tmp_path / "k.req").write_text(f"count = 0\nseed = {seed}\npk =\nsk =\nct =\nss =\n")
    assert run_kat(tmp_path / "k.req", set="ML-KEM-512", respond=tmp_path / "k.rsp").answered == 1
    assert tally(run_kat(tmp_path / "k.rsp")) == (1, 0)


@pytest.mark.parametrize(
    ("respond", "wave", "cause"),
    [
        ("key.pem", None, "it holds a key"),
        ("mine.toml", None, "reads that file too"),
        ("prompt.json", None, "reads that file too"),
        ("expectedResults.json", None, "reads that file too"),
        ("new.vcd", "new.vcd", "writes that file too"),
        (None, "key.pem.vcd", "it holds a key"),
        (None, "prompt.json.vcd", "reads that file too"),
        (None, "toy.sv.vcd", "reads that file too"),
    ],
)
def test_no_output_replaces_a_key_an_input_or_the_other(tmp_path, respond, wave, cause):
    for file in CORES.glob("toy*"):
        shutil.copy(file, tmp_path)
    design = extending(tmp_path, "toy.toml")
    (tmp_path / "key.pem").write_text("-----BEGIN PRIVATE KEY-----\n")
    body = {"algorithm": "other", "testGroups": [{"tgId": 1, "tests": [{"tcId": 1}]}]}
    for name in ("prompt.json", "expectedResults.json"):
        (tmp_path / name).write_text(json.dumps(body))
    for name in ("key.pem", "prompt.json", "toy.sv"):
        (tmp_path / f"{name}.vcd").symlink_to(name)
    respond, wave = (name and tmp_path / name for name in (respond, wave))
    with pytest.raises(InputError, match=cause):
        run_kat(tmp_path / "prompt.json", design=design, respond=respond, wave=wave)


def test_keys_as_seeds_and_keys_of_the_wrong_length(tmp_path):
    values = {"d": b"d" * 32, "z": b"z" * 32}
    values |= mlkem.reference(mlkem.Job("ML-KEM-512", "keygen", values))
    values |= mlkem.reference(
        mlkem.Job("ML-KEM-512", "encaps", {"ek": values["ek"], "m": bytes(32)})
    )
    groups = [
        ("decapsulation", {**values, "keyFormat": "seed", "dk": None, "k": values["ss"]}),
        ("encapsulationKeyCheck", {"ek": values["ek"][:-1], "testPassed": False}),
        ("encapsulationKeyCheck", {"ek": values["ek"] + bytes(384), "testPassed": False}),
        ("decapsulationKeyCheck", {"dk": b"", "testPassed": False}),
        ("decapsulationKeyCheck", {"dk": values["dk"], "testPassed": True}),
    ]
    body = {"algorithm": "ML-KEM", "mode": "encapDecap", "revision": "FIPS203-tr1"}
    body["testGroups"] = [
        {"tgId": n, "parameterSet": "ML-KEM-512", "function": f, "tests": [{"tcId": n, **test}]}
        for n, (f, test) in enumerate(groups)
    ]
    (tmp_path / "v.json").write_text(json.dumps(body, default=bytes.hex))
    assert tally(run_kat(tmp_path)) == (5, 0)


def test_100_records_have_the_published_digest():
    report = run_kat(design="mlkem-fast", set="ML-KEM-768")
    assert (tally(report), report.sources[0].digest) == ((100, 0), "matches (100 records)")


def test_the_digest_can_fail(monkeypatch):
    monkeypatch.setitem(mlkem.DIGESTS, "Kyber512", ("0" * 64, "0" * 64))
    report = run_kat(design="mlkem-compact", set="Kyber512", limit=1)
    assert (report.passed, report.failed, report.failures[0].operation) == (0, 1, "digest")


def test_a_core_that_runs_round_3_for_fips_fails_the_built_in_answers(tmp_path):
    design = extending(tmp_path, "mlkem-compact", "sets.ML-KEM-512 = 5")
    report = run_kat(design=design, set="ML-KEM-512", limit=2)
    assert (report.passed, report.failed, report.failures[0].field) == (0, 2, "pk")


def test_the_built_in_answers_of_keccak():
    assert tally(run_kat(design="keccak")) == (1060, 0)


@pytest.mark.parametrize("design", KEMS)
def test_bench_repeats_and_stays_above_the_floor(design):
    report = run_bench(design, "ML-KEM-768", runs=3, seed=5)
    assert report == run_bench(design, "ml-kem-768", runs=3, seed=5)
    for op in ("keygen", "encaps", "decaps"):
        result = report.operations[op]
        assert result.runs == 3
        assert result.floor < result.cycles.min <= result.cycles.mean <= result.cycles.max
        assert result.busy["keccak"] * result.cycles.mean >= 0.99 * result.floors["keccak"]


@full
@pytest.mark.parametrize("design", ["keccak", *KEMS])
def test_eval(design):
    report = evaluate(design)
    assert report.ok
    assert sum(report.synth.lut_by_module.values()) == report.comparison[0].lut == report.synth.lut
    peers = [row.name for row in report.comparison[1:]]
    assert ("Xing and Li" in peers) == (design != "keccak")
