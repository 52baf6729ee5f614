"""What the SLH-DSA cores' timing shows, and what is left after a wipe."""

import pytest

from pqsilicon.sim import Simulator, Status, Stimulus
from rtl.slhdsa.cases import DESIGNS, FAST, SMALL, WIDE, any_signing, case, designs_of
from rtl.wipes import differences, state

full = pytest.mark.full


@pytest.mark.parametrize("name", [SMALL, *(pytest.param(name, marks=full) for name in FAST[1:])])
def test_signing_takes_a_fixed_time(cores, random, name):
    core = cores(designs_of(name)[0])
    assert len({core.run(any_signing(random, name)).cycles for _ in range(2)}) == 1


@pytest.mark.parametrize(
    ("name", "pace", "late"), [(SMALL, 1, 170_000), pytest.param(WIDE, 7, 2_000_000, marks=full)]
)
def test_a_wipe_while_signing_leaves_no_trace(random, name, pace, late):
    """The cycles are those of both passes over the message, FORS, and the first layer."""
    with Simulator(designs_of(name)[0], state=True, power_up_seed=1) as core:
        core.wait_ready()
        clean = state(core)
    with Simulator(designs_of(name)[0], state=True, power_up_seed=2) as core:
        for at in (*range(0, 160 * pace, 3 * pace), 3000, late):
            job = any_signing(random, name, ctx=b"abc")
            assert core.run(job, Stimulus(zeroize_at=at)).status == Status.ZEROIZED
            assert differences(clean, state(core)) == [], at
        case(name, "keygen").check(core)
        assert differences(clean, state(core)), "the dump does not see the job"
        core.zeroize()
        assert differences(clean, state(core)) == []


@pytest.mark.parametrize("design", [*DESIGNS, "slhdsa-all"])
def test_the_wipe_takes_its_documented_time(cores, design):
    assert cores(design).zeroize() == 514
