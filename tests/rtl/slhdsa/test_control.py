"""Signing is too long for the conformance suite, so these tests watch its first values."""

import itertools

import pytest

from pqsilicon.schemes import known_sets
from pqsilicon.sim import Simulator, Status, Stimulus
from rtl import promises
from rtl.mldsa.test_control import CONTEXTS, LENGTHS
from rtl.slhdsa.cases import (
    FAST,
    NARROW,
    SETS,
    SMALL,
    WIDE,
    any_signing,
    case,
    check_opening,
    designs_of,
    early_signing,
    opening,
)

full = pytest.mark.full


def test_the_opening_is_the_librarys():
    for name in (*FAST[:3], WIDE):
        good = case(name, "sign")
        assert good.outputs["sig"].startswith(opening(good.job))


SOME = [*zip(itertools.cycle(CONTEXTS), LENGTHS), *((n, 0) for n in CONTEXTS)]


@pytest.mark.parametrize(
    ("name", "pairs"),
    [
        pytest.param(SMALL, SOME, id="some"),
        pytest.param(SMALL, list(itertools.product(CONTEXTS, LENGTHS)), id="all", marks=full),
        *(pytest.param(name, SOME, id=name, marks=full) for name in FAST[1:]),
        *(pytest.param(name, SOME[:150:3], id=f"some {name}") for name in (NARROW, WIDE)),
    ],
)
def test_every_message_length(cores, random, name, pairs):
    """Verification's one pass over the message has the steps of signing's second."""
    for context, length in pairs:
        given = {"ctx": random.randbytes(context), "msg": random.randbytes(length)}
        job = early_signing(random, name, **given)
        check_opening(cores(designs_of(name)[0]), job, f"{context}, {length}")


@full
@pytest.mark.parametrize("name", FAST[3:])
def test_every_length_around_the_padding_of_sha2(cores, random, name):
    for length in LENGTHS:
        job = early_signing(random, name, "sign:internal", msg=random.randbytes(length))
        check_opening(cores("slhdsa-all"), job, f"{length}")


def test_every_form_opens_rightly(cores, random):
    for op in (op for op in known_sets()[SMALL].operations if op.startswith("sign")):
        for length in (0, 1, 8, 85, 86, 87, 88, 101, 102, 103, 104):
            job = any_signing(random, SMALL, op, msg=random.randbytes(length))
            check_opening(cores("slhdsa"), job, f"{op}, {length}")


def test_every_form_opens_rightly_with_sha2(cores, random):
    for name, op in itertools.product((NARROW, WIDE), known_sets()[NARROW].operations):
        if op.startswith("sign"):
            check_opening(cores("slhdsa-all"), early_signing(random, name, op), op)


@pytest.mark.parametrize("name", [SMALL, NARROW, pytest.param(WIDE, marks=full)])
def test_a_pause_at_each_beat_of_signings_input(cores, random, name):
    core, job = cores(designs_of(name)[0]), early_signing(random, name, ctx=b"abc", msg=bytes(21))
    for beat in range(len(core.encode(job)[1])):
        for cycles in (1, 2, 60, 200):
            check_opening(core, job, input_bubble=beat, bubble_cycles=cycles)


@full
def test_a_pause_at_each_beat_before_the_signature(cores, random):
    for beat in range(16):
        pause = random.choice([1, 2, 300])
        promises.bubble(cores("slhdsa"), case(SMALL, "verify"), "input", beat, pause)


@full
@pytest.mark.parametrize("op", ["keygen", "verify"])
def test_pauses_and_interruptions_with_sha2(cores, op):
    """What the conformance suite tries on a design's first set only."""
    promises.bubbles(cores("slhdsa-all"), case(NARROW, op))
    promises.interruptions(cores("slhdsa-all"), case(NARROW, op))


@pytest.mark.parametrize("name", [SMALL, *(pytest.param(n, marks=full) for n in (NARROW, WIDE))])
def test_signing_on_streams_that_hardly_move(cores, name):
    """The hash then has to wait for its results to leave."""
    case(name, "sign").check(cores(designs_of(name)[0]), Stimulus.stalling(97))


@pytest.mark.parametrize(
    ("design", "names"),
    [
        pytest.param("slhdsa", [SMALL], id="one"),
        pytest.param("slhdsa", FAST[:3], id="three", marks=full),
        pytest.param("slhdsa-all", [SMALL, NARROW, WIDE], id="three hashes", marks=full),
    ],
)
def test_signing_first_and_before_and_after_every_job(cores, random, design, names):
    core = cores(design)
    for seed, name in enumerate(names, 1):
        with Simulator(design, power_up_seed=seed) as fresh:
            check_opening(fresh, any_signing(random, name))
        for other in names:
            check_opening(core, any_signing(random, other))
            check_opening(core, any_signing(random, name))
            for op in ("keygen", "verify"):
                case(other, op).check(core)
                check_opening(core, any_signing(random, name))


@pytest.mark.parametrize(
    "names", [SETS[:6], pytest.param(SETS[6:], marks=full)], ids=["SHAKE", "SHA2"]
)
def test_a_packet_that_ends_early_or_late(cores, random, names):
    """No byte of a signature leaves before the packet has ended rightly."""
    core, small = cores(designs_of(names[0])[0]), names[1]
    jobs = [any_signing(random, name, ctx=b"abc", msg=bytes(21)) for name in names]
    jobs.append(any_signing(random, small, "sign:deterministic-internal", msg=b""))
    for job in jobs:
        promises.wrong_lengths(core, job, step=1)
    command, packet = core.encode(case(small, "verify").job)
    beats = list(packet)
    for at in range(30):
        promises.refuses(
            core, command, [*beats[:at], beats[at]._replace(last=True)], Status.INPUT_SHORT
        )
    case(small, "verify").check(core, about="after the faults")
