"""The jobs that figures are measured on."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from ..design import Design
from ..errors import InputError
from ..model import ParameterSet
from ..schemes import suites
from ..vectors.model import Case
from ..vectors.suite import Loop
from .cases import known_answers, runnable


def random_cases(chosen: ParameterSet, seed: int, loop: Loop | None = None) -> Iterator[Case]:
    """With `loop`, the runs past the scheme's usual number are those of that operation alone."""
    random, suite = Random(seed), suites()[chosen.name]
    for run in itertools.count():
        if loop and run >= suite.bench_runs:
            yield Case(f"run {run}", "", chosen.name, (loop.sample(chosen, random),))
        else:
            yield Case(f"run {run}", "", chosen.name, tuple(suite.sample(chosen, random)))


def own_cases(design: Design, chosen: ParameterSet) -> list[Case]:
    """A scheme of the user's own has no reference to check random inputs with."""
    files = known_answers(design, chosen.name, None)
    cases = [case for file in files for case in file.cases if runnable(design, case)]
    if not cases:
        raise InputError(f"{design.path}: scheme.known_answers: no case can run on {chosen.name}")
    return cases


def main_cases(design: Design, chosen: ParameterSet, runs: int, seed: int) -> list[Case]:
    """Cases that run each of the scheme's main operations, where the design has any, `runs`
    times at least. Every step has an expected value."""
    wanted = {op for op in chosen.main if design.supports(chosen.name, op)}
    wanted = wanted or set(design.layouts[chosen.name])
    if not chosen.own:
        cases = list(itertools.islice(random_cases(chosen, seed), runs))
    else:
        own = own_cases(design, chosen)
        holding = ([case for case in own if any(op in s.ops for s in case.steps)] for op in wanted)
        names = {case.name for group in holding for case in group[:runs]}
        cases = [case for case in own if case.name in names]
    return [
        replace(case, steps=tuple(step for step in case.steps if wanted.issuperset(step.ops)))
        for case in cases
    ]
