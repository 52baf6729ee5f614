"""Saber: implicit rejection, the range of a private key, and its secrets."""

import hashlib
import random

import pytest

from pqsilicon import load_design
from pqsilicon.schemes import known_sets
from pqsilicon.sim import Status, Stimulus
from rtl.kem import (
    SABER,
    assert_agrees,
    assert_fails,
    fields,
    flip,
    job,
    private_key,
    reference,
    run_good,
)
from rtl.wipes import assert_wipes_leave_no_trace

full = pytest.mark.full
OPS = ["keygen", "encaps", "decaps"]


@pytest.fixture(scope="module", params=["saber-compact", "saber-fast"])
def design(request):
    return load_design(request.param)


@pytest.mark.parametrize("step", [9, pytest.param(1, marks=full)])
@pytest.mark.parametrize("name", SABER)
def test_all_of_the_ciphertext_is_compared(core, name, step):
    """The lowest bit of a coefficient is too small a change to alter the message."""
    known, symbols = fields(name), known_sets()[name].symbols
    u_bits = 2560 * symbols["l"]
    low = [*range(0, u_bits, 10), *range(u_bits, 8 * len(known["c"]), symbols["epsilon_t"])]
    words = list({bit // 64: bit for bit in low}.values())
    good = run_good(core, name, "decaps")
    for bit in {*words[::step], words[-1], words[u_bits // 64 - 1], words[u_bits // 64]}:
        c = flip(known["c"], bit)
        outcome = core.run(job(name, "decaps", c=c))
        wanted = hashlib.sha3_256(known["z"] + hashlib.sha3_256(c).digest()).digest()
        assert (outcome.outputs, outcome.trace.timing) == ({"ss": wanted}, good.trace.timing)


def with_coefficient(dk, at, value):
    bits = int.from_bytes(dk, "little") & ~(8191 << 13 * at) | value % 8192 << 13 * at
    return bits.to_bytes(len(dk), "little")


@pytest.mark.parametrize("name", SABER)
def test_a_secret_outside_the_samplers_range_is_refused(core, name):
    symbols, dk = known_sets()[name].symbols, fields(name)["dk"]
    bound, last = symbols["mu"] // 2, 256 * symbols["l"] - 1
    places = [0, 1, 2, 3, 255, 256, last]
    values = [bound + 1, -bound - 1, 16, -16, 1024, 4096, 4095]
    for at, value in zip(places, values, strict=True):
        bad = job(name, "decaps", dk=with_coefficient(dk, at, value))
        assert_fails(core, bad, Status.BAD_PRIVATE_KEY)
    assert_agrees(core, job(name, "decaps", dk=with_coefficient(dk, 0, bound)))
    assert_agrees(core, job(name, "decaps", dk=with_coefficient(dk, last, -bound)))


@pytest.mark.parametrize("name", SABER)
def test_the_message_is_rounded_at_the_specifications_edge(core, name):
    """With s = 0 and b a constant, the noise is that constant times the sender's secret."""
    known, symbols, decrypts = fields(name), known_sets()[name].symbols, set()
    most = symbols["mu"] // 2
    for constant in (noise // s for noise in (251, 270) for s in (most, most - 1)):
        ek = constant.to_bytes(320 * symbols["l"], "little") + known["ek"][-32:]
        sent = reference(job(name, "encaps", ek=ek))
        dk = private_key(bytes(416 * symbols["l"]), ek, known["z"])
        outcome = assert_agrees(core, job(name, "decaps", dk=dk, c=sent["c"]))
        decrypts.add(outcome.outputs["ss"] == sent["ss"])
    assert decrypts == {True, False}


@pytest.mark.parametrize("name", SABER)
def test_timing_depends_on_no_input(core, name):
    chance = random.Random(9)
    for op in OPS:
        odd = {field: chance.randbytes(len(fields(name)[field])) for field in ("ek", "c")}
        jobs = [job(name, op), job(name, op, 1), job(name, op, 2, **odd)]
        outcomes = [assert_agrees(core, each, Stimulus.stalling(30, 5)) for each in jobs]
        assert len({(each.cycles, each.trace.timing) for each in outcomes}) == 1


def test_a_wipe_leaves_no_trace():
    jobs = [job(level, op) for level in ("LightSaber", "FireSaber") for op in OPS]
    assert_wipes_leave_no_trace(load_design("saber-compact"), jobs, 2)
