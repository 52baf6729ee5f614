"""Jobs for any design, from its manifest and its schemes' references, chosen by their cycles."""

from collections import Counter
from functools import cache
from random import Random

from pqsilicon.audit.trials import Known
from pqsilicon.model import Job, Status
from pqsilicon.model.expr import evaluate
from pqsilicon.run import load
from pqsilicon.run.cases import runnable
from pqsilicon.schemes import folder_of, known_sets, suites
from support import VECTORS

SLOW = 90_000
"""A job of more cycles gets the fewest trials."""
LONGEST = 500_000
"""A job of more cycles is not repeated at all, and is left to its core's own tests."""
BUDGET = 1_000_000
"""The cycles, counted by the floors, after which a test of `make test` leaves trials out."""
_LONGEST_OF_A_SET = {False: 3_000_000, True: 10_000_000}
_ODD_LENGTH = 203  # more than a block of any hash, and no whole number of beats


def thinned(trials, cycles):
    """Trials that take so many cycles in all: every second or third, if that is over the budget."""
    return trials[:: max(1, -(-cycles // BUDGET))]


def lengths(chosen, free=_ODD_LENGTH):
    return {field: free if size is None else size for field, size in chosen.sizes.items()}


def floor(design, name, op):
    """The fewest cycles of an operation, or of the one that it is a form of."""
    chosen, layout = design.sets[name], next(iter(design.layouts[name].values()))
    work = chosen.operations[op].work or chosen.operations[op.partition(":")[0]].work
    names = {
        **layout.names,
        **{key: evaluate(work[key], layout.names, lengths(chosen)) for key in work},
    }
    floors = layout.floors.values() if work else ()
    return max((evaluate(expr, names, lengths(chosen)) for expr in floors), default=0)


def longest(design, name):
    return max(floor(design, name, op) for op in design.sets[name].main)


def sets(design, full=False):
    """Those in the budget. The reference runs every operation, whichever the design has."""
    cheap = [name for name in design.sets if longest(design, name) <= _LONGEST_OF_A_SET[full]]
    return cheap or [min(design.sets, key=lambda name: longest(design, name))]


class _Asked(Exception):
    pass


def _job_of(step):
    def note(job):
        raise _Asked(job)

    try:
        step.run(note)
    except _Asked as asked:
        return asked.args[0]


@cache
def _sample(name):
    """The reference's jobs and outputs. An operation that loops takes one attempt."""
    chosen, suite, random = known_sets()[name], suites()[name], Random(name)
    while True:
        jobs = [(_job_of(step), step.expected) for step in suite.sample(chosen, random)]
        loops = [each for each in jobs if suite.loop and each[0].op == suite.loop.op]
        if all(suite.loop.attempts(*each) == 1 for each in loops):
            return [(job, out if chosen.operations[job.op].outputs else {}) for job, out in jobs]


@cache
def first_answer(name):
    return suites()[name].known_answers(known_sets()[name], 1)


def of_set(design, name):
    """A good job of each operation, with its floor for its cycles."""
    return [
        Known(job, Status.OK if outputs else Status.ACCEPT, outputs, floor(design, name, job.op))
        for job, outputs in _sample(name)
        if design.supports(name, job.op) and floor(design, name, job.op) <= LONGEST
    ]


def of_first_set(design):
    return of_set(design, sets(design)[0])


def further_schemes(design):
    """The first set of each scheme but the design's first."""
    firsts = {}
    for name in design.sets:
        firsts.setdefault(folder_of(name), name)
    return list(firsts.values())[1:]


def of_all_sets(design, full=False):
    """Jobs of one attempt are slow to find, so only `full` has every set of a scheme that loops."""
    names = sets(design, full)
    step = 4 if suites()[names[0]].loop and not full else 1
    return [known for name in names[::step] for known in of_set(design, name)]


def to_pair(design):
    """As many jobs as can run in every order within the budget, with one of another set early."""
    first = of_first_set(design)
    others = [case for case in of_all_sets(design)[::-7] if case not in first]
    cases = [*first[:2], *others[:1], *first[2:], *others[1:]]
    while len(cases) > 3 and len(cases) * sum(case.cycles for case in cases) > BUDGET:
        cases.pop()
    return cases


def shaped(design, name, op, like=()):
    """A job of random fields. Those of fixed size are from the jobs `like`, if any."""
    chosen, random = design.sets[name], Random(op)
    operation, sizes = chosen.operations[op], lengths(chosen)
    given = {field: value for known in like for field, value in known.job.inputs.items()}
    given = {field: value for field, value in given.items() if chosen.sizes[field] is not None}
    inputs = {field: given.get(field, random.randbytes(sizes[field])) for field in operation.inputs}
    return Job(name, op, inputs, {field: sizes[field] for field in operation.outputs})


@cache
def vector_files():
    return load.load([VECTORS], known_sets())


def vector_cases(design):
    """(file's name, case) for each case of the vector folder that the design can run."""
    every = ((file.name, case) for file in vector_files() for case in file.cases)
    return [(name, case) for name, case in every if runnable(design, case)]


def few_vector_cases(design):
    """The first two of each group; one if they are slow, and none if they are too long."""
    seen, chosen, total = Counter(), [], 0
    for name, case in vector_cases(design):
        seen[name, case.group] += 1
        if (place := seen[name, case.group]) <= 2:
            steps = runnable(design, case)
            cycles = max(floor(design, case.set, op) for step in steps for op in step.ops)
            # A list of answers is a Monte Carlo test's, which has 100,000 jobs.
            chained = any(isinstance(v, list) for step in steps for v in step.expected.values())
            slow = cycles > SLOW or suites()[case.set].loop
            if cycles <= LONGEST and not chained and (place == 1 or not slow):
                chosen.append((name, case))
                total += cycles
    return thinned(chosen, total)
