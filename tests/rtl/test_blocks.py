"""Blocks on their own, against the formulas of FIPS 203."""

import random
from fractions import Fraction

import pytest

from pqsilicon.errors import AssertionFailed
from pqsilicon.tools import verilator
from rtl.benches import bench

Q = 3329


def rows(text, tag):
    return [[int(n) for n in row.split()[1:]] for row in text.splitlines() if row.startswith(tag)]


def nearest(numerator, denominator):
    return int(Fraction(numerator, denominator) + Fraction(1, 2))


@pytest.mark.parametrize("stride", [11, pytest.param(1, marks=pytest.mark.full)])
def test_modular_arithmetic(stride):
    [[checked]] = rows(verilator.run(bench("tb_mlkem_modular"), f"+stride={stride}"), "checked")
    assert checked >= 2**27 // stride


@pytest.fixture(scope="module")
def rounded():
    table = rows(verilator.run(bench("tb_mlkem_rounding")), "row")
    assert [row[0] for row in table] == list(range(4096))
    return table


@pytest.mark.parametrize(("column", "d"), list(enumerate([1, 4, 5, 10, 11], 3)))
def test_compress_and_decompress_on_every_input(rounded, column, d):
    for x in range(4096):
        assert rounded[x][column] >> 12 - d == nearest(x % Q << d, Q) % 2**d, x
    for y in range(2**d):
        wanted = nearest(y * Q, 2**d)
        assert rounded[y << 11 - d][1:3] == [wanted, Q - wanted], y


def test_the_compressor_reduces_twelve_bits(rounded):
    assert [row[8] for row in rounded] == [x % Q for x in range(4096)]


BLOCK = 112  # candidates in a block of SHAKE128


def crafted_streams():
    chance = random.Random(1)

    def good(count):
        return [chance.choice([0, Q - 1, chance.randrange(Q)]) for _ in range(count)]

    def bad(count):
        return [chance.choice([Q, 4095, chance.randrange(Q, 4096)]) for _ in range(count)]

    yield good(256)
    yield bad(20 * BLOCK) + good(256)
    yield good(255) + bad(20 * BLOCK) + good(1)
    for blocks in (3, 4):
        for edge in range(-4, 5):
            yield good(255) + bad(blocks * BLOCK - 256 + edge) + good(1)
    for share in (0.05, 0.3, 0.5, 0.8):
        yield [n for value in good(256) for n in (*bad(int(chance.expovariate(share))), value)]


def sample(lanes, candidates):
    candidates = candidates + [Q] * (-len(candidates) % 16)
    bits = sum(value << 12 * n for n, value in enumerate(candidates))
    width = 96 if lanes == 16 else 64
    words = [f"{bits >> at & 2**width - 1:x}" for at in range(0, 12 * len(candidates), width)]
    text = verilator.run(bench("tb_mlkem_sampler", LANES=lanes), stdin="\n".join(words))
    return rows(text, "coef"), "done" in text


@pytest.mark.parametrize(
    "lanes", [2, 8, *(pytest.param(n, marks=pytest.mark.full) for n in (1, 4, 16))]
)
def test_the_sampler_reads_as_long_as_it_must(lanes):
    for stream in crafted_streams():
        wanted = [[n, value] for n, value in enumerate(v for v in stream if v < Q)]
        assert sample(lanes, [*stream, 1, 2, 3, 4, 5]) == (wanted, True)
    assert not sample(lanes, [1] * 255 + [Q] * 1000)[1]


@pytest.mark.parametrize(
    ("write", "read", "fault"),
    [(2, 2, "NoCollision"), (6, 1, "WriteInRange"), (1, 7, "ReadInRange")],
)
def test_the_ram_model_enforces_its_contract(write, read, fault):
    verilator.run(bench("tb_ram"), "+write=5", "+read=0")
    with pytest.raises(AssertionFailed, match=fault):
        verilator.run(bench("tb_ram"), f"+write={write}", f"+read={read}")


def test_a_broken_rule_stops_the_simulation_and_is_named():
    program = bench("tb_steady")
    verilator.run(program, "+change=3")
    with pytest.raises(AssertionFailed, match="Rule"):
        verilator.run(program, "+change=4")
