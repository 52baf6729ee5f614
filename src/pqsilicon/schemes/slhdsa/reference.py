"""SLH-DSA in software, for inputs and expected values. They come from the package slh-dsa."""

from functools import lru_cache
from unittest.mock import patch

from slhdsa.lowlevel import parameters
from slhdsa.lowlevel import slhdsa as library

from ...model import Job


def _parameters(set_name: str) -> parameters.Parameter:
    found: parameters.Parameter = getattr(parameters, "_".join(set_name.lower().split("-")[2:]))
    return found


@lru_cache(maxsize=64)
def _keys(set_name: str, *seeds: bytes) -> tuple[bytes, bytes]:
    # The library draws its own randomness, and has no call that takes it.
    with patch.object(library, "token_bytes", side_effect=seeds):
        private, public = library.keygen(_parameters(set_name))
    return b"".join(public), b"".join(private)


def keys(set_name: str, sk_seed: bytes, sk_prf: bytes, pk_seed: bytes) -> dict[str, bytes]:
    return dict(zip(("pk", "sk"), _keys(set_name, sk_seed, sk_prf, pk_seed), strict=True))


def public_key(set_name: str, sk: bytes) -> bytes:
    """Raises ValueError if the key's parts disagree."""
    n = len(sk) // 4
    pk, again = _keys.__wrapped__(set_name, sk[:n], sk[n : 2 * n], sk[2 * n : 3 * n])
    if again != sk:
        raise ValueError("its root is not what its seeds give")
    return pk


def internal_message(job: Job) -> bytes:
    """M' in FIPS 205."""
    given = job.inputs
    if "ctx" not in given:
        return given["msg"]
    return bytes([job.op.endswith("prehash"), len(given["ctx"])]) + given["ctx"] + given["msg"]


def made(job: Job, sig: bytes) -> bool:
    """Whether the signature starts with the R of this signing job."""
    sk = job.inputs["sk"]
    n = len(sk) // 4
    opt_rand, message = job.inputs.get("rnd", sk[2 * n : 3 * n]), internal_message(job)
    return sig.startswith(_parameters(job.set).PRFmsg(sk[n : 2 * n], opt_rand, message))


@lru_cache(maxsize=64)
def _signature(set_name: str, sk: bytes, message: bytes, rnd: bytes | None) -> bytes:
    n = len(sk) // 4
    key = sk[:n], sk[n : 2 * n], sk[2 * n : 3 * n], sk[3 * n :]
    with patch.object(library, "token_bytes", side_effect=[rnd]):
        return library.sign(message, key, _parameters(set_name), rnd is not None)


def signature(job: Job) -> bytes:
    """The output of any form of `sign`."""
    return _signature(job.set, job.inputs["sk"], internal_message(job), job.inputs.get("rnd"))


def verifies(job: Job) -> bool:
    """The verdict of any form of `verify`."""
    pk, sig = job.inputs["pk"], job.inputs["sig"]
    key = pk[: len(pk) // 2], pk[len(pk) // 2 :]
    return library.verify(internal_message(job), sig, key, _parameters(job.set))
