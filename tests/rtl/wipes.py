"""The check that a wipe leaves nothing behind."""

import random

from pqsilicon.audit.zeroize import state
from pqsilicon.design.ports import is_masked
from pqsilicon.sim import Simulator, Status, Stimulus


def differences(one, other):
    return sorted(name for name in one if one[name] != other[name])


def _ended(twin, command):
    twin.transact(command, [(0, 0, True)])


def _wiped_at_rest(twin, _):
    twin.zeroize()


def _wiped_in_a_job(twin, command):
    twin.transact(command, [], Stimulus(zeroize_at=2))


def _reset(twin, command):
    twin.transact(command, [], Stimulus(reset_at=2))


def assert_wipes_leave_no_trace(design, jobs, tries):
    """Every wipe must leave, in every bit, the state of a twin that powered up differently and has
    never had data. In most designs that is the state after reset. But a masked core moves on to its
    next seed with each wipe, and a vault notes that a job has ended. So their twin goes through the
    same events, with empty packets."""
    chance = random.Random(6)
    core, twin = (Simulator(design, state=True, power_up_seed=seed) for seed in (2, 1))
    masked, vault = is_masked(core.design.extra_ports), core.design.key_slots
    status_stall = 0 if masked else 20  # the masks would run on while the status waits

    def left(job, *events):
        if not (masked or vault):
            return differences(after_reset, state(core))
        for event in events:
            event(twin, twin.encode(job)[0])
        return differences(state(twin), state(core))

    with core, twin:
        after_reset = state(twin)
        for each in jobs:
            total = core.run(each).cycles
            if vault:  # it wipes after every job
                assert left(each, _ended) == []
            else:
                assert left(each, _ended), "the dump does not see the job"
            core.zeroize()
            assert left(each, _wiped_at_rest) == []
            for at in chance.sample(range(total), min(tries, total)):
                outcome = core.run(each, Stimulus(20, 20, status_stall, at, zeroize_at=at))
                if outcome.cycles <= at:  # stalls can shorten a job, so that it ends first
                    core.zeroize()
                    assert left(each, _ended, _wiped_at_rest) == []
                else:
                    assert outcome.status == Status.ZEROIZED
                    assert left(each, _wiped_in_a_job) == []
            core.run(each, Stimulus(reset_at=chance.randrange(1, total)))
            assert left(each, _reset) == []
