"""HQC in plain Python, for expected values only. The published digests hold it to account.

A dense vector is an integer, and a sparse one is the list of its positions.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from hashlib import sha3_256, sha3_512, shake_256
from itertools import count
from operator import xor

from ...model import Job
from . import SETS, code


def _xof(seed: bytes, size: int) -> bytes:
    return shake_256(seed + b"\1").digest(size)


def _number(data: bytes) -> int:
    return int.from_bytes(data, "little")


def _draws(seed: bytes, size: int) -> Iterator[int]:
    for start in count(0, 256 * size):
        data = _xof(seed, start + 256 * size)
        yield from (_number(data[at : at + size]) for at in range(start, len(data), size))


def dense(positions: Iterable[int]) -> int:
    return sum(1 << position for position in positions)


class Hqc:
    def __init__(self, name: str) -> None:
        symbols = next(chosen.symbols for chosen in SETS if chosen.name == name)
        self.n, self.n1, self.n2, self.k = (symbols[key] for key in ("n", "n1", "n2", "k"))
        self.w, self.w_r = symbols["w"], symbols["w_r"]
        self.size = -(-self.n // 8)

    def key_positions(self, draws: Iterator[int]) -> list[int]:
        """From draws of 24 bits, by rejection."""
        found: dict[int, None] = {}
        while len(found) < self.w:
            if (draw := next(draws)) < (1 << 24) // self.n * self.n:
                found[draw % self.n] = None
        return list(found)

    def noise_positions(self, draws: Iterator[int]) -> list[int]:
        """From exactly `w_r` draws of 32 bits."""
        found = [i + (next(draws) * (self.n - i) >> 32) for i in range(self.w_r)]
        for i in reversed(range(self.w_r)):
            if found[i] in found[i + 1 :]:
                found[i] = i
        return found

    def secret(self, seed_dk: bytes) -> tuple[list[int], list[int]]:
        """y and x."""
        draws = _draws(seed_dk, 3)
        return self.key_positions(draws), self.key_positions(draws)

    def times(self, vector: int, positions: Iterable[int]) -> int:
        product = reduce(xor, (vector << position for position in positions))
        return (product ^ product >> self.n) & (1 << self.n) - 1

    def h(self, seed_ek: bytes) -> int:
        return _number(_xof(seed_ek, self.size)) & (1 << self.n) - 1

    def keygen(self, seed: bytes) -> dict[str, bytes]:
        expanded = _xof(seed, 32 + self.k)
        seeds = sha3_512(expanded[:32] + b"\2").digest()
        y, x = self.secret(seeds[:32])
        s = self.times(self.h(seeds[32:]), y) ^ dense(x)
        ek = seeds[32:] + s.to_bytes(self.size, "little")
        return {"ek": ek, "dk": ek + seeds[:32] + expanded[32:] + seed}

    def encaps(self, ek: bytes, m: bytes, salt: bytes) -> dict[str, bytes]:
        seeds = sha3_512(sha3_256(ek + b"\1").digest() + m + salt + b"\0").digest()
        draws, bits = _draws(seeds[32:], 4), self.n1 * self.n2
        r2, e, r1 = (self.noise_positions(draws) for _ in range(3))
        u = self.times(self.h(ek[:32]), r2) ^ dense(r1)
        word = code.inner_encode(code.outer_encode(m, self.n1), self.n2)
        v = (word ^ self.times(_number(ek[32:]), r2) ^ dense(e)) & (1 << bits) - 1
        c = u.to_bytes(self.size, "little") + v.to_bytes(bits // 8, "little") + salt
        return {"c": c, "ss": seeds[:32]}

    def received(self, dk: bytes, c: bytes) -> bytes:
        """The symbols that the Reed-Solomon decoder is given."""
        y, _ = self.secret(dk[32 + self.size :][:32])
        noisy = _number(c[self.size : -16]) ^ self.times(_number(c[: self.size]), y)
        return code.inner_decode(noisy, self.n1, self.n2)

    def decaps(self, dk: bytes, c: bytes) -> dict[str, bytes]:
        ek, sigma = dk[: 32 + self.size], dk[64 + self.size : -32]
        again = self.encaps(ek, code.outer_decode(self.received(dk, c), self.k), c[-16:])
        rejected = sha3_256(sha3_256(ek + b"\1").digest() + sigma + c + b"\3").digest()
        return {"ss": again["ss"] if again["c"] == c else rejected}


def reference(job: Job) -> dict[str, bytes]:
    """The outputs of a keygen, encaps or decaps job."""
    outputs: dict[str, bytes] = getattr(Hqc(job.set), job.op)(**job.inputs)
    return outputs
