"""The Keccak core at every length, against hashlib."""

import hashlib
import itertools
import random

import pytest

from pqsilicon import load_design
from pqsilicon.sim import Job, Packet, Simulator, Status, Stimulus

RATES = {"SHA3-256": 136, "SHA3-512": 72, "SHAKE128": 168, "SHAKE256": 136}
TEXT = random.Random(8).randbytes(400)
POINTS = [(1, 0), (2, 1), *(pytest.param(p, marks=pytest.mark.full) for p in [(1, 1), (2, 0)])]


@pytest.fixture(scope="module", params=POINTS, ids=str)
def keccak(request):
    rounds, buffers = request.param
    with Simulator(load_design("keccak", {"ROUNDS": rounds, "BUFFERS": buffers})) as simulator:
        yield simulator


def digest(name, length, size):
    if name.startswith("SHAKE"):
        return hashlib.new(f"shake_{name[5:]}", TEXT[:length]).digest(size)
    return hashlib.new(name, TEXT[:length]).digest()


def job(name, length, size=32):
    return Job(name, "hash", {"msg": TEXT[:length]}, {"digest": size} if "SHAKE" in name else {})


def run_good(core, name, length, size=32, stimulus=None):
    outcome = core.run(job(name, length, size), stimulus or Stimulus())
    assert outcome.status == Status.OK
    assert outcome.outputs.get("digest", b"") == digest(name, length, size), (name, length, size)
    return outcome


@pytest.mark.parametrize("name", RATES)
def test_every_length_up_to_two_blocks_and_a_word(keccak, name):
    for length, stall in itertools.product(range(2 * RATES[name] + 9), (0, 40)):
        run_good(keccak, name, length, length, Stimulus.stalling(stall, length))


def test_one_bubble_at_each_beat(keccak):
    for side, beat, cycles in itertools.product(("input", "output"), range(45), (1, 60)):
        stimulus = Stimulus(**{f"{side}_bubble": beat}, bubble_cycles=cycles)
        for name in RATES:
            run_good(keccak, name, 355, 357, stimulus)


def test_every_order_of_modes_and_each_after_power_up(keccak):
    for seed, (first, second) in enumerate(itertools.product(RATES, RATES)):
        with Simulator(keccak.design, power_up_seed=seed) as core:
            run_good(core, first, 150)
            run_good(core, second, 3)


@pytest.mark.parametrize("length", [0, 1, 7, 8, 9, 16, 135, 136, 137])
def test_packets_of_the_wrong_length(keccak, length):
    command, _ = keccak.encode(job("SHA3-256", length))
    for sent in {0, length - 8, length - 1, length + 1, length + 8, 399} - {length}:
        if sent >= 0:
            packet = Packet.of(TEXT[:sent])
            trace = keccak.transact(command, packet)
            wanted = Status.INPUT_SHORT if sent < length else Status.INPUT_LONG
            assert (trace.status, len(trace.output), trace.beats_taken) == (wanted, 0, len(packet))
            run_good(keccak, "SHA3-256", length)


def test_bad_commands(keccak):
    sha3, packet = keccak.encode(job("SHA3-512", 20))
    shake, _ = keccak.encode(job("SHAKE256", 20))
    commands = [shake ^ 1 << bit for bit in [*range(32), *range(96, 128)]]
    commands += [
        other ^ 1 << bit for other in (sha3, sha3 ^ 3 << 8 ^ 96 << 64) for bit in range(64, 96)
    ]
    for command in commands:
        trace = keccak.transact(command, packet)
        assert (trace.status, len(trace.output)) == (Status.BAD_COMMAND, 0), hex(command)
    run_good(keccak, "SHA3-512", 20)


def test_zeroize_in_every_cycle(keccak):
    total = run_good(keccak, "SHAKE256", 150, 150).cycles
    for at in range(total):
        outcome = keccak.run(job("SHAKE256", 150, 150), Stimulus(zeroize_at=at))
        assert outcome.status == Status.ZEROIZED
        run_good(keccak, "SHAKE128", 9)
    assert keccak.zeroize() == 4
