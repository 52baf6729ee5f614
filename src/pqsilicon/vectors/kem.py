"""What all KEMs share: one key exchange as steps, and NIST's records of it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from ..schemes import Job, ParameterSet
from . import rsp
from .drbg import SEED_BYTES, Drbg
from .fields import Fields
from .model import Answers, Core, Step, VectorFile, flipped, job_step, outputs
from .suites import RecordFormat, Twins

_RECORD_NAMES = {"ek": "pk", "dk": "sk", "c": "ct", "ss": "ss"}


def job_of(chosen: ParameterSet, op: str, values: Mapping[str, bytes]) -> Job:
    return Job(chosen.name, op, {name: values[name] for name in chosen.operations[op].inputs})


def step(
    chosen: ParameterSet, op: str, values: Mapping[str, bytes], names: Mapping[str, str]
) -> Step:
    """`op` on the fields of an exchange. `names` has the file's name for a field, if another."""
    fields = {names.get(field, field): field for field in chosen.operations[op].outputs}
    expected = {name: values[field] for name, field in fields.items()}
    return job_step(job_of(chosen, op, values), fields, expected)


def exchange(
    chosen: ParameterSet, drawn: Mapping[str, bytes], run: Callable[[Job], Mapping[str, bytes]]
) -> dict[str, bytes]:
    """Every field of one key exchange, from its random inputs."""
    values = dict(drawn)
    for op in ("keygen", "encaps"):
        values |= run(job_of(chosen, op, values))
    return values


@dataclass(frozen=True)
class Kem:
    reference: Callable[[Job], Mapping[str, bytes]]
    draws: Callable[[ParameterSet, bytes], Mapping[str, bytes]]
    """The random inputs of key generation and encapsulation, from a record's seed."""
    recognise: Callable[[str, Sequence[Fields]], ParameterSet | None]
    digests: Mapping[str, tuple[str, str]]
    """For each set, the published SHA-256 of NIST's record 0, and of all 100 records."""
    matrix_seed: str
    """The input of key generation that the public matrix comes from."""

    @property
    def records(self) -> RecordFormat:
        return RecordFormat(self.recognise, tuple(_RECORD_NAMES.values()), self._steps, _written)

    def _steps(self, chosen: ParameterSet, record: Fields, answered: bool) -> tuple[Step, ...]:
        drawn = self.draws(chosen, record.hex("seed", SEED_BYTES))
        if answered:
            values = {f: record.hex(name, chosen.sizes[f]) for f, name in _RECORD_NAMES.items()}
            return tuple(step(chosen, op, {**values, **drawn}, _RECORD_NAMES) for op in chosen.main)

        def answer(core: Core) -> Answers:
            return _named(exchange(chosen, drawn, lambda job: outputs(core, job)))

        return (Step(("keygen", "encaps"), answer, None),)

    def known_answers(self, chosen: ParameterSet, limit: int | None) -> VectorFile:
        """NIST's records. The reference's values only locate a fault: the digest decides."""

        def record(drbg: Drbg, count: int) -> Answers:
            seed = drbg.draw(SEED_BYTES)
            values = exchange(chosen, self.draws(chosen, seed), self.reference)
            return {"seed": seed} | _named(values)

        return rsp.nist_records(chosen, self.records, record, self.digests[chosen.name], limit)

    def random_exchange(
        self, chosen: ParameterSet, random: Random, **given: bytes
    ) -> dict[str, bytes]:
        names = (*chosen.operations["keygen"].inputs, "m")
        drawn = {name: random.randbytes(32) for name in names}
        return exchange(chosen, drawn | given, self.reference)

    def varied(self, chosen: ParameterSet, random: Random) -> list[Step]:
        """An exchange, and then its ciphertext damaged."""
        values = self.random_exchange(chosen, random)
        damaged = values | {"c": random.choice(_wrong_ciphertexts(values["c"], random))}
        damaged |= self.reference(job_of(chosen, "decaps", damaged))
        opening = [op for op in chosen.operations if op.startswith("decaps")]
        steps = [
            step(chosen, op, values, {}) for op in ("keygen", "encaps", random.choice(opening))
        ]
        return [*steps, step(chosen, random.choice(opening), damaged, {})]

    def twins(self, chosen: ParameterSet, random: Random, count: int) -> Iterator[Twins]:
        first = self.random_exchange(chosen, random)
        making, seed = (job_of(chosen, "keygen", first),), self.matrix_seed
        same_matrix = [
            self.random_exchange(chosen, random, **{seed: first[seed]}) for _ in range(count)
        ]
        secrets = [name for name in chosen.operations["keygen"].inputs if name != seed]

        def group(op: str, varying: str, changes: Sequence[Mapping[str, bytes]]) -> Twins:
            jobs = [job_of(chosen, op, {**first, **change}) for change in ({}, *changes)]
            return Twins(varying, jobs, making)

        yield group("keygen", " and ".join(secrets), same_matrix)
        messages = [{"m": bytes(32)}, *({"m": other["m"]} for other in same_matrix)]
        yield group("encaps", "m", messages)

        # dk is the secret vector, then ek and its hash, then z.
        size, dk = len(first["dk"]) - len(first["ek"]) - 64, first["dk"]
        ciphertexts, keys = [], []
        for _ in range(-(-count // 3)):
            fresh = job_of(chosen, "encaps", {**first, "m": random.randbytes(32)})
            good = self.reference(fresh)["c"]
            ciphertexts += [{"c": c} for c in (good, *_wrong_ciphertexts(good, random))]
            other = self.random_exchange(chosen, random)["dk"]
            keys.append({"dk": other[:size] + dk[size:-32] + other[-32:]})
        yield group("decaps", "keys, and good and bad ciphertexts", [*ciphertexts, *keys])
        if "decaps:seed" in chosen.operations:
            yield group("decaps:seed", "good and bad ciphertexts", ciphertexts)


def _wrong_ciphertexts(good: bytes, random: Random) -> list[bytes]:
    return [flipped(good, random.randrange(8 * len(good))), random.randbytes(len(good))]


def _named(values: Mapping[str, bytes]) -> dict[str, bytes]:
    return {name: values[field] for field, name in _RECORD_NAMES.items()}


def _written(record: Fields, answers: Answers) -> Answers:
    question = {"count": record.number("count"), "seed": record.hex("seed")}
    return question | {name: answers.get(name) for name in _RECORD_NAMES.values()}
