"""Constant time: jobs that differ only in their secrets must look alike at the pins."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ..design.slots import slot_form
from ..model import Job, ParameterSet
from ..schemes import suite_of
from ..sim import Simulator, Stimulus, Trace
from ..vectors.suite import Twins
from .jobs import Samples, in_slot
from .model import SKIPPED, Check
from .trials import Known, Session, require

_PART = "constant-time"


def exceptions(sets: list[ParameterSet]) -> list[str]:
    found = filter(None, map(suite_of, sets))
    return list(dict.fromkeys(text for suite in found for text in suite.timing_exceptions))


def checks(
    session: Session, core: Simulator, chosen: ParameterSet, samples: Samples
) -> Iterator[Check]:
    ours = {op: jobs[0] for (name, op), jobs in samples.items() if name == chosen.name}
    suite = suite_of(chosen)
    if not suite:
        groups = [_own_twins(session, chosen, known) for known in ours.values()]
    elif suite.twins and any(op != "verify" for op in ours):
        given = session.design.parameters
        groups = [
            twins
            for twins in suite.twins(chosen, session.random, session.trials + 1)
            if all(given.get(name, 0) == value for name, value in twins.parameters.items())
        ]
    else:
        groups = []
    groups = [twins for twins in groups if len(twins.jobs) > 1 and twins.jobs[0].op in ours]
    groups += [
        replace(twins, jobs=[known.job for known in moved], making=moved[0].needs)
        for twins in groups
        if slot_form(twins.jobs[0].op) in ours
        and (moved := [in_slot(session.design, Known(job, None, {}, 0)) for job in twins.jobs])
        and all(known.needs == moved[0].needs for known in moved)
    ]
    if not groups:
        yield Check(_PART, chosen.name, SKIPPED, message="none of its jobs has a secret to vary")
    for twins in groups:
        op = twins.jobs[0].op
        name = f"{chosen.name} {op}, over {twins.varying}"
        if ours[op].needs and not twins.making:
            yield Check(_PART, name, SKIPPED, message="the key stays inside the core")
        else:
            yield _compare(session, core, name, twins, twins.making if ours[op].needs else ())


def _own_twins(session: Session, chosen: ParameterSet, known: Known) -> Twins:
    """Every input is a secret, unless the manifest calls it public."""
    inputs, kept = known.job.inputs, session.design.kept_inside
    names = [name for name in inputs if inputs[name] and name not in (*chosen.public, *kept)]
    fills = [bytes, lambda size: b"\xff" * size, *[session.random.randbytes] * session.trials]
    others = [
        replace(known.job, inputs={**inputs, **{name: fill(len(inputs[name])) for name in names}})
        for fill in fills * bool(names)
    ]
    return Twins(", ".join(names), [known.job, *others], known.needs)


def _compare(
    session: Session, core: Simulator, name: str, twins: Twins, making: tuple[Job, ...]
) -> Check:
    """The status is public, so only jobs that end with the same one have to be alike."""
    first: dict[tuple[Stimulus, int | None], tuple[int, Trace]] = {}

    def trial(index: int, stimulus: Stimulus) -> None:
        for job in making:
            session.run(core, job)
        # The stalls are drawn from the first cycle of waiting, so none may be left.
        core.wait_ready()
        trace = session.run(core, twins.jobs[index], stimulus).trace
        other, seen = first.setdefault((stimulus, trace.status), (index, trace))
        require(
            trace.cycles == seen.cycles,
            f"it took {trace.cycles:,} cycles, and job {other} took {seen.cycles:,}",
        )
        alike = twins.streamed or trace.timing == seen.timing
        require(alike, f"its handshakes differ from those of job {other}")

    stimuli = {"": Stimulus()}
    if not twins.streamed:
        stimuli[", with stalls"] = Stimulus.stalling(30, session.seed())
    trials = [
        (f"job {index}{how}", partial(trial, index, stimulus))
        for how, stimulus in stimuli.items()
        for index in range(len(twins.jobs))
    ]
    return session.check(_PART, name, trials, least=2)
