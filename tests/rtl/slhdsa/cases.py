"""What the SLH-DSA tests share: jobs with their right answers, and a quick look at a signature."""

import hashlib
import hmac
from functools import cache
from random import Random

from pqsilicon.model import Status
from pqsilicon.schemes import known_sets
from pqsilicon.schemes.mldsa.suite import job_of
from pqsilicon.schemes.slhdsa import SETS as _SETS
from pqsilicon.schemes.slhdsa import reference
from pqsilicon.schemes.slhdsa.suite import random_inputs, signed
from pqsilicon.sim import Stimulus
from rtl.mldsa.cases import Case

DESIGNS = ("slhdsa", "slhdsa-verify")
SETS = tuple(chosen.name for chosen in _SETS)
FAST = tuple(name for name in SETS if name.endswith("f"))
SMALL = "SLH-DSA-SHAKE-128f"
NARROW, WIDE = "SLH-DSA-SHA2-128f", "SLH-DSA-SHA2-192f"  # SHA-256 alone, and with SHA-512


def designs_of(set_name):
    """The smallest that signs with it is first, and the smallest that verifies is last."""
    return ("slhdsa-all",) if "SHA2" in set_name else DESIGNS


@cache
def values(set_name, op="sign", seed=0):
    """A key pair, and a signature that `op` made."""
    chosen, random = known_sets()[set_name], Random(f"{set_name} {op} {seed}")
    given = {"ctx": random.randbytes(3), "msg": random.randbytes(21)}
    return signed(chosen, op, **random_inputs(chosen, random) | given)


def case_of(set_name, op, fields):
    chosen = known_sets()[set_name]
    outputs = {name: fields[name] for name in chosen.operations[op].outputs}
    return Case(job_of(chosen, op, fields), Status.OK if outputs else Status.ACCEPT, outputs)


def case(set_name, op, seed=0):
    signing = "sign" if op == "keygen" else op.replace("verify", "sign")
    return case_of(set_name, op, values(set_name, signing, seed))


def _hashes(job):
    """R and the digest, by section 11."""
    n = known_sets()[job.set].symbols["n"]
    sk, message = job.inputs["sk"], reference.internal_message(job)
    key, pk_seed = sk[n : 2 * n], sk[2 * n : 3 * n]
    opt_rand = job.inputs.get("rnd", pk_seed)
    if "SHAKE" in job.set:
        r = hashlib.shake_256(key + opt_rand + message).digest(n)
        return r, hashlib.shake_256(r + sk[2 * n :] + message).digest(64)
    sha = hashlib.sha256 if n == 16 else hashlib.sha512
    r = hmac.digest(key, opt_rand + message, sha)[:n]
    seed = r + pk_seed + sha(r + sk[2 * n :] + message).digest()
    return r, b"".join(sha(seed + counter.to_bytes(4)).digest() for counter in (0, 1))


def first_leaf(job):
    """The one that signs in the first FORS tree."""
    return int.from_bytes(_hashes(job)[1][:2]) >> 16 - known_sets()[job.set].symbols["a"]


def opening(job):
    """A signature's first two values, by Algorithms 14 and 19: R, and the secret of the first FORS
    tree. They depend on both passes over the message, and take no time to compute."""
    n, h, d, a, k = (known_sets()[job.set].symbols[name] for name in "nhdak")
    (r, digest), sk = _hashes(job), job.inputs["sk"]
    numbers, at = [], -(-k * a // 8)
    for bits in (h - h // d, h // d):
        numbers.append(int.from_bytes(digest[at:][: -(-bits // 8)]) % 2**bits)
        at += -(-bits // 8)
    words = (6, numbers[1], 0, first_leaf(job))
    address = numbers[0].to_bytes(16) + b"".join(word.to_bytes(4) for word in words)
    if "SHAKE" in job.set:
        return r + hashlib.shake_256(sk[2 * n : 3 * n] + address + sk[:n]).digest(n)
    short = address[3:4] + address[8:16] + address[19:]
    return r + hashlib.sha256(sk[2 * n : 3 * n].ljust(64, b"\0") + short + sk[:n]).digest()[:n]


def check_opening(core, job, about="", **stimulus):
    """Sign until the first FORS tree has surely reached its leaf, and then zeroize."""
    until = 1000 + 80 * first_leaf(job) + len(job.inputs["msg"]) // 2
    until *= 4 if "SHA2" in job.set else 1
    outcome = core.run(job, Stimulus(zeroize_at=until, **stimulus))
    assert outcome.status == Status.ZEROIZED, about
    assert outcome.trace.output.data.startswith(opening(job)), about


def any_signing(random, set_name, op="sign", **given):
    """A signing job whose key has a random root, which signing cannot tell."""
    chosen = known_sets()[set_name]
    drawn = {"sk": random.randbytes(chosen.sizes["sk"]), "ctx": b""}
    return job_of(chosen, op, random_inputs(chosen, random) | drawn | given)


def early_signing(random, set_name, op="sign", **given):
    """One whose opening comes soon."""
    jobs = (any_signing(random, set_name, op, **given) for _ in range(16))
    return min(jobs, key=first_leaf)
