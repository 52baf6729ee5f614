"""What all KEMs share: one key exchange as steps, and NIST's records of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ..schemes import Job, ParameterSet
from . import rsp
from .drbg import SEED_BYTES, Drbg
from .fields import Fields
from .model import Answers, Core, Step, VectorFile, job_step, outputs
from .suites import RecordFormat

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


def _named(values: Mapping[str, bytes]) -> dict[str, bytes]:
    return {name: values[field] for field, name in _RECORD_NAMES.items()}


def _written(record: Fields, answers: Answers) -> Answers:
    question = {"count": record.number("count"), "seed": record.hex("seed")}
    return question | {name: answers.get(name) for name in _RECORD_NAMES.values()}
