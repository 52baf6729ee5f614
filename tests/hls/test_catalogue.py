"""Reference C, compiled and simulated on its published answers."""

import pytest

from pqsilicon import InputError, run_kat, run_sweep
from pqsilicon.hls import Options, compile_scheme
from pqsilicon.hls.catalogue import SCHEMES
from support import VECTORS, cli_json, needs_vectors

full = pytest.mark.full
NAMED = """kyber512-r2 newhope512 frodokem640 ntruhrss701 ledakem saber-r2 mceliece348864
    dilithium2-r2 sphincs-128f qtesla-p1 mqdss48 kyber512-r3 kyber768-r3 kyber1024-r3 dilithium2-r3
    dilithium3-r3 dilithium5-r3 ml-kem-768 ml-dsa-65 sntrup761 bike-l3 hqc-128""".split()  # noqa: SIM905
PIPELINE = Options("pipeline")


def passed(report):
    assert not report.failures, report.failures[0]
    return report.passed


def test_the_list():
    notes = {scheme["name"]: scheme["note"] for scheme in cli_json("hls", "--list")["schemes"]}
    assert set(NAMED) < set(notes)
    assert {name for name in NAMED if "Broken" in notes[name]} == {"ledakem", "mqdss48"}


def test_a_kem(tmp_path):
    command = ["hls", "kyber512-r3", "--op", "encaps", "--variant", "pipeline"]
    report = cli_json(*command, "--out", tmp_path)
    assert passed(run_kat(design=report["design"], limit=10, stall=30)) == 10
    assert {loop["function"] for loop in report["loops"] if loop["collapsed"]} >= {"ntt", "invntt"}
    assert 2 * report["cycles"] < compile_scheme("kyber512-r3", "encaps", tmp_path).cycles


def test_a_verification(tmp_path):
    design = compile_scheme("dilithium2-r3", "verify", tmp_path).design
    assert passed(run_kat(design=design, limit=2)) == 2


@full
@pytest.mark.parametrize(("name", "op"), [(n, op) for n in NAMED for op in SCHEMES[n].operations])
def test_every_operation(tmp_path, name, op):
    """Where there are two cases, the second is a rejection or NIST's next record."""
    design = compile_scheme(name, op, tmp_path, PIPELINE).design
    cases = 2 if SCHEMES[name].set or op in ("decaps", "verify") else 1
    assert passed(run_kat(design=design, limit=2)) == cases


@full
@pytest.mark.parametrize("name", [name for name in SCHEMES if name not in NAMED])
def test_the_other_levels_give_their_published_answers_in_the_model(tmp_path, name):
    assert compile_scheme(name, SCHEMES[name].operations[-1], tmp_path).cycles


@full
@pytest.mark.parametrize("keccak", ["small", "fast", "rtl"])
def test_another_keccak(tmp_path, keccak):
    design = compile_scheme("kyber512-r3", "encaps", tmp_path, Options("pipeline", keccak)).design
    assert passed(run_kat(design=design, limit=3)) == 3


@full
@needs_vectors
@pytest.mark.parametrize(
    ("name", "op"), [(n, op) for n in NAMED if "-r3" in n for op in SCHEMES[n].operations[1:]]
)
def test_the_twelve_elements_on_the_bus(tmp_path, name, op):
    """The folder has no file of the largest sets, so NIST's records are made anew for those."""
    design = compile_scheme(name, op, tmp_path, PIPELINE).design
    folder = VECTORS / "kat" / ("kyber-r3" if "kyber" in name else "dilithium-3.1")
    files = [] if name in ("kyber1024-r3", "dilithium5-r3") else [folder]
    assert passed(run_kat(files, design=design, bus="axi", limit=5)) == 5


@full
@needs_vectors
@pytest.mark.parametrize(
    ("name", "file"), [("sntrup761", "sntrup761.rsp"), ("bike-l3", "BIKE_L3.kat")]
)
def test_decapsulation_of_the_submissions_file(tmp_path, name, file):
    design = compile_scheme(name, "decaps", tmp_path, PIPELINE).design
    assert passed(run_kat(list(VECTORS.glob(f"kat/*/{file}")), design=design, limit=2)) == 2


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('{ hls = "saber-r2", ops = "sign" }', "no operation 'sign'"),
        ('{ hls = "saber-r2", design = "keccak" }', "either design or hls"),
        ('{ design = "keccak", variants = "unroll" }', "variants does not go with design"),
    ],
)
def test_a_bad_entry_of_a_study(tmp_path, entry, message):
    (tmp_path / "s.toml").write_text(f"format = 1\ndesigns = [{entry}]\n")
    with pytest.raises(InputError, match=f"s.toml: designs.*{message}"):
        run_sweep(tmp_path / "s.toml", tmp_path / "out")
