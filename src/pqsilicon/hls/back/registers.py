"""Values that are never needed at the same time share a register.

On an FPGA the selection in front of a shared register costs LUTs, so sharing goes by what it needs:

1. A parameter shares with what is passed to it, which also saves the move.
2. Values from one source, such as a memory's output, share without any selection.
3. Any other values share only in a function that would otherwise have very many flip-flops.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ..ir import Op
from .lifetimes import Lifetimes

_CROWDED = 2048  # flip-flops
_MOST_SOURCES = 16  # that two levels of LUTs select from


@dataclass(eq=False)
class _Register:
    values: list[Op]
    conflicts: set[Op]
    sources: set[object]


def share(lifetimes: Lifetimes) -> dict[Op, Op]:
    """For each value with a register, the value after which that is named."""
    conflicts = lifetimes.conflicts()
    registers = {
        op: _Register([op], conflicts[op], {_source(op, lifetimes)})
        for op, copies in lifetimes.copies.items()
        if copies
    }

    def join(a: _Register, b: _Register) -> bool:
        alike = a is not b and a.values[0].width == b.values[0].width
        if not (alike and a.conflicts.isdisjoint(b.values)):
            return False
        a.values += b.values
        a.conflicts |= b.conflicts
        a.sources |= b.sources
        registers.update(dict.fromkeys(b.values, a))
        return True

    def pack(group: Iterable[_Register]) -> None:
        kept: list[_Register] = []
        for register in group:
            fitting = (
                each for each in kept if len(each.sources | register.sources) <= _MOST_SOURCES
            )
            if not any(join(each, register) for each in fitting):
                kept.append(register)

    order = {block: number for number, block in enumerate(lifetimes.blocks)}
    ways = [(block, *lifetimes.ways[edge]) for block in order for edge in block.edges]
    for _, _, moves in sorted(
        ways, key=lambda way: bool(way[1] and order[way[1]] <= order[way[0]])
    ):
        for param, value in moves.items():
            if param in registers and value in registers:
                join(registers[param], registers[value])

    by_source: dict[object, list[_Register]] = defaultdict(list)
    for register in dict.fromkeys(registers.values()):
        if len(register.sources) == 1:
            by_source[next(iter(register.sources))].append(register)
    for group in by_source.values():
        pack(group)

    distinct = dict.fromkeys(registers.values())
    passing = [r for r in distinct if all(op.kind != "param" for op in r.values)]
    if sum(register.values[0].width for register in passing) > _CROWDED:
        pack(passing)
    return {op: register.values[0] for op, register in registers.items()}


def _source(op: Op, lifetimes: Lifetimes) -> object:
    if op.kind == "product":
        return lifetimes.schedules[lifetimes.home[op]].multiplier[op]
    return {"load": op.memory, "result": op.callee}.get(op.kind, op)
