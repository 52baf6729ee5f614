"""Vectors for ML-DSA and Dilithium 3.1."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from random import Random

from ...errors import InputError
from ...model import Job, ParameterSet, Status, form_name
from ...vectors import rsp, signer
from ...vectors.acvp_signatures import acvp_message, acvp_verification
from ...vectors.drbg import SEED_BYTES, Drbg
from ...vectors.fields import Fields
from ...vectors.model import (
    Answers,
    Step,
    Unsupported,
    VectorFile,
    flipped,
    job_of,
    job_step,
    verdict_step,
)
from ...vectors.signer import MOST_CONTEXT, step_of
from ...vectors.suite import NIST_ALGORITHMS, KeyFormat, Loop, Suite
from . import SETS, attempts, forgeries, reference
from .reference import is_fips

# SHA-256 of NIST's record 0, and of all 100 records: ML-DSA's as liboqs publishes them, and
# Dilithium's of the round-3 files.
DIGESTS = {
    "ML-DSA-44": (
        "9a196e7fb32fbc93757dc2d8dc1924460eab66303c0c08aeb8b798fb8d8f8cf3",
        "54322d25c05b96941aec73eb3ee27a975d38a34bfb53ef4cb9fd4a8e9cab554c",
    ),
    "ML-DSA-65": (
        "7cb96242eac9907a55b5c84c202f0ebd552419c50b2e986dc2e28f07ecebf072",
        "47e1ca6d4a45e9853e381954cf97206eca22993deade3cade45bd9d9457c93f9",
    ),
    "ML-DSA-87": (
        "4537905d2aabcf302fab2f242baed293459ecda7c230e6a67063b02c7e2840ed",
        "12382114979d5b64436aebfe6db02d61c07859429233105e936752cb77cc585a",
    ),
    "Dilithium2": (
        "faa8998108fa541309c9df5044018c5d26cc23654594bef639dd64b838646cbd",
        "0de76205b3676fd714d35340bafe20f048c66c94f6f2aa1bdd9a84a0323049c9",
    ),
    "Dilithium3": (
        "8439f580566c46b99449b2cbbd597ce59bcd5d184b90c1108b79a08f6bdbbcb1",
        "295cdf9801e24821099992c78876c2a97c5565f986ec1e14dc80bed32c2c3cc1",
    ),
    "Dilithium5": (
        "984ea5f06b13778292f60ecc07301af76e375f1bb9f4a39d676513439e1e83a2",
        "f89fd1c3eea964d3f3d30572b2909ff58d40dd1b1eeca77d31d2b39f382b80a8",
    ),
}

_BENCH_MESSAGE = 32


def signed(chosen: ParameterSet, op: str = "sign", **given: bytes) -> dict[str, bytes]:
    """The inputs `given`, with the keys of their seed and the signature that `op` makes."""
    values = {"ctx": b"", **given, **reference.keys(chosen.name, given["seed"])}
    return {**values, "sig": reference.signature(job_of(chosen, op, values))}


def _random_values(chosen: ParameterSet, random: Random) -> dict[str, bytes]:
    sizes = {"seed": 32, "rnd": chosen.sizes["rnd"] or 0, "msg": _BENCH_MESSAGE}
    return signed(chosen, "sign", **{name: random.randbytes(size) for name, size in sizes.items()})


def sample(chosen: ParameterSet, random: Random) -> list[Step]:
    values = _random_values(chosen, random)
    return [step_of(chosen, op, values) for op in (*chosen.main, "sign:seed")]


def _sample_signing(chosen: ParameterSet, random: Random) -> Step:
    return step_of(chosen, "sign", _random_values(chosen, random))


def _varied(chosen: ParameterSet, random: Random) -> list[Step]:
    """Any form, a message and a context of any length, and a verification with one bit changed."""
    fips = is_fips(chosen)
    op = random.choice([op for op in chosen.operations if op.startswith("sign")])
    values = signed(
        chosen,
        op,
        seed=random.randbytes(32),
        rnd=random.choice([bytes(32), random.randbytes(32)]) * fips,
        ctx=random.randbytes(random.choice([0, random.randint(1, MOST_CONTEXT)]) * fips),
        msg=random.randbytes(random.choice([0, 32, random.randrange(400)])),
        mu=random.randbytes(64),
    )
    form = op.partition(":")[2].removeprefix("seed").removeprefix("-")
    verify = form_name("verify", form)
    # Only tr binds every bit of pk, and a given mu leaves tr out.
    loose = "pk" if form == "mu" else None
    name = random.choice([n for n in chosen.operations[verify].inputs if values[n] and n != loose])
    damaged = {**values, name: flipped(values[name], random.randrange(8 * len(values[name])))}
    return [
        *(step_of(chosen, each, values) for each in ("keygen", op, verify)),
        verdict_step(job_of(chosen, verify, damaged), "accepted", [Status.REJECT], False),
    ]


# ACVP


def acvp_step(chosen: ParameterSet, given: Fields, expected: Fields | None) -> Step:
    mode, sizes = given.text("mode"), chosen.sizes
    if mode == "keyGen":
        job = Job(chosen.name, "keygen", {"seed": given.hex("seed", 32)})
        names = {"pk": "pk", "sk": "sk"}
    elif mode == "sigGen":
        job, names = _signing(chosen, given), {"signature": "sig"}
    elif mode == "sigVer":
        return acvp_verification(chosen, given, expected)
    else:
        raise Unsupported(f"{chosen.name} has no mode {mode[:40]!r}")
    if expected is None:
        return job_step(job, names, None)
    return job_step(job, names, {name: expected.hex(name, sizes[f]) for name, f in names.items()})


def _signing(chosen: ParameterSet, given: Fields) -> Job:
    form, inputs = acvp_message(given)
    inputs["rnd"] = bytes(32) if given.flag("deterministic") else given.hex("rnd", 32)
    if given.choice("keyFormat", ("expanded", "seed"), "expanded") == "seed":
        inputs["seed"] = given.hex("seed", 32)
        return Job(chosen.name, form_name("sign", "seed", form), inputs)
    inputs["sk"] = given.hex("sk", chosen.sizes["sk"])
    return Job(chosen.name, form_name("sign", form), inputs)


# NIST's records


def _draws(chosen: ParameterSet, seed: bytes) -> dict[str, bytes]:
    drbg = Drbg(seed)
    return {"seed": drbg.draw(32), "rnd": drbg.draw(32) if is_fips(chosen) else b""}


def _recognise(comments: str, records: Sequence[Fields]) -> ParameterSet | None:
    """Titles mislead, and sizes are shared, so the reference has to give one of a record's keys."""
    foreign = False
    for record, chosen in product(records, SETS):
        with suppress(InputError):
            pk = record.hex(record.name(*signer.PK), chosen.sizes["pk"])
            sk = record.hex(record.name(*signer.SK))
            keys = reference.keys(chosen.name, _SIGNER.seeds(chosen, record)["seed"])
            if len(sk) == len(keys["sk"]) and (pk == keys["pk"] or sk == keys["sk"]):
                return chosen
            # Chance damage does not leave the public key with its hash. Rounds differ in tr's size.
            sized = len(sk) - len(keys["sk"]) in (0, 16)
            foreign |= sized and sk.startswith(hashlib.shake_256(pk).digest(32), 64)
    if foreign:
        raise Unsupported(
            "its keys do not follow from its seeds; it may be of the 2023 draft of FIPS 204, "
            "of Dilithium 3.0 or of Dilithium with AES"
        )
    return None


_SIGNER: signer.Signer = signer.Signer(
    _draws, {"seed": ("xi",)}, reference.made, reference.verifies, _recognise
)
RECORDS = _SIGNER.records


def known_answers(chosen: ParameterSet, limit: int | None) -> VectorFile:
    """NIST's records. Where a design makes them all, the digest is the authority, and the
    library's values only locate a fault. One that only verifies gets the library's signatures."""

    def record(drbg: Drbg, count: int) -> Answers:
        seed, message = drbg.draw(SEED_BYTES), drbg.draw(33 * (count + 1))
        values = signed(chosen, "sign", **_draws(chosen, seed), msg=message)
        sm = values["sig"] + message
        question = {"seed": seed, "mlen": len(message), "msg": message}
        return question | {"pk": values["pk"], "sk": values["sk"], "smlen": len(sm), "sm": sm}

    return rsp.nist_records(chosen, RECORDS, record, DIGESTS[chosen.name], limit)


# Key files

_LEVELS = (44, 65, 87)
_KEYS = KeyFormat(
    "ML-DSA",
    {f"ML-DSA-{n}": f"{NIST_ALGORITHMS}.3.{arc}" for arc, n in enumerate(_LEVELS, 17)},
    32,
    reference.public_key,
    {
        f"{NIST_ALGORITHMS}.3.{arc}": f"it is a key of HashML-DSA-{n}; {signer.NO_PREHASH}"
        for arc, n in enumerate(_LEVELS, 32)
    },
)

SUITE = Suite(
    SETS,
    ("ML-DSA",),
    acvp_step,
    RECORDS,
    known_answers,
    sample,
    loop=Loop("sign", 2000, _sample_signing, reference.attempts),
    varied=_varied,
    libraries=["dilithium-py"],
    twins=attempts.twins,
    forgeries=forgeries.forgeries,
    keys=_KEYS,
    timing_exceptions=[
        "the candidates that ExpandA and ExpandS refuse; since one seed gives both, key generation "
        "has no two jobs to compare",
        "the number of signing attempts, the bytes that SampleInBall refuses in each, and whether "
        "an attempt reached the tests on c t0 and the hints",
        "only where EARLY_EXIT is 1, the first pair of polynomials of r0, and then of z, in which "
        "an attempt failed",
    ],
)
