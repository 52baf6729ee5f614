"""The self-test, the pairwise checks, and the lock that follows a failure."""

import hashlib
import re
from dataclasses import replace

import pytest

from evidence import sources
from pqsilicon import load_design
from pqsilicon.schemes.mldsa import reference as mldsa
from pqsilicon.schemes.mlkem.suite import reference as mlkem
from pqsilicon.sim import Job, Simulator, Status
from rtl.vault.keys import DSA, KEM, expect, key_of
from support import ROOT, edited

SELF_TEST = Job(KEM, "self-test", {})
HASH = Job("SHA3-256", "hash", {"msg": b""})
DIGEST = {"digest": hashlib.sha3_256().digest()}


def test_the_known_answer_is_the_reference_libraries():
    program = (ROOT / "rtl" / "vault" / "pqs_vault_program_pkg.sv").read_text()
    first = int(re.search(r"Pattern = 8'h(\w+);", program)[1], 16)
    seed = b"".join(bytes([first + n]) * 8 for n in range(8))
    d, z = seed[:32], seed[32:]
    keys = mlkem(Job(KEM, "keygen", {"d": d, "z": z}))
    made = mlkem(Job(KEM, "encaps", {"ek": keys["ek"], "m": d}))
    refused = mlkem(Job(KEM, "decaps", {"dk": keys["dk"], "c": keys["ek"][:768]}))
    signing = Job(DSA, "sign:seed", {"rnd": d, "seed": d, "ctx": b"", "msg": b""})
    sig = mldsa.signature(signing)
    assert mldsa.attempts(signing, {"sig": sig}) == 2
    inner = hashlib.sha3_256(keys["ek"] + made["c"] + made["ss"] + refused["ss"]).digest()
    answer = int(re.search(r"256'h(\w+);", program)[1], 16).to_bytes(32, "little")
    assert answer == hashlib.sha3_256(inner + sig).digest()


def test_the_self_test_passes_and_leaves_the_slots_alone(core):
    key_of(KEM).put(core, 1)
    expect(core, SELF_TEST)
    key_of(KEM).is_in(core, 1)


@pytest.fixture(scope="module")
def broken():
    """Its ML-KEM rejects every ciphertext, and its ML-DSA sends the wrong bytes as c~."""
    design = edited("vault", "pqs_mlkem_kernel.sv", ".rejected_i(rejected)", ".rejected_i(1'b1)")
    old = "move(FromRam, SizeCommit, Signature, AtCommit)"
    new = old.replace("AtCommit", "AtRhoPrime")
    rtl = sources.edited(design.rtl, "pqs_mldsa_program_pkg.sv", old, new)
    with Simulator(replace(design, rtl=rtl)) as core:
        yield core


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "op", "status"),
    [
        (KEM, "self-test", Status.SELF_TEST_FAILED),
        (KEM, "keygen:slot", Status.SELF_TEST_FAILED),
        (DSA, "keygen:slot", Status.SELF_TEST_FAILED),
        (DSA, "sign:slot", Status.FAULT),
    ],
)
def test_a_failure_releases_nothing_and_locks_the_core_until_reset(broken, name, op, status):
    broken.reset()
    key_of(name).put(broken, 1)
    expect(broken, key_of(name).job(op, 0 if op == "self-test" else 1), status)
    expect(broken, HASH, status)
    broken.zeroize()
    expect(broken, key_of(name).job("import", 2), status)
    broken.reset()
    expect(broken, HASH, outputs=DIGEST)


@pytest.mark.full
def test_the_self_test_can_come_before_the_first_command():
    with Simulator(load_design("vault", {"TEST_AT_RESET": 1, "SLOTS": 1})) as core:
        whole = core.wait_ready()
        assert whole > expect(core, SELF_TEST).cycles > 90_000
        assert core.zeroize() < 2_000
        core.idle(1, reset=True)
        core.idle(50_000)
        assert core.zeroize() >= whole
        key_of(KEM).put(core, 1)
        key_of(KEM).use(core, 1)
