"""HQC's jobs with their answers, and its blocks on their own."""

from functools import cache
from pathlib import Path
from random import Random

from pqsilicon.model import Status
from pqsilicon.schemes.hqc import SETS
from pqsilicon.schemes.hqc.reference import reference
from pqsilicon.tools import verilator
from pqsilicon.vectors import kem
from rtl.benches import clocked, with_blocks

DESIGN = "hqc"
BY_NAME = {chosen.name: chosen for chosen in SETS}


@cache
def exchange(name, seed=None):
    chosen, random = BY_NAME[name], Random(name)
    drawn = {field: random.randbytes(chosen.sizes[field]) for field in ("seed", "m", "salt")}
    return kem.exchange(chosen, drawn | ({"seed": seed} if seed else {}), reference)


def job(name, op, values):
    return kem.job_of(BY_NAME[name], op, values)


def agrees(core, name, op, values):
    """The outcome of a job that has to give the reference's answer."""
    outcome = core.run(job(name, op, values))
    assert (outcome.status, outcome.outputs) == (Status.OK, reference(job(name, op, values)))
    return outcome


@cache
def _bench(top):
    return clocked(with_blocks(top, Path(__file__).parent))


def run_bench(top, name, words=(), **options):
    """The numbers on each line that it prints, by the line's first word."""
    options["level"] = 1 + list(BY_NAME).index(name)
    arguments = (f"+{key}={value}" for key, value in options.items())
    text = verilator.run(_bench(top), *arguments, stdin="".join(f"{word:x}\n" for word in words))
    found = {}
    for tag, *numbers in (line.split() for line in text.splitlines() if line[:1].isalpha()):
        found.setdefault(tag, []).append([int(number) for number in numbers])
    return found


def words_of(number, bits):
    return [number >> at & (1 << 64) - 1 for at in range(0, bits, 64)]
