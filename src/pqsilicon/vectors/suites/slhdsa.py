"""Vectors for SLH-DSA. Its ACVP tests and NIST records have the shape of ML-DSA's."""

from collections.abc import Mapping, Sequence
from random import Random

from ... import progress
from ...errors import InputError
from ...schemes import Job, ParameterSet, Status
from ...schemes.mldsa import form_name
from ...schemes.slhdsa import SETS
from .. import slhdsa_reference as reference
from ..drbg import SEED_BYTES, Drbg
from ..fields import Fields
from ..mldsa_reference import prehash
from ..model import (
    Answers,
    Case,
    Core,
    Step,
    Unsupported,
    VectorFile,
    job_step,
    outputs,
    verdict_step,
)
from . import RecordFormat, Suite
from .mldsa import acvp_message, acvp_verification, job_of, step_of, write_record

SEEDS = ("sk_seed", "sk_prf", "pk_seed")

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


def known_answers(chosen: ParameterSet, limit: int | None) -> VectorFile:
    """No digest is published, so the library gives the answers. A signature of an `s` set takes a
    minute or two to simulate, and is left to `bench`; the smallest `f` set runs every form."""
    random, fast = Random(chosen.name), chosen.name.endswith("f")
    forms = [op for op in chosen.operations if op.startswith("sign")]
    forms = forms[: None if fast and chosen.symbols["n"] == 16 else 1][:limit]
    name, cases = f"built-in {chosen.name}", []
    with progress.step(f"Preparing the answers of {chosen.name}", len(forms)) as advance:
        for op in forms:
            given = {**random_inputs(chosen, random), "ctx": random.randbytes(random.randrange(20))}
            if op.endswith("prehash"):
                given["msg"] = prehash("SHAKE-256", given["msg"])
            values = signed(chosen, op, **given)
            damaged = bytearray(values["sig"])
            damaged[random.randrange(len(damaged))] ^= 1 << random.randrange(8)
            refused = job_of(chosen, verification_of(op), {**values, "sig": bytes(damaged)})
            steps = (
                *(step_of(chosen, each, values) for each in ("keygen", op)[: 1 + fast]),
                step_of(chosen, refused.op, values),
                verdict_step(refused, "accepted", [Status.REJECT], reference.verifies(refused)),
            )
            cases.append(Case(op, "", chosen.name, steps))
            advance()
    return VectorFile(name, cases)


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
    for record in records:
        try:
            seed, sk = record.hex("seed", SEED_BYTES), record.hex("sk")
            message, sm = record.hex("msg"), record.hex("sm")
        except InputError:
            continue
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
    left_out={chosen.name.replace("SHAKE", "SHA2"): _NO_SHA2 for chosen in SETS},
)
