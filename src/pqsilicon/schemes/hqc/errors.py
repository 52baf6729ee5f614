"""Ciphertexts that make the decoder work, which those of real keys hardly ever do.

Errors that are added to a ciphertext show nothing, since it is then rejected whatever the decoder
makes of it. So the noise goes into the public key. A ciphertext for that key is still a true one,
and decapsulation gives its shared secret only if the decoder corrects every error.
"""

from collections.abc import Mapping
from operator import ne
from random import Random

from ...model import ParameterSet
from . import code
from .reference import Hqc, dense


def with_errors(
    chosen: ParameterSet, exchange: Mapping[str, bytes], errors: int, random: Random
) -> dict[str, bytes]:
    """That exchange with other keys and another ciphertext, which has so many wrong symbols for the
    Reed-Solomon decoder. One at least is the message's. `ss` is the sender's."""
    hqc, ek = Hqc(chosen.name), exchange["ek"]
    weight = hqc.w
    while True:
        s = int.from_bytes(ek[32:], "little") ^ dense(random.sample(range(hqc.n), weight))
        noisy = ek[:32] + s.to_bytes(hqc.size, "little")
        values = {**exchange, "ek": noisy, "dk": noisy + exchange["dk"][len(ek) :]}
        values |= hqc.encaps(noisy, exchange["m"], exchange["salt"])
        received = hqc.received(values["dk"], values["c"])
        found = sum(map(ne, received, code.outer_encode(exchange["m"], hqc.n1)))
        if found == errors and not received.endswith(exchange["m"]):
            return values
        weight = max(1, weight + errors - found)
