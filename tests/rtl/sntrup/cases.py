"""Jobs with chosen polynomials. Their arithmetic and their answers are the reference C's."""

import ctypes
import hashlib
import struct
from functools import cache
from random import Random

from pqsilicon.schemes.sntrup import SET
from pqsilicon.schemes.sntrup.reference import library, reference
from pqsilicon.schemes.sntrup.suite import random_exchange
from pqsilicon.sim import Status
from pqsilicon.vectors.model import job_of

P, Q, WEIGHT = (SET.symbols[name] for name in "pqw")
HALF = Q // 2
ONE = [1] + [0] * (P - 1)
FORCED = [1] * WEIGHT + [0] * (P - WEIGHT)
"""What decapsulation puts in the place of an r of another weight."""


@cache
def exchange():
    return random_exchange(Random(761))


def answer(op, values):
    return reference(job_of(SET, op, values))


def agrees(core, op, values):
    """The core's outputs, which have to be the reference's."""
    outcome = core.run(job_of(SET, op, values))
    assert (outcome.status, outcome.outputs) == (Status.OK, answer(op, values))
    return outcome.outputs


def accepts(core, values):
    return agrees(core, "decaps", values)["ss"] == values["ss"]


def words(values):
    return struct.pack(f"<{P}I", *values)


def _call(name, form, *arguments):
    out = ctypes.create_string_buffer(2 * P + 2)
    getattr(library(), f"PQCLEAN_SNTRUP761_CLEAN_crypto_{name}")(out, *arguments)
    return list(struct.unpack_from(form, out))


def _small(poly):
    return struct.pack(f"{P}b", *poly)


def _big(poly):
    return struct.pack(f"<{P}h", *poly)


def centred(value, modulus=Q):
    return (value + modulus // 2) % modulus - modulus // 2


def times(big, small):
    return _call("core_multsntrup761", f"<{P}h", _big(big), _small(small))


def times3(a, b):
    return _call("core_mult3sntrup761", f"{P}b", _small(a), _small(b))


def rounded(ct):
    return _call("decode_761x1531", f"<{P}h", ct)


def public_key_for(c, r):
    """The one whose product with r is c, a multiple of a small polynomial."""
    scale = max(map(abs, c))
    third = _call("core_invsntrup761", f"<{P}h", _small(r))
    h = [centred(3 * scale * value) for value in times(third, [value // scale for value in c])]
    return _call("encode_761x4591", "1158s", _big(h))[0]


def words_for_short(poly):
    """Words that sort into a polynomial of the right weight."""
    places = sorted(range(P), key=lambda at: poly[at] == 0)
    return words(at << 2 | poly[at] + 1 for at in places)


def words_for_small(poly):
    return words((value + 1) * 0x1800_0000 for value in poly)


def encapsulated(r, **changed):
    """An exchange with that r, and perhaps another public key."""
    values = {**exchange(), **changed, "r": words_for_short(r)}
    return values | answer("encaps", values)


def decrypting_to(r, values, f=ONE):
    """With a private key under which the ciphertext decrypts to r, whatever r is."""
    e = [centred(centred(3 * value), 3) for value in times(rounded(values["ct"]), f)]
    *inverse, failed = _call("core_inv3sntrup761", f"{P + 1}b", _small(e))
    assert not failed
    encoded = (_call("encode_761x3", "191s", _small(each))[0] for each in (f, times3(inverse, r)))
    key_hash = hashlib.sha512(b"\4" + values["pk"]).digest()[:32]
    return {**values, "sk": b"".join([*encoded, values["pk"], values["rho"], key_hash])}
