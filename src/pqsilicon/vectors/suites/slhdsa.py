"""Vectors for SLH-DSA. Its ACVP tests and NIST records have the shape of ML-DSA's."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from ... import progress
from ...schemes import Job, ParameterSet, Status
from ...schemes.mldsa import form_name
from ...schemes.slhdsa import SETS
from .. import rsp
from .. import slhdsa_reference as reference
from ..drbg import SEED_BYTES, Drbg
from ..fields import Fields
from ..mldsa_reference import PREHASHES, prehash
from ..model import (
    Answers,
    Case,
    Core,
    Step,
    Unsupported,
    VectorFile,
    flipped,
    job_step,
    outputs,
    verdict_step,
)
from . import RecordFormat, Suite, Twins
from .mldsa import acvp_message, acvp_verification, job_of, step_of, write_record

SEEDS = ("sk_seed", "sk_prf", "pk_seed")

_MOST_CONTEXT = 255
_BENCH_MESSAGE = 32
_BENCH_RUNS = 3  # one signature is millions of cycles, and only verification's count varies
_NO_SHA2 = "the cores have the SHAKE sets of SLH-DSA, and not the SHA-2 sets"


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
        "ctx": random.randbytes(random.choice([0, random.randint(1, _MOST_CONTEXT)])),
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
    """No digest is published, so the library gives the answers. A signature of an `s` set takes a
    minute or two to simulate, and is left to `bench`; the smallest `f` set runs every form."""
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


# NIST's records: hedged signatures with an empty context.


def _draws(chosen: ParameterSet, seed: bytes) -> dict[str, bytes]:
    drbg, n = Drbg(seed), chosen.symbols["n"]
    seeds = drbg.draw(3 * n)
    values = {name: seeds[at * n :][:n] for at, name in enumerate(SEEDS)}
    return {**values, "rnd": drbg.draw(n), "ctx": b""}


def _recognise(comments: str, records: Sequence[Fields]) -> ParameterSet | None:
    """sk starts with the three seeds. SPHINCS+ and the SHA-2 sets have the same sizes, and differ
    in the root or in how R is made."""
    for seed, sk, message, sm in rsp.readable(records, "sk", "msg", "sm"):
        for chosen in SETS:
            draws = _draws(chosen, seed)
            seeds = b"".join(draws[name] for name in SEEDS)
            if len(sm) - len(message) == chosen.sizes["sig"] and sk.startswith(seeds):
                if not sm.startswith(reference.randomizer(draws["sk_prf"], draws["rnd"], message)):
                    raise Unsupported(f"it looks like SPHINCS+, or has SHA-2; {_NO_SHA2}")
                return chosen
    return None


def _record_steps(chosen: ParameterSet, record: Fields, answered: bool) -> tuple[Step, ...]:
    message, sizes = record.hex("msg", record.number("mlen")), chosen.sizes
    values = {**_draws(chosen, record.hex("seed", SEED_BYTES)), "msg": message}

    def sign(core: Core, keys: Mapping[str, bytes]) -> Answers:
        sm = outputs(core, job_of(chosen, "sign", {**values, **keys}))["sig"] + message
        return {"smlen": len(sm), "sm": sm}

    def answer(core: Core) -> Answers:
        keys = outputs(core, job_of(chosen, "keygen", values))
        return {**keys, **sign(core, keys)}

    if not answered:
        return (Step(("keygen", "sign"), answer, None),)
    size = sizes["sig"] or 0
    sm = record.hex("sm", size + len(message))
    values |= {name: record.hex(name, sizes[name]) for name in ("pk", "sk")}
    return (
        step_of(chosen, "keygen", values),
        Step(("sign",), lambda core: sign(core, {}), {"smlen": record.number("smlen"), "sm": sm}),
        step_of(chosen, "verify", {**values, "sig": sm[:size], "msg": sm[size:]}),
    )


SUITE = Suite(
    SETS,
    ("SLH-DSA",),
    acvp_step,
    RecordFormat(_recognise, ("pk", "sk", "smlen", "sm"), _record_steps, write_record),
    known_answers,
    sample,
    bench_runs=_BENCH_RUNS,
    varied=_varied,
    twins=_twins,
    timing_exceptions=[
        "when each value of a signature leaves, which follows from the signature itself; signing "
        "is therefore compared by its cycles alone, with no stalls"
    ],
    left_out={chosen.name.replace("SHAKE", "SHA2"): _NO_SHA2 for chosen in SETS},
)
