"""Secrets show neither in the timing nor in anything that a wipe leaves."""

import random

import pytest

from pqsilicon import load_design
from pqsilicon.sim import Job, Simulator, Status, Stimulus
from rtl.kem import FIPS, MAIN, ROUND3, fields, job

SMALL = "ML-KEM-512"


@pytest.mark.parametrize("name", FIPS + ROUND3)
def test_timing_depends_on_rho_alone(core, name):
    chance, known = random.Random(4), fields(name)
    size = len(known["ek"]) - 32

    def secrets():
        dk = chance.randbytes(size) + known["dk"][size:-32] + chance.randbytes(32)
        c = chance.randbytes(len(known["c"]))
        return {"m": chance.randbytes(32), "z": chance.randbytes(32), "dk": dk, "c": c}

    for op in MAIN:
        jobs = [job(name, op), *(job(name, op, **secrets()) for _ in range(3))]
        if op == "encaps":
            jobs.append(job(name, op, ek=fields(name, 1)["ek"][:size] + known["ek"][size:]))
        for stimulus in (Stimulus(), Stimulus.stalling(30, 5)):
            outcomes = [core.run(each, stimulus) for each in jobs]
            assert {outcome.status for outcome in outcomes} == {Status.OK}
            assert len({(each.cycles, each.trace.timing) for each in outcomes}) == 1


def state(core):
    core.idle(2)
    # The loop variables of procedural blocks are not hardware.
    return {name: value for name, value in core.dump().items() if ".unnamedblk" not in name}


def differences(one, other):
    return sorted(name for name in one if one[name] != other[name])


def assert_wipes_leave_no_trace(design, jobs, tries):
    """Every wipe must leave the very state that reset leaves, whatever the power-up state was."""
    chance = random.Random(6)
    with Simulator(design, state=True, power_up_seed=1) as core:
        core.wait_ready()
        clean = state(core)
    with Simulator(design, state=True, power_up_seed=2) as core:
        for each in jobs:
            total = core.run(each).cycles
            assert differences(clean, state(core)), "the dump does not see the job"
            core.zeroize()
            assert differences(clean, state(core)) == []
            for at in chance.sample(range(total), tries):
                stimulus = Stimulus.stalling(20, at, zeroize_at=at)
                assert core.run(each, stimulus).status == Status.ZEROIZED
                assert differences(clean, state(core)) == []
            core.run(each, Stimulus(reset_at=chance.randrange(1, total)))
            core.wait_ready()
            assert differences(clean, state(core)) == []


@pytest.mark.parametrize("tries", [4, pytest.param(100, marks=pytest.mark.full)])
def test_a_wipe_of_ml_kem_leaves_no_trace(design, tries):
    jobs = [job(name, op) for name in (SMALL, "Kyber1024") for op in MAIN]
    assert_wipes_leave_no_trace(design, jobs, tries)


@pytest.mark.parametrize("buffers", [1, pytest.param(0, marks=pytest.mark.full)])
def test_a_wipe_of_keccak_leaves_no_trace(buffers):
    message = random.Random(7).randbytes(403)
    jobs = [
        Job(name, "hash", {"msg": message}, {"digest": 401}) for name in ("SHAKE128", "SHAKE256")
    ]
    assert_wipes_leave_no_trace(load_design("keccak", {"BUFFERS": buffers}), jobs, 60)
