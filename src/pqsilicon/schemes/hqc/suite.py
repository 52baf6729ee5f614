"""Vectors for HQC. Its records are laid out like NIST's, but SHAKE256 is their generator."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import shake_256
from io import BytesIO
from itertools import product
from random import Random

from ...errors import InputError
from ...model import ParameterSet
from ...vectors import kem, rsp
from ...vectors.drbg import SEED_BYTES, Drbg
from ...vectors.fields import Fields
from ...vectors.model import Answers, Core, Step, Unsupported, VectorFile, flipped, job_of, outputs
from ...vectors.suite import RecordFormat, Suite, Twins
from . import SETS
from .errors import with_errors
from .reference import reference

# SHA-256 of record 0 and of all 100 records, as liboqs publishes them.
DIGESTS = {
    "HQC-1": (
        "0f1f4fd014b32492ec6490d2ad9e9f75ccc0c2b27d72f34918c7f73f9698c2e4",
        "b3389b12e932373de55a14223acf2c7e67dddcf4df46a133bd3724fe0460b4d1",
    ),
    "HQC-3": (
        "b88d4cfe517446854b5d3c85e6602518a526c5eb95571348ce4ab5915faa05b6",
        "afe6382bfec5426317ca6c986731433fafb95bc08cc6d0b273c3736fcd8b3205",
    ),
    "HQC-5": (
        "87bf16803c53f3add0004097b8aa924053d9cd2c5fffc443fe3742ee3254428b",
        "8eda7cc337fb4c279f0c1199ececb142406735449faed24a9047b38956de7805",
    ),
}
_NAMES = {"ek": "pk", "dk": "sk", "c": "ct", "ss": "ss"}
_RANDOM = ("seed", "m", "salt")


def _generated(seed: bytes, size: int) -> bytes:
    return shake_256(seed + b"\0").digest(size)


def _drawn(chosen: ParameterSet, seed: bytes) -> dict[str, bytes]:
    stream = BytesIO(_generated(seed, 80))
    return {name: stream.read(chosen.sizes[name]) for name in _RANDOM}


def _recognise(comments: str, records: Sequence[Fields]) -> ParameterSet | None:
    """Other revisions have keys of these sizes, so the reference has to give one of a pair."""
    foreign = False
    for record, chosen in product(records, SETS):
        with suppress(InputError):
            keys = {field: record.hex(_NAMES[field], chosen.sizes[field]) for field in ("ek", "dk")}
            drawn = _drawn(chosen, record.hex("seed", SEED_BYTES))
            if keys.items() & reference(job_of(chosen, "keygen", drawn)).items():
                return chosen
            # Chance damage does not leave the private key with its copy of the public one.
            foreign |= keys["dk"].startswith(keys["ek"])
    if foreign:
        raise Unsupported(
            "its keys do not follow from its seeds; it may be of another revision of HQC"
        )
    return None


def _steps(chosen: ParameterSet, record: Fields, answered: bool) -> tuple[Step, ...]:
    drawn = _drawn(chosen, record.hex("seed", SEED_BYTES))
    if answered:
        values = {field: record.hex(name, chosen.sizes[field]) for field, name in _NAMES.items()}
        return tuple(kem.step(chosen, op, values | drawn, _NAMES) for op in chosen.main)

    def answer(core: Core) -> Answers:
        values = kem.exchange(chosen, drawn, lambda job: outputs(core, job))
        return {name: values[field] for field, name in _NAMES.items()}

    return (Step(("keygen", "encaps"), answer, None),)


def _known_answers(chosen: ParameterSet, limit: int | None) -> VectorFile:
    def record(unused: Drbg, count: int) -> Answers:
        seed = _generated(bytes(range(SEED_BYTES)), SEED_BYTES * (count + 1))[-SEED_BYTES:]
        values = kem.exchange(chosen, _drawn(chosen, seed), reference)
        return {"seed": seed} | {name: values[field] for field, name in _NAMES.items()}

    return rsp.nist_records(chosen, _RECORDS, record, DIGESTS[chosen.name], limit)


def _acvp_step(chosen: ParameterSet, given: Fields, expected: Fields | None) -> Step:
    raise Unsupported(f"ACVP has no tests of {chosen.name}")


def _exchange(chosen: ParameterSet, random: Random) -> dict[str, bytes]:
    return kem.exchange(chosen, _drawn(chosen, random.randbytes(SEED_BYTES)), reference)


def _damaged(values: Mapping[str, bytes], random: Random) -> list[dict[str, bytes]]:
    good = values["c"]
    wrong = flipped(good, random.randrange(8 * len(good))), random.randbytes(len(good))
    return [{**values, "c": c} for c in wrong]


def _sample(chosen: ParameterSet, random: Random) -> list[Step]:
    values = _exchange(chosen, random)
    return [kem.step(chosen, op, values, {}) for op in chosen.main]


def _most_errors(chosen: ParameterSet) -> int:
    return (chosen.symbols["n1"] - chosen.symbols["k"]) // 2


def _varied(chosen: ParameterSet, random: Random) -> list[Step]:
    """An exchange, its ciphertext damaged, and one that gives the decoder work."""
    values = _exchange(chosen, random)
    noisy = with_errors(chosen, values, random.randint(1, _most_errors(chosen) + 1), random)
    return [
        *(kem.step(chosen, op, values, {}) for op in chosen.main),
        *(
            kem.step(chosen, "decaps", each | reference(job_of(chosen, "decaps", each)), {})
            for each in (random.choice(_damaged(values, random)), noisy)
        ),
    ]


def _twins(chosen: ParameterSet, random: Random, count: int) -> Iterator[Twins]:
    """No input shows in the timing, so the public ones vary too."""
    exchanges = [_exchange(chosen, random) for _ in range(count)]
    first, most = exchanges[0], _most_errors(chosen)

    def group(op: str, varying: str, cases: Sequence[Mapping[str, bytes]]) -> Twins:
        jobs = [job_of(chosen, op, values) for values in cases]
        return Twins(varying, jobs, (job_of(chosen, "keygen", first),))

    yield group("keygen", "seed", exchanges)
    yield group("encaps", "ek, m and salt", [*exchanges, first | {"m": bytes(len(first["m"]))}])
    bad = [each for values in exchanges[::3] for each in _damaged(values, random)]
    zero = first | {"c": bytes(len(first["c"]))}
    yield group("decaps", "keys, and good and bad ciphertexts", [*exchanges, *bad, zero])
    noisy = [with_errors(chosen, first, errors, random) for errors in (1, most, most + 1)]
    yield group("decaps", f"1, {most} and {most + 1} errors to decode", [first, *noisy])


_RECORDS = RecordFormat(_recognise, tuple(_NAMES.values()), _steps, ("seed",))
SUITE = Suite(SETS, (), _acvp_step, _RECORDS, _known_answers, _sample, varied=_varied, twins=_twins)
