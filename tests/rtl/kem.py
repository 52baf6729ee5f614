"""ML-KEM and Kyber jobs with their expected answers, which come from kyber-py."""

import hashlib
import random
from functools import cache

import pytest
from kyber_py import ml_kem

from pqsilicon import load_design
from pqsilicon.sim import Job, Simulator, Status, Stimulus
from pqsilicon.vectors.suites.mlkem import reference

Q = 3329
LIBRARY = {f"ML-KEM-{n}": getattr(ml_kem, f"ML_KEM_{n}") for n in (512, 768, 1024)}
FIPS = list(LIBRARY)
ROUND3 = ["Kyber512", "Kyber768", "Kyber1024"]
MAIN = ["keygen", "encaps", "decaps", "decaps:seed"]
CHECKS = ["check-ek", "check-dk"]
KINDS = [(name, op) for name in FIPS + ROUND3 for op in MAIN + (CHECKS if name in FIPS else [])]
WIPE_CYCLES = 514


@pytest.fixture(scope="module", params=["mlkem-compact", "mlkem-fast"])
def design(request):
    return load_design(request.param)


@pytest.fixture(scope="module")
def core(design):
    with Simulator(design) as simulator:
        yield simulator


@cache
def fields(name, seed=0):
    """A key pair and an encapsulation to it."""
    chance = random.Random(f"{name} {seed}")
    known = {field: chance.randbytes(32) for field in "dzm"}
    known |= reference(Job(name, "keygen", {"d": known["d"], "z": known["z"]}))
    return known | reference(Job(name, "encaps", {"ek": known["ek"], "m": known["m"]}))


FLOWS = {
    "keygen": ("d z", "ek dk"),
    "encaps": ("ek m", "c ss"),
    "decaps": ("dk c", "ss"),
    "decaps:seed": ("d z c", "ss"),
    "check-ek": ("ek", ""),
    "check-dk": ("dk", ""),
}


def job(name, op, seed=0, **changed):
    known = fields(name, seed) | changed
    return Job(name, op, {field: known[field] for field in FLOWS[op][0].split()})


def run_good(core, name, op, stimulus=None, seed=0):
    """Run a job that must succeed, and check its answer."""
    outcome = core.run(job(name, op, seed), stimulus or Stimulus())
    assert outcome.status == (Status.ACCEPT if op in CHECKS else Status.OK), (name, op)
    wanted = {field: fields(name, seed)[field] for field in FLOWS[op][1].split()}
    assert outcome.outputs == wanted, (name, op)
    return outcome


def rank(name):
    return LIBRARY[name].k


def decode12(data):
    bits = int.from_bytes(data, "little")
    return [bits >> 12 * n & 4095 for n in range(len(data) * 2 // 3)]


def encode12(values):
    bits = sum(value << 12 * n for n, value in enumerate(values))
    return bits.to_bytes(len(values) * 3 // 2, "little")


def flip(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


def private_key(s, ek, z):
    return s + ek + hashlib.sha3_256(ek).digest() + z
