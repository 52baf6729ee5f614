"""The jobs of a core with key slots, made from the ordinary job that has the same inputs."""

from dataclasses import replace

from ..design import Design
from ..design.slots import seed_fields, slot_form
from ..errors import InputError
from ..model import Job, KeyFlag
from ..model.roles import Role, fields_with, roles
from ..vectors.model import job_step
from .jobs import Trial

_OF_A_SEED = ("keygen:slot", "import", "load", "public")
_FLAGS = {Role.RANDOM: KeyFlag.PRIVATE_RANDOM, Role.SHARED_SECRET: KeyFlag.PRIVATE_SECRET}


def ordinary_ops(design: Design, set_name: str) -> dict[str, str]:
    """Each operation that can be tested, with the ordinary one that has its inputs."""
    ops = {op: op for op in design.layouts[set_name]}
    keyed = {slot_form(op): op for op in ops} | dict.fromkeys(_OF_A_SEED, "keygen")
    return ops | {op: keyed[op] for op in design.slot_layouts.get(set_name, ()) if op in keyed}


def in_slot(design: Design, trial: Trial, op: str, private: bool) -> list[Trial]:
    """`op` on slot 1, after the job that fills it. With `private`, all that can take the private
    port does. An encapsulation needs no slot for that."""
    if op == trial.job.op != "encaps" or not design.key_slots:
        raise InputError(f"{op} on {design.name} takes no private port")
    ordinary = replace(trial.job, slot=int(op != "encaps"))
    if op in ("import", "load"):
        return [_moved(design, trial, replace(ordinary, op=op), private=False)]
    using = _moved(design, trial, replace(ordinary, op=op), private=private)
    if op in ("encaps", "keygen:slot"):
        return [using]
    filling = replace(ordinary, op="load" if private else "import")
    return [_moved(design, trial, filling, private=False), using]


def _moved(design: Design, trial: Trial, wanted: Job, private: bool) -> Trial:
    """`wanted` with those of its inputs that it takes, and with its share of the secrets."""
    whole, given = design.layout(wanted), wanted.inputs
    chosen = whole.parameter_set
    ported = [name for name, role in roles(chosen, wanted.op).items() if private and role in _FLAGS]
    flags = sum({_FLAGS[roles(chosen, wanted.op)[name]] for name in ported})
    inputs = {name: given[name] for name in whole.operation.inputs if name not in ported}
    offered = seed_fields(chosen) if wanted.op == "load" else [n for n in ported if n in given]
    job, used = replace(wanted, inputs=inputs, flags=flags), {*inputs, *offered}
    outputs = whole.operation.outputs
    expected = {name: (trial.step.expected or {})[name] for name in outputs}
    kept = [name for name in fields_with(chosen, wanted.op, Role.SHARED_SECRET) if name in ported]
    return Trial(
        job_step(job, {name: name for name in outputs}, expected),
        job,
        {name: marks for name, marks in trial.secret.items() if name in used},
        trial.others,
        {name: given[name] for name in offered},
        next(iter(kept), None),
    )
