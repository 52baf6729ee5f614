"""Signatures that only one check can refuse, beside their twins that it must let through."""

import itertools
from dataclasses import replace
from pathlib import Path

import pytest

from pqsilicon.model import Status
from pqsilicon.schemes import known_sets
from pqsilicon.schemes.falcon import Q, reference
from pqsilicon.tools import verilator
from pqsilicon.vectors.model import flipped
from rtl.benches import clocked, with_blocks
from rtl.falcon.cases import (
    DESIGN,
    SETS,
    SMALL,
    Forgery,
    candidates,
    case_of,
    compressed,
    honest,
    public_key,
    small,
    with_norm,
)

ACCEPT, REJECT = Status.ACCEPT, Status.REJECT


def plain(random, name, places=None, width=140):
    """A short signature, with the coefficients of s2 that `places` gives."""

    def draw():
        s2 = dict(enumerate(small(random, name, width))) | (places or {})
        return small(random, name), list(s2.values())

    return Forgery.of(random, name, draw)


def at_the_bound(random, name, first=None, width=40):
    bound = known_sets()[name].symbols["bound"]
    for norm, status in ((bound, ACCEPT), (bound + 1, REJECT)):

        def draw(norm=norm):
            s1 = dict(enumerate(small(random, name))) | (first or {})
            return with_norm(random, list(s1.values()), small(random, name, width), norm)

        yield from Forgery.of(random, name, draw).cases(status)


def norm_bound(random, name):
    """Every coefficient counts, so one that was left out would let the second through."""
    for width in (1, 40, 400):
        yield from at_the_bound(random, name, width=width)


def centring(random, name):
    """Falcon-1024's bound has room for one coefficient of s1 at either end of its range."""
    if name != SMALL:
        for lane, value in itertools.product(range(8), (-6144, 6144, -6143, 6143)):
            yield from at_the_bound(random, name, {8 * random.randrange(128) + lane: value})


def huge_norms(random, name):
    """A sum that wrapped around at any power of two would find one of these short."""
    n = known_sets()[name].symbols["n"]
    for bits in range(27, 36):
        if (large := (1 << bits) // 6144**2) < n - 12:

            def draw(bits=bits, large=large):
                s1 = [random.choice([-6144, 6144]) * (at < large) for at in range(n)]
                return with_norm(random, s1, small(random, name, 1), (1 << bits) + 2000)

            yield from Forgery.of(random, name, draw).cases(REJECT)

    def largest():
        return ([random.choice([-x, x]) for _ in range(n)] for x in (6144, 2047))

    yield from Forgery.of(random, name, largest).cases(REJECT)


def spots(random, name):
    n = known_sets()[name].symbols["n"]
    return (0, 1, n - 2, n - 1, *random.sample(range(n), 8))


def minus_zero(random, name):
    for at in spots(random, name):
        forgery = plain(random, name, {at: 0})
        bits = [compressed(x, True if i == at else None) for i, x in enumerate(forgery.s2)]
        yield from forgery.cases(ACCEPT)
        yield from forgery.cases(REJECT, sig=forgery.signature("".join(bits)))


def range_of_s2(random, name):
    """The wrong ones encode 2,048 or 4,096 more than a right one, or just 2,048."""
    for at in spots(random, name):
        sign = random.choice([-1, 1])
        forgery = plain(random, name, {at: sign * random.choice([2047, 1, 128])})
        yield from forgery.cases(ACCEPT)
        for more in (2048, 4096):
            bits = [compressed(x + sign * more * (i == at)) for i, x in enumerate(forgery.s2)]
            yield from forgery.cases(REJECT, sig=forgery.signature("".join(bits)))
        yield from plain(random, name, {at: sign * 2048}).cases(REJECT)


def stray_bits(random, name):
    """The last coefficient grows a bit at a time, so it ends at each bit of two bytes."""
    n = known_sets()[name].symbols["n"]
    others = dict(enumerate(small(random, name, 140)))
    del others[0]
    for high in range(16):
        forgery = plain(random, name, others | {n - 1: 128 * high + 5}, width=99)
        bits = "".join(map(compressed, forgery.s2))
        yield from forgery.cases(ACCEPT)
        for spare in range(-len(bits) % 8):
            yield from forgery.cases(REJECT, sig=forgery.signature(bits + "0" * spare + "1"))
        yield from forgery.cases(REJECT, sig=forgery.signature(bits[:-1]))
        yield from forgery.cases(REJECT, sig=forgery.signature(bits + compressed(0)))


def padding(random, name):
    forgery, size = plain(random, name), known_sets()[name].symbols["sig_bytes"]
    given, sig = {"pk": public_key(forgery.h), "msg": forgery.msg}, forgery.signature()
    for length in range(len(sig), size + 3):
        status = ACCEPT if length in (len(sig), size) else REJECT
        yield case_of(name, status, **given, sig=sig.ljust(length, b"\0"))
    for at in range(len(sig), size):
        stray = flipped(sig.ljust(size, b"\0"), 8 * at + random.randrange(8))
        yield case_of(name, REJECT, **given, sig=stray)
    # PQClean also lets a signed message have padding. The submission's format has none.
    sm = reference.signed_message(sig.ljust(size, b"\0"), forgery.msg)
    yield replace(case_of(name, ACCEPT, pk=given["pk"], sm=sm), status=REJECT)


def headers(random, name):
    forgery = plain(random, name)
    for bit in range(8):
        yield from forgery.cases(Status.BAD_PUBLIC_KEY, pk=flipped(public_key(forgery.h), bit))
        yield from forgery.cases(REJECT, sig=flipped(forgery.signature(), bit))


def range_of_the_key(random, name):
    """A coefficient with q added is the same key to the arithmetic. q itself stands for a zero."""
    forgery = plain(random, name)
    while not {0, Q - 1} <= set(forgery.h):
        forgery = Forgery(random, name, small(random, name), forgery.s2)
    yield from forgery.cases(ACCEPT)
    fitting = [at for at, x in enumerate(forgery.h) if x + Q < 1 << 14]
    lanes = {at % 8: at for at in fitting}
    for at in (forgery.h.index(0), *lanes.values()):
        h = [x + Q * (i == at) for i, x in enumerate(forgery.h)]
        yield from forgery.cases(Status.BAD_PUBLIC_KEY, pk=public_key(h))
    for h in ([Q, *forgery.h[1:]], [*forgery.h[:-1], Q], [(1 << 14) - 1] * len(forgery.h)):
        yield from forgery.cases(Status.BAD_PUBLIC_KEY, pk=public_key(h))


def framing(random, name):
    """Lengths in a signed message that leave no signature, no nonce, or less than nothing."""
    good = honest(random, name, 0)
    sm = reference.signed_message(good["sig"], b"")
    right = len(sm) - 42
    for length in (0, 1, 2, right - 1, right + 1, right + 40, right + 41, right + 42, 0xFFFF):
        yield case_of(name, REJECT, pk=good["pk"], sm=length.to_bytes(2) + sm[2:])
    for size in (0, 1, 2, 41, 42, 43, 44):
        status = Status.BAD_COMMAND if size < 42 else REJECT
        yield case_of(name, status, **good | {"sig": good["sig"][:size]})
        status = Status.BAD_COMMAND if size < 43 else REJECT
        yield case_of(name, status, pk=good["pk"], sm=(b"\0\1" + sm[2:])[:size])
    for fill in (b"\0", b"\xff"):
        for size in (666, 1280, 0xFFFF):
            yield case_of(name, REJECT, **good | {"sig": good["sig"][:41].ljust(size, fill)})


def sampling(random, name):
    """Hashes with the last candidate that is kept, and with the first that is not."""
    for value in (5 * Q - 1, 5 * Q):
        nonces = (random.randbytes(40) for _ in itertools.count())
        nonce = next(x for x in nonces if value in candidates(x, b"forged", 400))
        bound = known_sets()[name].symbols["bound"]

        def draw(bound=bound):
            return with_norm(random, small(random, name), small(random, name), bound)

        yield from Forgery.of(random, name, draw, nonce).cases(ACCEPT)


CHECKS = [
    *(norm_bound, huge_norms, minus_zero, range_of_s2, stray_bits, padding, headers),
    *(range_of_the_key, framing, sampling),
]


@pytest.mark.parametrize(("cases", "name"), [*itertools.product(CHECKS, SETS), (centring, SETS[1])])
def test_each_check(cores, random, cases, name):
    for index, case in enumerate(cases(random, name)):
        case.check(cores(DESIGN), about=f"case {index}")


@pytest.mark.full
def test_the_lane_over_its_range():
    rtl = with_blocks("lane_bench", Path(__file__).parent)
    assert "checked 33554432" in verilator.run(clocked(rtl))
