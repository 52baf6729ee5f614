"""The jobs that an audit is made of, each checked against the reference before it is used."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..design import Design
from ..design.slots import seed_fields, slot_form
from ..errors import CoreFault, Hung
from ..model import Job, ParameterSet
from ..run.cases import Runner, runnable
from ..run.workload import own_cases
from ..schemes import suite_of
from ..sim import Outcome, Simulator, Stimulus
from ..vectors.model import Case
from .model import SKIPPED, Check
from .trials import Known, Session

Samples = dict[tuple[str, str], list[Known]]
"""By set and operation: up to two jobs with different inputs."""

SLOT = 1
_WANTED = 2


def collect(
    session: Session, core: Simulator, sets: Iterable[ParameterSet], slots: bool = True
) -> tuple[Samples, list[Check]]:
    """The samples, and a skipped check for each operation that is longer than the budget.

    With `slots`, a core that has them also gets those jobs from a slot, in each scheme's first set.
    Raises a `CoreFault` if the core gets one of them wrong.
    """
    samples: Samples = {}
    too_long: dict[tuple[str, ...], Check] = {}
    for chosen in sets:
        for case in _cases(session, chosen):
            made: tuple[Job, ...] = ()
            for step in runnable(session.design, case):
                key = (chosen.name, step.ops[-1])
                full = len(samples.get(key, ())) == _WANTED and not session.design.kept_inside
                if full or key in too_long:
                    continue
                ran = _run(session, core, replace(case, steps=(step,)))
                if ran is None:
                    reason = f"it takes more than the budget of {session.budget:,} cycles"
                    too_long[key] = Check("all", " ".join(key), SKIPPED, message=reason)
                for job, outcome in ran or ():
                    operation, kept = chosen.operations[job.op], set(session.design.kept_inside)
                    needs = made if kept.intersection(operation.inputs) else ()
                    known = Known(job, outcome.status, outcome.outputs, outcome.cycles, needs)
                    others = samples.setdefault((chosen.name, job.op), [])
                    if len(others) < _WANTED and all(job != other.job for other in others):
                        others.append(known)
                    made += (job,) if kept.intersection(operation.outputs) else ()
    if slots:
        samples |= _from_slots(session, core, samples)
    return samples, list(too_long.values())


def _from_slots(session: Session, core: Simulator, samples: Samples) -> Samples:
    design, found, first = session.design, Samples(), dict[str, str]()
    for (name, op), jobs in samples.items():
        wanted = first.setdefault(design.sets[name].scheme, name) == name
        form = slot_form(op)
        if wanted and form and form in design.slot_layouts.get(name, {}):
            found[name, form] = [_timed(session, core, in_slot(design, known)) for known in jobs]
    return found


def in_slot(design: Design, known: Known) -> Known:
    """A job that is given a seed, as an import and a job from that slot."""
    job, seed = known.job, seed_fields(design.sets[known.job.set])
    given = {name: job.inputs[name] for name in seed}
    others = {name: value for name, value in job.inputs.items() if name not in seed}
    using = Job(job.set, slot_form(job.op) or job.op, others, slot=SLOT)
    return replace(known, job=using, needs=(Job(job.set, "import", given, slot=SLOT),))


def _timed(session: Session, core: Simulator, known: Known) -> Known:
    return replace(known, cycles=session.expect(core, known).cycles)


def _cases(session: Session, chosen: ParameterSet) -> Iterator[Case]:
    if suite := suite_of(chosen):
        for run in range(_WANTED):
            yield Case(f"sample {run}", "", chosen.name, (*suite.sample(chosen, session.random),))
    else:
        yield from own_cases(session.design, chosen)


class _Bounded:
    """A core whose jobs are given up at the budget, unless its manifest's limit comes first."""

    def __init__(self, session: Session, core: Simulator) -> None:
        self.design, self._session, self._core = core.design, session, core
        self.gave_up = False

    def run(self, job: Job, stimulus: Stimulus) -> Outcome:
        budget = self._session.budget
        cut = self.design.cycle_limit(job) > budget
        try:
            bounded = replace(stimulus, cycle_limit=budget if cut else None)
            self._core.wait_ready()
            return self._session.run(self._core, job, bounded)
        except Hung:
            self.gave_up = cut
            raise


def _run(session: Session, core: Simulator, case: Case) -> list[tuple[Job, Outcome]] | None:
    ran: list[tuple[Job, Outcome]] = []
    bounded = _Bounded(session, core)
    runner = Runner(bounded, Stimulus(), lambda job, outcome: ran.append((job, outcome)))
    _, failure = runner.judge_steps("audit", case, case.steps)
    if bounded.gave_up:
        return None
    if failure:
        raise CoreFault(f"{failure.set} {failure.operation}: {failure.message}")
    return ran
