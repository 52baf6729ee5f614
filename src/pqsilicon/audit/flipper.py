"""A simulation of a core in which any bit of any register can be flipped in any cycle."""

import json
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple, Self

from ..errors import CoreFault
from ..io.templates import renderer
from ..model import Job, status_name
from ..sim import Private, Simulator, build
from ..sim.stimulus import NEVER
from ..tools import cache, install, verilator
from ..tools.rtl import Rtl, Source

_FOLDER = Path(__file__).with_name("flips")
_SCENE, _FLIPS = range(2)
_NO_CHECKS = "-DSYNTHESIS"  # a flip breaks the RTL's assertions, whose registers are no hardware


class Effect(IntEnum):
    """What a flip did. Where several apply, the last counts."""

    NO_REGISTER = 0
    """Logic drives that bit of the variable."""
    HARMLESS = 1
    HUNG = 2
    REFUSED = 3
    """A job ended with another failure than it should have, and no alert."""
    DETECTED = 4
    WRONG = 5
    """A job ended as good, and was not."""
    KEY_SHOWN = 6
    SEED_SHOWN = 7
    FORGED = 8


class Variable(NamedTuple):
    name: str
    bits: int
    is_memory: bool


class Flip(NamedTuple):
    cycle: int
    variable: int
    bit: int


@dataclass(frozen=True)
class Scene:
    """Jobs that follow each other from reset, with their statuses, and what no port may show."""

    name: str
    jobs: Sequence[tuple[Job, int]]
    private: Private = Private()  # noqa: RUF009 - it is frozen
    seed: bytes = b""
    key: bytes = b""
    """Words of the expanded private key."""


class Flipper(Simulator):
    """Only `variables`, `rehearse` and `flip` are available."""

    variables: list[Variable]

    def _program(self) -> Path:
        rtl = self.design.rtl.used()
        config = renderer(_FOLDER)("registers.sv", registers=_registers(rtl))
        public = Source(Path("registers.sv"), config.encode())
        design = replace(self.design, rtl=replace(rtl, sources=(public, *rtl.sources)), probes={})
        cpp = {name: (_FOLDER / name).read_text() for name in ("main.cpp", "state.h")}
        # Inlining would leave only a copy of a register that is a port.
        return build.build(design, replaced=cpp, more=[_NO_CHECKS, "-fno-inline"])

    def __enter__(self) -> Self:
        super().__enter__()
        found = [(self._bytes().decode(), self._word(), self._word()) for _ in range(self._word())]
        inside = f"{build.WRAPPER}.{build.INSTANCE}."
        self.variables = [Variable(n.partition(inside)[2], bits, bool(m)) for n, bits, m in found]
        return self

    def rehearse(self, scene: Scene) -> list[tuple[str, int]]:
        """Run the scene with no flip, which must go as it says. Returns, for each job in turn, the
        cycles in which the `seed` first reached a register, the last beat of `input` and the first
        of `output` moved, and the `status` came."""
        words: list[int | bytes] = [_SCENE, len(scene.jobs)]
        for job, _ in scene.jobs:
            command, packet = self.encode(job)
            words += [command.to_bytes(16, "little"), packet.data, packet.keep, packet.last]
            words += scene.private.encode()
        limit = sum(self.design.cycle_limit(job) for job, _ in scene.jobs)
        self._send(*words, scene.seed, scene.key, limit)
        effect = Effect(self._word())
        rows = [[self._word() for _ in range(5)] for _ in scene.jobs]
        for (job, wanted), (status, *_) in zip(scene.jobs, rows, strict=True):
            if status != wanted:
                got = status_name(None if status == NEVER else status)
                raise CoreFault(f"{scene.name}, with no flip: the status of {job.op} is {got}")
        if effect != Effect.HARMLESS:
            raise CoreFault(f"{scene.name}, with no flip: {effect.name.lower().replace('_', ' ')}")
        names = ("seed", "input", "output", "status")
        return [
            (name, cycle)
            for _, *cycles in rows
            for name, cycle in zip(names, cycles, strict=True)
            if cycle != NEVER
        ]

    def flip(self, flips: Sequence[Flip]) -> tuple[list[Effect], int]:
        """Each flip's effect on the last scene rehearsed, and the cycles that were simulated."""
        self._send(_FLIPS, b"".join(struct.pack("<3Q", *flip) for flip in flips))
        return list(map(Effect, self._bytes())), self._word()


def _registers(rtl: Rtl) -> list[list[str]]:
    """The module and name of each variable that is assigned with `<=`."""

    def compute(folder: Path) -> object:
        options = ["--json-only", "--json-only-output", "tree.json", "-Wno-fatal", "--no-timing"]
        verilator._verilate(rtl, folder, [*options, _NO_CHECKS])
        tree = json.loads((folder / "tree.json").read_text())
        found = {
            (module["origName"], target["name"])
            for module in tree["modulesp"]
            for assignment in _nodes(module, "ASSIGNDLY")
            for target in _nodes(assignment["lhsp"], "VARREF")
            if target["access"] != "RD"
        }
        return sorted(map(list, found))

    names, _ = cache.result(
        "simulations", ["registers", rtl.identity, install.verilator().identity], compute
    )
    return list(names)


def _nodes(tree: Any, kind: str) -> Iterator[Any]:
    if isinstance(tree, dict) and tree.get("type") == kind:
        yield tree
    elif isinstance(tree, dict | list):
        for child in tree.values() if isinstance(tree, dict) else tree:
            yield from _nodes(child, kind)
