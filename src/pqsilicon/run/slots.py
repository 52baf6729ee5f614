"""Running ordinary jobs from a key slot, so that any vector tests the slots too."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Generic, TypeVar

from ..design import Design
from ..design.slots import seed_fields, slot_form
from ..errors import CoreFault
from ..model import Answer, Job, ParameterSet, Status, form_name, status_name
from ..model.roles import Role, fields_with
from ..sim import Stimulus
from ..vectors.model import Case
from .cases import Bench

Given = TypeVar("Given", bound=Answer)


def seeded(case: Case) -> Case:
    """With only the steps that make a key or give its seed."""
    steps = (s for s in case.steps if all(op == "keygen" or slot_form(op) for op in s.ops))
    return replace(case, steps=tuple(steps))


class FromSlot(Generic[Given]):
    """A bench on which a key is made in `slot`, and is imported there for each use.

    That needs the key's seed, which a job gives or the last `keygen` took. Any other job runs as it
    is. `observe` is told of each job that names the slot, and `uses` counts the jobs so answered.
    """

    def __init__(
        self,
        bench: Bench[Given],
        slot: int,
        observe: Callable[[Job, Given], None] = lambda job, outcome: None,
    ) -> None:
        self._bench, self._slot, self._observe = bench, slot, observe
        self._seeds: dict[tuple[str, bytes], Mapping[str, bytes]] = {}  # by set and private key
        self.uses = 0

    @property
    def design(self) -> Design:
        return self._bench.design

    def run(self, job: Job, stimulus: Stimulus) -> Given:
        chosen = self.design.find_set(job.set)
        offered = self.design.slot_layouts.get(chosen.name, {})
        if offered and job.op == "keygen":
            return self._generate(chosen, job, stimulus)
        given = self._with_seed(chosen, job)
        op = slot_form(given.op)
        if op is None or op not in offered:
            return self._bench.run(job, stimulus)
        seed = {name: given.inputs[name] for name in seed_fields(chosen)}
        others = {name: value for name, value in given.inputs.items() if name not in seed}
        self._expect(Job(job.set, "import", seed), stimulus, {})
        self.uses += 1
        return self._in_slot(replace(job, op=op, inputs=others), stimulus)

    def _generate(self, chosen: ParameterSet, job: Job, stimulus: Stimulus) -> Given:
        """A slot gives no private key, so the answer is that of an ordinary job. The slot has to
        give the same public key, when it is filled and again."""
        answer = self._bench.run(job, stimulus)
        if answer.status == Status.OK:
            made = answer.outputs
            public = {name: made[name] for name in fields_with(chosen, "keygen", Role.PUBLIC_KEY)}
            self._expect(replace(job, op="keygen:slot"), stimulus, public)
            self._expect(Job(job.set, "public", {}), stimulus, public)
            private = fields_with(chosen, "keygen", Role.PRIVATE_KEY)
            self._seeds = {(chosen.name, made[name]): job.inputs for name in private}
            self.uses += 1
        return answer

    def _with_seed(self, chosen: ParameterSet, job: Job) -> Job:
        for name in fields_with(chosen, job.op, Role.PRIVATE_KEY):
            if seed := self._seeds.get((chosen.name, job.inputs.get(name, b""))):
                op, _, form = job.op.partition(":")
                others = {key: value for key, value in job.inputs.items() if key != name}
                return replace(job, op=form_name(op, "seed", form), inputs={**others, **seed})
        return job

    def _in_slot(self, job: Job, stimulus: Stimulus) -> Given:
        job = replace(job, slot=self._slot)
        answer = self._bench.run(job, stimulus)
        self._observe(job, answer)
        return answer

    def _expect(self, job: Job, stimulus: Stimulus, outputs: Mapping[str, bytes]) -> None:
        answer = self._in_slot(job, stimulus)
        if answer.status != Status.OK:
            raise CoreFault(f"the status of {job.op} is {status_name(answer.status)}, expected OK")
        if answer.outputs != outputs:
            raise CoreFault(f"{job.op} in slot {self._slot} gave another public key than keygen")
