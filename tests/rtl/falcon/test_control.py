"""Commands, packet lengths, pauses, the order of jobs and wipes on the Falcon core."""

import itertools

import pytest

from pqsilicon.design import command_word
from pqsilicon.sim import Packet, Simulator, Status, Stimulus
from pqsilicon.vectors.model import flipped
from rtl.falcon.cases import DESIGN, SETS, SMALL, both_forms, honest
from rtl.mldsa.cases import refused
from rtl.wipes import assert_wipes_leave_no_trace


def good_cases(random, names=SETS):
    return [c for name in names for c in both_forms(name, Status.ACCEPT, **honest(random, name))]


def test_a_pause_at_each_beat(cores, random):
    for case in good_cases(random, [SMALL]):
        for beat in range(case.check(cores(DESIGN)).trace.beats_taken):
            pause = {"input_bubble": beat, "bubble_cycles": random.choice([1, 1, 2, 1500])}
            case.check(cores(DESIGN), Stimulus(**pause), f"{pause}")


def test_streams_that_hardly_move(cores, random):
    for case, percent in itertools.product(good_cases(random), (50, 80, 90, 98)):
        case.check(cores(DESIGN), Stimulus.stalling(percent))


def test_every_order_of_jobs(cores, random):
    cases = good_cases(random)
    given = cases[0].job.inputs
    cases += [
        refused(cases[0], Status.BAD_PUBLIC_KEY, pk=flipped(given["pk"], 0)),
        refused(cases[0], Status.REJECT, sig=given["sig"][:300]),
        refused(cases[0], Status.REJECT, msg=b""),
    ]
    for seed, case in enumerate(cases):
        with Simulator(DESIGN, power_up_seed=seed + 1) as fresh:
            case.check(fresh, about="first after power-up")
    for first, second in itertools.product(cases, repeat=2):
        first.check(cores(DESIGN))
        second.check(cores(DESIGN), about=f"after {first.job.set} {first.job.op}")


def test_exactly_the_manifests_commands_are_legal(cores, random):
    """A legal command with an empty packet ends as too short, and any other as bad."""
    core = cores(DESIGN)
    for op, code, flags, out_len in itertools.product(range(9), range(4), range(32), (0, 666)):
        legal = op == 7 and code in (1, 2) and (flags, out_len) in ((0, 666), (16, 0))
        command = command_word(op=op, set=code, flags=flags, out_len=out_len, msg_len=700)
        expected = Status.INPUT_SHORT if legal else Status.BAD_COMMAND
        assert core.transact(command, Packet.of()).status == expected, hex(command)
    for case in good_cases(random, [SMALL]):
        command, packet = core.encode(case.job)
        for bit in (*range(3, 8), *range(10, 32), *range(80, 128)):
            assert core.transact(command ^ 1 << bit, packet).status == Status.BAD_COMMAND, bit
        case.check(core)


def test_a_packet_that_ends_early_or_late(cores, random):
    """That fault also wins over a bad key."""
    core, cases = cores(DESIGN), good_cases(random, [SMALL])
    for case in (*cases, refused(cases[0], Status.BAD_PUBLIC_KEY, pk=b"\xff" * 897)):
        command, packet = core.encode(case.job)
        beats = list(packet)
        faults = [([*beats[:-1], beats[-1]._replace(last=False), beats[-1]], Status.INPUT_LONG)]
        for at, beat in enumerate(beats):
            before, after = beats[:at], beats[at + 1 :]
            fewer = beat._replace(keep=beat.keep >> 1)
            faults.append(([*before, fewer, *after], Status.INPUT_SHORT))
            if after:
                faults.append(([*before, beat._replace(last=True)], Status.INPUT_SHORT))
            if beat.keep != 0xFF:
                faults.append(([*before, beat._replace(keep=0xFF), *after], Status.INPUT_LONG))
        for faulty, expected in faults:
            assert core.transact(command, faulty).status == expected, case.job.op
        case.check(core, about="after the faults")


def test_every_bit_of_the_lengths_counts(cores, random):
    """A core that dropped one would take the packet for complete, and accept."""
    core = cores(DESIGN)
    for case in good_cases(random, [SMALL]):
        command, packet = core.encode(case.job)
        for bit in range(32, 80):
            assert core.transact(command ^ 1 << bit, packet).status != Status.ACCEPT, bit


def test_an_interrupted_job_never_succeeds_and_the_next_is_right(cores, random):
    core, case = cores(DESIGN), good_cases(random, [SMALL])[0]
    assert core.zeroize() == core.reset() == 258
    cycles = case.check(core).cycles
    for at in (0, 1, *random.sample(range(cycles), 10), *range(cycles - 5, cycles)):
        assert core.run(case.job, Stimulus(zeroize_at=at)).status == Status.ZEROIZED, at
        case.check(core)
        assert core.run(case.job, Stimulus(reset_at=max(at, 1))).status is None
        case.check(core)


@pytest.mark.full
def test_a_wipe_leaves_no_trace(random):
    assert_wipes_leave_no_trace(DESIGN, [case.job for case in good_cases(random)], 20)
