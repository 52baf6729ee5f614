"""Zeroize: two cores that ran different jobs must be equal in every bit once they are wiped."""

from collections.abc import Iterator
from functools import partial

from ..sim import Simulator, Stimulus
from .jobs import Samples
from .model import Check
from .trials import Known, Session, Trial, require

_PART = "zeroize"
_MOST_NAMED = 4


def state(core: Simulator) -> dict[str, int]:
    """Every register, net and RAM word of a core at rest."""
    core.wait_ready()
    core.idle(2)
    # The loop variables of procedural blocks are not hardware.
    return {name: value for name, value in core.dump().items() if ".unnamedblk" not in name}


def checks(session: Session, samples: Samples) -> Iterator[Check]:
    pairs = {id(jobs[0]): jobs for jobs in samples.values() if len(jobs) == 2}
    firsts = [jobs[0] for jobs in pairs.values()]

    def during(known: Known) -> Trial:
        pair = pairs[id(known)]
        cycle = session.random.randrange(min(each.cycles for each in pair) + 1)
        stimulus = Stimulus(seed=session.seed(), zeroize_at=cycle)
        return f"{known}, wiped in cycle {cycle:,}", partial(_trial, session, pair, stimulus)

    after = [
        (str(known), partial(_trial, session, pairs[id(known)], Stimulus()))
        for known in session.random.sample(firsts, len(firsts))
    ]
    yield session.check(_PART, "a wipe after a job", after)
    yield session.check(_PART, "a wipe in a job", list(map(during, session.rounds(firsts))))


def _trial(session: Session, pair: list[Known], stimulus: Stimulus) -> None:
    # Both power up alike, so whatever differs came from the jobs.
    seed, states = session.seed(), []
    for known in pair:
        with Simulator(session.design, state=True, power_up_seed=seed) as core:
            if not session.attempt(core, known, stimulus).trace.interrupted:
                session.spent += core.zeroize()
            states.append(state(core))
    one, other = states
    left = list(dict.fromkeys(_array(name) for name in one if one[name] != other[name]))
    # Nets only repeat what registers and RAMs hold, so those are named first.
    left.sort(key=lambda name: not name.endswith(("_q", "[]")))
    more = f" and {len(left) - _MOST_NAMED} more" if len(left) > _MOST_NAMED else ""
    require(not left, f"the two runs differ in {', '.join(left[:_MOST_NAMED])}{more}")


def _array(name: str) -> str:
    return f"{name.rpartition('[')[0]}[]" if name.endswith("]") else name
