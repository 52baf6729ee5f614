"""The private port: seeds and randomness in, a shared secret out, and none on the bus."""

import itertools

from pqsilicon.sim import Job, KeyFlag, Private, Status, Stimulus
from rtl.vault.keys import DSA, KEM, all_sets, both_schemes, expect, key_of

RANDOM, SECRET = KeyFlag.PRIVATE_RANDOM, KeyFlag.PRIVATE_SECRET
STALLS, MORE = Stimulus.stalling(60, 2), b"\xee" * 16


@both_schemes
def test_a_seed_is_loaded_from_the_key_manager_alone(core, name):
    key, limits = key_of(name), KeyFlag.PRIVATE_ONLY
    port = Private(key.seed + MORE, MORE, True)
    seen = expect(core, key.job("load", 7, limits), stimulus=STALLS, private=port).private
    assert (seen.seed_taken, seen.random_taken, seen.secret) == (len(key.seed), 0, b"")
    assert seen.job == limits << 8 | 7 << 8 | {KEM: 1, DSA: 17}[name]
    key.is_in(core, 7)


def test_a_key_is_generated_from_the_entropy_source(core):
    key = key_of(KEM)
    job, port = key.job("keygen:slot", 1, RANDOM, d=None, z=None), Private(MORE, key.seed + MORE)
    seen = expect(core, job, outputs=key.public, stimulus=STALLS, private=port).private
    assert (seen.seed_taken, seen.random_taken) == (0, 64)


@all_sets
def test_a_slot_is_used_with_the_port(core, name):
    key = key_of(name)
    key.put(core, 2, KeyFlag.PRIVATE_ONLY)
    if "ss" in key.outputs:
        trace = expect(
            core, key.job(key.op, 2, SECRET), stimulus=STALLS, private=Private(secret=True)
        )
        assert trace.private.secret == key.outputs["ss"]
    else:
        job, port = key.job(key.op, 2, RANDOM, rnd=None), Private(random=key.inputs["rnd"] + MORE)
        trace = expect(core, job, outputs=key.outputs, stimulus=STALLS, private=port)
        assert trace.private.random_taken == 32


def test_signing_with_nothing_at_all_on_the_bus(core, random):
    key = key_of(DSA)
    inputs, outputs = key.signing(random, "", ctx=b"", msg=b"")
    key.put(core, 1)
    job = key.job(key.op, 1, RANDOM, rnd=None, ctx=b"", msg=b"")
    expect(core, job, outputs=outputs, private=Private(random=inputs["rnd"]))


def test_encapsulation_takes_either_channel_or_both(core):
    key = key_of(KEM)
    port = Private(random=key.m, secret=True)
    for flags in (RANDOM, SECRET, RANDOM | SECRET):
        inputs = key.public | ({} if flags & RANDOM else {"m": key.m})
        outputs = key.inputs | ({} if flags & SECRET else key.outputs)
        job = Job(KEM, "encaps", inputs, flags=flags)
        seen = expect(core, job, outputs=outputs, stimulus=STALLS, private=port).private
        assert seen.secret == (key.outputs["ss"] if flags & SECRET else b"")
    bad = Job(KEM, "encaps", {"ek": b"\xff" * 800}, flags=RANDOM | SECRET)
    assert expect(core, bad, Status.BAD_PUBLIC_KEY, private=port).private.secret == b""


def test_a_job_that_needs_an_absent_channel_ends_and_changes_nothing(core):
    key = key_of(KEM)
    key.put(core, 1)
    needs = {
        "seed": key.job("load", 1),
        "random": key.job("keygen:slot", 1, RANDOM, d=None, z=None),
        "secret": key.job(key.op, 1, SECRET),
    }
    for (channel, job), others in itertools.product(needs.items(), (False, True)):
        every = {"seed": MORE, "random": MORE, "secret": True}
        port = Private(**{name: every[name] for name in every if others and name != channel})
        expect(core, job, Status.PORT_ABSENT, private=port)
    key.is_in(core, 1)
