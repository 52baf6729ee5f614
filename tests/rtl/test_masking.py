"""The masked blocks: their proofs, their results, the mask generator, and the masked sponge."""

import hashlib
import itertools
from pathlib import Path

import numpy as np
import pytest

from evidence.sources import edited
from pqsilicon import InputError, leakage, load_design
from pqsilicon.leakage.declaration import Gadget, shipped
from pqsilicon.leakage.proof import prove
from pqsilicon.tools import verilator
from pqsilicon.tools.rtl import Rtl
from rtl.benches import FOLDER, bench, clocked
from support import CORES, ROOT

OPENER = CORES / "opener.toml"
BLOCKS = Rtl.read("pqs_mask_and", sorted(ROOT.glob("rtl/prim/mask/*.sv")))
full = pytest.mark.full


def made_of_gadgets(*shared, **parameters):
    return Gadget(shared=list(shared), random=["random_i"], parameters=parameters)


GADGETS = shipped(Path(leakage.__file__).with_name("gadgets.toml")).gadgets
COMPOSED = {
    "pqs_mask_add": made_of_gadgets("a_i", "b_i", "z_o", WIDTH=3),
    "pqs_mask_a2b": made_of_gadgets("a_i", "sum_o", "z_o", WIDTH=3),
    "pqs_mask_equal": made_of_gadgets("a_i", "b_i", "equal_o", WIDTH=2),
    "pqs_mask_select": made_of_gadgets("pick_i", "a_i", "b_i", "z_o", WIDTH=2),
}


def proof(name, rtl=BLOCKS, **changes):
    gadget = (GADGETS | COMPOSED)[name].model_copy(update=changes)
    return prove(rtl, name, GADGETS | {name: gadget})


@pytest.mark.parametrize("name", GADGETS | COMPOSED)
def test_each_gadget_is_proved(name):
    found = proof(name)
    assert found.failure is None and found.probes >= 4


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        pytest.param("and", "hidden_q[s] <= b_i[s] ^ random_i[0]", "hidden_q[s] <= b_i[s]"),
        pytest.param("and", " ^ random_i[1];", ";", marks=full, id="no second mask"),
        pytest.param("and", "& hidden_q[1-s])", "& (b_i[1-s] ^ random_i[0]))", id="glitch"),
        pytest.param("b2a", "fresh[0] ^ fresh[1]", "sum[0] ^ sum[1]", marks=full, id="early join"),
        pytest.param("b2a", "{1'b0, uniform_i} -", "{1'b0, uniform_i >> 1} -", marks=full),
    ],
)
def test_the_proof_fails_on_a_broken_gadget(name, old, new):
    assert proof(f"pqs_mask_{name}", edited(BLOCKS, f"pqs_mask_{name}.sv", old, new)).failure


def test_the_proof_sees_two_cycles():
    """Share 1 under a mask beside the mask before it: only a transition shows both."""
    old = "always_ff @(posedge clk_i) z_o <= a_i ^ {2{random_i}};"
    new = """logic late_q, later_q, hidden_q;
        always_ff @(posedge clk_i)
          {late_q, later_q, hidden_q} <= {random_i, late_q, a_i[1] ^ random_i};
        assign z_o = {1'b0, hidden_q ^ later_q};"""
    assert proof("pqs_mask_refresh", edited(BLOCKS, "pqs_mask_refresh.sv", old, new)).failure


@full
def test_the_conversion_holds_modulo_five_but_only_for_values_below_it():
    five = {"parameters": {"Q": 5}, "below": {"a_i": 5, "uniform_i": 5}}
    assert proof("pqs_mask_b2a", **five).failure is None
    assert proof("pqs_mask_b2a", **five | {"below": {"uniform_i": 5}}).failure


@full
def test_a_gadget_that_cannot_be_enumerated_is_refused():
    with pytest.raises(InputError, match="the limit is 22"):
        proof("pqs_mask_add", parameters={"WIDTH": 8})
    looped = edited(BLOCKS, "pqs_mask_refresh.sv", "z_o <= a_i", "z_o <= z_o ^ a_i")
    with pytest.raises(InputError, match="is in a loop"):
        proof("pqs_mask_refresh", looped)


def trivium(key, iv):
    """The key stream, by the three recurrences. Bit 79 of each argument is its K1 or IV1."""
    a = [key << 13 >> n & 1 for n in range(93)]
    b = [iv << 4 >> n & 1 for n in range(84)]
    c = [1, 1, 1] + [0] * 108
    while True:
        x, y, z = a[-66] ^ a[-93], b[-69] ^ b[-84], c[-66] ^ c[-111]
        yield x ^ y ^ z
        new = z ^ c[-109] & c[-110] ^ a[-69], x ^ a[-91] & a[-92] ^ b[-78]
        c.append(y ^ b[-82] & b[-83] ^ c[-87])
        a.append(new[0])
        b.append(new[1])


def number(bits, start, count):
    return sum(bit << n for n, bit in enumerate(itertools.islice(bits, start, start + count)))


def test_the_model_is_trivium():
    """The first bytes of eSTREAM's first vector, whose key has K73 alone."""
    assert number(trivium(1 << 7, 0), 1152, 64).to_bytes(8, "little").hex() == "38eb86ff730d7a9c"


def printed(program):
    return [row.split() for row in verilator.run(program).splitlines()]


@pytest.fixture(scope="module")
def rows():
    return printed(bench("tb_mask"))


def test_the_blocks_compute(rows):
    assert ["checked", "200000", "0", "3328"] in rows


def test_the_generator_gives_triviums_stream_and_takes_its_next_seed_from_it(rows):
    seed, steps, wanted = 0, 151, []

    def cycle(n):
        streams = (trivium(seed % 2**80, seed >> 80 ^ copy) for copy in (0, 1))
        return sum(number(bits, n * steps, steps) << steps * at for at, bits in enumerate(streams))

    for added in ((2, 3, 5, 8), (), (200,)):
        for n in added:
            seed = seed >> 64 | ((seed ^ 0x9E3779B97F4A7C15 * n) % 2**64) << 96
        wanted.append(cycle(9) % 2**301)
        seed = cycle(8) % 2**160
    assert [int(row[1]) for row in rows if row[0] == "masks"] == wanted


def test_the_fractions_of_any_two_shares_add_up_to_compress(rows):
    scaled = dict(map(int, row[1:]) for row in rows if row[0] == "fraction")
    shares, fractions = np.arange(4096), np.array([scaled[n] for n in range(4096)])
    value, total = np.add.outer(shares, shares) % 3329, np.add.outer(fractions, fractions)
    for d in (1, 4, 5, 10, 11):
        wanted = ((value << d + 1) + 3329) // 6658 % 2**d
        assert ((total + 2 ** (23 - d)) % 2**24 >> 24 - d == wanted).all()
    assert ((total + 2**12 + 2) % 2**24 >> 13 != wanted).any()


@pytest.mark.parametrize("manifest", [OPENER, CORES / "split.toml"])
def test_the_masked_test_cores_are_lint_clean(manifest):
    verilator.lint(load_design(manifest).rtl)


@full
def test_the_masked_sponge_starts_afresh_after_a_stop_or_an_abort():
    masked = """hash_request_t share;
        hash_response_t answer;
        logic [63:0] noise_q, second;
        always @(posedge clk_i) noise_q <= {$urandom, $urandom};
        always_comb begin
          {share, response} = {request, answer};
          {share.data, response.data} = {request.data ^ noise_q, answer.data ^ second};
        end
        pqs_mask_sponge u_dut (
            clk_i, !rst_ni || finished_q, 400'({7{noise_q}}), share, noise_q, answer, second);"""
    rtl = Rtl.read("tb_hash", [*sorted(ROOT.glob("rtl/**/*.sv")), FOLDER / "tb_hash.sv"])
    for old, new in (
        ("pqs_keccak_folded u_dut (clk_i, !rst_ni || finished_q, request, response);", masked),
        ("genvar n = 0", "genvar n = 3"),
        ("&finished", "finished[3]"),
        ("abort_q + 1", "abort_q + 7"),
    ):
        rtl = edited(rtl, "tb_hash.sv", old, new)
    lines = printed(clocked(rtl.used()))
    outputs = [bytes.fromhex(row[3])[::-1] for row in lines if row[0] == "sponge"]
    text = b"".join(bytes([n]) * 8 for n in range(1, 20))
    wanted = hashlib.shake_256(text[:147]).digest(160) + hashlib.shake_128(text[:19]).digest(184)
    assert len(outputs) > 150 and set(outputs) == {wanted}
