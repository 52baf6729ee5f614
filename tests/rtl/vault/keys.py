"""What the vault's tests share: a key of either scheme, with its jobs and their right answers."""

from functools import cache
from random import Random

import pytest

from pqsilicon.schemes.mldsa import reference as mldsa
from pqsilicon.schemes.mlkem.suite import reference as mlkem
from pqsilicon.sim import Job, Private, Status, Stimulus
from support import edited

KEM, DSA = "ML-KEM-512", "ML-DSA-44"
_LARGER = ("ML-KEM-768", "ML-KEM-1024", "ML-DSA-65", "ML-DSA-87")

both_schemes = pytest.mark.parametrize("name", [KEM, DSA])
all_sets = pytest.mark.parametrize(
    "name", [KEM, DSA, *(pytest.param(name, marks=pytest.mark.full) for name in _LARGER)]
)

_PLAIN, _TIED_OFF = Stimulus(), Private()


def expect(core, job, status=Status.OK, outputs=None, stimulus=_PLAIN, private=_TIED_OFF):
    """A job that fails sends nothing, and only a fault or a failed test raises the alert."""
    outcome = core.run(job, stimulus, private)
    assert (outcome.status, outcome.outputs) == (status, outputs or {}), job.op
    assert outputs or not outcome.trace.output
    assert outcome.trace.private.alert == (status in (Status.FAULT, Status.SELF_TEST_FAILED))
    return outcome.trace


def faulting_in_mid_output():
    """A vault that finds a fault once it has sent 40 words of its buffer."""
    return edited("vault", "pqs_vault_guard.sv", "|| stuck)", "|| (open && index == 10'd40))")


class Key:
    """`op` with `inputs` uses it, and gives `outputs`. A signature takes one attempt."""

    def __init__(self, name, number):
        self.set, random = name, Random(f"{name} {number}")
        if name.startswith("ML-KEM"):
            self.fields = {"d": random.randbytes(32), "z": random.randbytes(32)}
            ek, self.m = mlkem(Job(name, "keygen", self.fields))["ek"], random.randbytes(32)
            made = mlkem(Job(name, "encaps", {"ek": ek, "m": self.m}))
            self.op, self.public = "decaps:slot", {"ek": ek}
            self.inputs, self.outputs = {"c": made["c"]}, {"ss": made["ss"]}
        else:
            self.fields = {"seed": random.randbytes(32)}
            self.op, self.public = "sign:slot", {"pk": mldsa.keys(name, self.seed)["pk"]}
            self.inputs, self.outputs = self.signing(random, "", ctx=b"why", msg=b"a challenge")

    @property
    def seed(self):
        return b"".join(self.fields.values())

    def signing(self, random, form, **message):
        while True:
            inputs = {"rnd": random.randbytes(32), **message}
            job = Job(self.set, f"sign:seed{form}", inputs | self.fields)
            outputs = {"sig": mldsa.signature(job)}
            if mldsa.attempts(job, outputs) == 1:
                return inputs, outputs

    def job(self, op, slot, flags=0, **changed):
        """An input that is changed to None is left out."""
        given = {"import": self.fields, "keygen:slot": self.fields, self.op: self.inputs}
        inputs = {**given.get(op, {}), **changed}
        inputs = {name: value for name, value in inputs.items() if value is not None}
        return Job(self.set, op, inputs, slot=slot, flags=flags)

    def put(self, core, slot, limits=0):
        return expect(core, self.job("import", slot, limits))

    def is_in(self, core, slot, stimulus=_PLAIN):
        return expect(core, self.job("public", slot), outputs=self.public, stimulus=stimulus)

    def use(self, core, slot, stimulus=_PLAIN):
        return expect(core, self.job(self.op, slot), outputs=self.outputs, stimulus=stimulus)


@cache
def key_of(name, number=0):
    return Key(name, number)
