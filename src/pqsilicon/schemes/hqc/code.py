"""HQC's code: a shortened Reed-Solomon code, whose symbols are repeated Reed-Muller words."""

from collections.abc import Iterable, Sequence
from functools import cache, reduce
from itertools import accumulate
from operator import xor

_POWERS = list(accumulate(range(254), lambda a, _: a << 1 ^ (a >> 7) * 0x11D, initial=1))
_LOGS = {value: power for power, value in enumerate(_POWERS)}


def _times(a: int, b: int) -> int:
    return a and b and _POWERS[(_LOGS[a] + _LOGS[b]) % 255]


def _over(a: int, b: int) -> int:
    return _times(a, _POWERS[-_LOGS[b]])


def _dot(one: Iterable[int], other: Iterable[int]) -> int:
    return reduce(xor, map(_times, one, other), 0)


def _at(polynomial: Sequence[int], power: int) -> int:
    """Its value at that power of alpha."""
    return _dot(polynomial, (_POWERS[power * i % 255] for i in range(len(polynomial))))


@cache
def _generator(parities: int) -> list[int]:
    found = [1]
    for root in _POWERS[1 : parities + 1]:
        found = [_times(a, root) ^ b for a, b in zip([*found, 0], [0, *found], strict=True)]
    return found


def outer_encode(message: bytes, length: int) -> bytes:
    """The parities, and then the message."""
    parities = length - len(message)
    rest = [0] * parities + list(message)
    for at in reversed(range(len(message))):
        factor = rest[at + parities]
        for i, coefficient in enumerate(_generator(parities)):
            rest[at + i] ^= _times(factor, coefficient)
    return bytes(rest[:parities]) + message


def outer_decode(word: bytes, size: int) -> bytes:
    """By Berlekamp-Massey and Forney. With too many errors, the result means nothing."""
    parities = len(word) - size
    syndromes = [_at(word, i + 1) for i in range(parities)]
    locator = before = [1] + [0] * parities
    errors = 0
    for step in range(parities):
        miss, before = _dot(locator, syndromes[step::-1]), [0, *before[:-1]]
        mended = [a ^ _times(miss, b) for a, b in zip(locator, before, strict=True)]
        if miss and 2 * errors <= step:
            before, errors = [_over(a, miss) for a in locator], step + 1 - errors
        locator = mended
    evaluator = [_dot(locator, syndromes[i::-1]) for i in range(parities)]
    derivative = [a * (i % 2) for i, a in enumerate(locator)][1:]

    def error(at: int) -> int:
        slope = _at(derivative, -at)
        return _over(_at(evaluator, -at), slope) if slope and not _at(locator, -at) else 0

    return bytes(word[at] ^ error(at) for at in range(parities, len(word)))


@cache
def _inner_words(bits: int) -> list[int]:
    rows = [sum(1 << x for x in range(bits) if (x | 128) >> row & 1) for row in range(8)]
    return [reduce(xor, (rows[i] for i in range(8) if s >> i & 1), 0) for s in range(256)]


def inner_encode(symbols: bytes, bits: int) -> int:
    """`bits` for each symbol, the first lowest."""
    return sum(_inner_words(bits)[symbol] << bits * at for at, symbol in enumerate(symbols))


def inner_decode(vector: int, length: int, bits: int) -> bytes:
    """The nearest words. A tie goes to the symbol whose low seven bits are least."""

    def nearest(word: int) -> int:
        leads = [2 * (word ^ each).bit_count() - bits for each in _inner_words(bits)[:128]]
        best = max(leads, key=abs)
        return leads.index(best) + 128 * (best > 0)

    return bytes(nearest(vector >> bits * at & (1 << bits) - 1) for at in range(length))
