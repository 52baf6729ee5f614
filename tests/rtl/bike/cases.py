"""BIKE jobs that known answers never reach."""

import itertools
import struct
from bisect import bisect_left
from functools import cache
from hashlib import sha3_384, shake_256
from random import Random
from unittest.mock import patch

from pqsilicon.schemes.bike import R_BYTES, SETS, D, R, T, reference, suite
from pqsilicon.schemes.bike.reference import decode, dense, encode
from pqsilicon.vectors.model import flipped, job_of

PADDING = range(R, 8 * R_BYTES)


@cache
def honest(seed=0):
    return suite.random_exchange(Random(seed))


def job(op, values):
    return job_of(SETS[0], op, values)


def _message(wanted):
    """The first whose error's positions, and whose draws before any falls back, are as wanted."""
    for n in itertools.count():
        m = n.to_bytes(32, "little")
        numbers = struct.unpack(f"<{T}I", shake_256(m).digest(4 * T))[::-1]
        draws = [i + (number * (2 * R - i) >> 32) for i, number in enumerate(numbers)]
        if wanted(reference.error_positions(m), draws):
            return m


def _repeats(positions, draws):
    return [drawn for kept, drawn in zip(positions, draws, strict=True) if kept != drawn]


MESSAGES = {
    **{f"an error at {at}": lambda found, _, at=at: at in found for at in (0, R - 1, R, 2 * R - 1)},
    "a repeat in e0": lambda *both: any(at < R for at in _repeats(*both)),
    "a repeat in e1": lambda *both: any(at >= R for at in _repeats(*both)),
    "a repeat of a fallback": lambda found, draws: any(
        draws.count(at) == 1 for at in _repeats(found, draws)
    ),
}


@cache
def with_message(name):
    return suite.exchange(honest(), _message(MESSAGES[name]))


def padded_keys():
    """The last bit of e1 takes the padding's highest bit past x^2r."""
    values = with_message(f"an error at {2 * R - 1}")
    return [values | {"pk": flipped(values["pk"], bit)} for bit in PADDING]


def with_c0(values, added):
    return values | {"ct": encode(decode(values["ct"]) ^ added) + values["ct"][R_BYTES:]}


def other_error(bit):
    """It decodes to the right message, but its error differs from that message's in one bit."""
    values = honest()
    both = dense(reference.error_positions(values["m"])) ^ 1 << bit
    mask = sha3_384(encode(both % (1 << R), both >> R)).digest()
    added = 1 << bit if bit < R else reference.multiply(decode(values["pk"]), [bit - R])
    c1 = bytes(a ^ b for a, b in zip(values["m"], mask, strict=False))
    return values | {"ct": with_c0(values, added)["ct"][:R_BYTES] + c1}


def opens(values, ss):
    """Whether that secret is the message's. If not, it has to be that of implicit rejection."""
    good, bad = (
        reference.shared_secret(m, values["ct"]) for m in (values["m"], values["sk"][-32:])
    )
    assert ss in (good, bad)
    return ss == good


@cache
def edge(seed):
    """Two ciphertexts whose syndromes differ in one bit, of which the decoder just manages the
    first. An honest one is so easy that a wrong threshold or a missing pass would not show."""
    values = honest(seed)
    inverse = reference.inverse(dense(reference.halves_of(values["sk"])[0]))
    noise = Random(seed).sample(range(R), R // 4)

    def noisy(count):
        return with_c0(values, reference.multiply(inverse, noise[:count]))

    def fails(count):
        each = noisy(count)
        return not opens(each, reference.decaps(each["sk"], each["ct"])["ss"])

    count = bisect_left(range(len(noise)), True, key=fails)
    return noisy(count - 1), noisy(count)


def with_ones_at(*places):
    """An exchange under a key whose h0 and h1 both have those ones."""
    random = Random(1)
    h = [[*places, *random.sample(range(600, R - 600), D - len(places))] for _ in range(2)]
    return suite.exchange(reference.keys_of(h, random.randbytes(32)), random.randbytes(32))


@cache
def hinging_on(majority):
    """An exchange that would end otherwise with that level in the second and the third pass. Its
    key has so many neighbouring ones that the decoder fails now and then."""
    keys = with_ones_at(*range(42))
    for n in itertools.count():
        values = suite.exchange(keys, n.to_bytes(32, "little"))
        with patch.object(reference, "_MAJORITY", majority):
            other = reference.decaps(values["sk"], values["ct"])
        if other != reference.decaps(values["sk"], values["ct"]):
            return values


def _listing(h0, h1, entry, position):
    """h1 lacks a one, and its list has `position` as that entry. All else agrees."""
    rest = [*h1[:entry], *h1[entry + 1 :]]
    pk = encode(reference.multiply(reference.inverse(dense(h0)), rest))
    listed = struct.pack(f"<{2 * D}I", *h0, *rest[:entry], position, *rest[entry:])
    return listed + encode(dense(h0), dense(rest)) + pk + bytes(32)


def bad_keys():
    """By name, private keys that one check alone refuses."""
    sk = honest()["sk"]
    keys = {f"bit {bit} of the list": flipped(sk, bit) for bit in (15, 31, 64 * D - 1)}
    for n, part in enumerate(("h0", "h1", "h")):
        for bit in (0, R - 1, PADDING[0], PADDING[-1]):
            keys[f"bit {bit} of {part}"] = flipped(sk, 8 * (8 * D + n * R_BYTES) + bit)
    # A repeat in h1's entry 7 falls back to position T - 1 - D - 7, which this h0 has anyway.
    h0, h1 = reference.halves_of(with_ones_at(T - 1 - D - 7)["sk"])
    keys["a position of r"] = _listing(h0, h1, D - 1, R)
    keys["a position twice"] = _listing(h0, h1, 7, h1[3])
    return keys
