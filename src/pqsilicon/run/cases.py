"""Running cases on a simulator and judging the answers, for `kat` and `bench` alike."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from .. import progress
from ..design import Design
from ..errors import CoreFault, Hung, InputError
from ..io.files import check_writable
from ..model import Answer, Job
from ..schemes import suites
from ..sim import Outcome, Simulator, Stimulus
from ..sim.build import wave_option
from ..tools import install
from ..tools.doubts import doubts
from ..vectors.model import Answers, Case, Step, VectorFile, first_difference
from . import load

_WAVE_JOBS = 10  # a Monte Carlo case has 100,000
_KEPT_INSIDE = b"(kept inside)"  # stands for a field that the core does not show


@dataclass(frozen=True)
class Failure:
    """`field` and `byte` are those of the first wrong byte, where the fault is a wrong value."""

    source: str
    case: str
    design: str
    set: str
    operation: str
    field: str | None
    byte: int | None
    message: str
    hung: bool = False

    def __str__(self) -> str:
        return f"{self.source}: {self.case}: {self.set} {self.operation}: {self.message}"


Given = TypeVar("Given", bound=Answer, covariant=True)


class Bench(Protocol[Given]):
    """A simulated design, bare or behind AXI."""

    @property
    def design(self) -> Design: ...

    def run(self, job: Job, stimulus: Stimulus) -> Given: ...


class Runner(Generic[Given]):
    """Gives each job its own stalls, and tells `observe` of every outcome."""

    def __init__(
        self,
        simulator: Bench[Given],
        stimulus: Stimulus,
        observe: Callable[[Job, Given], None] = lambda job, outcome: None,
    ) -> None:
        self._simulator, self._stimulus, self._observe = simulator, stimulus, observe
        self.jobs = 0
        self._failed = False

    def __call__(self, job: Job) -> Given:
        outcome = self._simulator.run(job, replace(self._stimulus, seed=self.jobs))
        self.jobs += 1
        self._observe(job, outcome)
        kept = dict.fromkeys(self._simulator.design.kept_inside, _KEPT_INSIDE)
        return replace(outcome, outputs={**outcome.outputs, **kept})

    def judge(self, source: str, case: Case) -> tuple[Answers, Failure | None]:
        """Run the steps that the design has, up to the first that fails."""
        return self.judge_steps(source, case, runnable(self._simulator.design, case))

    def judge_steps(
        self, source: str, case: Case, steps: Sequence[Step]
    ) -> tuple[Answers, Failure | None]:
        design, answers = self._simulator.design, dict[str, Any]()
        for step in steps:
            about = (source, case.name, design.name, case.set or "", "+".join(step.ops))
            try:
                got = step.run(self)
            except CoreFault as fault:
                message = f"{fault}{self._hint()}"
                return answers, Failure(*about, None, None, message, isinstance(fault, Hung))
            seen = {name: value for name, value in got.items() if value is not _KEPT_INSIDE}
            answers |= seen
            expected = {k: v for k, v in (step.expected or {}).items() if k in seen or k not in got}
            if wrong := first_difference(seen, expected):
                return answers, Failure(*about, wrong.field, wrong.byte, wrong.text + self._hint())
        return answers, None

    def _hint(self) -> str:
        """The first failure comes with its likely causes."""
        first, self._failed = not self._failed, True
        found = doubts(self._simulator.design.rtl) if first else []
        return "".join(f"\n  Perhaps the cause: {doubt}" for doubt in found)


def runnable(design: Design, case: Case) -> list[Step]:
    """The steps whose operations the design has. One that needs a key which stays inside the core
    runs only after a step of the same case has made that key."""
    steps, unmade = [], set(design.kept_inside)
    for step in case.steps:
        if all(design.supports(case.set or "", op) for op in step.ops):
            operations = [design.sets[case.set or ""].operations[op] for op in step.ops]
            unmade -= {field for operation in operations for field in operation.outputs}
            if not any(unmade.intersection(operation.inputs) for operation in operations):
                steps.append(step)
    return steps


def known_answers(design: Design, set_name: str, limit: int | None) -> list[VectorFile]:
    """The scheme's built-in known answers, or the files that the manifest names for its own."""
    if not design.sets[set_name].own:
        return [suites()[set_name].known_answers(design.sets[set_name], limit)]
    files = load.load(design.known_answers, design.sets)
    wanted = [file for file in files if any(case.set in (set_name, None) for case in file.cases)]
    if not wanted:
        raise InputError(f"{design.path}: scheme.known_answers: no file has the set {set_name}")
    return wanted


def check_wave(wave: Path | None) -> None:
    if wave:
        wave_option(wave)
        check_writable(wave)


def save_wave(
    wave: Path,
    design: Design,
    case: Case,
    stimulus: Stimulus,
    first_job: int,
    around: Callable[[Simulator], Bench[Outcome]] | None = None,
) -> None:
    """Run one case again from reset, with the stalls that it had, and record it."""

    class Enough(Exception):
        pass

    def stop(job: Job, outcome: Outcome) -> None:
        if runner.jobs - first_job >= _WAVE_JOBS:
            raise Enough

    with Simulator(design, wave=wave) as simulator, progress.step("Recording the waveform"):
        runner = Runner(around(simulator) if around else simulator, stimulus, stop)
        runner.jobs = first_job
        with suppress(Enough):
            runner.judge("", case)


def simulation_tools() -> dict[str, str]:
    return {"verilator": install.verilator().version, "compiler": install.compiler().version}


def at_least_one(name: str, value: int | None) -> None:
    if value is not None and value < 1:
        raise InputError(f"{name} should be at least 1, not {value}")
