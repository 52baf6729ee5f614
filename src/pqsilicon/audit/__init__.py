"""The promises of the job interface as checks that any design can fail (docs/assurance.md)."""

from collections import Counter
from collections.abc import Collection, Iterator
from random import Random

from ..design import DesignLike, as_design
from ..errors import CoreFault, InputError
from ..model import ParameterSet
from ..run.cases import at_least_one, simulation_tools
from ..sim import Simulator
from ..sim.private import private_ports
from . import faults, jobs, robustness, soak, timing, zeroize
from .model import FAILED, PARTS, PASSED, SKIPPED, AuditReport, Check
from .trials import Session

TRIALS = 8
BUDGET = 5_000_000
FLIPS = 10_000

__all__ = ["BUDGET", "FLIPS", "PARTS", "TRIALS", "AuditReport", "Check", "run_audit"]


def run_audit(
    design: DesignLike,
    set: str | None = None,
    *,
    only: Collection[str] = (),
    trials: int = TRIALS,
    budget: int = BUDGET,
    soak_jobs: int | None = None,
    seed: int = 0,
    flips: int = FLIPS,
) -> AuditReport:
    """Audit `set`, or every set. `only` names parts; by default all run, unless there is a soak,
    but `faults` only on a core that has an alert."""
    at_least_one("the number of trials", trials)
    at_least_one("the budget", budget)
    at_least_one("the soak's number of jobs", soak_jobs)
    at_least_one("the number of flips", flips)
    only = [only] if isinstance(only, str) else only
    if unknown := [part for part in only if part not in PARTS]:
        raise InputError(f"an audit has no part {unknown[0]!r}; it has {', '.join(PARTS)}")
    design = as_design(design)
    sets = [design.find_set(set)] if set else list(design.sets.values())
    claimed = [part for part in PARTS if part != "faults" or private_ports(design)]
    parts = only or (() if soak_jobs else claimed)
    sampled = [part for part in parts if part != "faults"]
    session = Session(design, Random(seed), trials, budget)
    with Simulator(design, power_up_seed=seed) as core:
        checks = list(_checks(session, core, sets, sampled)) if sampled else []
        if "faults" in parts:
            checks += faults.checks(session, core, sets, flips)
        if soak_jobs:
            checks.append(soak.check(session, core, sets, soak_jobs))
    counts = Counter(check.result for check in checks)
    if counts[SKIPPED] == len(checks):
        raise InputError(f"no check could run on {design.name}: {checks[0].message}")
    return AuditReport(
        design=design.name,
        parameters=dict(design.parameters),
        sets=[chosen.name for chosen in sets],
        seed=seed,
        passed=counts[PASSED],
        failed=counts[FAILED],
        skipped=counts[SKIPPED],
        checks=checks,
        exceptions=timing.exceptions(sets) if "constant-time" in parts else [],
        departures=list(design.departures),
        tools=simulation_tools(),
    )


def _checks(
    session: Session, core: Simulator, sets: list[ParameterSet], parts: Collection[str]
) -> Iterator[Check]:
    try:
        samples, too_long = jobs.collect(session, core, sets)
    except CoreFault as fault:
        yield Check("all", "plain jobs", FAILED, 1, 1, session.spent, str(fault))
        return
    yield from too_long
    if not samples:
        return
    if "constant-time" in parts:
        for chosen in sets:
            yield from timing.checks(session, core, chosen, samples)
    if "zeroize" in parts:
        yield from zeroize.checks(session, samples)
    if "robustness" in parts:
        yield from robustness.checks(session, core, [known[0] for known in samples.values()])
