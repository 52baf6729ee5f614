"""What the ML-DSA tests share: jobs with their right answers, and crafted keys and signatures."""

from dataclasses import dataclass, replace

import pytest

from pqsilicon.model import Job, Status
from pqsilicon.schemes import known_sets
from pqsilicon.schemes.mldsa import forgeries, reference
from pqsilicon.schemes.mldsa.forgeries import packed
from pqsilicon.schemes.mldsa.suite import job_of
from pqsilicon.sim import Stimulus

SIGNERS = ("mldsa-fast", "mldsa-compact", "mldsa-wide", "mldsa-tiny")
DESIGNS = (*SIGNERS, "mldsa-verify")
LEVELS = ("ML-DSA-44", "ML-DSA-65", "ML-DSA-87")
SETS = (*LEVELS, "Dilithium2", "Dilithium3", "Dilithium5")

_PLAIN = Stimulus()


def each_of(designs):
    """Runs a test on each design. Only `make test-full` builds the less usual ones."""
    marks = dict.fromkeys(("mldsa-wide", "mldsa-tiny", "vault-masked"), pytest.mark.full)
    return pytest.mark.parametrize(
        "design", [pytest.param(name, marks=marks.get(name, ())) for name in designs]
    )


@dataclass(frozen=True)
class Case:
    job: Job
    status: Status
    outputs: dict

    def check(self, core, stimulus=_PLAIN, about=""):
        outcome = core.run(self.job, stimulus)
        about = f"{self.job.set} {self.job.op} {about}"
        assert outcome.status == self.status, about
        assert outcome.outputs == self.outputs, about
        assert self.outputs or not outcome.trace.output, about
        return outcome


def random_case(random, set_name, op, **given):
    """Any operation or form on random inputs, other than those `given`."""
    chosen = known_sets()[set_name]
    fips = reference.is_fips(chosen)
    values = {
        "seed": random.randbytes(32),
        "rnd": random.choice([bytes(32), random.randbytes(32)]) * fips,
        "ctx": random.randbytes(random.choice([0, random.randrange(256)]) * fips),
        "msg": random.randbytes(random.choice([0, 32, random.randrange(400)])),
        "mu": random.randbytes(64),
        **given,
    }
    values = reference.keys(set_name, values["seed"]) | values
    if not op.startswith("keygen"):
        values["sig"] = reference.signature(job_of(chosen, op.replace("verify", "sign"), values))
    outputs = {name: values[name] for name in chosen.operations[op].outputs}
    return Case(job_of(chosen, op, values), Status.OK if outputs else Status.ACCEPT, outputs)


def quick_case(random, set_name, op, **given):
    """A case whose signing, if any, takes one attempt."""
    while True:
        case = random_case(random, set_name, op, **given)
        if "sig" not in case.outputs or reference.attempts(case.job, case.outputs) == 1:
            return case


def refused(case, status, **inputs):
    """The case with other inputs, which make it fail."""
    return Case(replace(case.job, inputs={**case.job.inputs, **inputs}), status, {})


class Forger(forgeries.Forger):
    def case(self, status, **parts):
        job = self.job(**parts)
        pk, msg, sig, ctx = (job.inputs[name] for name in ("pk", "msg", "sig", "ctx"))
        assert self._scheme.verify(pk, msg, sig, ctx) == (status == Status.ACCEPT)
        return Case(job, status, {})


def with_t0(sk, t0):
    """The private key with another t0, which changes neither the masks nor the challenges."""
    encoded = packed([4096 - x for x in t0], 13)
    return sk[: -len(encoded)] + encoded
