"""BIKE in plain Python, for inputs and expected values only. A polynomial is an integer's bits.

The tests hold it against the published digests and liboqs's C. It follows that C where the
specification is silent, which is on the bits that pad a public key or a ciphertext.
"""

import struct
from collections.abc import Iterable, Sequence
from hashlib import sha3_384, shake_256

from ...model import Job
from . import R_BYTES, D, R, T

Halves = Sequence[Sequence[int]]
"""The positions of the ones in h0 and in h1."""

_ALL = (1 << R) - 1
_MAJORITY, _GRAY = (D + 1) // 2 + 1, 3


def encode(*polys: int) -> bytes:
    return b"".join(poly.to_bytes(R_BYTES, "little") for poly in polys)


def decode(data: bytes) -> int:
    return int.from_bytes(data[:R_BYTES], "little")


def dense(positions: Iterable[int]) -> int:
    return sum(1 << position for position in positions)


def multiply(poly: int, positions: Iterable[int]) -> int:
    """Modulo x^r - 1. Padding stands for x^r and up, and the C drops what reaches x^2r."""
    product = 0
    for position in positions:
        product ^= poly << position
    return (product ^ product >> R) & _ALL


def inverse(poly: int) -> int:
    """Of a polynomial of odd weight, by Euclid's algorithm."""
    other, factor, other_factor = 1 << R | 1, 1, 0
    while poly != 1:
        if poly.bit_length() < other.bit_length():
            poly, other, factor, other_factor = other, poly, other_factor, factor
        shift = poly.bit_length() - other.bit_length()
        poly, factor = poly ^ other << shift, factor ^ other_factor << shift
    return multiply(factor, [0])


def _positions(random: bytes, size: int) -> list[int]:
    """Fisher and Yates's shuffle, from the last entry down. Entry i is a draw from i up to `size`,
    or i itself if that draw is taken."""
    numbers, chosen = struct.unpack(f"<{len(random) // 4}I", random), dict[int, None]()
    for i, number in zip(reversed(range(len(numbers))), numbers, strict=True):
        drawn = i + (number * (size - i) >> 32)
        chosen[i if drawn in chosen else drawn] = None
    return list(reversed(chosen))


def error_positions(m: bytes) -> list[int]:
    return _positions(shake_256(m).digest(4 * T), 2 * R)


def _error(m: bytes) -> list[int]:
    """The specification's H: e0 and e1."""
    both = dense(error_positions(m))
    return [both & _ALL, both >> R]


def _masked(m: bytes, error: Sequence[int]) -> bytes:
    return bytes(a ^ b for a, b in zip(m, sha3_384(encode(*error)).digest(), strict=False))


def shared_secret(m: bytes, ct: bytes) -> bytes:
    return sha3_384(m + ct).digest()[:32]


def threshold(weight: int) -> int:
    return max(52, (1_525_880_000 + 526_500 * weight) // 10**8)


def _counts(syndrome: int, positions: Iterable[int]) -> list[int]:
    """The failed parity checks of each bit. Entry j holds bit j of every count."""
    planes, twice = [0] * 8, syndrome | syndrome << R
    for position in positions:
        carry = twice >> position & _ALL
        for j in range(7):
            planes[j], carry = planes[j] ^ carry, planes[j] & carry
    return planes


def _at_least(planes: Sequence[int], level: int) -> int:
    reached = _ALL
    for j, plane in enumerate(planes):
        reached = reached & plane if level >> j & 1 else reached | plane
    return reached


def find_error(c0: int, h: Halves) -> list[int]:
    """The Black-Gray-Flip decoder."""
    first = multiply(c0, h[0])

    def look(error: Sequence[int]) -> tuple[int, list[list[int]]]:
        syndrome = first ^ multiply(error[0], h[0]) ^ multiply(error[1], h[1])
        return threshold(syndrome.bit_count()), [_counts(syndrome, half) for half in h]

    level, counts = look([0, 0])
    error = black = [_at_least(each, level) for each in counts]
    gray = [_at_least(counts[n], level - _GRAY) ^ black[n] for n in (0, 1)]
    for mask in (black, gray):
        _, counts = look(error)
        error = [error[n] ^ mask[n] & _at_least(counts[n], _MAJORITY) for n in (0, 1)]
    for _ in range(4):
        level, counts = look(error)
        error = [error[n] ^ _at_least(counts[n], level) for n in (0, 1)]
    return error


def keys_of(h: Halves, sigma: bytes) -> dict[str, bytes]:
    pk = encode(multiply(inverse(dense(h[0])), h[1]))
    listed = struct.pack(f"<{2 * D}I", *h[0], *h[1])
    return {"pk": pk, "sk": listed + encode(*map(dense, h)) + pk + sigma}


def halves_of(sk: bytes) -> Halves:
    listed = struct.unpack_from(f"<{2 * D}I", sk)
    return listed[:D], listed[D:]


def keygen(random: bytes) -> dict[str, bytes]:
    """From 64 bytes: the seed of h0 and h1, and sigma."""
    stream = shake_256(random[:32]).digest(8 * D)
    return keys_of(
        [_positions(part, R) for part in (stream[: 4 * D], stream[4 * D :])], random[32:]
    )


def encaps(pk: bytes, m: bytes) -> dict[str, bytes]:
    error, second = _error(m), (at - R for at in error_positions(m) if at >= R)
    ct = encode(error[0] ^ multiply(decode(pk), second)) + _masked(m, error)
    return {"ct": ct, "ss": shared_secret(m, ct)}


def decaps(sk: bytes, ct: bytes) -> dict[str, bytes]:
    """With a key whose parts agree."""
    error = find_error(decode(ct), halves_of(sk))
    m = _masked(ct[R_BYTES:], error)
    return {"ss": shared_secret(m if _error(m) == error else sk[-32:], ct)}


def reference(job: Job) -> dict[str, bytes]:
    """The outputs of an encaps or decaps job."""
    return encaps(**job.inputs) if job.op == "encaps" else decaps(**job.inputs)
