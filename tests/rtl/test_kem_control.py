"""The KEM cores end every job with the right status, and run the next one correctly."""

import itertools
import random

import pytest

from pqsilicon import load_design
from pqsilicon.sim import Simulator, Status, Stimulus, command_word
from rtl.kem import job, kinds, run_good

full = pytest.mark.full
WIPE_CYCLES = {"mlkem-compact": 514, "mlkem-fast": 514, "saber-compact": 2050, "saber-fast": 514}


@pytest.fixture(
    scope="module",
    params=["mlkem-compact", "mlkem-fast", "saber-compact", pytest.param("saber-fast", marks=full)],
)
def design(request):
    return load_design(request.param)


def small_kinds(design):
    """The operations of the smallest set."""
    return [kind for kind in kinds(design) if kind[0] == next(iter(design.sets))]


def every_pair(count):
    """A sequence in which each ordered pair of 0 to count - 1 stands side by side (de Bruijn)."""
    for first in range(count):
        yield first
        for second in range(first + 1, count):
            yield from (first, second)
    yield 0


@pytest.mark.parametrize("step", [7, pytest.param(1, marks=full)])
def test_every_ordered_pair_of_jobs(core, step):
    chosen = list(dict.fromkeys(small_kinds(core.design) + kinds(core.design)[::-step]))
    order = list(every_pair(len(chosen)))
    assert len(set(itertools.pairwise(order))) == len(chosen) ** 2
    cycles = {}
    for index in order:
        taken = run_good(core, *chosen[index]).cycles
        assert cycles.setdefault(index, taken) == taken, "an earlier job changed the timing"


def test_every_job_works_first_after_power_up(design):
    for seed, kind in enumerate(kinds(design)):
        with Simulator(design, power_up_seed=seed) as core:
            run_good(core, *kind)


@pytest.mark.parametrize("step", [23, pytest.param(1, marks=full)])
def test_one_bubble_at_each_beat(core, step):
    for kind in small_kinds(core.design):
        trace = run_good(core, *kind).trace
        for side, beats in (("input", trace.beats_taken), ("output", len(trace.output))):
            edges = {beat for beat in (0, 1, beats - 2, beats - 1) if 0 <= beat < beats}
            for beat in edges | set(range(0, beats, step)):
                long = 700 if beat in edges else 1
                for cycles in {1, long}:
                    run_good(
                        core, *kind, Stimulus(**{f"{side}_bubble": beat}, bubble_cycles=cycles)
                    )


@pytest.mark.parametrize("stalls", [(90, 0), (0, 90), (50, 50)])
def test_heavy_stalls_and_early_input(core, stalls):
    for seed, kind in enumerate(kinds(core.design)):
        run_good(core, *kind, Stimulus(*stalls, status_stall=80, seed=seed, early_input=seed % 3))


def assert_refused(core, command, beats, status, seed=0):
    trace = core.transact(command, beats, Stimulus.stalling(20 * (seed % 2), seed))
    assert (trace.status, len(trace.output), trace.beats_taken) == (status, 0, len(beats))


@pytest.mark.parametrize("step", [29, pytest.param(1, marks=full)])
def test_packets_of_the_wrong_length(core, step):
    for kind in small_kinds(core.design):
        command, packet = core.encode(job(*kind))
        beats = [(data, keep, False) for data, keep, _ in packet]
        for end in {0, len(beats) - 2, *range(0, len(beats) - 1, step)}:
            assert_refused(core, command, [*beats[:end], (1, 0xFF, True)], Status.INPUT_SHORT, end)
            holed = [*beats[:end], (1, 0xFF ^ 1 << end % 8, False), *list(packet)[end + 1 :]]
            assert_refused(core, command, holed, Status.INPUT_SHORT, end)
        for keep in (0x00, 0x7F):
            assert_refused(core, command, [*beats[:-1], (1, keep, True)], Status.INPUT_SHORT)
        run_good(core, *kind)
        for extra, keep in ((0, 0x00), (0, 0x01), (1, 0xFF), (600, 0xFF)):
            longer = [*beats, *[(1, 0xFF, False)] * extra, (1, keep, True)]
            assert_refused(core, command, longer, Status.INPUT_LONG, extra)
        run_good(core, *kind)


def test_only_the_listed_commands_are_legal(core):
    legal = {core.encode(job(*kind))[0] for kind in kinds(core.design)}
    assert len(legal) == len(kinds(core.design))
    near = {command ^ 1 << bit for command in legal for bit in range(128)}
    small = {op | code << 8 | flag << 16 for op in range(9) for code in range(9) for flag in (0, 1)}
    for n, command in enumerate(sorted((near | small | {2**128 - 1}) - legal)):
        beats = [(n, 0xFF, False)] * (n % 3) + [(0, 0, True)]
        assert_refused(core, command, beats, Status.BAD_COMMAND, n)
    run_good(core, *small_kinds(core.design)[0])


def test_zeroize_or_reset_in_any_cycle(core):
    chance = random.Random(2)
    for kind in small_kinds(core.design):
        total = run_good(core, *kind).cycles
        for at in [*range(4), *range(total - 5, total), *chance.sample(range(total), 4)]:
            held = chance.choice([1, 1, 3, 600])
            outcome = core.run(job(*kind), Stimulus(zeroize_at=at, zeroize_cycles=held))
            assert outcome.status == Status.ZEROIZED
            assert outcome.cycles == at + held + WIPE_CYCLES[core.design.name] + 1
            assert core.run(job(*kind), Stimulus(reset_at=at or 1)).status is None
        assert run_good(core, *kind).cycles == total


def test_zeroize_keeps_a_status_that_is_on_offer(core):
    kind = small_kinds(core.design)[-1]
    total = run_good(core, *kind).cycles
    assert run_good(core, *kind, Stimulus(status_stall=99, zeroize_at=total)).trace.interrupted
    run_good(core, *kind)


def test_the_wipe_has_its_documented_length(core):
    assert core.zeroize() == core.reset() == WIPE_CYCLES[core.design.name]


def point(name, *marks, **parameters):
    return pytest.param(name, parameters, marks=marks, id=f"{name} {parameters}")


OTHER_POINTS = [
    point("mlkem-compact", LANES=4, KECCAK_ROUNDS=2, KECCAK_BUFFERS=1, KYBER=0),
    point("saber-compact", MULTIPLIERS=3, DATAPATH=256, KECCAK_BUFFERS=1),
    *(
        point("mlkem-compact", full, LANES=lanes, KECCAK_ROUNDS=rounds, KECCAK_BUFFERS=buffers)
        for lanes, rounds, buffers in itertools.product((2, 4, 8), (1, 2), (0, 1))
    ),
    *(
        point("saber-compact", full, MULTIPLIERS=count, UNITS=units, DATAPATH=width)
        for count, units, width in itertools.product((1, 2, 3, 4), (64, 128, 256), (64, 256))
    ),
]


@pytest.mark.parametrize(("name", "parameters"), OTHER_POINTS)
def test_other_design_points(name, parameters):
    with Simulator(load_design(name, parameters)) as core:
        for seed, kind in itertools.product(range(3), kinds(core.design)):
            run_good(core, *kind, Stimulus.stalling(30 * seed, seed), seed)
        if parameters.get("KYBER") == 0:
            for code in (5, 6, 7):
                command = command_word(op=1, set=code)
                assert_refused(core, command, [(0, 0, True)], Status.BAD_COMMAND)
