"""The ports of a function's module.

Requests, to a memory, a multiplier or another function, are zero when none is made. Only one
function runs at a time, so the top module ORs them.
"""

from dataclasses import dataclass

from ..ir import ACCESSES, PORT_CALLS, STOP, Function, Memory, Program
from .schedule import Schedules, multipliers


@dataclass(frozen=True)
class Port:
    """`net` is also the top module's name for the signal, or for the OR of all such requests."""

    net: str
    width: int
    request: bool

    @property
    def name(self) -> str:
        return f"{self.net}_{'o' if self.request else 'i'}"


def of_memory(memory: Memory, kind: str) -> list[Port]:
    """Enables, address and data."""
    loading = kind == "load"
    name, letter = memory.name, "r" if loading else "w"
    return [
        Port(f"{name}_{'read' if loading else 'write'}", memory.lanes, True),
        Port(f"{name}_{letter}addr", memory.address_bits, True),
        Port(f"{name}_{letter}data", 8 * memory.lane * memory.lanes, not loading),
    ]


def of_multiplier(unit: int, widths: tuple[int, ...]) -> list[Port]:
    parts = zip(("a", "b", "product"), widths, strict=True)
    return [Port(f"multiplier{unit}_{part}", width, part != "product") for part, width in parts]


def of_callee(program: Program, callee: str, name: str) -> list[Port]:
    """Start and arguments, then done and any result."""
    if callee in PORT_CALLS:
        widths, result = PORT_CALLS[callee]
    else:
        function = program.functions[callee]
        widths, result = tuple(param.width for param in function.params), function.width
    ports = [Port(f"{name}_start", 1, True)]
    ports += [Port(f"{name}_arg{index}", width, True) for index, width in enumerate(widths)]
    ports += [] if callee == STOP else [Port(f"{name}_done", 1, False)]
    return ports + [Port(f"{name}_result", result, False)] * bool(result)


def of_function(
    program: Program, function: Function, schedules: Schedules, names: dict[str, str]
) -> list[Port]:
    """Those towards multipliers, memories and callees."""
    units = {unit for block in function.blocks for unit in schedules[block].multiplier.values()}
    ports = []
    for unit, widths in multipliers(schedules).items():
        ports += of_multiplier(unit, widths) if unit in units else []
    for op in function.ops():
        if op.kind in ACCESSES and op.memory:
            ports += of_memory(op.memory, op.kind)
        elif op.kind == "call":
            ports += of_callee(program, op.callee, names[op.callee])
    return list(dict.fromkeys(ports))
