"""Known-answer tests: vector files, or the built-in answers, on the simulated RTL."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from .. import progress
from ..design import Design, DesignLike, as_design, list_designs
from ..errors import InputError
from ..host.buses import find_bus
from ..host.device import Device, DeviceBench
from ..host.system import System
from ..io import guard
from ..io.files import write_text
from ..model import Answer, match_name
from ..report import Report
from ..schemes import known_sets
from ..sim import Simulator, Stimulus
from ..vectors import rsp
from ..vectors.model import Answers, Case, VectorFile
from . import load
from .cases import (
    Bench,
    Failure,
    Runner,
    at_least_one,
    check_wave,
    known_answers,
    runnable,
    save_wave,
    simulation_tools,
)
from .slots import FromSlot

StrPath = str | os.PathLike[str]

_MOST_HANGS = 3  # each takes the whole cycle limit to find


@dataclass
class SourceResult:
    """One file, or one set's built-in answers. `digest` is None where none was compared."""

    name: str
    designs: list[str] = field(default_factory=list)
    sets: list[str] = field(default_factory=list)
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    answered: int = 0
    skip_reasons: dict[str, int] = field(default_factory=dict)
    digest: str | None = None
    note: str | None = None

    def skip(self, reason: str) -> None:
        self.skipped += 1
        self.skip_reasons[reason] = self.skip_reasons.get(reason, 0) + 1


@dataclass(frozen=True, kw_only=True)
class KatReport(Report):
    """`answered` counts the cases that were run for a response, with nothing to check.
    `slot_jobs` counts the jobs that made or used a key in the key slot `slot`."""

    kind: str = "simulated"
    passed: int
    failed: int
    skipped: int
    answered: int
    stall: int
    bus: str = "stream"
    device: str | None = None
    slot: int | None = None
    slot_jobs: int = 0
    designs: dict[str, dict[str, int]]
    sources: list[SourceResult]
    failures: list[Failure]
    tools: dict[str, str]
    cached: bool = False

    @property
    def ok(self) -> bool:
        return not self.failed


def run_kat(
    paths: StrPath | Iterable[StrPath] = (),
    *,
    design: DesignLike | None = None,
    set: str | None = None,
    limit: int | None = None,
    stall: int = 0,
    bus: str = "stream",
    respond: StrPath | None = None,
    wave: StrPath | None = None,
    device: StrPath | None = None,
    slot: int | None = None,
) -> KatReport:
    """Run vector files or folders, or with no path the built-in known answers.

    With no `design`, each case goes to a built-in design that can run it. `wave` records the
    first case that fails, or else the first case. On any `bus` but `stream` the jobs go
    through the C driver, and `stall` pauses that bus. With `device`, the path of a serial port or
    a UIO device that holds the design, they run there. With `slot`, each private key whose seed is
    known is put into that key slot and used from there.
    """
    at_least_one("the limit", limit)
    stimulus = Stimulus.stalling(stall)
    response, waveform = (Path(path) if path else None for path in (respond, wave))
    check_wave(waveform)
    bus = find_bus(bus)
    if device is not None and not design:
        raise InputError("--device needs --design, to say what the device holds")
    if device is not None and (stall or waveform):
        raise InputError("stalls and waveforms need a simulation, so they do not go with --device")
    if bus != "stream" and waveform:
        raise InputError("a waveform is of the bare core, so it needs the bus stream")
    designs = [as_design(design)] if design else list_designs()
    if slot is not None:
        designs = [each for each in designs if each.key_slots] or designs
        for each in designs:
            each.check_slot(slot)
    set_name = _find_set(designs, set)
    given = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    if given:
        sets = {**known_sets(), **designs[0].sets}
        files = load.load(given, sets, set_name, answers_optional=bool(response))
        work: Iterable[tuple[VectorFile, Sequence[Design]]] = [(file, designs) for file in files]
    else:
        files, work = [], _built_in(designs, set_name, limit)
    read = [path for file in files for path in file.paths]
    guard.check([response, waveform], [*read, *(path for d in designs for path in d.files)])
    if response:
        _check_response(files)

    with ExitStack() as stack:
        run = _Run(stack, stimulus, bus, device, slot)
        for file, candidates in work:
            answers = run.file(file, _chosen(file, set_name, limit), candidates)
            if response and file.respond and answers:
                write_text(response, file.respond(answers))
    if run.replay is None:
        raise InputError(_why_nothing_ran(files, run.sources, set_name))
    if waveform:
        around = partial(FromSlot, slot=slot) if slot else None
        save_wave(waveform, run.replay[0], run.replay[1], stimulus, run.replay[2], around)
    return KatReport(
        kind="simulated" if device is None else "run on a device",
        passed=sum(source.passed for source in run.sources),
        failed=sum(source.failed for source in run.sources),
        skipped=sum(source.skipped for source in run.sources),
        answered=sum(source.answered for source in run.sources),
        stall=stall,
        bus=bus if device is None else "device",
        device=None if device is None else os.fspath(device),
        slot=slot,
        slot_jobs=sum(bench.uses for bench in run.slotted),
        designs={d.name: dict(d.parameters) for d in designs if d.name in run.runners},
        sources=run.sources,
        failures=run.failures,
        tools=simulation_tools() if device is None else {},
    )


def _find_set(designs: Sequence[Design], name: str | None) -> str | None:
    if name is None or len(designs) == 1:
        return name and designs[0].find_set(name).name
    known = dict.fromkeys(set_name for design in designs for set_name in design.sets)
    if found := match_name(name, known):
        return found
    raise InputError(f"no built-in design has the set {name!r}; they have {', '.join(known)}")


def _built_in(
    designs: Sequence[Design], set_name: str | None, limit: int | None
) -> Iterator[tuple[VectorFile, Sequence[Design]]]:
    made: dict[str, list[VectorFile]] = {}
    for design in designs:
        for name in design.sets:
            if set_name in (None, name):
                if name not in made:
                    made[name] = known_answers(design, name, limit)
                yield from ((file, [design]) for file in made[name])


def _check_response(files: Sequence[VectorFile]) -> None:
    if len(files) != 1:
        raise InputError(f"--respond answers one vector file, not {len(files)}")
    if not files[0].respond and any(case.steps for case in files[0].cases):
        raise InputError(f"{files[0].name}: --respond cannot write this kind of file")


def _chosen(file: VectorFile, set_name: str | None, limit: int | None) -> list[Case]:
    seen = Counter[str]()
    cases = []
    for case in file.cases:
        if set_name is None or case.set in (set_name, None):
            seen[case.group] += 1
            if limit is None or seen[case.group] <= limit:
                cases.append(case)
    return cases


def _why_nothing_ran(
    files: Sequence[VectorFile], sources: Sequence[SourceResult], set_name: str | None
) -> str:
    reasons = [f"{s.name}: no case ran: {reason}" for s in sources for reason in s.skip_reasons]
    for file in files if set_name else ():
        held = dict.fromkeys(case.set for case in file.cases if case.set)
        if held and set_name not in held:
            named = ", ".join(held)
            if (first := known_sets().get(next(iter(held)))) and first.scheme not in named:
                named += f" ({first.scheme})"
            reasons.append(f"{file.name}: no case ran: it looks like {named}, not {set_name}")
    more = [f"and {len(reasons) - 3} more"] if len(reasons) > 3 else []
    return "\n".join(reasons[:3] + more) or "no case ran"


class _Run:
    """The tally, and a simulator for each design that keeps its state from case to case."""

    def __init__(
        self,
        stack: ExitStack,
        stimulus: Stimulus,
        bus: str,
        device: StrPath | None,
        slot: int | None,
    ) -> None:
        self._slot, self.slotted = slot, list[FromSlot[Answer]]()
        self._stack, self._stimulus, self._bus, self._device = stack, stimulus, bus, device
        self.runners: dict[str, Runner[Answer]] = {}
        self.sources: list[SourceResult] = []
        self.failures: list[Failure] = []
        self.replay: tuple[Design, Case, int] | None = None

    def file(
        self, file: VectorFile, cases: Sequence[Case], designs: Sequence[Design]
    ) -> dict[str, Answers]:
        """Run the cases, and return the answers of those that gave all of theirs."""
        if not cases:
            return {}
        result = SourceResult(file.name, note=file.note)
        self.sources.append(result)
        answers = {}
        pairs = [(case, _best_design(designs, case)) for case in cases]
        for case, design in pairs:
            if design.name not in self.runners and runnable(design, case):
                bench = self._bench(design)
                if self._slot:
                    self.slotted.append(bench := FromSlot(bench, self._slot))
                self.runners[design.name] = Runner(bench, self._stimulus)
        with progress.step(f"Running {file.name}", len(cases)) as advance:
            for case, design in pairs:
                if reason := self._obstacle(design, case, len(designs) > 1):
                    result.skip(reason)
                elif (answer := self._case(result, design, case)) is not None:
                    answers[case.name] = answer
                advance()
        self._compare_digest(file, result, answers)
        return answers

    def _bench(self, design: Design) -> Bench[Answer]:
        if self._device is not None:
            device = Device(design, slots=1, device=self._device)
        elif self._bus != "stream":
            system = System.of(design, bus=self._bus)
            device = Device(system, slots=1, stall=self._stimulus.input_stall)
        else:
            return self._stack.enter_context(Simulator(design))
        return DeviceBench(self._stack.enter_context(device))

    def _obstacle(self, design: Design, case: Case, any_design: bool) -> str | None:
        if case.skip:
            return case.skip
        if not runnable(design, case):
            ops = " or ".join(dict.fromkeys(op for step in case.steps for op in step.ops))
            lacking = f"{ops} for {case.set}" if case.set in design.sets else case.set
            return (
                f"no built-in design has {lacking}"
                if any_design
                else f"{design.name} has no {lacking}"
            )
        hangs = sum(failure.hung and failure.design == design.name for failure in self.failures)
        return f"{design.name} has hung {hangs} times" if hangs >= _MOST_HANGS else None

    def _case(self, result: SourceResult, design: Design, case: Case) -> Answers | None:
        runner = self.runners[design.name]
        replay = design, case, runner.jobs
        answer, failure = runner.judge(result.name, case)
        if self.replay is None or (failure and not self.failures):
            self.replay = replay
        for names, name in ((result.designs, design.name), (result.sets, case.set or "")):
            if name not in names:
                names.append(name)
        if failure:
            result.failed += 1
            self.failures.append(failure)
            return None
        steps = runnable(design, case)
        notes = [*(result.note or "").splitlines(), *(step.note for step in steps)]
        result.note = "\n".join(dict.fromkeys(filter(None, notes))) or None
        if all(step.expected is None for step in steps):
            result.answered += 1
        else:
            result.passed += 1
        return answer if len(steps) == len(case.steps) and not design.kept_inside else None

    def _compare_digest(
        self, file: VectorFile, result: SourceResult, answers: dict[str, Answers]
    ) -> None:
        if not (file.digest and file.respond):
            return
        count, published = file.digest
        names = [case.name for case in file.cases[:count]]
        if any(name not in answers for name in names):
            return
        text = rsp.digested_part(file.respond({name: answers[name] for name in names}))
        digest = hashlib.sha256(text).hexdigest()
        covered = "record 0" if count == 1 else f"{count} records"
        result.digest = f"{'matches' if digest == published else 'differs'} ({covered})"
        if digest != published:
            result.passed -= count
            result.failed += count
            message = f"the text's SHA-256 is {digest}, and the published one is {published}"
            about = (file.name, covered, result.designs[0], result.sets[0], "digest")
            self.failures.append(Failure(*about, None, None, message))


def _best_design(designs: Sequence[Design], case: Case) -> Design:
    return max(designs, key=lambda design: (len(runnable(design, case)), case.set in design.sets))
