"""What every built-in design has to do. A new manifest gets these tests by existing."""

from random import Random

import pytest

from pqsilicon import list_designs, run_kat
from pqsilicon.audit import timing
from pqsilicon.audit.trials import Session
from pqsilicon.run.cases import Runner, runnable
from pqsilicon.run.slots import FromSlot
from pqsilicon.schemes import suites
from pqsilicon.sim import Simulator, Stimulus
from rtl import promises, samples
from rtl.promises import expect
from rtl.wipes import assert_wipes_leave_no_trace
from support import needs_vectors

EVERY = pytest.param(True, id="all", marks=pytest.mark.full)
some_or_all = pytest.mark.parametrize("full", [pytest.param(False, id="some"), EVERY])


@pytest.fixture(scope="module", params=list_designs(), ids=lambda design: design.name)
def design(request):
    return request.param


@some_or_all
def test_the_built_in_answers(design, full):
    for name in design.sets if full else samples.sets(design):
        limit = None if full else 1
        report = run_kat(design=design, set=name, limit=limit)
        assert not report.failures, report.failures[0]
        file = samples.first_answer(name)
        assert report.skipped == 0 and report.passed >= (limit or (100 if file.digest else 1))
        whole = all(len(runnable(design, case)) == len(case.steps) for case in file.cases)
        if file.digest and file.respond and whole:
            covered = "100 records" if full else "record 0"
            assert report.sources[0].digest == f"matches ({covered})"


@needs_vectors
@pytest.mark.parametrize(
    ("choose", "stall"),
    [
        pytest.param(samples.few_vector_cases, 30, id="some"),
        pytest.param(samples.vector_cases, 0, id="all", marks=pytest.mark.full),
        pytest.param(samples.vector_cases, 30, id="all with stalls", marks=pytest.mark.full),
    ],
)
def test_the_vector_files(core, choose, stall):
    if not samples.vector_cases(core.design):
        pytest.skip(f"the vector folder has no file for {core.design.name}")
    runner = Runner(core, Stimulus.stalling(stall))
    for name, case in choose(core.design):
        _, failure = runner.judge(name, case)
        assert not failure, str(failure)
    assert runner.jobs


@needs_vectors
@pytest.mark.full
@pytest.mark.parametrize("name", [design.name for design in list_designs() if design.key_slots])
def test_the_vector_files_with_each_seed_in_a_slot(name):
    with Simulator(name) as core:
        slotted = FromSlot(core, core.design.key_slots)
        runner = Runner(slotted, Stimulus.stalling(30))
        for file, case in samples.vector_cases(core.design):
            if case.set in core.design.slot_layouts:
                _, failure = runner.judge(file, case)
                assert not failure, str(failure)
    assert slotted.uses


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "first"), [(d.name, s) for d in list_designs() for s in samples.further_schemes(d)]
)
def test_each_further_scheme_of_a_design(name, first):
    """What the tests below try on a design's first set only."""
    with Simulator(name) as core:
        cases = samples.of_set(core.design, first)
        for case in cases:
            promises.bubbles(core, case)
            promises.interruptions(core, case)
        for op in core.design.layouts[first]:
            job = samples.shaped(core.design, first, op, cases)
            promises.wrong_lengths(core, job)
            promises.every_bit_of_a_length(core, job)
        expect(core, cases[0])


@some_or_all
def test_each_job_first_after_a_random_power_up(design, full):
    promises.first_after_power_up(design, samples.of_all_sets(design, full))


@some_or_all
def test_every_order_of_two_jobs(core, full):
    cases = samples.of_all_sets(core.design, full)
    cheap = len(cases) ** 2 * max(case.cycles for case in cases) <= samples.BUDGET
    promises.every_order(core, cases if full or cheap else samples.to_pair(core.design))


@some_or_all
def test_heavy_stalls_and_early_input(core, full):
    cases, first = samples.of_all_sets(core.design, full), samples.of_first_set(core.design)
    if not full:
        others = [case for case in cases if case not in first]
        cases = first + samples.thinned(others, 4 * sum(case.cycles for case in others))
    for seed, case in enumerate(cases):
        promises.stalls(core, case, seed)


@some_or_all
def test_a_bubble_at_each_beat(core, full):
    for case in samples.of_first_set(core.design):
        promises.bubbles(core, case, full)


def test_the_command_counts_only_at_its_handshake(core):
    """With garbage the command changes in every later cycle, as does each byte not on offer."""
    for case in samples.of_first_set(core.design):
        quiet, noisy = (expect(core, case, Stimulus(garbage=on)).trace for on in (False, True))
        assert (quiet.cycles, quiet.timing) == (noisy.cycles, noisy.timing)


@some_or_all
def test_exactly_the_manifests_commands_are_legal(core, full):
    """In a design with key slots, each refusal costs a wipe."""
    promises.commands(core, 11 if core.design.key_slots and not full else 1)
    expect(core, samples.of_first_set(core.design)[0])


@some_or_all
def test_every_bit_of_a_length_counts(core, full):
    name = samples.sets(core.design)[0]
    for op in core.design.layouts[name]:
        if full or op in core.design.sets[name].main:
            promises.every_bit_of_a_length(core, samples.shaped(core.design, name, op))


@some_or_all
def test_packets_of_the_wrong_length(core, full):
    cases, name = samples.of_first_set(core.design), samples.sets(core.design)[0]
    for case in cases:
        step = 1 if full else 29
        promises.wrong_lengths(core, case.job, None if case.cycles > samples.SLOW else step)
        expect(core, case)
    for op in core.design.layouts[name]:
        promises.wrong_lengths(core, samples.shaped(core.design, name, op, cases))
    expect(core, cases[0])


def test_zeroize_or_reset_in_mid_job(core):
    for case in samples.of_first_set(core.design):
        promises.interruptions(core, case)


def test_zeroize_keeps_a_status_that_is_on_offer(core):
    case = min(samples.of_first_set(core.design), key=lambda case: case.cycles)
    late = Stimulus(status_stall=99, zeroize_at=expect(core, case).cycles)
    assert expect(core, case, late).trace.interrupted
    expect(core, case)


@some_or_all
def test_equal_timing_for_different_secrets(core, full):
    design = core.design
    for name in samples.sets(design, full)[: None if full else 1]:
        jobs = {(name, case.job.op): [case] for case in samples.of_set(design, name)}
        if all(op == "verify" for _, op in jobs):
            pytest.skip("verification has no secret")
        # Few keys take the same attempts, so an operation that loops needs more of them.
        trials = 8 if full or suites()[name].loop else 2
        session = Session(design, Random(4), trials, budget=samples.LONGEST * (10 if full else 1))
        checks = list(timing.checks(session, core, design.sets[name], jobs))
        assert {check.result for check in checks} == {"passed"}, checks


@pytest.mark.full
def test_a_wipe_leaves_no_trace(design):
    """This takes a second simulator, so `make test` has only the designs that their own tests
    choose."""
    names = samples.sets(design, full=True)
    for name in dict.fromkeys([names[0], names[-1]]):
        for case in samples.of_set(design, name):
            tries = min(max(6, 1_200_000 // max(case.cycles, 1)), 100)
            assert_wipes_leave_no_trace(design, [case.job], tries)
