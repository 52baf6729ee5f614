"""ML-KEM, Kyber and Saber jobs with their expected answers."""

import hashlib
import random
from functools import cache

import pytest
from kyber_py import ml_kem

from pqsilicon import load_design
from pqsilicon.schemes import known_sets
from pqsilicon.schemes.mlkem import suite as mlkem
from pqsilicon.schemes.saber import reference as saber_model
from pqsilicon.sim import Simulator, Status, Stimulus
from pqsilicon.vectors.kem import exchange, job_of

Q = 3329
LIBRARY = {f"ML-KEM-{n}": getattr(ml_kem, f"ML_KEM_{n}") for n in (512, 768, 1024)}
FIPS = list(LIBRARY)
ROUND3 = ["Kyber512", "Kyber768", "Kyber1024"]
MAIN = ["keygen", "encaps", "decaps", "decaps:seed"]
SABER = ["LightSaber", "Saber", "FireSaber"]


@pytest.fixture(
    scope="module",
    params=[
        "mlkem-compact",
        "mlkem-fast",
        *(pytest.param(name, marks=pytest.mark.full) for name in ("mlkem-wide", "mlkem-tiny")),
        pytest.param("mlkem-masked", marks=pytest.mark.full),
    ],
)
def design(request):
    return load_design(request.param)


@pytest.fixture(scope="module")
def core(design):
    with Simulator(design) as simulator:
        simulator.wait_ready()  # or the first job's stalls would start in the wipe
        yield simulator


def kinds(design):
    """Every (set, operation) of a design."""
    return [(name, op) for name, chosen in design.sets.items() for op in chosen.operations]


def reference(job):
    return (saber_model if job.set in SABER else mlkem).reference(job)


@cache
def fields(name, seed=0):
    """A key pair and an encapsulation to it."""
    chance, chosen = random.Random(f"{name} {seed}"), known_sets()[name]
    drawn = {field: chance.randbytes(32) for field in (*chosen.operations["keygen"].inputs, "m")}
    return exchange(chosen, drawn, reference)


def job(name, op, seed=0, **changed):
    return job_of(known_sets()[name], op, fields(name, seed) | changed)


def run_good(core, name, op, stimulus=None, seed=0):
    """Run a job that must succeed, and check its answer."""
    outcome = core.run(job(name, op, seed), stimulus or Stimulus())
    outputs = known_sets()[name].operations[op].outputs
    assert outcome.status == (Status.OK if outputs else Status.ACCEPT), (name, op)
    assert outcome.outputs == {field: fields(name, seed)[field] for field in outputs}, (name, op)
    return outcome


def assert_fails(core, failing, status):
    outcome = core.run(failing)
    assert (outcome.status, len(outcome.trace.output)) == (status, 0)
    return outcome


def assert_agrees(core, asked, stimulus=None):
    outcome = core.run(asked, stimulus or Stimulus())
    assert (outcome.status, outcome.outputs) == (Status.OK, reference(asked))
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
