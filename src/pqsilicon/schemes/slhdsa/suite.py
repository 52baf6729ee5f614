"""Vectors for SLH-DSA. Its ACVP tests and NIST records have the shape of ML-DSA's."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from random import Random

from ... import progress
from ...errors import InputError
from ...model import Job, ParameterSet, Status, form_name
from ...vectors import signer
from ...vectors.acvp_signatures import acvp_message, acvp_verification
from ...vectors.drbg import Drbg
from ...vectors.fields import Fields
from ...vectors.model import (
    Case,
    Step,
    Unsupported,
    VectorFile,
    flipped,
    job_of,
    job_step,
    verdict_step,
)
from ...vectors.prehash import PREHASHES, prehash
from ...vectors.signer import MOST_CONTEXT, step_of
from ...vectors.suite import NIST_ALGORITHMS, KeyFormat, Suite, Twins
from . import SETS, reference

SEEDS = ("sk_seed", "sk_prf", "pk_seed")

_BENCH_MESSAGE = 32
_BENCH_RUNS = 3  # one signature is millions of cycles, and only verification's count varies


def signed(chosen: ParameterSet, op: str = "sign", **given: bytes) -> dict[str, bytes]:
    """The inputs `given`, with the keys of their seeds and the signature that `op` makes."""
    values = {"ctx": b"", **given, **reference.keys(chosen.name, *map(given.__getitem__, SEEDS))}
    return {**values, "sig": reference.signature(job_of(chosen, op, values))}


def random_inputs(chosen: ParameterSet, random: Random) -> dict[str, bytes]:
    drawn = {name: random.randbytes(chosen.symbols["n"]) for name in (*SEEDS, "rnd")}
    return {**drawn, "msg": random.randbytes(_BENCH_MESSAGE)}


def sample(chosen: ParameterSet, random: Random) -> list[Step]:
    values = signed(chosen, "sign", **random_inputs(chosen, random))
    return [step_of(chosen, op, values) for op in chosen.main]


def verification_of(signing: str) -> str:
    """The form of `verify` that takes what a form of `sign` makes."""
    form = signing.partition(":")[2].removeprefix("deterministic").removeprefix("-")
    return form_name("verify", form)


def _signing_forms(chosen: ParameterSet) -> list[str]:
    return [op for op in chosen.operations if op.startswith("sign")]


def _round_trip(chosen: ParameterSet, op: str, random: Random) -> list[Step]:
    """Key generation, `op`, its verification, and that again with one bit changed."""
    given = random_inputs(chosen, random) | {
        "ctx": random.randbytes(random.choice([0, random.randint(1, MOST_CONTEXT)])),
        "msg": random.randbytes(random.choice([0, _BENCH_MESSAGE, random.randrange(400)])),
    }
    if op.endswith("prehash"):
        given["msg"] = prehash(random.choice(PREHASHES), given["msg"])
    values, verify = signed(chosen, op, **given), verification_of(op)
    name = random.choice([name for name in chosen.operations[verify].inputs if values[name]])
    damaged = flipped(values[name], random.randrange(8 * len(values[name])))
    refused = job_of(chosen, verify, {**values, name: damaged})
    return [
        *(step_of(chosen, each, values) for each in ("keygen", op, verify)),
        verdict_step(refused, "accepted", [Status.REJECT], reference.verifies(refused)),
    ]


def _varied(chosen: ParameterSet, random: Random) -> list[Step]:
    return _round_trip(chosen, random.choice(_signing_forms(chosen)), random)


def _twins(chosen: ParameterSet, random: Random, count: int) -> Iterator[Twins]:
    """Signing cannot tell a key whose root is random."""
    n = chosen.symbols["n"]
    fills = [bytes, lambda size: b"\xff" * size, *[random.randbytes] * (count - 2)]
    drawn = [{name: fill(n) for name in (*SEEDS, "rnd")} | {"sk": fill(4 * n)} for fill in fills]
    yield Twins("the seeds", [job_of(chosen, "keygen", values) for values in drawn])
    message = {"ctx": b"", "msg": random.randbytes(_BENCH_MESSAGE)}
    jobs = [job_of(chosen, "sign", values | message) for values in drawn]
    yield Twins("the key and the randomness", jobs, streamed=True)


def known_answers(chosen: ParameterSet, limit: int | None) -> VectorFile:
    """No digest is published, so the library gives the answers. A signature of an `s` set takes
    minutes to simulate, and is left to `bench`; the smallest `f` sets run every form."""
    random, fast = Random(chosen.name), chosen.name.endswith("f")
    forms = _signing_forms(chosen)[: None if fast and chosen.symbols["n"] == 16 else 1][:limit]
    cases = []
    with progress.step(f"Preparing the answers of {chosen.name}", len(forms)) as advance:
        for op in forms:
            steps = (step for step in _round_trip(chosen, op, random) if fast or op not in step.ops)
            cases.append(Case(op, "", chosen.name, tuple(steps)))
            advance()
    return VectorFile(f"built-in {chosen.name}", cases)


# ACVP


def acvp_step(chosen: ParameterSet, given: Fields, expected: Fields | None) -> Step:
    mode, sizes = given.text("mode"), chosen.sizes
    if mode == "keyGen":
        seeds = zip(SEEDS, ("skSeed", "skPrf", "pkSeed"), strict=True)
        job = Job(chosen.name, "keygen", {f: given.hex(name, sizes[f]) for f, name in seeds})
        names = {"sk": "sk", "pk": "pk"}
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
    inputs["sk"] = given.hex("sk", chosen.sizes["sk"])
    if given.flag("deterministic"):
        return Job(chosen.name, form_name("sign", "deterministic", form), inputs)
    inputs["rnd"] = given.hex("additionalRandomness", chosen.sizes["rnd"])
    return Job(chosen.name, form_name("sign", form), inputs)


# NIST's records


def _draws(chosen: ParameterSet, seed: bytes) -> dict[str, bytes]:
    drbg, n = Drbg(seed), chosen.symbols["n"]
    seeds = drbg.draw(3 * n)
    values = {name: seeds[at * n :][:n] for at, name in enumerate(SEEDS)}
    return {**values, "rnd": drbg.draw(n)}


def _recognise(comments: str, records: Sequence[Fields]) -> ParameterSet | None:
    """sk starts with the three seeds. Both families and SPHINCS+ have the same sizes, but only
    the right set gives the R of a pure signature or finds the signature valid."""
    foreign = False
    for record, chosen in product(records, SETS):
        with suppress(InputError):
            sk = record.hex(record.name(*signer.SK), chosen.sizes["sk"])
            sig, seeds = signer.Signed.of(chosen, record).sig, _SIGNER.seeds(chosen, record)
            if sk.startswith(b"".join(seeds[name] for name in SEEDS)):
                pure = (way for way in _SIGNER.ways(chosen, record) if not way.form)
                marked = any(reference.made(way.signing(chosen, sk), sig) for way in pure)
                if marked or _SIGNER.valid_form(chosen, record):
                    return chosen
                foreign = True
    if foreign:
        raise Unsupported("it looks like SPHINCS+, whose signatures are not those of FIPS 205")
    return None


_SPELT = {name: (name, name.replace("_", "")) for name in SEEDS}
_SIGNER: signer.Signer = signer.Signer(
    _draws, _SPELT, reference.made, reference.verifies, _recognise
)


# Key files


def _oids(first: int, family: str) -> dict[str, str]:
    """A family's six sets have their OIDs in a row."""
    names = (f"{family}-{chosen.name[-4:]}" for chosen in SETS[:6])
    return {name: f"{NIST_ALGORITHMS}.3.{arc}" for arc, name in enumerate(names, first)}


_KEYS = KeyFormat(
    "SLH-DSA",
    _oids(26, "SLH-DSA-SHAKE") | _oids(20, "SLH-DSA-SHA2"),
    None,
    reference.public_key,
    {
        oid: f"it is a key of {name}; {signer.NO_PREHASH}"
        for first, family in ((35, "HashSLH-DSA-SHA2"), (41, "HashSLH-DSA-SHAKE"))
        for name, oid in _oids(first, family).items()
    },
)

SUITE = Suite(
    SETS,
    ("SLH-DSA",),
    acvp_step,
    _SIGNER.records,
    known_answers,
    sample,
    bench_runs=_BENCH_RUNS,
    varied=_varied,
    libraries=["slh-dsa"],
    twins=_twins,
    keys=_KEYS,
    timing_exceptions=[
        "when each value of a signature leaves, which follows from the signature itself; signing "
        "is therefore compared by its cycles alone, with no stalls"
    ],
)
