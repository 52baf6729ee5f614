"""The HQC core's answers where known answers do not reach, its checks, and its vector files."""

import itertools
import json
from hashlib import sha3_512, shake_256

import pytest

from pqsilicon import InputError, run_kat
from pqsilicon.model import Status
from pqsilicon.schemes.hqc.reference import Hqc
from pqsilicon.schemes.hqc.suite import DIGESTS
from pqsilicon.vectors.model import flipped
from rtl.hqc.cases import BY_NAME, DESIGN, agrees, exchange, job
from support import VECTORS, needs_vectors

each_set = pytest.mark.parametrize("name", BY_NAME)
FILES = VECTORS / "kat" / "hqc"


@pytest.mark.parametrize(
    ("name", "ceilings"),
    [
        ("HQC-1", [3759, 7081, 11789]),
        ("HQC-3", [10023, 20119, 31466]),
        ("HQC-5", [19778, 40919, 64753]),
    ],
)
def test_no_operation_has_grown_longer(cores, name, ceilings):
    for op, ceiling in zip(BY_NAME[name].main, ceilings, strict=True):
        assert agrees(cores(DESIGN), name, op, exchange(name)).cycles <= ceiling, op


@each_set
def test_keys_with_the_first_and_the_last_position(cores, name):
    hqc = Hqc(name)
    wanted = {(part, position) for part in (0, 1) for position in (0, hqc.n - 1)}
    for count in itertools.count():
        seed = count.to_bytes(32, "little")
        secret = hqc.secret(sha3_512(shake_256(seed + b"\1").digest(32) + b"\2").digest()[:32])
        if found := {(part, position) for part, position in wanted if position in secret[part]}:
            for op in ("keygen", "decaps"):
                agrees(cores(DESIGN), name, op, exchange(name, seed))
            if not (wanted := wanted - found):
                break


@pytest.mark.parametrize("every", [False, pytest.param(True, marks=pytest.mark.full)])
@each_set
def test_one_wrong_bit_anywhere_rejects_the_ciphertext(cores, name, every):
    """None of them changes the message. Those of u's last byte beyond its n bits count too."""
    hqc, values = Hqc(name), exchange(name)
    v, salt = 8 * hqc.size, 8 * len(values["c"]) - 128
    bits = {0, hqc.n // 64 * 64 - 1, *range(hqc.n - 1, v + 1), salt - 1, salt, salt + 127}
    if every:
        step = 63 if name == "HQC-1" else 2039
        bits |= {*range(0, hqc.n, step), *range(v, salt, step)}
    for bit in sorted(bits):
        wrong = values | {"c": flipped(values["c"], bit)}
        assert agrees(cores(DESIGN), name, "decaps", wrong).outputs["ss"] != values["ss"], bit


@each_set
def test_a_key_with_a_bit_beyond_its_vector_is_refused(cores, name):
    core, hqc, values = cores(DESIGN), Hqc(name), exchange(name)
    for op, field, status in (
        ("encaps", "ek", Status.BAD_PUBLIC_KEY),
        ("decaps", "dk", Status.BAD_PRIVATE_KEY),
    ):
        for bit in range(hqc.n, 8 * hqc.size):
            outcome = core.run(job(name, op, values | {field: flipped(values[field], 256 + bit)}))
            assert (outcome.status, len(outcome.trace.output)) == (status, 0)
        agrees(core, name, op, values | {field: flipped(values[field], 256 + hqc.n - 1)})


@needs_vectors
def test_the_digests_are_the_published_ones():
    published = json.loads((VECTORS / "digests" / "kem-kats.json").read_text())
    assert {
        name: (published[name]["single"], published[name]["all"]) for name in BY_NAME
    } == DIGESTS


@needs_vectors
def test_every_record_of_the_files_with_stalls():
    report = run_kat(FILES, stall=30)
    assert (report.passed, report.failed, report.skipped) == (35, 0, 0)


def record(path, **changed):
    seed = bytes(48)
    stream = shake_256(seed + b"\0").digest(64)
    values = exchange("HQC-1", stream[:32]) | {"m": stream[32:48], "salt": stream[48:]}
    values |= Hqc("HQC-1").encaps(values["ek"], values["m"], values["salt"])
    fields = {"seed": seed, "pk": values["ek"], "sk": values["dk"], "ct": values["c"]}
    fields |= {"ss": values["ss"], **changed}
    lines = (f"{key} = {value.hex().upper()}\n" for key, value in fields.items())
    path.write_text(f"# HQC-1\n\ncount = 0\n{''.join(lines)}\n")
    return path


def test_a_request_is_answered_and_a_wrong_answer_fails(tmp_path):
    request = record(tmp_path / "a.req", pk=b"", sk=b"", ct=b"", ss=b"")
    run_kat(request, respond=tmp_path / "a.rsp")
    assert (tmp_path / "a.rsp").read_text() == record(tmp_path / "b.rsp").read_text()
    assert run_kat(record(tmp_path / "c.rsp", ss=bytes(32))).failed == 1


def test_a_file_of_another_revision_is_named_as_such(tmp_path):
    with pytest.raises(InputError, match="another revision of HQC"):
        run_kat(record(tmp_path / "kat.rsp", seed=b"\1" * 48))
