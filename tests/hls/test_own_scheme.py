"""A scheme that the bench has never heard of, through NIST's API and its own known answers."""

import hashlib
import re
import shutil
from itertools import product
from pathlib import Path

import pytest

from pqsilicon import CoreFault, InputError, hls, load_design, run_kat
from pqsilicon.hls import Options, compile_nist
from pqsilicon.hls.catalogue import ROUND_2, ROUND_3
from pqsilicon.tools.native import fetch
from pqsilicon.vectors.drbg import Drbg
from support import VECTORS, cli, cli_json, needs_vectors

full = pytest.mark.full
TOY = Path(__file__).with_name("toy")
SIZE, RECORDS = 11, 6


def known_answers(kind, most=255, detached=0):
    """What PQCgenKAT would write for the toy scheme, worked out with none of its C."""
    outer, text = Drbg(), "# Kyber512\n\n"
    for count in range(RECORDS):
        values = {"count": count, "seed": outer.draw(48)}
        draw = Drbg(values["seed"]).draw
        sk = draw(SIZE)
        if kind == "kem":
            pk = bytes((byte + 1) % 256 for byte in sk)
            while (last := draw(1))[0] > most:
                pass
            ss = draw(SIZE)
            ct = bytes(a ^ b for a, b in zip(ss, pk, strict=True)) + last
            values |= {"pk": pk, "sk": sk, "ct": ct, "ss": ss}
        else:
            msg = outer.draw(33 * (count + 1))
            sm = bytes([(sk[1] + sum(msg)) % 256]) * (SIZE if detached else 1 + sk[0] % 4) + msg
            values |= {"mlen": len(msg), "msg": msg, "pk": sk, "sk": sk, "smlen": len(sm), "sm": sm}
        for name, value in values.items():
            text += f"{name} = {value.hex().upper() if isinstance(value, bytes) else value}\n"
        text += "\n"
    return text


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """Compiles a toy scheme, with no simulator built."""
    monkeypatch.setattr(hls, "_check", lambda subject, manifest: 0)
    home = shutil.copytree(TOY, tmp_path / "toy")

    def run(kind, op, detached=0, **more):
        files = [home / f"{kind}.c", home / "rng.c"]
        defines = {"SIZE": SIZE, "MOST": 255, "DETACHED": detached}
        return compile_nist(files, op, tmp_path / op, defines=defines, records=RECORDS, **more)

    return run


def test_one_command_gives_a_design_that_reads_the_schemes_file(tmp_path):
    file, wrong = tmp_path / "PQCkemKAT_11.rsp", tmp_path / "wrong.rsp"
    file.write_text(text := known_answers("kem", most=100))
    command = ["hls", TOY / "kem.c", TOY / "rng.c", f"-DSIZE={SIZE}", "-D", "MOST=100"]
    report = cli_json(*command, "--api", "nist", "--op", "encaps", "--kat", file, "--out", tmp_path)
    assert (report["set"], report["checked"], report["warnings"]) == ("Kyber512-c", 1, [])
    assert report["simulated_cycles"] == pytest.approx(report["cycles"], rel=0.1)
    assert len(load_design(report["design"]).find_set(None).nist.draws) == RECORDS
    assert run_kat(file, design=report["design"], stall=30).passed == RECORDS

    wrong.write_text(
        re.sub(r"(?m)^ss = ..", "ss = 00", text, count=1).replace("seed = D8", "seed = 00")
    )
    result = run_kat(wrong, design=report["design"])
    assert (result.passed, result.failed, result.skipped) == (RECORDS - 2, 1, 1)
    wrong.write_text(text.replace("pk = ", "pk = 00"))
    with pytest.raises(InputError, match="its pk has 12 bytes, and that of Kyber512-c has 11"):
        run_kat(wrong, design=report["design"])


def test_the_c_is_held_to_its_file_or_digest(toy, tmp_path):
    text, file = known_answers("kem"), tmp_path / "toy" / "PQCkemKAT_11.rsp"
    digest = hashlib.sha256(text.split("\n\n")[1].encode() + b"\n").hexdigest()
    report = toy("kem", "keygen", kat=digest)
    assert digest in report.answers
    draws = load_design(report.design).find_set(None).nist.draws
    assert draws == {"any": {"keygen": "11", "encaps": "1 11"}}

    file.write_text(known_answers("kem", most=100))
    with pytest.raises(CoreFault, match=r"KAT_11.rsp: count \d \(line \d+\): .* the C's ct byte"):
        toy("kem", "decaps", kat=file)
    assert "beside the C do not hold" in toy("kem", "decaps").warnings[0]


@pytest.mark.parametrize(("detached", "outputs"), [(0, ("smlen", "sm")), (1, ("sig",))])
def test_a_signature_travels_alone_unless_its_length_varies(toy, detached, outputs):
    report = toy("sign", "sign", detached=detached)
    assert "no published answers" in report.warnings[0]
    assert load_design(report.design).find_set(None).operations["sign"].outputs == outputs


@full
@pytest.mark.parametrize(
    ("kind", "op", "detached"),
    [("kem", "keygen", 0), ("kem", "decaps", 0), *product(["sign"], ["sign", "verify"], [0, 1])],
)
def test_the_other_operations_in_rtl(tmp_path, kind, op, detached):
    (file := tmp_path / "kat.rsp").write_text(known_answers(kind, detached=detached))
    defines = {"SIZE": SIZE, "MOST": 255, "DETACHED": detached}
    report = compile_nist([TOY / f"{kind}.c", file], op, tmp_path, defines=defines)
    assert run_kat(file, design=report.design, stall=30).passed == RECORDS
    assert run_kat(design=report.design).passed == report.checked


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("kem.c --op encaps", "--api nist"),
        ("kem.c --api nist --op encaps", r"kem.c:\d+:\d+: error: use of undeclared identifier"),
        ("kem.c -DSIZE=8 -DMOST=9 --api nist --op sign", "it has keygen, encaps, decaps"),
        ("rng.c --api nist --op sign", "no function crypto_kem_keypair or crypto_sign_keypair"),
    ],
)
def test_bad_usage(tmp_path, arguments, message):
    file, *rest = arguments.split()
    done = cli("hls", TOY / file, *rest, "--out", tmp_path / "out")
    assert (done.returncode, bool(re.search(message, done.stderr))) == (2, True), done.stderr


def pqclean(crate, folder):
    root = fetch(crate)
    return [*sorted((root / folder / "clean").glob("*.c")), *sorted(root.glob("common/*.c"))]


@full
@pytest.mark.parametrize("op", ["keygen", "encaps", "decaps"])
def test_threebears_against_its_published_digest(tmp_path, op):
    report = compile_nist(pqclean(ROUND_2, "crypto_kem/babybear"), op, tmp_path)
    assert "published SHA-256 b8442ffaad8e" in report.answers
    assert report.checked and not report.warnings


@full
@needs_vectors
def test_falcon_verifies_the_submissions_file(tmp_path):
    files = pqclean(ROUND_3, "crypto_sign/falcon-512")
    report = compile_nist(files, "verify", tmp_path, Options("pipeline"))
    assert "published SHA-256" in report.answers
    file = VECTORS / "kat" / "falcon" / "falcon512-KAT.rsp"
    assert run_kat(file, design=report.design, limit=10).passed == 10
