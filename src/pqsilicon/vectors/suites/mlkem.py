"""Vectors for ML-KEM and round-3 Kyber. Expected values come from kyber-py."""

import hashlib
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from random import Random
from typing import Any

from kyber_py import kyber, ml_kem

from ...schemes import Job, ParameterSet, Status
from ...schemes.mlkem import SETS
from .. import kem, rsp
from ..drbg import Drbg
from ..fields import Fields
from ..model import (
    Step,
    Unsupported,
    job_step,
    verdict_step,
)
from . import Suite

# SHA-256 of NIST's record 0, and of all 100 records, as liboqs publishes them.
DIGESTS = {
    "ML-KEM-512": (
        "c70041a761e01cd6426fa60e9fd6a4412c2be817386c8d0f3334898082512782",
        "74b470e797cbdbd589a31d387d36c72aad5033446ab5159bf4014c24652b1173",
    ),
    "ML-KEM-768": (
        "5352539586b6c3df58be6158a6250aeff402bd73060b0a3de68850ac074c17c3",
        "e5d6911117c708d8342702db222f66bef5ac5b0314fb8bc36eb22a536c9b34fb",
    ),
    "ML-KEM-1024": (
        "f580d851e5fb27e6876e5e203fa18be4cdbfd49e05d48fec3d3992c8f43a13e6",
        "81d1ae0468f62154885b6f2a293c0eb48f9339645357a88bbbc186c57ab0ace0",
    ),
    "Kyber512": (
        "bb0481d3325d828817900b709d23917cefbc10026fc857f098979451f67bb0ca",
        "0435224d77cc89bf77b82aa82af254b62f25d24e18c44dcd0aa9473cde97217a",
    ),
    "Kyber768": (
        "89e82a5bf2d4ddb2c6444e10409e6d9ca65dafbca67d1a0db2c9b54920a29172",
        "b3a12005fe1ce49f5df510aea6a56bfa4bdc2d3d706afb0361d70dc88188a2a6",
    ),
    "Kyber1024": (
        "5afcf2a568ad32d49b55105b032af1850f03f3888ff9e2a72f4059c58e968f60",
        "b72b97eb9270d76f2c7a8a0b03022c81c879af9e247abff52405127d77dd3a46",
    ),
}


def _is_fips(chosen: ParameterSet) -> bool:
    return chosen.scheme == "ML-KEM"


def reference(job: Job) -> dict[str, bytes]:
    """The outputs that kyber-py gives for a keygen, encaps or decaps job."""
    library = ml_kem if job.set.startswith("ML-KEM") else kyber
    model: Any = copy(getattr(library, job.set.replace("-", "_")))
    given = job.inputs
    # The library's public calls draw their randomness, in the order d, z, m.
    draws = [given[name] for name in ("d", "z", "m") if name in given]
    model.random_bytes = lambda _: draws.pop(0)
    if job.op == "keygen":
        return dict(zip(("ek", "dk"), model.keygen(), strict=True))
    if job.op == "encaps":
        return dict(zip(("ss", "c"), model.encaps(given["ek"]), strict=True))
    return {"ss": model.decaps(given["dk"] if "dk" in given else model.keygen()[1], given["c"])}


def sample(chosen: ParameterSet, random: Random) -> list[Step]:
    values = _KEM.random_exchange(chosen, random)
    return [
        verdict_step(kem.job_of(chosen, op, values), "accepted", _KEY_CHECKS[op][1:], True)
        if op in _KEY_CHECKS
        else kem.step(chosen, op, values, {})
        for op in chosen.operations
    ]


# ACVP

_FUNCTIONS = {
    "encapsulation": "encaps",
    "decapsulation": "decaps",
    "encapsulationKeyCheck": "check-ek",
    "decapsulationKeyCheck": "check-dk",
}
_KEY_CHECKS = {
    "check-ek": ("ek", Status.BAD_PUBLIC_KEY),
    "check-dk": ("dk", Status.BAD_PRIVATE_KEY),
}


def acvp_step(chosen: ParameterSet, given: Fields, expected: Fields | None) -> Step:
    keygen = given.choice("mode", ("keyGen", "encapDecap")) == "keyGen"
    op = "keygen" if keygen else _FUNCTIONS[given.choice("function", _FUNCTIONS)]
    if op not in chosen.operations:
        raise Unsupported(f"{chosen.name} has no {op}")
    if op in _KEY_CHECKS:
        return _key_check(chosen, op, given, expected)
    if op == "decaps" and given.choice("keyFormat", ("expanded", "seed"), "expanded") == "seed":
        op = "decaps:seed"
        if "seed" in given and "d" not in given:
            seed = given.hex("seed", 64)
            halves = {"d": seed[:32].hex(), "z": seed[32:].hex()}
            given = replace(given, values={**given.values, **halves})
    operation, sizes = chosen.operations[op], chosen.sizes
    job = Job(chosen.name, op, {name: given.hex(name, sizes[name]) for name in operation.inputs})
    names = {"k" if field == "ss" else field: field for field in operation.outputs}
    if expected is None:
        return job_step(job, names, None)
    return job_step(job, names, {name: expected.hex(name, sizes[f]) for name, f in names.items()})


def _key_check(chosen: ParameterSet, op: str, given: Fields, expected: Fields | None) -> Step:
    name, refusal = _KEY_CHECKS[op]
    key, size = given.hex(name), chosen.sizes[name] or 0
    if len(key) != size:
        refusal = Status.INPUT_SHORT if len(key) < size else Status.INPUT_LONG
    verdict = None if expected is None else expected.flag("testPassed")
    return verdict_step(Job(chosen.name, op, {name: key}), "testPassed", [refusal], verdict)


# NIST's records


def _draws(seed: bytes, together: bool) -> tuple[bytes, bytes, bytes]:
    """d, z and m. ML-KEM draws d and z together, and round 3 one after the other."""
    drbg = Drbg(seed)
    key = drbg.draw(64) if together else drbg.draw(32) + drbg.draw(32)
    return key[:32], key[32:], drbg.draw(32)


def _recognise(comments: str, records: Sequence[Fields]) -> ParameterSet | None:
    """Titles mislead, and the sizes are equal. But the keys show how the seed was expanded:
    pk ends with rho, which FIPS 203 alone derives from d and k, and sk ends with z."""
    draft = False
    for seed, pk, sk in rsp.readable(records, "pk", "sk"):
        for chosen in SETS:
            if (len(pk), len(sk)) != (chosen.sizes["ek"], chosen.sizes["dk"]):
                continue
            fips = _is_fips(chosen)
            d, z, _ = _draws(seed, together=True)
            rho = hashlib.sha3_512(d + bytes([chosen.symbols["k"]] if fips else [])).digest()[:32]
            if pk.endswith(rho) and not fips and sk.endswith(z):
                draft = True
            elif pk.endswith(rho):
                return chosen
    if draft:
        raise Unsupported("it looks like the 2023 draft of FIPS 203: neither ML-KEM nor round 3")
    return None


def _drawn(chosen: ParameterSet, seed: bytes) -> dict[str, bytes]:
    return dict(zip("dzm", _draws(seed, _is_fips(chosen)), strict=True))


_KEM: kem.Kem = kem.Kem(reference, _drawn, _recognise, DIGESTS, "d")
SUITE = Suite(
    SETS,
    ("ML-KEM",),
    acvp_step,
    _KEM.records,
    _KEM.known_answers,
    sample,
    varied=_KEM.varied,
    twins=_KEM.twins,
    timing_exceptions=[
        "the candidates that SampleNTT refuses, which follow from the public rho; "
        "since d gives rho, key generation is compared for one d"
    ],
)
