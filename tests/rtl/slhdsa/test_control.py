"""Commands, packet lengths, pauses and the order of jobs on the SLH-DSA cores."""

import itertools

import pytest

from pqsilicon.design import command_word
from pqsilicon.schemes import known_sets
from pqsilicon.sim import Packet, Simulator, Status, Stimulus
from rtl.mldsa.test_control import CONTEXTS, LENGTHS, legal_commands
from rtl.slhdsa.cases import (
    DESIGNS,
    FAST,
    SETS,
    SMALL,
    any_signing,
    case,
    check_opening,
    opening,
)

full = pytest.mark.full


def test_the_opening_is_the_librarys():
    for name in FAST:
        good = case(name, "sign")
        assert good.outputs["sig"].startswith(opening(good.job))


SOME = [*zip(itertools.cycle(CONTEXTS), LENGTHS), *((n, 0) for n in CONTEXTS)]


@pytest.mark.parametrize(
    ("name", "pairs"),
    [
        pytest.param(SMALL, SOME, id="some"),
        pytest.param(SMALL, list(itertools.product(CONTEXTS, LENGTHS)), id="all", marks=full),
        *(pytest.param(name, SOME, id=name, marks=full) for name in FAST[1:]),
    ],
)
def test_every_message_length(cores, random, name, pairs):
    """Verification's one pass over the message has the steps of signing's second."""
    for context, length in pairs:
        job = any_signing(random, name, ctx=random.randbytes(context), msg=random.randbytes(length))
        check_opening(cores("slhdsa"), job, f"{context}, {length}")


def test_every_form_opens_rightly(cores, random):
    for op in (op for op in known_sets()[SMALL].operations if op.startswith("sign")):
        for length in (0, 1, 8, 85, 86, 87, 88, 101, 102, 103, 104):
            job = any_signing(random, SMALL, op, msg=random.randbytes(length))
            check_opening(cores("slhdsa"), job, f"{op}, {length}")


def test_a_pause_at_each_beat_of_signings_input(cores, random):
    job = any_signing(random, SMALL, ctx=b"abc", msg=bytes(21))
    for beat in range(len(cores("slhdsa").encode(job)[1])):
        for cycles in (1, 2, 60):
            check_opening(cores("slhdsa"), job, input_bubble=beat, bubble_cycles=cycles)


@pytest.mark.parametrize("stride", [997, pytest.param(61, marks=full)])
def test_a_pause_at_a_beat(cores, random, stride):
    for op in ("keygen", "verify"):
        good = case(SMALL, op)
        trace = good.check(cores("slhdsa")).trace
        for side, beats in (("input", trace.beats_taken), ("output", len(trace.output))):
            edges = {0, beats - 1} if stride > 100 else {*range(16), beats - 2, beats - 1}
            for beat in edges.union(range(0, beats, stride)).intersection(range(beats)):
                pause = {f"{side}_bubble": beat, "bubble_cycles": random.choice([1, 2, 300])}
                good.check(cores("slhdsa"), Stimulus(**pause), f"{pause}")


def test_streams_that_hardly_move(cores):
    """The hash then has to wait for its results to leave, and for the signature's next value."""
    for op in ("keygen", "sign", "verify"):
        case(SMALL, op).check(cores("slhdsa"), Stimulus.stalling(97))


@pytest.mark.parametrize("names", [(SMALL,), pytest.param(FAST, marks=full)], ids=["one", "three"])
def test_every_order_of_jobs(cores, random, names):
    def quickly(name, op):
        if op == "sign":
            return lambda core: check_opening(core, any_signing(random, name))
        return case(name, op).check

    checks = [quickly(name, op) for name in names for op in ("keygen", "sign", "verify")]
    for seed, check in enumerate(checks):
        with Simulator("slhdsa", power_up_seed=seed + 1) as fresh:
            check(fresh)
    for pair in itertools.combinations_with_replacement(checks, 2):
        for check in (*pair, pair[0]):
            check(cores("slhdsa"))


@pytest.mark.parametrize("design", DESIGNS)
def test_exactly_the_manifests_commands_are_legal(cores, design):
    """A legal command with an empty packet ends as too short, and any other as bad."""
    core = cores(design)
    legal = legal_commands(core.design)
    for key in itertools.product(range(9), range(9), range(9)):
        command = dict(zip(("op", "set", "flags"), key, strict=True))
        message, context = legal.get(key, (False, False))
        for fields, allowed in (
            ({}, key in legal),
            ({"msg_len": 1 << 31}, message),
            ({"ctx_len": 1}, context),
        ):
            trace = core.transact(command_word(**command, **fields), Packet.of())
            expected = Status.INPUT_SHORT if allowed else Status.BAD_COMMAND
            assert (trace.status, len(trace.output)) == (expected, 0), (command, fields)

    command, _ = core.encode(case(SMALL, "verify").job)
    for bit in (*range(3, 8), *range(11, 17), *range(19, 32), *range(64, 96), *range(104, 128)):
        assert core.transact(command ^ 1 << bit, Packet.of()).status == Status.BAD_COMMAND, bit
    case(SMALL, "verify").check(core)


def test_a_packet_that_ends_early_or_late(cores, random):
    """No byte of a signature leaves before the packet has ended rightly."""
    core = cores("slhdsa")
    jobs = [case(SMALL, op).job for op in ("keygen", "verify")]
    jobs += [any_signing(random, name, ctx=b"abc", msg=bytes(21)) for name in SETS]
    jobs.append(any_signing(random, SMALL, "sign:deterministic-internal", msg=b""))
    for job in jobs:
        command, packet = core.encode(job)
        beats = list(packet)
        faults = [
            ([*beats[:-1], beats[-1]._replace(last=False), beats[-1]], Status.INPUT_LONG),
            ([*beats[:-1], beats[-1]._replace(keep=0x7F)], Status.INPUT_SHORT),
        ]
        for at in {*range(min(len(beats) - 1, 30)), len(beats) - 2}:
            faults.append(([*beats[:at], beats[at]._replace(last=True)], Status.INPUT_SHORT))
            if beats[at].keep != 0xFF:
                whole = beats[at]._replace(keep=0xFF)
                faults.append(([*beats[:at], whole, *beats[at + 1 :]], Status.INPUT_LONG))
        for faulty, expected in faults:
            trace = core.transact(command, faulty)
            assert (trace.status, len(trace.output)) == (expected, 0), job.op
    case(SMALL, "verify").check(core, about="after the faults")


def test_every_bit_of_the_message_length_counts(cores):
    """A core that dropped one would take the message for complete, and accept."""
    core = cores("slhdsa-verify")
    command, packet = core.encode(case(SMALL, "verify").job)
    for bit in range(5, 32):
        assert core.transact(command | 1 << 32 + bit, packet).status == Status.INPUT_SHORT
