"""Cycles over random inputs, with streams that never stall. Every result is checked."""

import itertools
import os
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from .. import progress
from ..design import Design, DesignLike, as_design
from ..errors import InputError
from ..report import Report
from ..schemes import Job, ParameterSet
from ..sim import Outcome, Simulator, Stimulus, Trace
from ..vectors.model import Case
from ..vectors.suites import suites
from .cases import (
    Failure,
    Runner,
    at_least_one,
    check_wave,
    known_answers,
    runnable,
    save_wave,
    simulation_tools,
)


@dataclass(frozen=True)
class Cycles:
    min: int
    mean: float
    max: int
    p99: int


@dataclass(frozen=True)
class OperationResult:
    """`busy` is each probe's share of the cycles. `floors` are the cycles that each engine needs
    at the least, which are counted and not simulated, and `floor` is the largest."""

    runs: int
    cycles: Cycles
    busy: dict[str, float]
    floor: int | None
    floors: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class BenchReport(Report):
    """A run that fails ends the bench, and there are then no figures."""

    design: str
    parameters: dict[str, int]
    set: str
    kind: str = "simulated"
    inputs: str
    runs: int
    seed: int
    stream_width: int
    operations: dict[str, OperationResult]
    failed: int
    failures: list[Failure]
    tools: dict[str, str]
    cached: bool = False

    @property
    def ok(self) -> bool:
        return not self.failed


def run_bench(
    design: DesignLike,
    set: str | None = None,
    *,
    runs: int | None = None,
    seed: int = 0,
    wave: str | os.PathLike[str] | None = None,
) -> BenchReport:
    """Run each operation `runs` times. `wave` records the run that fails, or else the first."""
    at_least_one("the number of runs", runs)
    waveform = Path(wave) if wave else None
    check_wave(waveform)
    design = as_design(design)
    chosen = design.find_set(set)
    suite = suites().get(chosen.name)
    if suite:
        runs, cases = runs or suite.bench_runs, _random_cases(chosen, seed)
    else:
        own = _own_cases(design, chosen)
        runs, cases = runs or len(own), itertools.cycle(own)

    seen: dict[str, list[tuple[Trace, dict[str, int]]]] = defaultdict(list)

    def observe(job: Job, outcome: Outcome) -> None:
        seen[job.op].append((outcome.trace, design.floor(job)))

    failure = replay = None
    with Simulator(design) as simulator:
        runner = Runner(simulator, Stimulus(), observe)
        with progress.step(f"Timing {chosen.name} on {design.name}", runs) as advance:
            for case in itertools.islice(cases, runs):
                first_job = runner.jobs
                _, failure = runner.judge(f"bench, seed {seed}", case)
                if failure or not replay:
                    replay = case, first_job
                if failure:
                    break
                advance()
    if waveform and replay:
        save_wave(waveform, design, replay[0], Stimulus(), replay[1])
    return BenchReport(
        design=design.name,
        parameters=dict(design.parameters),
        set=chosen.name,
        inputs="random inputs" if suite else "the manifest's known answers",
        runs=runs,
        seed=seed,
        stream_width=design.stream_width,
        operations={} if failure else {op: _summary(jobs) for op, jobs in seen.items()},
        failed=int(bool(failure)),
        failures=[failure] if failure else [],
        tools=simulation_tools(),
    )


def _random_cases(chosen: ParameterSet, seed: int) -> Iterator[Case]:
    random, sample = Random(seed), suites()[chosen.name].sample
    for run in itertools.count():
        yield Case(f"run {run}", "", chosen.name, tuple(sample(chosen, random)))


def _own_cases(design: Design, chosen: ParameterSet) -> list[Case]:
    """A scheme of the user's own has no reference to check random inputs with."""
    files = known_answers(design, chosen.name, None)
    cases = [case for file in files for case in file.cases if runnable(design, case)]
    if not cases:
        raise InputError(f"{design.path}: scheme.known_answers: no case can run on {chosen.name}")
    return cases


def _summary(jobs: Sequence[tuple[Trace, dict[str, int]]]) -> OperationResult:
    cycles = sorted(trace.cycles for trace, _ in jobs)
    total = sum(cycles) or 1
    probes, engines = jobs[0][0].busy, jobs[0][1]
    floors = {name: round(statistics.fmean(floor[name] for _, floor in jobs)) for name in engines}
    p99 = cycles[-(-99 * len(cycles) // 100) - 1]
    return OperationResult(
        runs=len(jobs),
        cycles=Cycles(cycles[0], round(statistics.fmean(cycles), 2), cycles[-1], p99),
        busy={name: round(sum(t.busy[name] for t, _ in jobs) / total, 4) for name in probes},
        floor=max(floors.values(), default=None),
        floors=floors,
    )
