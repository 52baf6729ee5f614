"""Running a check as a series of trials, within a budget of simulated cycles."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from .. import progress
from ..design import Design
from ..errors import CoreFault
from ..model import Job, status_name
from ..sim import Outcome, Simulator, Stimulus, Trace
from ..vectors.model import first_difference
from .model import FAILED, PASSED, SKIPPED, Check

_PLAIN = Stimulus()

Trial = tuple[str, Callable[[], object]]
"""What is tried, in words, and a call that raises a `CoreFault` if the core fails it."""


@dataclass(frozen=True)
class Known:
    """A job with its right answer. `needs` are the jobs that make a key which stays inside."""

    job: Job
    status: int | None
    outputs: Mapping[str, bytes]
    cycles: int
    needs: tuple[Job, ...] = ()

    def __str__(self) -> str:
        return f"{self.job.set} {self.job.op}"


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise CoreFault(otherwise)


@dataclass
class Session:
    """One audit's settings, and the count of the cycles that it has simulated."""

    design: Design
    random: Random
    trials: int
    budget: int
    spent: int = 0

    def seed(self) -> int:
        return self.random.getrandbits(31)

    def run(self, core: Simulator, job: Job, stimulus: Stimulus = _PLAIN) -> Outcome:
        outcome = core.run(job, stimulus)
        self.spent += outcome.cycles + outcome.trace.waited
        return outcome

    def transact(
        self,
        core: Simulator,
        command: int,
        beats: Iterable[tuple[int, int, bool]],
        stimulus: Stimulus,
    ) -> Trace:
        trace = core.transact(command, beats, stimulus)
        self.spent += trace.cycles + trace.waited
        return trace

    def attempt(self, core: Simulator, known: Known, stimulus: Stimulus = _PLAIN) -> Outcome:
        for job in known.needs:
            self.run(core, job)
        return self.run(core, known.job, stimulus)

    def expect(self, core: Simulator, known: Known, stimulus: Stimulus = _PLAIN) -> Outcome:
        outcome = self.attempt(core, known, stimulus)
        got, wanted = status_name(outcome.status), status_name(known.status)
        require(got == wanted, f"the status is {got}, expected {wanted}")
        if wrong := first_difference(outcome.outputs, known.outputs):
            raise CoreFault(wrong.text)
        return outcome

    def check(self, part: str, name: str, trials: Sequence[Trial], least: int = 1) -> Check:
        """Run trials until one fails, or the budget is spent and `least` of them have run."""
        if not trials:
            return Check(part, name, SKIPPED, message="no job of this design allows it")
        start, done, message = self.spent, 0, ""
        with progress.step(f"Auditing {part}: {name}", len(trials)) as advance:
            for about, trial in trials:
                done += 1
                try:
                    trial()
                except CoreFault as fault:
                    message = f"{about}: {fault}"
                if message or (done >= least and self.spent - start >= self.budget):
                    break
                advance()
        result = FAILED if message else PASSED
        return Check(part, name, result, done, len(trials), self.spent - start, message)

    def rounds(self, jobs: Sequence[Known]) -> list[Known]:
        """Each job `trials` times, so ordered that a check cut short has tried them evenly."""
        return [job for _ in range(self.trials) for job in self.random.sample(jobs, len(jobs))]
