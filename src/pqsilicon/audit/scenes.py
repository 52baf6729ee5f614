"""What a fault campaign runs: jobs that use a seed, and signatures that must be refused."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..design.slots import slot_form
from ..model import Job, KeyFlag, ParameterSet, Status
from ..model.roles import Role, fields_with
from ..schemes import suites
from ..sim import Private, Simulator
from ..sim.private import private_ports
from . import jobs
from .flipper import Scene
from .trials import Known, Session

_TRIES = 12  # at a signature of few attempts, which keeps the trials short


def scenes(session: Session, core: Simulator, sets: Sequence[ParameterSet]) -> Iterator[Scene]:
    """For the first of `sets` in each scheme, less those that a standard has replaced."""
    built_in = [chosen for chosen in sets if not chosen.own]
    current = [chosen for chosen in built_in if not chosen.standard] or built_in
    for scheme in dict.fromkeys(chosen.scheme for chosen in current):
        chosen = next(chosen for chosen in current if chosen.scheme == scheme)
        samples, _ = jobs.collect(session, core, [chosen], slots=False)
        first = {op: known[0] for (_, op), known in samples.items()}
        if "keygen" in first:
            yield from _with_a_seed(session, core, chosen, first)
        if "verify" in first:
            yield from _forgeries(session, chosen, first["verify"].job)


def _with_a_seed(
    session: Session, core: Simulator, chosen: ParameterSet, samples: dict[str, Known]
) -> Iterator[Scene]:
    design, keygen = session.design, samples["keygen"]
    seed = b"".join(keygen.job.inputs.values())
    public, private = (
        b"".join(keygen.outputs.get(name, b"") for name in fields_with(chosen, "keygen", role))
        for role in (Role.PUBLIC_KEY, Role.PRIVATE_KEY)
    )
    words = (private[at : at + 8] for at in range(0, len(private) - 7, 8))
    key = b"".join(word for word in words if word not in public)
    slotted = chosen.name in design.slot_layouts
    port = Private(seed, seed, True) if private_ports(design) else Private()

    def scene(*made: Job) -> Scene:
        name = f"{chosen.name} {', then '.join(job.op for job in made)}"
        return Scene(name, [(job, Status.OK) for job in made], port, seed, key)

    def in_slot(op: str, job: Job | None = None, flags: int = 0) -> Job:
        names = design.slot_layouts[chosen.name][op].operation.inputs
        inputs = {name: job.inputs[name] for name in names if job}
        return Job(chosen.name, op, inputs, slot=jobs.SLOT, flags=flags)

    for op, known in samples.items():
        if form := slot_form(op):
            job = _quickest(session, core, chosen, known.job)
            yield scene(in_slot("import", job), in_slot(form, job)) if slotted else scene(job)
    if not slotted:
        if design.supports(chosen.name, "keygen:public"):
            yield scene(replace(keygen.job, op="keygen:public"))
    elif port.seed and not suites()[chosen.name].loop:
        yield scene(in_slot("keygen:slot", flags=KeyFlag.PRIVATE_RANDOM))
    else:
        fill = in_slot("load") if port.seed else in_slot("import", keygen.job)
        yield scene(fill, in_slot("public"))


def _quickest(session: Session, core: Simulator, chosen: ParameterSet, job: Job) -> Job:
    if not suites()[chosen.name].loop:
        return job
    messages = (session.random.randbytes(32) for _ in range(_TRIES))
    others = [replace(job, inputs={**job.inputs, "msg": message}) for message in messages]
    return min(others, key=lambda other: session.run(core, other).cycles)


def _forgeries(session: Session, chosen: ParameterSet, good: Job) -> Iterator[Scene]:
    inputs = {**good.inputs, "msg": session.random.randbytes(len(good.inputs["msg"]))}
    found = {"another message's signature": replace(good, inputs=inputs)}
    if forge := suites()[chosen.name].forgeries:
        found |= forge(chosen, session.random)
    for name, job in found.items():
        yield Scene(f"{chosen.name} verify, {name}", [(job, Status.REJECT)])
