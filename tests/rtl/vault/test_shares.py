"""What only the masked vault has. Its runs of `leakage` are listed in evidence/."""

from dataclasses import replace
from pathlib import Path

import pytest

from evidence import sources
from pqsilicon import InputError, load_design, run_leakage
from pqsilicon.audit.flipper import Effect, Flip, Flipper, Scene
from pqsilicon.design.ports import OP_SEED_MASKS
from pqsilicon.errors import AssertionFailed
from pqsilicon.sim import Job, KeyFlag, Packet, Private, Simulator, Status, Stimulus
from pqsilicon.tools import verilator
from rtl.benches import with_blocks
from rtl.mldsa.cases import LEVELS, random_case
from rtl.mldsa.test_checks import secrets_out_of_range
from rtl.vault.keys import DSA, KEM, expect, key_of
from support import edited

MASKED, full = "vault-masked", pytest.mark.full


@pytest.fixture(scope="module")
def masked():
    with Simulator(MASKED) as core:
        yield core


@pytest.mark.parametrize("level", LEVELS)
def test_ml_dsa_on_shares_gives_the_right_answers(masked, random, level):
    for op in ("keygen", "sign", "sign:seed", "verify"):
        random_case(random, level, op).check(masked, Stimulus.stalling(30, 1))
    next(secrets_out_of_range(random, level)).check(masked)


def test_a_shared_secret_is_joined_at_the_private_port(masked):
    key = key_of(KEM)
    key.put(masked, 1), key.use(masked, 1)
    trace = expect(masked, key.job(key.op, 1, KeyFlag.PRIVATE_SECRET), private=Private(secret=True))
    assert trace.private.secret == key.outputs["ss"]


def packer_bench():
    return with_blocks("mask_packer_bench", Path(__file__).parent)


def test_high_bits_and_both_norms_at_every_bound():
    each = 2 * (44 + 16 + 16 + 3 * 4)
    assert f"checked {512 * each} {each} {each}\n" in verilator.run(verilator.build(packer_bench()))


@full
def test_the_bench_sees_a_bound_that_is_off_by_one():
    old = "(2 * bound(kind, level) - 1) : 0"
    rtl = sources.edited(packer_bench(), "pqs_mldsa_mask_packer.sv", old, old[:-4] + " + 1 : 0")
    with pytest.raises(AssertionFailed):
        verilator.run(verilator.build(rtl))


@full
def test_only_the_self_test_runs_before_the_masks_have_a_seed():
    design, key = load_design(MASKED), key_of(KEM)
    ports = (replace(p, seeding=p.seeding and 0) for p in design.extra_ports)
    with Simulator(replace(design, extra_ports=tuple(ports))) as core:
        expect(core, Job(KEM, "self-test", {}))
        for op in ("import", "public", "lock"):
            expect(core, key.job(op, 1), Status.UNSEEDED)
        assert core.transact(OP_SEED_MASKS, Packet.of(bytes(24))).status == Status.INPUT_SHORT
        expect(core, key.job("import", 1), Status.UNSEEDED)
        assert core.transact(OP_SEED_MASKS, Packet.of(bytes(32))).status == Status.OK
        expect(core, key.job("public", 1), Status.SLOT_EMPTY)
        key.put(core, 1), key.use(core, 1)


@full
def test_a_slot_holds_shares_that_change_with_each_use_even_if_it_is_locked():
    key, seen = key_of(KEM), set()
    with Simulator(MASKED, state=True) as core:
        key.put(core, 1)
        expect(core, key.job("lock", 1))
        for _ in range(3):
            core.wait_ready()
            words = {
                n: v % 2**64 for n, v in core.dump().items() if "u_keys" in n and "words[" in n
            }
            for index in range(8):
                one, other = (v for name, v in words.items() if name.endswith(f"[{8 + index}]"))
                assert (one ^ other).to_bytes(8, "little") == key.seed[8 * index :][:8]
                seen |= {one, other}
            key.is_in(core, 1)
    assert len(seen) == 3 * 16


@full
def test_a_flip_in_either_share_of_a_slot_or_in_its_renewal_is_detected():
    key = key_of(KEM)
    jobs = [(key.job(op, 1), Status.OK) for op in ("import", "public")]
    with Flipper(MASKED) as core:
        moments = core.rehearse(Scene("a key", jobs, seed=key.seed))
        stored = next(cycle for name, cycle in moments if name == "status")
        flips, renewing = [], []
        for index, (name, bits, _) in enumerate(core.variables):
            if "u_keys" in name and name.endswith(".words"):
                flips += [Flip(stored + 100, index, bit) for bit in range(8 * 68, 16 * 68, 7)]
            elif "u_keys" in name and name.endswith(("z_o", "u_pending.q_o")):
                renewing += [Flip(at, index, 7 * at % bits) for at in range(stored)]
        assert set(core.flip(flips)[0]) == {Effect.DETECTED} and len(flips) > 150
        assert set(core.flip(sorted(renewing))[0]) == {Effect.DETECTED, Effect.HARMLESS}


@full
def test_two_runs_that_differ_in_a_secrets_last_bit_are_a_fault():
    old = "outward_o <= running_i ? made_i :"
    flip = "{step_i.sink == ToCompare && &index_i[1:0], 63'd0}"
    key = key_of(KEM)
    with Simulator(edited(MASKED, "pqs_vault_shares.sv", old, f"{old[:-2]} ^ {flip} :")) as core:
        key.put(core, 1)
        expect(core, key.job(key.op, 1), Status.FAULT)


@full
def test_one_bit_of_s1_is_found():
    """The first bit of a field is joined for one cycle, in a register that feeds nothing."""
    old = "  typedef struct packed {\n    logic       over14"
    new = """(* keep *) logic spy_q;
        always_ff @(posedge clk_i)
          spy_q <= keeps && kept_q == 9'd7 && value_o[0][0] != value_o[1][0];
    """
    design = edited(MASKED, "pqs_mldsa_mask_sampler.sv", old, new + old)
    report = run_leakage(design, DSA, "keygen", zeroize_at=1000)
    assert {finding.kind for finding in report.findings} == {"value", "transition", "glitch"}
    assert report.leaking_nets < 30


@full
@pytest.mark.parametrize(("op", "at"), [("keygen", 900), ("sign", 2500)])
def test_a_wipe_in_mid_job_leaks_nothing_with_stalls_either(op, at):
    assert run_leakage(MASKED, DSA, op, seed=1, stall=30, zeroize_at=at).findings == []


def test_only_some_jobs_take_the_private_port():
    for design, op in ((MASKED, "decaps"), ("mlkem-masked", "encaps")):
        with pytest.raises(InputError, match=f"{op} on {design} takes no private port"):
            run_leakage(design, KEM, op, private=True)


@full
def test_the_unmasked_vault_leaks_a_seed_that_it_loads():
    report = run_leakage("vault", DSA, "load")
    assert report.power.leaking_samples and any("u_keys" in f.signal for f in report.findings)
