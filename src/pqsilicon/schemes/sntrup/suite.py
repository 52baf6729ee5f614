"""Vectors for sntrup761. It has NIST's records, and no ACVP sets.

A design compiled from C declares this set for itself, with one field `random` for all that its
operation draws. `_job` serves that too, so both kinds of design run the same cases.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from random import Random

from ...model import Job, ParameterSet
from ...vectors import own, rsp
from ...vectors.drbg import SEED_BYTES, Drbg
from ...vectors.fields import Fields
from ...vectors.model import Answers, Core, Step, Unsupported, VectorFile, flipped, job_of, outputs
from ...vectors.suite import RecordFormat, Suite, Twins
from . import SET, SETS
from .reference import DRAWN, reference

Values = Mapping[str, bytes]

# SHA-256 of record 0 and of 100 records, as PQClean and liboqs publish them.
DIGESTS = (
    "afc42c3a5b10f4ef69654250097ebda9b9564570f4086744b24a6daf2bd1f89a",
    "36e1e53d4e6e295e8fb804449958ad9a3719aa350e91933c65791b9117382d57",
)
_SIZES = {name: size or 0 for name, size in SET.sizes.items()}
_RANDOM = (*DRAWN["keygen"], *DRAWN["encaps"])
_ANSWERS = ("pk", "sk", "ct", "ss")


def _job(chosen: ParameterSet, op: str, values: Values) -> Job:
    if "random" in chosen.operations[op].inputs:
        drawn = b"".join(values[name] for name in DRAWN[op])
        values = {**values, "random": drawn.ljust(chosen.sizes["random"] or 0, b"\0")}
    return job_of(chosen, op, values)


def _step(
    chosen: ParameterSet, op: str, values: Values, drawn: Callable[[], Values] = dict
) -> Step:
    """`drawn` gives the random fields that `values` lacks, and only once they are needed."""

    def run(core: Core) -> Answers:
        return outputs(core, _job(chosen, op, {**values, **(drawn() if DRAWN[op] else {})}))

    return Step((op,), run, {name: values[name] for name in SET.operations[op].outputs})


def _exchange(chosen: ParameterSet, drawn: Values, run: Callable[[Job], Values]) -> Values:
    values = dict(drawn)
    for op in ("keygen", "encaps"):
        values |= run(_job(chosen, op, values))
    return values


def random_exchange(random: Random) -> Values:
    """Every field. One g in a billion has no inverse, and is drawn again."""
    while True:
        values = {name: random.randbytes(_SIZES[name]) for name in _RANDOM}
        if keys := reference(job_of(SET, "keygen", values)):
            return values | keys | reference(job_of(SET, "encaps", values | keys))


def _draws(seed: bytes, by_words: bool) -> Values:
    """The submission's code draws a polynomial's words one by one, and PQClean's all at once."""
    drbg, drawn = Drbg(seed), {}
    for name in _RANDOM:
        size = 4 if by_words and name != "rho" else _SIZES[name]
        drawn[name] = b"".join(drbg.draw(size) for _ in range(_SIZES[name] // size))
    return drawn


def _steps(chosen: ParameterSet, record: Fields, answered: bool) -> tuple[Step, ...]:
    if "op" in record:  # the examples of a compiled design
        return own.RECORDS.steps(chosen, record, answered)
    seed = record.hex("seed", SEED_BYTES)
    if not answered:

        def answer(core: Core) -> Answers:
            made = _exchange(chosen, _draws(seed, True), lambda job: outputs(core, job))
            return {name: made[name] for name in _ANSWERS}

        return (Step(("keygen", "encaps"), answer, None),)
    values = {name: record.hex(name, _SIZES[name]) for name in _ANSWERS}

    @cache
    def drawn() -> Values:
        at_once = _draws(seed, False)
        return at_once if at_once["rho"] in values["sk"] else _draws(seed, True)

    return tuple(_step(chosen, op, values, drawn) for op in SET.main)


def _recognise(comments: str, records: Sequence[Fields]) -> ParameterSet | None:
    """No other scheme has keys of these sizes."""

    def fits(record: Fields, name: str) -> bool:
        return len(str(record.values.get(name, ""))) == 2 * _SIZES[name]

    return SET if any(fits(record, "pk") and fits(record, "sk") for record in records) else None


_RECORDS = RecordFormat(_recognise, _ANSWERS, _steps, ("seed", "op"))


def _known_answers(chosen: ParameterSet, limit: int | None) -> VectorFile:
    def record(drbg: Drbg, count: int) -> Answers:
        seed = drbg.draw(SEED_BYTES)
        values = _exchange(SET, _draws(seed, False), reference)
        return {"seed": seed} | {name: values[name] for name in _ANSWERS}

    return rsp.nist_records(chosen, _RECORDS, record, DIGESTS, limit)


def _acvp_step(chosen: ParameterSet, given: Fields, expected: Fields | None) -> Step:
    raise Unsupported(f"ACVP has no tests of {chosen.name}")


def _sample(chosen: ParameterSet, random: Random) -> list[Step]:
    values = random_exchange(random)
    return [_step(chosen, op, values) for op in SET.main]


def _damaged(values: Values, name: str, random: Random) -> Values:
    good = values[name]
    wrong = flipped(good, random.randrange(8 * len(good))), random.randbytes(len(good))
    return {**values, name: random.choice(wrong)}


def _varied(chosen: ParameterSet, random: Random) -> list[Step]:
    """An exchange, and then jobs with its public key, private key or ciphertext damaged."""
    values = random_exchange(random)
    steps = [_step(chosen, op, values) for op in SET.main]
    for op, name in (("encaps", "pk"), ("decaps", "sk"), ("decaps", "ct")):
        damaged = _damaged(values, name, random)
        steps.append(_step(chosen, op, {**damaged, **reference(job_of(SET, op, damaged))}))
    return steps


def _twins(chosen: ParameterSet, random: Random, count: int) -> Iterator[Twins]:
    """Words that are all equal give the sort nothing to do, and an f of the lowest degree."""
    first, *others = (random_exchange(random) for _ in range(count))
    plain = {**first, **{name: bytes(_SIZES[name]) for name in _RANDOM}}
    wrong = [_damaged(first, name, random) for name in ("ct", "sk") for _ in range(count // 3 + 1)]
    for op, varying, more in (
        ("keygen", "g, f and rho", [plain]),
        ("encaps", "r and the key", [plain]),
        ("decaps", "keys, and good and bad ciphertexts", wrong),
    ):
        yield Twins(varying, [_job(chosen, op, values) for values in (first, *more, *others)])


SUITE = Suite(
    SETS,
    (),
    _acvp_step,
    _RECORDS,
    _known_answers,
    _sample,
    varied=_varied,
    twins=_twins,
    timing_exceptions=["a key generation whose g has no inverse ends early, with GAVE_UP"],
)
