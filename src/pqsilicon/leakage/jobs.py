"""The fixed group's job, which of its bytes are secret, and the random group's secrets."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import cycle, islice
from random import Random

import numpy as np
from numpy.typing import NDArray

from ..design import Design
from ..errors import CoreFault, InputError
from ..model import Answer, Job, ParameterSet
from ..model.expr import ExprError
from ..model.roles import Role, fields_with, roles
from ..run.cases import Runner, runnable
from ..run.workload import own_cases
from ..schemes import folder_of, suite_of
from ..sim import Stimulus
from ..vectors.model import Case, Step, flipped, job_step
from ..vectors.suite import Loop
from .declaration import Declaration, Secret, shipped

_KEYS = 16  # real keys that the random group draws from


@dataclass(frozen=True)
class Trial:
    """One job. For each field with a secret, `secret` marks those bytes, and `others` has the whole
    field in each trace of the random group. The first of those traces keeps the fixed secret.

    `offered` are the inputs that take the private port, and `kept` is the output that does."""

    step: Step
    job: Job
    secret: Mapping[str, NDArray[np.bool_]]
    others: Mapping[str, NDArray[np.uint8]]
    offered: Mapping[str, bytes] = field(default_factory=dict)
    kept: str | None = None


def cases_of(chosen: ParameterSet, op: str) -> tuple[str, ...]:
    """The kinds of fixed job that an operation has. The first is the default."""
    if _loop(chosen, op):
        return "accepted", "rejected"
    takes = set(fields_with(chosen, op, Role.CIPHERTEXT)) & set(chosen.operations[op].inputs)
    return ("good", "bad") if takes else ("good",)


def _loop(chosen: ParameterSet, op: str) -> Loop | None:
    suite = suite_of(chosen)
    return suite.loop if suite and suite.loop and suite.loop.op == op.partition(":")[0] else None


def trials(
    design: Design,
    declared: Declaration,
    chosen: ParameterSet,
    op: str,
    case: str,
    traces: int,
    seed: int,
) -> list[Trial]:
    """The job, after any that make a key for it which stays inside the core."""
    random = Random(seed)
    runs = _runs(design, chosen, op, random)
    steps = next(runs)
    if loop := _loop(chosen, op):
        wanted = 1 + (case == "rejected")
        while loop.attempts(_job(steps[-1]), steps[-1].expected or {}) != wanted:
            steps = next(runs)
    elif case == "bad":
        good, (name, *_) = _job(steps[-1]), fields_with(chosen, op, Role.CIPHERTEXT)
        bad = replace(good, inputs={**good.inputs, name: flipped(good.inputs[name], 0)})
        steps[-1] = job_step(bad, {}, None)

    pool: list[list[Step]] = []

    def keys(index: int) -> list[Job]:
        pool.extend(islice(runs, _KEYS - len(pool)))
        return [_job(each[index]) for each in pool]

    generator = np.random.default_rng(random.getrandbits(128))
    made = [
        _trial(design, declared, step, traces, generator, partial(keys, at))
        for at, step in enumerate(steps)
    ]
    if not any(trial.secret for trial in made):
        raise InputError(f"{op} on {chosen.name} takes no secret, so there is nothing to test")
    return made


def _runs(design: Design, chosen: ParameterSet, op: str, random: Random) -> Iterator[list[Step]]:
    """Without end, a step of that operation on other inputs, after those that make its key."""
    suite, kept = suite_of(chosen), set(design.kept_inside)
    needed = kept.intersection(chosen.operations[op].inputs)

    def drawn() -> Iterator[Case]:
        if not suite:
            own = [c for c in own_cases(design, chosen) if any(s.ops == (op,) for s in c.steps)]
            yield from cycle(random.sample(own, len(own)))
            return
        if op == "hash":  # the middle one takes two blocks in and, if it can, gives two out
            answers = suite.known_answers(chosen, None).cases
            yield answers[len(answers) // 2]
        loop = suite.loop if suite.loop and suite.loop.op == op and not needed else None
        while True:
            steps = [loop.sample(chosen, random)] if loop else suite.sample(chosen, random)
            yield Case("", "", chosen.name, tuple(steps))

    for case in drawn():
        steps = [step for step in runnable(design, case) if len(step.ops) == 1]
        making = [s for s in steps if needed.intersection(chosen.operations[s.ops[0]].outputs)]
        if not (ours := [step for step in steps if step.ops == (op,)]):
            break
        yield [*making[:1], ours[0]]
    raise InputError(f"{design.name}: no known answer runs {op} on {chosen.name}")


def _job(step: Step) -> Job:
    jobs = []

    def core(job: Job) -> Answer:
        jobs.append(job)
        raise CoreFault

    with suppress(CoreFault):
        step.run(core)
    return jobs[0]


def _trial(
    design: Design,
    declared: Declaration,
    step: Step,
    traces: int,
    generator: np.random.Generator,
    keys: Callable[[], Sequence[Job]],
) -> Trial:
    job = _job(step)
    layout, plan = design.layout(job), design.plan(job)
    chosen, sent = layout.parameter_set, {span.field for span in plan.input}
    given, picks = declared.table.secret, generator.integers(_KEYS, size=traces)
    secret, others = dict[str, NDArray[np.bool_]](), dict[str, NDArray[np.uint8]]()
    for index, part in enumerate(default_secrets(chosen, job.op) if given is None else given):
        if not any(part.field in each.sizes for each in design.sets.values()):
            raise declared.error(f"the design has no field {part.field}", "secret", index)
        if part.field not in sent:
            continue
        fixed = np.frombuffer(job.inputs[part.field], np.uint8)
        try:
            span = layout.span(part, plan.lengths)
            if not 0 <= span.offset <= span.offset + span.length <= len(fixed):
                raise ExprError(f"it is not within {part.field}, which has {len(fixed)} bytes")
        except ExprError as error:
            raise declared.error(str(error), "secret", index) from None
        if not span.length:
            continue
        at = slice(span.offset, span.offset + span.length)
        secret.setdefault(part.field, np.zeros(len(fixed), bool))[at] = True
        if part.from_keys:
            real = {key.inputs[part.field][at] for key in keys()}
            if len(real) < 2 or set(map(len, real)) != {span.length}:
                cause = "from_keys needs known answers with several keys of one length"
                raise declared.error(cause, "secret", index)
            drawn = np.array([list(key) for key in sorted(real)], np.uint8)[picks % len(real)]
        else:
            drawn = generator.integers(256, size=(traces, span.length), dtype=np.uint8)
        others.setdefault(part.field, np.tile(fixed, (traces, 1)))[1:, at] = drawn[1:]
    return Trial(step, job, secret, others)


def default_secrets(chosen: ParameterSet, op: str) -> list[Secret]:
    """Seeds, randomness, a hash's message, and the parts of a private key that its scheme's
    `secrets.toml` lists. In a manifest's own scheme, every field that is not called public."""
    inputs = chosen.operations[op].inputs
    if chosen.own or op == "hash":
        return [Secret(field=name) for name in inputs if name not in chosen.public]
    seeds = chosen.operations["keygen"].inputs if "keygen" in chosen.operations else ()
    role, file = roles(chosen, op), folder_of(chosen.name) / "secrets.toml"
    found = [Secret(field=name) for name in inputs if name in seeds or role[name] is Role.RANDOM]
    keys = [Secret(field=n, from_keys=True) for n in inputs if role[n] is Role.PRIVATE_KEY]
    return found + (shipped(file).secret if file.exists() else keys)


@dataclass
class _Replay:
    design: Design
    answers: Iterator[Answer]

    def run(self, job: Job, stimulus: Stimulus) -> Answer:
        return next(self.answers)


def check_answers(design: Design, made: Sequence[Trial], answers: Sequence[Answer]) -> None:
    """A run that did not do the operation would pass for want of anything to leak."""
    steps = tuple(trial.step for trial in made[: len(answers)])
    case = Case("the fixed job", "", made[0].job.set, steps)
    runner = Runner(_Replay(design, iter(answers)), Stimulus())
    if failure := runner.judge_steps("the netlist", case, steps)[1]:
        raise CoreFault(str(failure))
