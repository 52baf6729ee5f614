"""What the SLH-DSA cores' timing shows, and what is left after a wipe."""

import pytest

from pqsilicon.sim import Simulator, Status, Stimulus
from rtl.slhdsa.cases import DESIGNS, FAST, SMALL, any_signing, case
from rtl.wipes import assert_wipes_leave_no_trace, differences, state

full = pytest.mark.full


@pytest.mark.parametrize("name", [SMALL, *(pytest.param(name, marks=full) for name in FAST[1:])])
def test_key_generation_and_signing_take_a_fixed_time(cores, random, name):
    core = cores("slhdsa")
    traces = [case(name, "keygen", seed).check(core).trace for seed in (0, 1)]
    assert len({(trace.cycles, trace.timing) for trace in traces}) == 1
    assert len({core.run(any_signing(random, name)).cycles for _ in range(2)}) == 1


def test_a_wipe_while_signing_leaves_no_trace(random):
    """The cycles are those of both passes over the message, FORS, and the first layer."""
    with Simulator("slhdsa", state=True, power_up_seed=1) as core:
        core.wait_ready()
        clean = state(core)
    with Simulator("slhdsa", state=True, power_up_seed=2) as core:
        for at in (*range(0, 160, 3), 3000, 170_000):
            job = any_signing(random, SMALL, ctx=b"abc")
            assert core.run(job, Stimulus(zeroize_at=at)).status == Status.ZEROIZED
            assert differences(clean, state(core)) == [], at
        case(SMALL, "keygen").check(core)
        assert differences(clean, state(core)), "the dump does not see the job"
        core.zeroize()
        assert differences(clean, state(core)) == []


@full
@pytest.mark.parametrize("design", DESIGNS)
def test_a_wipe_leaves_no_trace(design):
    forms = [(FAST[2], "verify"), *[(FAST[1], "keygen")] * (design == "slhdsa")]
    assert_wipes_leave_no_trace(design, [case(*form).job for form in forms], 6)


@pytest.mark.parametrize("design", DESIGNS)
def test_the_wipe_takes_its_documented_time(cores, design):
    assert cores(design).zeroize() == cores(design).reset() == 514


@pytest.mark.parametrize(("design", "op"), [("slhdsa", "keygen"), ("slhdsa-verify", "verify")])
def test_an_interrupted_job_never_succeeds_and_the_next_is_right(cores, random, design, op):
    core, good = cores(design), case(SMALL, op)
    cycles = good.check(core).cycles
    for at in (0, 1, random.randrange(cycles), cycles - 3, cycles - 2, cycles - 1):
        assert core.run(good.job, Stimulus(zeroize_at=at)).status == Status.ZEROIZED, at
    good.check(core)
    assert core.run(good.job, Stimulus(reset_at=random.randrange(1, cycles))).status is None
    good.check(core)
