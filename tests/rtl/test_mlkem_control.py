"""The ML-KEM core ends every job with the right status, and runs the next one correctly."""

import itertools
import random

import pytest

from pqsilicon import load_design
from pqsilicon.sim import Simulator, Status, Stimulus, command_word
from rtl.kem import CHECKS, KINDS, MAIN, WIPE_CYCLES, job, run_good

SMALL = "ML-KEM-512"
full = pytest.mark.full


def every_pair(count):
    """A sequence in which each ordered pair of 0 to count - 1 stands side by side (de Bruijn)."""
    for first in range(count):
        yield first
        for second in range(first + 1, count):
            yield from (first, second)
    yield 0


@pytest.mark.parametrize(
    "kinds",
    [
        pytest.param(
            [k for k in KINDS if k[0] == SMALL]
            + [("ML-KEM-768", "keygen"), ("ML-KEM-1024", "decaps"), ("Kyber768", "encaps")],
            id="some",
        ),
        pytest.param(KINDS, id="all", marks=full),
    ],
)
def test_every_ordered_pair_of_jobs(core, kinds):
    order = list(every_pair(len(kinds)))
    assert len(set(itertools.pairwise(order))) == len(kinds) ** 2
    cycles = {}
    for index in order:
        taken = run_good(core, *kinds[index]).cycles
        assert cycles.setdefault(index, taken) == taken, "an earlier job changed the timing"


def test_every_job_works_first_after_power_up(design):
    for seed, kind in enumerate(KINDS):
        with Simulator(design, power_up_seed=seed) as core:
            run_good(core, *kind)


@pytest.mark.parametrize("step", [23, pytest.param(1, marks=full)])
@pytest.mark.parametrize("op", MAIN + CHECKS)
def test_one_bubble_at_each_beat(core, op, step):
    trace = run_good(core, SMALL, op).trace
    for side, beats in (("input", trace.beats_taken), ("output", len(trace.output))):
        edges = {beat for beat in (0, 1, beats - 2, beats - 1) if 0 <= beat < beats}
        for beat in edges | set(range(0, beats, step)):
            long = 700 if beat in edges else 1
            for cycles in {1, long}:
                run_good(
                    core, SMALL, op, Stimulus(**{f"{side}_bubble": beat}, bubble_cycles=cycles)
                )


@pytest.mark.parametrize("stalls", [(90, 0), (0, 90), (50, 50)])
def test_heavy_stalls_and_early_input(core, stalls):
    for seed, kind in enumerate(KINDS):
        run_good(core, *kind, Stimulus(*stalls, status_stall=80, seed=seed, early_input=seed % 3))


def assert_refused(core, command, beats, status, seed=0):
    trace = core.transact(command, beats, Stimulus.stalling(20 * (seed % 2), seed))
    assert (trace.status, len(trace.output), trace.beats_taken) == (status, 0, len(beats))


@pytest.mark.parametrize("step", [29, pytest.param(1, marks=full)])
@pytest.mark.parametrize("op", MAIN + CHECKS)
def test_packets_of_the_wrong_length(core, op, step):
    command, packet = core.encode(job(SMALL, op))
    beats = [(data, keep, False) for data, keep, _ in packet]
    for end in {0, len(beats) - 2, *range(0, len(beats) - 1, step)}:
        assert_refused(core, command, [*beats[:end], (1, 0xFF, True)], Status.INPUT_SHORT, end)
        holed = [*beats[:end], (1, 0xFF ^ 1 << end % 8, False), *list(packet)[end + 1 :]]
        assert_refused(core, command, holed, Status.INPUT_SHORT, end)
    for keep in (0x00, 0x7F):
        assert_refused(core, command, [*beats[:-1], (1, keep, True)], Status.INPUT_SHORT)
    run_good(core, SMALL, op)
    for extra, keep in ((0, 0x00), (0, 0x01), (1, 0xFF), (600, 0xFF)):
        longer = [*beats, *[(1, 0xFF, False)] * extra, (1, keep, True)]
        assert_refused(core, command, longer, Status.INPUT_LONG, extra)
    run_good(core, SMALL, op)


def test_only_the_listed_commands_are_legal(core):
    legal = {core.encode(job(*kind))[0] for kind in KINDS}
    assert len(legal) == 30
    near = {command ^ 1 << bit for command in legal for bit in range(128)}
    small = {op | code << 8 | flag << 16 for op in range(9) for code in range(9) for flag in (0, 1)}
    for n, command in enumerate(sorted((near | small | {2**128 - 1}) - legal)):
        beats = [(n, 0xFF, False)] * (n % 3) + [(0, 0, True)]
        assert_refused(core, command, beats, Status.BAD_COMMAND, n)
    run_good(core, SMALL, "keygen")


def test_zeroize_or_reset_in_any_cycle(core):
    chance = random.Random(2)
    for op in MAIN + CHECKS:
        total = run_good(core, SMALL, op).cycles
        for at in [*range(4), *range(total - 5, total), *chance.sample(range(total), 4)]:
            held = chance.choice([1, 1, 3, 600])
            outcome = core.run(job(SMALL, op), Stimulus(zeroize_at=at, zeroize_cycles=held))
            assert outcome.status == Status.ZEROIZED
            assert outcome.cycles == at + held + WIPE_CYCLES + 1
            assert core.run(job(SMALL, op), Stimulus(reset_at=at or 1)).status is None
        assert run_good(core, SMALL, op).cycles == total


def test_zeroize_keeps_a_status_that_is_on_offer(core):
    total = run_good(core, SMALL, "check-dk").cycles
    run_good(core, SMALL, "check-dk", Stimulus(status_stall=99, zeroize_at=total))
    run_good(core, SMALL, "decaps")


def test_the_wipe_has_its_documented_length(core):
    assert (core.zeroize(), core.reset()) == (WIPE_CYCLES, WIPE_CYCLES)


OTHER_POINTS = [
    {"LANES": 4, "KECCAK_ROUNDS": 2, "KECCAK_BUFFERS": 1, "KYBER": 0},
    *(
        pytest.param({"LANES": lanes, "KECCAK_ROUNDS": rounds, "KECCAK_BUFFERS": b}, marks=full)
        for lanes, rounds, b in itertools.product((2, 4, 8), (1, 2), (0, 1))
    ),
]


@pytest.mark.parametrize("parameters", OTHER_POINTS, ids=str)
def test_other_design_points(parameters):
    design = load_design("mlkem-compact", parameters)
    with Simulator(design) as core:
        for seed, kind in itertools.product(range(3), KINDS):
            if design.supports(*kind):
                run_good(core, *kind, Stimulus.stalling(30 * seed, seed), seed)
        if not design.parameters["KYBER"]:
            for code in (5, 6, 7):
                command = command_word(op=1) | code << 8
                assert_refused(core, command, [(0, 0, True)], Status.BAD_COMMAND)
