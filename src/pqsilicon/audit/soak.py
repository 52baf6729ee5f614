"""The soak: a long series of random jobs, damaged ones too, against the reference."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from .. import progress
from ..model import Job, ParameterSet
from ..run.cases import Runner
from ..schemes import suites
from ..sim import Outcome, Simulator, Stimulus
from ..vectors.model import Case
from .model import FAILED, PASSED, SKIPPED, Check
from .trials import Session

_PART, _NAME = "soak", "random jobs against the reference"


class _Stalling:
    """A core that gets other stalls in each job."""

    def __init__(self, session: Session, core: Simulator) -> None:
        self.design, self._session, self._core = core.design, session, core

    def run(self, job: Job, stimulus: Stimulus) -> Outcome:
        a, b, c = self._session.random.choices([0, 0, 30, 70], k=3)
        stalled = replace(stimulus, input_stall=a, output_stall=b, status_stall=c)
        return self._session.run(self._core, job, stalled)


def check(session: Session, core: Simulator, sets: Sequence[ParameterSet], jobs: int) -> Check:
    sets = [chosen for chosen in sets if not chosen.own]
    if not sets:
        return Check(_PART, _NAME, SKIPPED, message="the scheme has no built-in reference")
    start, failure = session.spent, None
    with progress.step(f"Soaking {session.design.name}", jobs) as advance:
        runner = Runner(_Stalling(session, core), Stimulus(), lambda job, outcome: advance())
        for run, chosen in enumerate(itertools.cycle(sets)):
            suite = suites()[chosen.name]
            steps = (suite.varied or suite.sample)(chosen, session.random)
            _, failure = runner.judge("soak", Case(f"case {run}", "", chosen.name, tuple(steps)))
            if failure or runner.jobs >= jobs:
                break
    result, message = (FAILED, str(failure)) if failure else (PASSED, "")
    planned = max(jobs, runner.jobs)
    return Check(_PART, _NAME, result, runner.jobs, planned, session.spent - start, message)
