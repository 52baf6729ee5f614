"""Key slots: filling, using, limiting, locking and emptying them."""

import itertools

import pytest

from pqsilicon.design import command_word
from pqsilicon.sim import Beat, Job, KeyFlag, Packet, Status, Stimulus
from rtl.vault.keys import DSA, KEM, all_sets, both_schemes, expect, key_of

SLOTS = range(1, 9)


def is_empty(core, slot, name=KEM):
    expect(core, key_of(name).job("public", slot), Status.SLOT_EMPTY)


@all_sets
def test_a_generated_key_gives_its_public_key_alone_and_works(core, name):
    key, stalls = key_of(name), Stimulus.stalling(40, 1)
    expect(core, key.job("keygen:slot", 8), outputs=key.public, stimulus=stalls)
    key.is_in(core, 8, stalls)
    key.use(core, 8, stalls)


def test_each_slot_keeps_its_own_key(core):
    for slot in SLOTS:
        key_of(KEM, slot).put(core, slot)
    key_of(DSA).put(core, 3)
    expect(core, Job(KEM, "erase", {}, slot=5))
    key_of(DSA).is_in(core, 3)
    is_empty(core, 5)
    for slot in set(SLOTS) - {3, 5}:
        key_of(KEM, slot).is_in(core, slot)


@pytest.mark.full
def test_jobs_of_both_schemes_follow_each_other_in_every_order(core):
    kem, dsa = key_of(KEM), key_of(DSA)
    kem.put(core, 1), dsa.put(core, 2)
    verify = {**dsa.public, **dsa.outputs, "ctx": b"why", "msg": b"a challenge"}
    jobs = [
        (kem.job(kem.op, 1), Status.OK, kem.outputs),
        (dsa.job(dsa.op, 2), Status.OK, dsa.outputs),
        (kem.job("public", 1), Status.OK, kem.public),
        (dsa.job("public", 2), Status.OK, dsa.public),
        (Job(KEM, "encaps", {**kem.public, "m": kem.m}), Status.OK, kem.inputs | kem.outputs),
        (Job(DSA, "verify", verify), Status.ACCEPT, {}),
    ]
    for pair in itertools.product(jobs, repeat=2):
        for each in pair:
            expect(core, *each)


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ("", {"ctx": b"", "msg": b""}),
        pytest.param("", {"ctx": b"c" * 255, "msg": b""}, marks=pytest.mark.full),
        pytest.param("-internal", {"msg": b"m" * 301}, marks=pytest.mark.full),
        pytest.param("-prehash", {"ctx": b"", "msg": b"h" * 43}, marks=pytest.mark.full),
        ("-mu", {"mu": bytes(range(64))}),
    ],
)
def test_each_form_of_signing(core, random, form, message):
    key = key_of(DSA)
    inputs, outputs = key.signing(random, form, **message)
    key.put(core, 1)
    expect(core, Job(DSA, f"sign:slot{form}", inputs, slot=1), outputs=outputs)


def test_an_empty_slot_and_one_of_another_kind_have_their_own_statuses(core):
    key_of(KEM).put(core, 1), key_of(DSA).put(core, 2)
    for name, own in ((KEM, 1), (DSA, 2)):
        key, larger = key_of(name), {KEM: "ML-KEM-768", DSA: "ML-DSA-87"}[name]
        for op in (key.op, "public"):
            expect(core, key.job(op, 3), Status.SLOT_EMPTY)
            expect(core, key.job(op, 3 - own), Status.SLOT_MISMATCH)
        expect(core, Job(larger, "public", {}, slot=own), Status.SLOT_MISMATCH)


def test_a_slots_limits_hold_until_it_is_filled_again(core):
    kem, dsa, forbidden = key_of(KEM), key_of(DSA), Status.SLOT_FORBIDDEN
    for key in (kem, dsa):
        key.put(core, 1, KeyFlag.NO_PUBLIC)
        expect(core, key.job("public", 1), forbidden)
        key.put(core, 1, KeyFlag.PRIVATE_ONLY)
        expect(core, key.job(key.op, 1), forbidden)
        key.is_in(core, 1)
    dsa.put(core, 1, KeyFlag.PURE_ONLY | KeyFlag.NO_PUBLIC)
    for form, message in (("internal", {"msg": b""}), ("mu", {"mu": bytes(64)})):
        expect(
            core, Job(DSA, f"sign:slot-{form}", {"rnd": bytes(32), **message}, slot=1), forbidden
        )
    expect(core, Job(DSA, "sign:slot-prehash", dsa.inputs, slot=1), forbidden)
    dsa.use(core, 1)


def test_a_lock_outlasts_all_but_reset(core):
    key, other = key_of(KEM), key_of(KEM, 1)
    key.put(core, 1)
    for slot in (1, 1, 2):
        expect(core, key.job("lock", slot))
    for op, slot in itertools.product(("import", "keygen:slot", "load", "erase"), (1, 2)):
        expect(core, other.job(op, slot), Status.SLOT_LOCKED)
    key.use(core, 1)
    core.zeroize()
    is_empty(core, 1)
    expect(core, other.job("import", 1), Status.SLOT_LOCKED)
    core.reset()
    other.put(core, 1)


@pytest.mark.parametrize("how", ["zeroize_at", "reset_at"])
def test_zeroize_and_reset_empty_every_slot(core, how):
    key = key_of(KEM)
    for cycle in (0, 3, 40, 150, 5000):
        key.put(core, 1), key.put(core, 8)
        assert core.run(key.job("keygen:slot", 2), Stimulus(**{how: cycle})).trace.interrupted
        for slot in (1, 2, 8):
            is_empty(core, slot)


def misshapen(packet):
    beats = list(packet)
    for count in {1, 4, len(beats) - 1} & set(range(1, len(beats))):
        yield [*beats[: count - 1], beats[count - 1]._replace(last=True)], Status.INPUT_SHORT
    yield [*beats[:-1], beats[-1]._replace(last=False), Beat(0, 0xFF, True)], Status.INPUT_LONG
    if beats[0].keep:
        yield [beats[0]._replace(keep=0x7F), *beats[1:]], Status.INPUT_SHORT
    else:
        yield [Beat(0, 1, True)], Status.INPUT_LONG


@both_schemes
def test_a_packet_of_the_wrong_length_changes_no_slot_but_one_being_filled(core, name):
    key = key_of(name)
    for op in (key.op, "public", "lock", "erase", "import", "keygen:slot"):
        command, packet = core.encode(key.job(op, 1))
        for beats, status in misshapen(packet):
            key.put(core, 1)
            trace = core.transact(command, beats)
            assert (trace.status, len(trace.output), trace.private.alert) == (status, 0, False), op
            left = Status.SLOT_EMPTY if op in ("import", "keygen:slot") else Status.SLOT_MISMATCH
            expect(core, Job("ML-KEM-768", "public", {}, slot=1), left)


@both_schemes
def test_the_time_to_keep_a_key_does_not_depend_on_it(core, name):
    def timing(key):
        core.reset()
        traces = [key.put(core, 1, KeyFlag.NO_PUBLIC)]
        for op in ("public", "erase", "import", "lock", "import"):
            traces.append(core.run(key.job(op, 1)).trace)
        return [(trace.status, trace.waited, trace.cycles, trace.timing) for trace in traces]

    assert timing(key_of(name)) == timing(key_of(name, 1))


def legal(op, code, flags, slot):
    """docs/vault.md, for the commands that name a slot, a flag of the vault or one of its codes."""
    kem, dsa = code in (1, 2, 3), code in (17, 18, 19)
    random, secret = KeyFlag.PRIVATE_RANDOM, KeyFlag.PRIVATE_SECRET
    limits = KeyFlag.NO_PUBLIC | KeyFlag.PRIVATE_ONLY | (KeyFlag.PURE_ONLY if dsa else 0)

    def only(*allowed):
        return not flags & ~int(sum(allowed))

    if not slot:
        return (op == 2 and kem and only(random, secret)) or (op, code, flags) == (14, 0, 0)
    rules = {
        1: (kem or dsa) and only(limits, random),
        3: kem and flags & 1 and only(1, secret),
        6: dsa and flags & 15 in (1, 3, 5, 9) and only(15, random),
        **dict.fromkeys((9, 10), (kem or dsa) and only(limits)),
        11: (kem or dsa) and not flags,
        **dict.fromkeys((12, 13), not code and not flags),
    }
    return slot in SLOTS and bool(rules.get(op))


@pytest.mark.parametrize("step", [23, pytest.param(1, marks=pytest.mark.full)])
def test_exactly_the_documented_commands_are_legal(core, step):
    """A legal command ends at once too, as its packet fits no job."""
    flags = [0, 1, 3, 9, 0x11, 0x21, 0x30, 0x101, 0x300, *(1 << bit for bit in range(1, 12))]
    tried = itertools.product(range(17), (0, 1, 5, 19, 33), flags, (0, 1, 8, 9))
    ours = [(op, code, f, slot) for op, code, f, slot in tried if op > 8 or f > 15 or slot]
    good = [each for each in ours if legal(*each)]
    beyond = [(*each[:3], 9) for each in good if each[3] == 8]
    for each in (*good, *beyond, *ours[::step]):
        command = command_word(**dict(zip(("op", "set", "flags", "key_slot"), each, strict=True)))
        status = core.transact(command, [Beat(0, 1, True)]).status
        seeds_masks = core.design.name == "vault-masked" and each == (15, 0, 0, 0)
        assert (status != Status.BAD_COMMAND) == (legal(*each) or seeds_masks), each
    for op, code, flag, slot in (each for each in good if each[0] != 6 and not each[2] >> 1):
        command = command_word(op=op, set=code, flags=flag, key_slot=slot)
        for bit in (32, 95, 96, 108, 112):
            assert core.transact(command | 1 << bit, Packet.of()).status == Status.BAD_COMMAND


def test_the_bus_cannot_ask_for_a_verification_with_the_kernels_last_key(core):
    command = command_word(op=7, set=17, flags=9)
    assert core.transact(command, Packet.of(bytes(2420))).status == Status.BAD_COMMAND
