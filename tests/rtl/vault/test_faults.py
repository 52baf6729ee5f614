"""The second verdict, the guards on the slots, what a job leaves behind, and the fault campaign."""

import pytest

from pqsilicon import run_audit
from pqsilicon.audit.flipper import Effect, Flip, Flipper, Scene
from pqsilicon.audit.zeroize import state
from pqsilicon.sim import Beat, Job, Packet, Simulator, Status, Stimulus
from rtl.mldsa import test_checks
from rtl.mldsa.cases import LEVELS, Forger
from rtl.vault.keys import DSA, KEM, both_schemes, expect, faulting_in_mid_output, key_of
from rtl.wipes import differences
from support import edited

CRAFTED = (test_checks.bound_on_z, test_checks.hint_encodings, test_checks.wrong_signatures)


@pytest.mark.parametrize("level", LEVELS)
def test_both_verdicts_accept_a_signature_at_every_bound(core, random, level):
    forger = Forger(level, random)
    k, omega = forger.symbols["k"], forger.symbols["omega"]
    z = [forger.bound - 1, *forger.z[1:-1], 1 - forger.bound]
    rows = [[0, 255], *[[]] * (k - 2), list(range(omega - 2))]
    forger.case(Status.ACCEPT, z=z, rows=rows).check(core)


def test_a_long_rest_is_not_taken_for_a_stuck_kernel(core):
    key_of(KEM).put(core, 1)
    core.idle(2**15 + 2**12)
    key_of(KEM).is_in(core, 1)


@pytest.fixture(scope="module")
def credulous():
    """Its kernel accepts every signature."""
    verdict = "equal && !out_of_range && !bad_hints"
    with Simulator(edited("vault", "pqs_mldsa_kernel.sv", verdict, "1'b1")) as core:
        yield core


@pytest.mark.full
@pytest.mark.parametrize("level", LEVELS)
def test_the_second_verdict_alone_makes_every_check(credulous, random, level):
    for case in (case for crafted in CRAFTED for case in crafted(random, level)):
        credulous.reset()
        expect(credulous, case.job, case.status if case.status == Status.ACCEPT else Status.FAULT)


@pytest.mark.full
@both_schemes
def test_a_job_leaves_nothing_outside_its_slot(name):
    """The core is as one that was only given the key. A replaced or erased key leaves no trace."""
    key = key_of(name)
    with Simulator("vault", state=True) as core:
        expect(core, key.job("erase", 3))  # a flag tells the first job after reset from the rest
        clean = state(core)
        key.put(core, 3)
        holding = state(core)
        assert differences(clean, holding)
        key.use(core, 3)
        assert differences(holding, state(core)) == []
        assert core.run(Job(name, "keygen", key_of(name, 1).fields)).status == Status.OK
        assert differences(holding, state(core)) == []
        key_of(KEM, 1).put(core, 3), key.put(core, 3)
        assert differences(holding, state(core)) == []
        expect(core, key.job("erase", 3))
        assert differences(clean, state(core)) == []


@pytest.mark.full
def test_a_fault_in_mid_output_ends_the_packet_with_a_null_beat():
    key = key_of(KEM)
    with Simulator(faulting_in_mid_output()) as core:
        for seed in range(8):
            core.reset()
            key.put(core, 1)
            stalls = Stimulus.stalling(10 * seed, seed)
            trace = core.transact(*core.encode(key.job("public", 1)), stalls)
            *sent, end = trace.output
            assert (trace.status, trace.private.alert) == (Status.FAULT, True)
            assert end == Beat(0, 0, True)
            assert sent == list(Packet.of(key.public["ek"]))[:40]


@pytest.mark.full
def test_any_flip_in_a_slot_or_a_guarded_register_is_detected():
    key = key_of(KEM)
    jobs = [(key.job(op, 1), Status.OK) for op in ("import", "lock", "public")]
    with Flipper("vault") as core:
        moments = core.rehearse(Scene("a locked key", jobs, seed=key.seed))
        between = next(cycle for name, cycle in moments if name == "status") + 100
        flips = []
        for index, (name, bits, _) in enumerate(core.variables):
            if name == "u_guard.u_keys.u_words.u_ram.words":
                flips += [Flip(between, index, bit) for bit in range(8 * 68, 16 * 68)]
            elif name.startswith("u_guard") and name.endswith(("shadow_q", ".q_o", "l.state_q")):
                flips += [Flip(between + 3000, index, bit) for bit in range(bits)]
        assert len(flips) > 800
        assert set(core.flip(sorted(flips))[0]) == {Effect.DETECTED}


@pytest.mark.full
@pytest.mark.parametrize(
    ("design", "name", "breaches"),
    [
        ("vault", None, set()),
        ("mldsa-tiny", DSA, {"forged", "key_shown", "seed_shown"}),
        ("mlkem-compact", KEM, {"forged", "key_shown"}),
    ],
)
def test_the_campaign_passes_the_vault_and_fails_the_unprotected_cores(design, name, breaches):
    report = run_audit(design, name, only="faults", flips=500)
    seen = {effect for check in report.checks for effect, n in check.effects.items() if n}
    assert seen & {"forged", "key_shown", "seed_shown"} == breaches
    assert report.ok == ("detected" in seen) == (not breaches)
    assert report.checks[0].trials == 500
