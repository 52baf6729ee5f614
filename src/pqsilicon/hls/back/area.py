"""A rough count of LUTs, good only for choosing between the forms of a loop."""

from ..ir import ACCESSES, COMPARISONS, Block, Op, Program
from .lanes import needs
from .lifetimes import Lifetimes
from .schedule import Schedules

_FLIP_FLOP = 0.1
_MULTIPLIER = 40  # a DSP block, which other functions may need anyway
_PER_BIT = {"add": 1.0, "sub": 1.0, "and": 0.3, "or": 0.3, "xor": 0.4, "select": 0.5}


def of_program(program: Program, schedules: Schedules) -> float:
    total = 0.0
    for function in program.functions.values():
        lifetimes = Lifetimes(function, schedules)
        total += sum(op.width * count for op, count in lifetimes.copies.items()) * _FLIP_FLOP
        total += sum(_of_block(block, schedules) for block in lifetimes.blocks)
    total += _MULTIPLIER * len({u for plan in schedules.values() for u in plan.multiplier.values()})
    for memory in program.memories:
        for kind in ACCESSES if memory.lanes > 1 else ():
            own = (op for op in program.ops() if op.kind == kind and op.memory is memory)
            turns, wraps = needs(memory, own)
            total += turns.bit_count() * 4 * memory.lane + wraps.bit_count() * memory.address_bits
    return total


def _of_block(block: Block, schedules: Schedules) -> float:
    parameters = sum(param.width for param in block.params) / 2
    return 2 * schedules[block].interval + parameters + sum(map(_of_op, block.ops))


def _of_op(op: Op) -> float:
    varying = [arg.width for arg in op.args if arg.kind != "const"]
    if op.kind in _PER_BIT:
        return op.width * _PER_BIT[op.kind] * (1 if len(varying) > 1 else 0.3)
    if op.kind in ("shl", "lshr", "ashr"):
        return op.width * op.args[1].width / 2
    if op.kind == "lookup" and op.memory:
        return op.width * max(0.5, op.memory.words / 48) * len(varying)
    return sum(varying) / (3 if op.kind in COMPARISONS else 2)
