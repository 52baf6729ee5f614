"""The known-answer files of NIST's PQCgenKAT programs, for a scheme that a manifest declares.

A record holds a seed in place of each operation's randomness. What the generator makes of it
depends on how the C splits its draws, which the manifest therefore states.
"""

import hashlib
import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from io import BytesIO

from ..model import Job, ParameterSet, Status
from . import rsp
from .drbg import SEED_BYTES, Drbg
from .fields import Fields
from .model import Step, Unsupported, VectorFile, job_step, verdict_step
from .suite import RecordFormat

Draw = Callable[[int], bytes]

ANY_SEED = "any"
LENGTH_BYTES = 4
"""Of the field `smlen`."""
_FIXED = ("pk", "sk", "ct", "ss")
_ORDERS = (("keygen", "encaps", "decaps"), ("keygen", "sign", "verify"))


def _shake_stream(seed: bytes) -> Draw:
    """What HQC's known answers have in place of NIST's DRBG."""
    shake, drawn = hashlib.shake_256(seed + b"\x01"), 0

    def draw(size: int) -> bytes:
        nonlocal drawn
        drawn += size
        return shake.digest(drawn)[drawn - size :]

    return draw


GENERATORS: Mapping[str, Callable[[bytes], Draw]] = {
    "drbg": lambda seed: Drbg(seed).draw,
    "shake256": _shake_stream,
}


def questions(generator: str, signs: bool) -> Iterator[dict[str, bytes]]:
    """The seed, and the message, that each of NIST's records starts from."""
    draw = GENERATORS[generator](bytes(range(SEED_BYTES)))
    for count in itertools.count(1):
        seed = draw(SEED_BYTES)
        yield {"seed": seed, "msg": draw(33 * count), "ctx": b""} if signs else {"seed": seed}


def seed_key(seed: bytes) -> str:
    return seed[:8].hex().upper()


def written_draws(sizes: Iterable[int]) -> str:
    """Such as `32 4*761`, for one draw of 32 bytes and then 761 of 4."""
    runs = ((size, len(list(same))) for size, same in itertools.groupby(sizes))
    return " ".join(f"{size}*{times}" if times > 1 else str(size) for size, times in runs)


def _drawn(draw: Draw, draws: str) -> Iterator[bytes]:
    for word in draws.split():
        size, _, times = word.partition("*")
        yield from (draw(int(size)) for _ in range(int(times or 1)))


def values(record: Fields, sizes: Mapping[str, int | None]) -> dict[str, bytes]:
    """The record's seed, and those of its fields that `sizes` has. A signature is cut from `sm`."""
    found = {name: record.hex(name, sizes[name]) for name in _FIXED if name in sizes}
    found["seed"] = record.hex("seed", SEED_BYTES)
    if "msg" in sizes:
        # NIST's program writes 00 for an empty message.
        length = record.number("mlen") if "mlen" in record else None
        message = found["msg"] = b"" if length == 0 else record.hex("msg", length)
        found["ctx"] = record.hex("ctx") if "ctx" in record else b""
        name = record.name("sm", "sig", "signature")
        stated = record.number("smlen") if name == "sm" and "smlen" in record else None
        if not (size := sizes.get("sig")):
            found["sm"] = record.hex("sm", stated)
        elif name != "sm":
            found["sig"] = record.hex(name, size)
        else:
            record.hex("sm", stated)
            if (signature := signature_in(record.hex("sm", size + len(message)), message)) is None:
                raise record.error("sm", "neither starts nor ends with msg")
            found["sig"] = signature
    return found


def signature_in(sm: bytes, message: bytes) -> bytes | None:
    """If the signed message is the signature and the message, in either order."""
    if sm.endswith(message):
        return sm.removesuffix(message)
    return sm.removeprefix(message) if sm.startswith(message) else None


def as_sent(found: Mapping[str, bytes], outputs: Collection[str], room: int) -> dict[str, bytes]:
    """An operation's outputs. `sm` is padded to `room` bytes more than the message, since a job's
    lengths are known before it runs."""
    if "sm" not in outputs:
        return {name: found[name] for name in outputs}
    length = len(found["sm"]).to_bytes(LENGTH_BYTES, "little")
    return {"smlen": length, "sm": found["sm"].ljust(room + len(found["msg"]), b"\0")}


def is_shaped(file: rsp.Records) -> bool:
    first = file.records[0]
    return "seed" in first and "pk" in first and "op" not in first


def cases(file: rsp.Records, sets: Sequence[ParameterSet]) -> VectorFile:
    """As those of the first set whose public key has the file's size."""
    size = len(file.records[0].hex("pk"))
    for chosen in sets:
        if chosen.sizes.get("pk") == size:
            return rsp.cases(file, chosen, _RECORDS)
    other = f"its pk has {size} bytes, and that of {sets[0].name} has {sets[0].sizes.get('pk')}"
    return rsp.skipped(file, other if size else "it has no answers to check")


def _steps(chosen: ParameterSet, record: Fields, answered: bool) -> tuple[Step, ...]:
    found, steps = values(record, chosen.sizes), []
    for op in (op for op in _ORDERS["msg" in found] if op in chosen.operations):
        operation = chosen.operations[op]
        random = [name for name in operation.inputs if name not in found]
        inputs = {name: found[name] for name in operation.inputs if name in found}
        inputs |= _randomness(chosen, op, found, random) if random else {}
        if unknown := set(operation.outputs) - {*found, "smlen"}:
            raise Unsupported(f"NIST's records have no {min(unknown)}")
        expected = as_sent(found, operation.outputs, chosen.symbols.get("sm_bytes", 0))
        job = Job(chosen.name, op, inputs, {name: len(value) for name, value in expected.items()})
        if expected:
            steps.append(job_step(job, {name: name for name in expected}, expected))
        else:
            steps.append(verdict_step(job, "accept", {Status.REJECT}, True))
    return tuple(steps)


def _randomness(
    chosen: ParameterSet, op: str, found: Mapping[str, bytes], names: Sequence[str]
) -> dict[str, bytes]:
    """The operation's draws, after those of the operations before it, padded with zeros."""
    assert chosen.nist
    draws = chosen.nist.draws.get(seed_key(found["seed"]), chosen.nist.draws.get(ANY_SEED))
    if draws is None:
        raise Unsupported(
            f"the manifest does not say how {op} draws randomness from this seed; "
            "hls --api nist --kat FILE finds that out"
        )
    draw, order = GENERATORS[chosen.nist.generator](found["seed"]), _ORDERS["msg" in found]
    for each in order[: order.index(op) + 1]:
        drawn = BytesIO(b"".join(_drawn(draw, draws.get(each, ""))))
    sizes = {name: chosen.sizes[name] or 0 for name in names}
    return {name: drawn.read(size).ljust(size, b"\0") for name, size in sizes.items()}


_RECORDS = RecordFormat(lambda comments, records: None, (), _steps)
