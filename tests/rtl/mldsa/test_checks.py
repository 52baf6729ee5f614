"""Each check of FIPS 204 on the whole core, with inputs that pass or fail by that check alone."""

import itertools
from functools import cache
from random import Random

import pytest

from pqsilicon import load_design
from pqsilicon.schemes import known_sets
from pqsilicon.schemes.mldsa import reference
from pqsilicon.schemes.mldsa.attempts import attempts_of, passes_first_test, passes_second_test
from pqsilicon.sim import Job, Simulator, Status
from pqsilicon.vectors.model import flipped
from rtl.mldsa.cases import (
    DESIGNS,
    LEVELS,
    SIGNERS,
    Case,
    Forger,
    each_of,
    packed,
    random_case,
    refused,
    with_t0,
)

ACCEPT, REJECT = Status.ACCEPT, Status.REJECT
SMALL = known_sets()["ML-DSA-44"]


def bound_on_z(random, level):
    forger = Forger(level, random)
    last, gamma1 = len(forger.z) - 1, forger.symbols["gamma1"]
    edges = [(forger.bound - 1, ACCEPT), (forger.bound, REJECT)]
    places = [(0, 1), (1, -1), (255, 1), (256, -1), (last - 1, 1), (last, 1), (last, -1)]
    values = [(at, sign * size, status) for at, sign in places for size, status in edges]
    for at, value, status in [*values, (last, gamma1, REJECT), (last, 1 - gamma1, REJECT)]:
        yield forger.case(status, z=[*forger.z[:at], value, *forger.z[at + 1 :]])


def hint_encodings(random, level):
    forger = Forger(level, random)
    k, omega = forger.symbols["k"], forger.symbols["omega"]

    def at(row, indices):
        return [indices if n == row else [] for n in range(k)]

    def patched(rows, place, value):
        encoded = bytearray(forger.hint_bytes(rows))
        encoded[place] = value
        return forger.case(REJECT, rows=rows, hint_bytes=bytes(encoded))

    every = list(range(256 - omega, 256))
    for rows in (at(0, []), at(0, [0]), at(k - 1, [255]), [[0, 1, 254, 255]] * k):
        yield forger.case(ACCEPT, rows=rows)
    for row in (0, k - 1):
        yield forger.case(ACCEPT, rows=at(row, every))
        for indices in ([5, 5], [0, 0], [255, 255], [5, 4], [9, 3], [255, 254], [1, 255, 0]):
            yield forger.case(REJECT, rows=at(row, indices))
    # Indices out of order, which a lax decoder would drop or give to the next row.
    for rows, encoded in (
        (at(k - 1, [1, 255]), at(k - 1, [1, 255, 0])),
        ([[9], *at(1, [3])[1:]], at(0, [9, 3])),
    ):
        yield forger.case(REJECT, rows=rows, hint_bytes=forger.hint_bytes(encoded))
    for count in (omega + 1, 128 + omega, 255):
        yield patched(at(k - 1, every), -1, count)
    # One count too many, where the byte after the indices could pass for a further index.
    rows = [list(range(omega - 1)), *at(k - 1, [0])[1:]]
    yield forger.case(ACCEPT, rows=rows)
    encoded = forger.hint_bytes(rows)[:-1] + bytes([omega + 1])
    yield forger.case(REJECT, rows=[*rows[:-1], [0, omega - 1]], hint_bytes=encoded)
    for row in (1, k - 1):  # counts that fall
        yield patched(at(0, [7, 8]), omega + row, 1)
        yield patched(at(0, [7, 8]), omega + row, 0)
    for place in (2, omega - 1):  # padding
        yield patched(at(0, [7, 8]), place, 9)
    yield patched(at(0, []), 0, 1)


def wrong_signatures(random, level):
    good = random_case(random, level, "verify")
    signature = good.job.inputs["sig"]
    for word in range(known_sets()[level].symbols["commit"] // 8):
        yield refused(good, REJECT, sig=flipped(signature, 64 * word + random.randrange(64)))
    for filler in (b"\0", b"\xff"):
        yield refused(good, REJECT, sig=filler * len(signature))
        yield refused(
            good, REJECT, sig=filler * len(signature), pk=filler * len(good.job.inputs["pk"])
        )
    # With t1 = 0 a changed c~ leaves the commitment as it is, so only one compared word differs.
    forged = Forger(level, random).case(ACCEPT)
    for word in range(known_sets()[level].symbols["commit"] // 8):
        changed = flipped(forged.job.inputs["sig"], 64 * word + random.randrange(64))
        yield refused(forged, REJECT, sig=changed)
    yield good


def secrets_out_of_range(random, level):
    symbols, good = known_sets()[level].symbols, random_case(random, level, "sign:mu")
    sk, two_eta = good.job.inputs["sk"], 2 * symbols["eta"]
    bits, s2, end = two_eta.bit_length(), 256 * symbols["l"], 256 * (symbols["l"] + symbols["k"])
    top = (1 << bits) - 1
    for at, value in [*((at, two_eta + 1) for at in (0, 1, 2, s2 - 1, s2, end - 1)), (700, top)]:
        shift = 8 * 128 + bits * at
        number = int.from_bytes(sk, "little") & ~(top << shift) | value << shift
        yield refused(good, Status.BAD_PRIVATE_KEY, sk=number.to_bytes(len(sk), "little"))
    yield good


def signing_case(job, **inputs):
    job = Job(job.set, job.op, {**job.inputs, **inputs})
    return Case(job, Status.OK, {"sig": reference.signature(job)})


def first_attempt_passes(random):
    """A job of ML-DSA-44 whose first attempt passes the tests on z and r0, and that attempt."""
    while True:
        job = random_case(random, SMALL.name, "sign:mu").job
        if passes_first_test(attempt := next(attempts_of(job)), SMALL.symbols):
            return job, attempt


def bound_on_ct0(random, level):
    """Only ML-DSA-44 can reach this bound, and a real key almost never does."""
    job, attempt = first_attempt_passes(random)
    gamma2, c = SMALL.symbols["gamma2"], attempt.challenge
    for sign, size, row in itertools.product((1, -1), (gamma2 - 1, gamma2), (0, 3)):
        # The last coefficient of c t0 is the sum of c[255 - n] t0[n]. Spread `size` over its terms.
        t0, terms = [0] * 1024, [n for n in range(256) if c[255 - n]]
        for index, n in enumerate(terms):
            t0[256 * row + n] = sign * c[255 - n] * ((size + index) // len(terms))
        case = signing_case(job, sk=with_t0(job.inputs["sk"], t0))
        seen = next(attempts_of(case.job))
        assert (seen.ct0, seen.hints <= SMALL.symbols["omega"]) == (size, True)
        assert (reference.attempts(case.job, case.outputs) == 1) == (size < gamma2)
        yield case


def largest_products(random, level):
    """Keys whose c s1 and c s2 reach +beta or -beta in the last coefficient of every polynomial.

    Two polynomials share one product, so each pair of signs has its turn.
    """
    symbols = known_sets()[level].symbols
    eta, count = symbols["eta"], symbols["l"] + symbols["k"]
    for signs in ([1], [-1], [1, -1], [-1, 1]):
        while True:
            job = random_case(random, level, "sign:mu").job
            c, sk = next(attempts_of(job)).challenge, job.inputs["sk"]
            secrets = itertools.islice(itertools.cycle(signs), count)
            fields = [eta - sign * eta * x for sign in secrets for x in reversed(c)]
            encoded = packed(fields, (2 * eta).bit_length())
            case = signing_case(job, sk=sk[:128] + encoded + sk[128 + len(encoded) :])
            if reference.attempts(case.job, case.outputs) == 1:
                yield case
                break


def bound_on_hints(random, level):
    job, _ = first_attempt_passes(random)
    wanted = {SMALL.symbols["omega"], SMALL.symbols["omega"] + 1}
    while wanted:
        sk = with_t0(job.inputs["sk"], [random.choice((-3000, 3000)) for _ in range(1024)])
        seen = next(attempts_of(Job(job.set, job.op, {**job.inputs, "sk": sk})))
        if seen.hints in wanted and seen.ct0 < SMALL.symbols["gamma2"]:
            wanted.remove(seen.hints)
            yield signing_case(job, sk=sk)


def run_all(core, cases):
    return [case.check(core, about=f"case {index}") for index, case in enumerate(cases)]


@cache
def made(cases, level):
    """Every design gets the same cases, which take longer to make than to run."""
    return list(cases(Random(f"{cases.__name__} {level}"), level))


@each_of((*DESIGNS, "vault-masked"))
@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("cases", [bound_on_z, hint_encodings, wrong_signatures])
def test_verification(cores, design, cases, level):
    cycles = [outcome.cycles for outcome in run_all(cores(design), made(cases, level))]
    # Nothing ends early or takes long: hints and the rejection samplers cost a few cycles.
    assert max(cycles) - min(cycles) < 300


@each_of((*SIGNERS, "vault-masked"))
@pytest.mark.parametrize(
    ("cases", "level"),
    [
        *((secrets_out_of_range, level) for level in LEVELS),
        (largest_products, "ML-DSA-65"),
        (bound_on_ct0, SMALL.name),
        (bound_on_hints, SMALL.name),
    ],
)
def test_signing(cores, design, cases, level):
    run_all(cores(design), made(cases, level))


def test_a_count_that_falls_takes_no_more_hints(cores, random):
    """The verdict does not show it, since a row that never reaches its count is malformed too."""
    forger = Forger(SMALL.name, random)
    indices = bytes([1, 2, 3, *range(4, forger.symbols["omega"] + 1)])
    falling, level = (
        cores("mldsa-verify").run(forger.case(REJECT, hint_bytes=indices + counts).job)
        for counts in (b"\3\3\3\0", b"\3\3\3\3")
    )
    assert (falling.status, level.status, falling.cycles) == (REJECT, REJECT, level.cycles)


@pytest.mark.parametrize("confirmed", [20, pytest.param(821, marks=pytest.mark.full)])
def test_the_loop_gives_up_after_821_attempts(cores, random, confirmed):
    """A t0 at the ends of its range makes too many hints in nearly every attempt."""
    good = random_case(random, SMALL.name, "sign:mu")
    sk = with_t0(good.job.inputs["sk"], [random.choice((-4095, 4096)) for _ in range(1024)])
    while True:
        hopeless = refused(good, Status.GAVE_UP, sk=sk, mu=random.randbytes(64))
        outcome = cores("mldsa-fast").run(hopeless.job)
        if outcome.status != Status.OK:
            break
        assert reference.attempts(hopeless.job, outcome.outputs) <= 821
    assert (outcome.status, len(outcome.trace.output)) == (Status.GAVE_UP, 0)
    assert cores("mldsa-fast").design.parameters["MAX_ATTEMPTS"] == 821
    assert load_design("mldsa-fast", {"MAX_ATTEMPTS": 814}).parameters["MAX_ATTEMPTS"] == 814
    for attempt in itertools.islice(attempts_of(hopeless.job), confirmed):
        assert not all(
            test(attempt, SMALL.symbols) for test in (passes_first_test, passes_second_test)
        )
    good.check(cores("mldsa-fast"))


def test_the_last_allowed_attempt_counts_and_the_next_does_not(random):
    wanted = {2, 3, 4}
    with Simulator(load_design("mldsa-fast", {"MAX_ATTEMPTS": 3})) as core:
        while wanted:
            case = random_case(random, SMALL.name, "sign")
            wanted.discard(count := reference.attempts(case.job, case.outputs))
            (case if count <= 3 else refused(case, Status.GAVE_UP)).check(core)
