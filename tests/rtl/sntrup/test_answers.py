"""sntrup761 on inputs that random ones never are, its vector files, and its cycles."""

from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from pqsilicon import run_bench, run_kat
from pqsilicon.host import Device
from pqsilicon.model import Job
from pqsilicon.tools import verilator
from pqsilicon.tools.rtl import Source
from rtl.benches import clocked, with_blocks
from rtl.sntrup.cases import FORCED, ONE, P, agrees, answer, exchange, words, words_for_short
from rtl.sntrup.cases import words_for_small as small
from support import ROOT, VECTORS, needs_vectors

FILE = VECTORS / "kat" / "sntrup761" / "sntrup761.rsp"
TOP = 0xFFFF_FFFF


def test_no_operation_has_grown_longer():
    operations = run_bench("sntrup761", runs=1).operations
    ceilings = {"keygen": 118_952, "encaps": 6_027, "decaps": 10_602}
    assert all(operations[op].cycles.max <= ceiling for op, ceiling in ceilings.items())


def test_words_in_order_and_words_that_are_equal(core):
    rising = [n << 22 | n % 4 for n in range(P)]
    for values in (rising, rising[::-1], [0] * P, [TOP] * P):
        agrees(core, "encaps", {**exchange(), "r": words(values)})


def test_each_bit_of_a_word_decides_the_order(core):
    random = Random(32)
    for bit in range(2, 32, 2):
        values = (random.getrandbits(2) << bit | random.getrandbits(2) for _ in range(P))
        agrees(core, "encaps", {**exchange(), "r": words(values)})


def test_the_words_of_g_at_the_edges_of_their_thirds(core):
    edges = [0, 0x1555_5555, 0x1555_5556, 0x2AAA_AAAA, 0x2AAA_AAAB, 0x3FFF_FFFF]
    random = Random(3)
    g = words(random.choice(edges) | random.getrandbits(2) << 30 for _ in range(P))
    agrees(core, "keygen", {**exchange(), "g": g})


@pytest.mark.parametrize("order", [1, -1], ids=["lowest", "highest"])
def test_polynomials_whose_inversion_is_far_from_the_usual(core, order):
    """Long runs of zeros take the degrees of the division steps far apart."""
    changed = {"g": small(ONE[::order]), "f": words_for_short(FORCED[::order])}
    agrees(core, "keygen", {**exchange(), **changed})


@pytest.mark.full
def test_the_reduction_and_the_division_on_every_input():
    rtl = with_blocks("reduction_bench", Path(__file__).parent)
    waivers = Source.read(ROOT / "formal" / "waivers.vlt")
    verilator.lint(replace(rtl, sources=(waivers, *rtl.sources)))
    reduced, levels = map(int, verilator.run(clocked(rtl)).split()[1:3])
    assert reduced >= 2**27 and levels == 22


@pytest.mark.full
def test_the_driver_draws_the_randomness():
    with Device("sntrup761") as device:
        keys = device.run(Job("sntrup761", "keygen", {})).outputs
        sent = device.run(Job("sntrup761", "encaps", {"pk": keys["pk"]})).outputs
    assert answer("decaps", {**keys, **sent}) == {"ss": sent["ss"]}


@needs_vectors
def test_a_request_is_answered_as_the_submission_does(tmp_path):
    first = FILE.read_text().split("\n\n")[1]
    count, seed, *answers = first.splitlines()
    asked = "\n".join(["# sntrup761", "", count, seed, *(line[:4] for line in answers), ""])
    (tmp_path / "a.req").write_text(asked)
    run_kat(tmp_path / "a.req", respond=tmp_path / "a.rsp")
    assert first in (tmp_path / "a.rsp").read_text()
