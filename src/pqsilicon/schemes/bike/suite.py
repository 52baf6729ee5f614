"""Vectors for BIKE. The core makes no keys, so a record's keys are a part of its question."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from random import Random

from ...errors import InputError
from ...model import ParameterSet
from ...vectors import kem, rsp
from ...vectors.drbg import SEED_BYTES, Drbg
from ...vectors.fields import Fields
from ...vectors.model import Answers, Step, Unsupported, VectorFile, flipped, job_of
from ...vectors.suite import RecordFormat, Suite, Twins
from . import SETS, D, R, reference

# SHA-256 of NIST's record 0, and of all 100 records, as liboqs publishes them.
DIGESTS = (
    "b393f15a2ba851fa55caaa1792b844d7ee7d7b358e7c450973df680c01c4db9a",
    "2b331fa24654efcd91b58df082e91f62835a378bd5fd92af5e0811445abbb8ca",
)
_FIELDS = ("pk", "sk", "ct", "ss")


def exchange(keys: Mapping[str, bytes], m: bytes) -> dict[str, bytes]:
    """Every field of one key exchange."""
    return {**keys, "m": m, **reference.encaps(keys["pk"], m)}


def random_exchange(random: Random) -> dict[str, bytes]:
    return exchange(reference.keygen(random.randbytes(64)), random.randbytes(32))


def weak_exchange(random: Random) -> dict[str, bytes]:
    """With a key whose ones are neighbours, the decoder fails on an honest ciphertext."""
    h = [range(start, start + D) for start in random.sample(range(R - D), 2)]
    return exchange(reference.keys_of(h, random.randbytes(32)), random.randbytes(32))


def _wrong_ciphertexts(good: bytes, random: Random) -> list[bytes]:
    """One with an error too many, one that decodes to another message, and three that are none."""
    bits = (random.randrange(R), 8 * len(good) - 1 - random.randrange(256))
    fills = (random.randbytes(len(good)), bytes(len(good)), b"\xff" * len(good))
    return [*(flipped(good, bit) for bit in bits), *fills]


def _steps(chosen: ParameterSet, values: Mapping[str, bytes]) -> list[Step]:
    return [kem.step(chosen, op, values, {}) for op in chosen.main]


def _sample(chosen: ParameterSet, random: Random) -> list[Step]:
    return _steps(chosen, random_exchange(random))


def _varied(chosen: ParameterSet, random: Random) -> list[Step]:
    """An exchange, and then its ciphertext damaged."""
    values = random_exchange(random)
    damaged = values | {"ct": random.choice(_wrong_ciphertexts(values["ct"], random))}
    damaged |= reference.decaps(damaged["sk"], damaged["ct"])
    return [*_steps(chosen, values), kem.step(chosen, "decaps", damaged, {})]


def _twins(chosen: ParameterSet, random: Random, count: int) -> Iterator[Twins]:
    first, other = random_exchange(random), random_exchange(random)
    messages = [first | {"m": random.randbytes(32)} for _ in range(count)]
    yield Twins("m and keys", [job_of(chosen, "encaps", each) for each in (other, *messages)])

    wrong = [first | {"ct": c} for c in _wrong_ciphertexts(first["ct"], random)]
    opened = [first, weak_exchange(random), wrong[0], other, *wrong[1:]]
    opened += (random_exchange(random) for _ in range(count - len(opened)))
    jobs = [job_of(chosen, "decaps", each) for each in opened[:count]]
    yield Twins("keys, good and bad ciphertexts, and a decoding failure", jobs)


def _acvp_step(chosen: ParameterSet, given: Fields, expected: Fields | None) -> Step:
    raise Unsupported(f"ACVP has no tests of {chosen.name}")


def _drawn(seed: bytes) -> tuple[bytes, bytes]:
    """The randomness of key generation, and m."""
    drbg = Drbg(seed)
    return drbg.draw(64), drbg.draw(32)


def _recognise(comments: str, records: Sequence[Fields]) -> ParameterSet | None:
    """NIST's files name no level, and other versions have keys of this size, so the keys decide."""
    (chosen,), foreign = SETS, False
    for record in records:
        with suppress(InputError):
            pk = record.hex("pk", chosen.sizes["pk"])
            made = reference.keygen(_drawn(record.hex("seed", SEED_BYTES))[0])
            if made["pk"] == pk or made["sk"] == record.hex("sk"):
                return chosen
            foreign = True
    if foreign:
        raise Unsupported(
            "its keys do not follow from its seeds; it may be of another BIKE version"
        )
    return None


def _record_steps(chosen: ParameterSet, record: Fields, answered: bool) -> tuple[Step, ...]:
    if not answered:
        raise Unsupported("answering it takes BIKE's key generation, which the core lacks")
    values = {name: record.hex(name, chosen.sizes[name]) for name in _FIELDS}
    values["m"] = _drawn(record.hex("seed", SEED_BYTES))[1]
    return tuple(_steps(chosen, values))


_RECORDS = RecordFormat(_recognise, ("ct", "ss"), _record_steps, ("seed",))


def _known_answers(chosen: ParameterSet, limit: int | None) -> VectorFile:
    """NIST's records. The digest covers the reference's keys, and the core's answers."""

    def record(drbg: Drbg, count: int) -> Answers:
        seed = drbg.draw(SEED_BYTES)
        random, m = _drawn(seed)
        values = exchange(reference.keygen(random), m)
        return {"seed": seed} | {name: values[name] for name in _FIELDS}

    return rsp.nist_records(chosen, _RECORDS, record, DIGESTS, limit)


SUITE = Suite(SETS, (), _acvp_step, _RECORDS, _known_answers, _sample, varied=_varied, twins=_twins)
