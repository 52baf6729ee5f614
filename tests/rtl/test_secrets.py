"""Secrets show neither in the timing nor in anything that a wipe leaves."""

import random

import pytest

from pqsilicon import load_design
from pqsilicon.sim import Job, Status, Stimulus
from rtl.kem import FIPS, MAIN, ROUND3, fields, job
from rtl.wipes import assert_wipes_leave_no_trace

SMALL = "ML-KEM-512"


@pytest.mark.parametrize("name", FIPS + ROUND3)
def test_timing_depends_on_rho_alone(core, name):
    if name not in core.design.sets:
        pytest.skip(f"{core.design.name} has no {name}")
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


def test_a_wipe_of_ml_kem_leaves_no_trace(design):
    masked = design.name == "mlkem-masked"
    names = (SMALL, "ML-KEM-1024" if masked else "Kyber1024")
    jobs = [job(name, op) for name in names for op in MAIN]
    assert_wipes_leave_no_trace(design, jobs, 4)


def test_a_wipe_of_the_folded_sponge_leaves_no_trace():
    """The `keccak` core cannot show this: at rest it offers the sponge a word of zeros."""
    assert_wipes_leave_no_trace(load_design("mlkem-tiny"), [job(SMALL, "keygen")], 8)


@pytest.mark.parametrize(
    "option", ["BUFFERS", *(pytest.param(o, marks=pytest.mark.full) for o in ("FOLDED", "ROUNDS"))]
)
def test_a_wipe_of_keccak_leaves_no_trace(option):
    message = random.Random(7).randbytes(403)
    jobs = [
        Job(name, "hash", {"msg": message}, {"digest": 401}) for name in ("SHAKE128", "SHAKE256")
    ]
    assert_wipes_leave_no_trace(load_design("keccak", {option: 1}), jobs, 60)
