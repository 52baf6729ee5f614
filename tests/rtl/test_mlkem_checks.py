"""The key checks, implicit rejection, and inputs at the edges of FIPS 203."""

import hashlib
import itertools
import random

import pytest

from pqsilicon.sim import Job, Status, Stimulus
from rtl.kem import (
    FIPS,
    LIBRARY,
    ROUND3,
    Q,
    assert_agrees,
    assert_fails,
    decode12,
    encode12,
    fields,
    flip,
    job,
    private_key,
    rank,
    run_good,
)

full = pytest.mark.full


@pytest.fixture(autouse=True)
def _has_the_set(request, design):
    if (name := request.node.callspec.params.get("name")) and name not in design.sets:
        pytest.skip(f"{design.name} has no {name}")


@pytest.mark.parametrize("name", [FIPS[0], *(pytest.param(n, marks=full) for n in FIPS[1:])])
def test_the_modulus_check_at_every_position(core, name):
    ek = fields(name)["ek"]
    top = [Q - 1] * 256 * rank(name)
    assert core.run(job(name, "check-ek", ek=encode12(top) + b"\xff" * 32)).status == Status.ACCEPT
    bits = int.from_bytes(ek, "little")
    for at, value in itertools.product(range(len(top)), (Q, 4095)):
        bad = (bits & ~(4095 << 12 * at) | value << 12 * at).to_bytes(len(ek), "little")
        assert_fails(core, job(name, "check-ek", ek=bad), Status.BAD_PUBLIC_KEY)


@pytest.mark.parametrize("name", FIPS)
def test_encapsulation_refuses_a_bad_key(core, name):
    ek = fields(name)["ek"]
    for at, op in itertools.product([*range(0, 256 * rank(name), 255), -1], ("encaps", "check-ek")):
        t = decode12(ek[:-32])
        t[at] = Q
        assert_fails(core, job(name, op, ek=encode12(t) + ek[-32:]), Status.BAD_PUBLIC_KEY)
    run_good(core, name, "encaps")


@pytest.mark.parametrize("name", FIPS)
def test_the_hash_check(core, name):
    dk = fields(name)["dk"]
    ek_start, hash_start = 8 * 384 * rank(name), 8 * (len(dk) - 64)
    hash_bits = range(hash_start, hash_start + 256, 1 if name == FIPS[0] else 37)
    for bit in [*hash_bits, *range(ek_start, hash_start, 191), hash_start - 1]:
        assert_fails(core, job(name, "check-dk", dk=flip(dk, bit)), Status.BAD_PRIVATE_KEY)
    for bit in (ek_start, hash_start - 1, hash_start, hash_start + 255):
        assert_fails(core, job(name, "decaps", dk=flip(dk, bit)), Status.BAD_PRIVATE_KEY)
    for bit in (0, ek_start - 1, hash_start + 256):
        assert core.run(job(name, "check-dk", dk=flip(dk, bit))).status == Status.ACCEPT
    run_good(core, name, "decaps")


def harmless_flips(name):
    """For each word of c, a change to one of a coefficient's two low bits, on all 64 wires."""
    library = LIBRARY[name]
    u_bits = 256 * library.k * library.du
    low = [n for n in range(u_bits) if n % library.du < 2]
    low += [u_bits + n for n in range(256 * library.dv) if n % library.dv == 0]
    unseen, chosen = set(range(64)), []
    for _, group in itertools.groupby(low, lambda bit: bit // 64):
        bits = list(group)
        chosen.append(next((bit for bit in bits if bit % 64 in unseen), bits[-1]))
        unseen.discard(chosen[-1] % 64)
    assert not unseen
    return chosen


@pytest.mark.parametrize("name", [FIPS[0], *(pytest.param(n, marks=full) for n in FIPS[1:])])
def test_all_of_the_ciphertext_is_compared(core, name):
    known, good = fields(name), run_good(core, name, "decaps")
    for bit in harmless_flips(name):
        c = flip(known["c"], bit)
        assert LIBRARY[name]._k_pke_decrypt(known["dk"][: 384 * rank(name)], c) == known["m"]
        outcome = core.run(job(name, "decaps", c=c))
        assert outcome.outputs == {"ss": hashlib.shake_256(known["z"] + c).digest(32)}
        assert outcome.trace.timing == good.trace.timing


@pytest.mark.parametrize("design", ["mlkem-masked"], indirect=True)
def test_each_check_once_on_shares(core):
    """The masked core's share of `make test`. It compares a word in four pieces."""
    name, known = FIPS[0], fields(FIPS[0])
    ek = encode12([Q, Q]) + known["ek"][3:]
    assert_fails(core, job(name, "encaps", ek=ek), Status.BAD_PUBLIC_KEY)
    dk = flip(known["dk"], 8 * len(known["dk"]) - 257)
    assert_fails(core, job(name, "decaps", dk=dk), Status.BAD_PRIVATE_KEY)
    flips = harmless_flips(name)
    for bit in {flips[0], *{bit % 64 // 16: bit for bit in flips}.values()}:
        assert_agrees(core, job(name, "decaps", c=flip(known["c"], bit)))


@pytest.mark.parametrize("name", FIPS + ROUND3)
def test_rejection_in_every_form(core, name):
    c = fields(name)["c"]
    for op in ("decaps", "decaps:seed"):
        for bad in (flip(c, 0), flip(c, 8 * len(c) - 4), bytes(len(c)), b"\xff" * len(c)):
            outcome = assert_agrees(core, job(name, op, c=bad))
            assert outcome.outputs["ss"] != fields(name)["ss"]
        run_good(core, name, op)


@pytest.mark.parametrize("name", FIPS)
def test_a_private_key_is_read_modulo_q(core, name):
    """FIPS 203 has no modulus check on dk, and ByteDecode12 reduces."""
    known, library, size = fields(name), LIBRARY[name], 384 * rank(name)

    def raised(data):
        return encode12([v + Q if v + Q < 4096 else v for v in decode12(data)])

    ek = raised(known["ek"][:size]) + known["ek"][size:]
    assert ek != known["ek"]
    digest = hashlib.sha3_512(known["m"] + hashlib.sha3_256(ek).digest()).digest()
    c = library._k_pke_encrypt(known["ek"], known["m"], digest[32:])
    dk = private_key(raised(known["dk"][:size]), ek, known["z"])
    assert core.run(job(name, "decaps", dk=dk, c=c)).outputs == {"ss": digest[:32]}


@pytest.mark.parametrize("name", ROUND3)
def test_round_3_checks_no_key(core, name):
    known = fields(name)
    assert_agrees(core, job(name, "encaps", ek=b"\xff" * len(known["ek"])))
    assert_agrees(core, job(name, "decaps", dk=flip(known["dk"], 8 * len(known["dk"]) - 257)))


@pytest.mark.parametrize("name", FIPS)
def test_extreme_public_keys_and_messages(core, name):
    for value, m in ((0, bytes(32)), (Q - 1, b"\xff" * 32), (Q // 2, b"\x55" * 32)):
        ek = encode12([value] * 256 * rank(name)) + m
        assert_agrees(core, job(name, "encaps", ek=ek, m=m))


def accepted_in_three_blocks(rho, first, second):
    block = hashlib.shake_128(rho + bytes([first, second])).digest(3 * 168)
    return sum(value < Q for value in decode12(block))


def unlucky_seeds():
    """Seeds d of ML-KEM-512 whose matrix needs a fourth block, or only just does not."""
    wanted = {(at, count) for at in range(4) for count in (255, 256)} | {"row", "column"}
    chance = random.Random(3)
    while wanted:
        d = chance.randbytes(32)
        rho = hashlib.sha3_512(d + b"\2").digest()[:32]
        counts = [accepted_in_three_blocks(rho, n % 2, n // 2) for n in range(4)]
        short = [count < 256 for count in counts]
        found = set(enumerate(counts))
        found |= {"row"} if all(short[:2]) or all(short[2:]) else set()
        found |= {"column"} if all(short[::2]) or all(short[1::2]) else set()
        if found & wanted:
            wanted -= found
            yield d


@pytest.fixture(scope="module")
def unlucky():
    return list(unlucky_seeds())


def test_matrices_that_need_more_than_three_blocks(core, unlucky):
    for n, (d, stall) in enumerate(itertools.product(unlucky, (0, 40))):
        stimulus = Stimulus.stalling(stall, n)
        keys = assert_agrees(core, Job(FIPS[0], "keygen", {"d": d, "z": d}), stimulus).outputs
        sent = assert_agrees(core, job(FIPS[0], "encaps", ek=keys["ek"]), stimulus).outputs
        assert_agrees(core, job(FIPS[0], "decaps:seed", d=d, c=sent["c"]), stimulus)
        if ROUND3[0] in core.design.sets:
            assert_agrees(core, job(ROUND3[0], "encaps", ek=keys["ek"]), stimulus)


def seeds_short_at_each_entry(name):
    """For each entry of the set's matrix, a seed d with which it needs a fourth block."""
    k = rank((FIPS * 2)[(FIPS + ROUND3).index(name)])
    wanted, chance = set(itertools.product(range(k), repeat=2)), random.Random(name)
    while wanted:
        d = chance.randbytes(32)
        rho = hashlib.sha3_512(d + bytes([k] if name in FIPS else [])).digest()[:32]
        if short := {entry for entry in wanted if accepted_in_three_blocks(rho, *entry) < 256}:
            wanted -= short
            yield d


@pytest.mark.parametrize("name", FIPS + ROUND3)
def test_a_fourth_block_at_every_entry_of_every_job(core, name):
    """After the last entry, the hash engine's next instruction may be far down the program."""
    for d in seeds_short_at_each_entry(name):
        keys = assert_agrees(core, job(name, "keygen", d=d)).outputs
        c = assert_agrees(core, job(name, "encaps", ek=keys["ek"])).outputs["c"]
        assert_agrees(core, job(name, "decaps", dk=keys["dk"], c=c))
        assert_agrees(core, job(name, "decaps:seed", d=d, c=c))
