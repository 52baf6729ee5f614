"""ML-DSA and Dilithium in software, for inputs and expected values. They come from dilithium-py."""

import hashlib
import itertools
from collections.abc import Mapping
from copy import copy
from typing import Any

from dilithium_py import dilithium, ml_dsa

from ..schemes import Job, ParameterSet, known_sets

# HashML-DSA's hash functions by their ACVP names, in the order of their OIDs' last arcs, with
# hashlib's name and, for a SHAKE, the bytes of output.
_PREHASHES: dict[str, tuple[str, tuple[int, ...]]] = {
    "SHA2-256": ("sha256", ()),
    "SHA2-384": ("sha384", ()),
    "SHA2-512": ("sha512", ()),
    "SHA2-224": ("sha224", ()),
    "SHA2-512/224": ("sha512_224", ()),
    "SHA2-512/256": ("sha512_256", ()),
    "SHA3-224": ("sha3_224", ()),
    "SHA3-256": ("sha3_256", ()),
    "SHA3-384": ("sha3_384", ()),
    "SHA3-512": ("sha3_512", ()),
    "SHAKE-128": ("shake_128", (32,)),
    "SHAKE-256": ("shake_256", (64,)),
}
PREHASHES = tuple(_PREHASHES)
_OID_PREFIX = bytes.fromhex("06096086480165030402")  # 2.16.840.1.101.3.4.2, in DER


def prehash(algorithm: str, message: bytes) -> bytes:
    """The `msg` of a HashML-DSA job: the hash function's OID, then the digest."""
    name, length = _PREHASHES[algorithm]
    oid = _OID_PREFIX + bytes([PREHASHES.index(algorithm) + 1])
    return oid + hashlib.new(name, message).digest(*length)


def is_fips(chosen: ParameterSet) -> bool:
    return chosen.scheme == "ML-DSA"


def library(set_name: str) -> Any:
    """A copy of dilithium-py's object for the set."""
    module = ml_dsa if is_fips(known_sets()[set_name]) else dilithium
    return copy(getattr(module, set_name.replace("-", "_")))


def keys(set_name: str, seed: bytes) -> dict[str, bytes]:
    scheme = library(set_name)
    scheme.random_bytes = lambda _: seed
    return dict(zip(("pk", "sk"), scheme.keygen(), strict=True))


def internal_message(job: Job) -> bytes:
    """What is hashed after tr: M' in FIPS 204. The job must not be one that gives mu."""
    given = job.inputs
    if "ctx" not in given or not is_fips(known_sets()[job.set]):
        return given["msg"]
    return bytes([job.op.endswith("prehash"), len(given["ctx"])]) + given["ctx"] + given["msg"]


def _private_key(job: Job) -> bytes:
    return job.inputs["sk"] if "sk" in job.inputs else keys(job.set, job.inputs["seed"])["sk"]


def signature(job: Job) -> bytes:
    """The output of any form of `sign`."""
    scheme, sk, external = library(job.set), _private_key(job), "mu" in job.inputs
    message = job.inputs["mu"] if external else internal_message(job)
    if not is_fips(known_sets()[job.set]):
        return bytes(scheme.sign(sk, message))
    return bytes(scheme._sign_internal(sk, message, job.inputs["rnd"], external))


def mu(job: Job, tr: bytes) -> bytes:
    return job.inputs.get("mu") or hashlib.shake_256(tr + internal_message(job)).digest(64)


def attempts(job: Job, outputs: Mapping[str, bytes]) -> int:
    """How many attempts a correct signature took, read from the signature itself.

    z is within beta of the last attempt's mask y, so this looks for the mask that fits z's first
    polynomial.
    """
    symbols, sk = known_sets()[job.set].symbols, _private_key(job)
    bits, beta = symbols["gamma1"].bit_length(), symbols["tau"] * symbols["eta"]
    digest = mu(job, sk[64 : 64 + symbols["tr"]])
    seed = hashlib.shake_256(sk[32:64] + job.inputs["rnd"] + digest).digest(64)

    def fields(packed: bytes) -> list[int]:
        number = int.from_bytes(packed[: 4 * bits], "little")
        return [number >> bits * n & (1 << bits) - 1 for n in range(32)]

    z = fields(outputs["sig"][symbols["commit"] :])
    for count, kappa in zip(itertools.count(1), range(0, 1 << 16, symbols["l"])):
        y = fields(hashlib.shake_256(seed + kappa.to_bytes(2, "little")).digest(4 * bits))
        if all(abs(a - b) <= beta for a, b in zip(y, z, strict=True)):
            return count
    raise ValueError("no mask fits this signature, so it is not this job's")
