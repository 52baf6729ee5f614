"""Cycles over random inputs, with streams that never stall. Every result is checked."""

import itertools
import os
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from .. import progress
from ..design import DesignLike, as_design
from ..errors import InputError
from ..io import guard
from ..model import Job
from ..report import Report
from ..schemes import suite_of
from ..sim import Outcome, Simulator, Stimulus, Trace
from ..vectors.suite import Loop
from .cases import Failure, Runner, at_least_one, check_wave, save_wave, simulation_tools
from .slots import FromSlot, seeded
from .workload import own_cases, random_cases


@dataclass(frozen=True)
class Cycles:
    min: int
    mean: float
    max: int
    p99: int


@dataclass(frozen=True)
class Attempts:
    """Of an operation with a rejection loop. `cycles_each` is the slope of a straight line fitted
    to cycles against attempts, and None if all runs took the same number."""

    mean: float
    p99: int
    max: int
    cycles_each: int | None


@dataclass(frozen=True)
class OperationResult:
    """`busy` is each probe's share of the cycles. `floors` are the cycles that each engine needs
    at the least, which are counted and not simulated, and `floor` is the largest."""

    runs: int
    cycles: Cycles
    busy: dict[str, float]
    floor: int | None
    floors: dict[str, int]
    attempts: Attempts | None = None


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
    slot: int | None = None,
) -> BenchReport:
    """Run each operation `runs` times. `wave` records the run that fails, or else the first.

    Where an operation has a rejection loop, the runs past the scheme's usual number are its alone.
    A design with key slots runs its jobs from a slot too. With `slot`, it takes that one, and those
    further runs are from there.
    """
    at_least_one("the number of runs", runs)
    waveform = Path(wave) if wave else None
    check_wave(waveform)
    design = as_design(design)
    guard.check([waveform], design.files)
    chosen = design.find_set(set)
    slotted = chosen.name in design.slot_layouts
    if slot is not None:
        design.check_slot(slot)
        if not slotted:
            raise InputError(f"{chosen.name} has no key to keep in a slot")
    suite = suite_of(chosen)
    loop = (
        suite.loop if suite and suite.loop and design.supports(chosen.name, suite.loop.op) else None
    )
    if suite:
        runs = runs or (loop.runs if loop else suite.bench_runs)
        cases = random_cases(chosen, seed, None if slot else loop)
    else:
        own = own_cases(design, chosen)
        runs, cases = runs or len(own), itertools.cycle(own)

    seen: dict[str, list[tuple[Trace, dict[str, int]]]] = defaultdict(list)
    looped: list[tuple[Job, Outcome]] = []

    def count(job: Job, outcome: Outcome) -> None:
        seen[job.op].append((outcome.trace, design.floor(job)))

    def note_loop(job: Job, outcome: Outcome) -> None:
        if loop and job.op == loop.op + ":seed" * bool(slot):
            looped.append((job, outcome))

    def observe(job: Job, outcome: Outcome) -> None:
        count(job, outcome)
        if not slot:
            note_loop(job, outcome)

    failure = replay = None
    with Simulator(design) as simulator:
        plain = Runner(simulator, Stimulus(), observe)
        from_slot = Runner(FromSlot(simulator, slot or 1, count), Stimulus(), note_loop)
        with progress.step(f"Timing {chosen.name} on {design.name}", runs) as advance:
            for run, case in enumerate(itertools.islice(cases, runs)):
                turns = [(plain, case), *[(from_slot, seeded(case))] * slotted]
                if slot and suite and loop and run >= suite.bench_runs:
                    steps = tuple(s for s in case.steps if s.ops == (f"{loop.op}:seed",))
                    turns = [(from_slot, replace(case, steps=steps))]
                for runner, part in turns:
                    first_job = runner.jobs
                    _, failure = runner.judge(f"bench, seed {seed}", part)
                    if failure or not replay:
                        replay = part, first_job, runner is from_slot
                    if failure:
                        break
                if failure:
                    break
                advance()
    if waveform and replay:
        around = partial(FromSlot, slot=slot or 1) if replay[2] else None
        save_wave(waveform, design, replay[0], Stimulus(), replay[1], around)
    results = {} if failure else {op: _summary(jobs) for op, jobs in seen.items()}
    if loop and results:
        op = loop.op + ":slot" * bool(slot)
        results[op] = _with_attempts(results[op], loop, looped)
    return BenchReport(
        design=design.name,
        parameters=dict(design.parameters),
        set=chosen.name,
        inputs="random inputs" if suite else "the manifest's known answers",
        runs=runs,
        seed=seed,
        stream_width=design.stream_width,
        operations=results,
        failed=int(bool(failure)),
        failures=[failure] if failure else [],
        tools=simulation_tools(),
    )


def _summary(jobs: Sequence[tuple[Trace, dict[str, int]]]) -> OperationResult:
    cycles = sorted(trace.cycles for trace, _ in jobs)
    total = sum(cycles) or 1
    probes, engines = jobs[0][0].busy, jobs[0][1]
    floors = {name: round(statistics.fmean(floor[name] for _, floor in jobs)) for name in engines}
    return OperationResult(
        runs=len(jobs),
        cycles=Cycles(cycles[0], round(statistics.fmean(cycles), 2), cycles[-1], _p99(cycles)),
        busy={name: round(sum(t.busy[name] for t, _ in jobs) / total, 4) for name in probes},
        floor=max(floors.values(), default=None),
        floors=floors,
    )


def _p99(values: Sequence[int]) -> int:
    return sorted(values)[-(-99 * len(values) // 100) - 1]


def _with_attempts(
    result: OperationResult, loop: Loop, jobs: Sequence[tuple[Job, Outcome]]
) -> OperationResult:
    counts = [loop.attempts(job, outcome.outputs) for job, outcome in jobs]
    cycles = [outcome.cycles for _, outcome in jobs]
    varies = min(counts) < max(counts)
    each = round(statistics.linear_regression(counts, cycles).slope) if varies else None
    mean = round(statistics.fmean(counts), 3)
    return replace(result, attempts=Attempts(mean, _p99(counts), max(counts), each))
