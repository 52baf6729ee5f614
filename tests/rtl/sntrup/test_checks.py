"""sntrup761's checks at their bounds, and inputs that no key generation makes."""

from random import Random

import pytest

from pqsilicon.schemes.sntrup import SET
from pqsilicon.sim import Status
from pqsilicon.vectors.model import flipped, job_of
from rtl.sntrup.cases import (
    FORCED,
    HALF,
    ONE,
    WEIGHT,
    P,
    accepts,
    agrees,
    answer,
    centred,
    decrypting_to,
    encapsulated,
    exchange,
    public_key_for,
    rounded,
    times3,
    words_for_small,
)

ROUNDED_BYTES = 1007


def of_weight(weight):
    random = Random(weight)
    return random.sample([*random.choices([-1, 1], k=weight), *[0] * (P - weight)], P)


@pytest.mark.parametrize("weight", [0, WEIGHT - 256, WEIGHT - 1, WEIGHT + 1, WEIGHT + 256, P])
def test_an_r_of_another_weight_is_replaced(core, weight):
    """Only the replacement gives this ciphertext again."""
    assert accepts(core, decrypting_to(of_weight(weight), encapsulated(FORCED)))


def test_an_r_of_the_right_weight_stays(core):
    r = FORCED[::-1]
    assert not accepts(core, decrypting_to(r, encapsulated(FORCED)))
    assert accepts(core, decrypting_to(r, encapsulated(r)))


@pytest.mark.parametrize("step", [67, pytest.param(3, marks=pytest.mark.full)])
def test_every_part_of_the_ciphertext_is_compared(core, step):
    """With 1 / g = 0 every ciphertext decrypts alike, so the changed bit is the one difference."""
    values = decrypting_to([0] * P, encapsulated(FORCED))
    assert accepts(core, values)
    size = len(values["ct"])
    for at in {*range(0, size, step), ROUNDED_BYTES - 1, ROUNDED_BYTES, size - 1}:
        assert not accepts(core, values | {"ct": flipped(values["ct"], 8 * at + at // 8 % 8)}), at


def test_another_encoding_of_the_same_ciphertext_is_rejected(core):
    ct, at = exchange()["ct"], ROUNDED_BYTES - 2
    top = int.from_bytes(ct[at:ROUNDED_BYTES], "little") + 3475  # its modulus
    other = ct[:at] + top.to_bytes(2, "little") + ct[ROUNDED_BYTES:]
    assert rounded(other) == rounded(ct)
    assert not accepts(core, {**exchange(), "ct": other})


def beyond_every_bound(size, modulus):
    """Ones, under the greatest top digit, so that quotients pass their moduli."""
    return b"\xff" * (size - 2) + (modulus - 1).to_bytes(2, "little")


def test_a_public_key_out_of_range(core):
    for pk in (b"\xff" * 1158, beyond_every_bound(1158, 1608), Random(1).randbytes(1158)):
        agrees(core, "encaps", {**exchange(), "pk": pk})
        assert accepts(core, decrypting_to([0] * P, encapsulated(FORCED, pk=pk)))


def test_a_ciphertext_out_of_range(core):
    for ct in (b"\xff" * 1039, beyond_every_bound(ROUNDED_BYTES, 3475) + bytes(32)):
        assert not accepts(core, {**exchange(), "ct": ct})


def test_a_private_key_with_the_unused_code_and_stray_bits(core):
    """The code 3 counts as zero, and the bits after a last coefficient do not count."""
    small = bytearray(byte | (byte & 0x55) << 1 for byte in exchange()["sk"][:382])
    for stray in (0x00, 0xA8):
        small[190], small[381] = small[190] & 3 | stray, small[381] & 3 | stray
        assert accepts(core, {**exchange(), "sk": bytes(small) + exchange()["sk"][382:]})


def test_the_private_keys_own_hash_and_rho_are_used(core):
    sk = exchange()["sk"]
    rejected = [{**exchange(), "sk": flipped(sk, -n % (8 * len(sk)))} for n in (1, 256)]
    assert not any(accepts(core, values) for values in rejected)
    wrong = {**exchange(), "ct": bytes(1039)}
    keys = (sk, flipped(sk, 8 * 1540), flipped(sk, 8 * 1731 - 1))
    assert len({agrees(core, "decaps", wrong | {"sk": key})["ss"] for key in keys}) == 3


@pytest.mark.parametrize("sign", [1, -1])
def test_the_greatest_sums_of_a_product(core, sign):
    """Every coefficient of the ciphertext is at its bound, and every one of f is 1 or -1."""
    r, c = of_weight(WEIGHT), [HALF] * P
    values = encapsulated(r, pk=public_key_for(c, r))
    assert rounded(values["ct"]) == c
    assert accepts(core, decrypting_to(r, values, [sign] * P))


def multiple_of_the_least_factor():
    """Modulo 3, x^761 - x - 1 has a factor of degree 19, which divides x^(3^19) - x."""
    x = power = [0, *ONE[:-1]]
    for _ in range(19):
        power = times3(times3(power, power), power)
    return [centred(a - b, 3) for a, b in zip(power, x, strict=True)]


def test_key_generation_gives_up_on_a_g_with_no_inverse(core):
    for g in ([0] * P, multiple_of_the_least_factor()):
        values = {**exchange(), "g": words_for_small(g)}
        assert not answer("keygen", values)
        outcome = core.run(job_of(SET, "keygen", values))
        assert (outcome.status, len(outcome.trace.output)) == (Status.GAVE_UP, 0)
    agrees(core, "keygen", exchange())
