"""A compiled program as SystemVerilog files: its functions, its memories and its top module."""

from collections.abc import Container

from ..interface import Interface
from ..ir import JOB, PORT_CALLS, Function, Memory, Program
from ..templates import render
from . import delays, lanes, ports
from .module import ModuleWriter
from .schedule import Schedules, multipliers
from .text import comment, function_names, vector, wrapped
from .values import Values, table


def names_of(program: Program) -> dict[str, str]:
    return function_names([*PORT_CALLS, *program.functions])


def write(
    program: Program, schedules: Schedules, top: str, interface: Interface, in_rtl: Container[str]
) -> dict[str, str]:
    """The files' texts by name. A function `in_rtl` is Keccak, and becomes our own module."""
    names, files, used = names_of(program), {}, {}

    def add(module: str, template: str, **values: object) -> None:
        values |= {"module": module, "vector": vector, "table": table}
        files[f"{module}.sv"] = wrapped(render(f"{template}.sv", **values))

    for name, function in program.functions.items():
        own = used[names[name]] = ports.of_function(program, function, schedules, names)
        if name in in_rtl:
            template, body = "keccak", _keccak(function, Values(function, schedules, names))
        else:
            template, body = "function", ModuleWriter(program, function, schedules, names).parts()
        origin = comment(function.place)
        add(f"{top}_{names[name]}", template, function=function, origin=origin, ports=own, **body)
    add(top, "top", interface=interface, used=used, **_top(program, schedules, names, used))
    return files


def _top(
    program: Program, schedules: Schedules, names: dict[str, str], used: dict[str, list[ports.Port]]
) -> dict[str, object]:
    called = {own: ports.of_callee(program, name, own) for name, own in names.items()}
    nets = [port for each in called.values() for port in each]
    in_hardware = {op.memory for op in program.ops() if op.kind != "lookup"}
    memories = [memory for memory in program.memories if memory in in_hardware]
    for memory in memories:
        nets += ports.of_memory(memory, "load")
        nets += ports.of_memory(memory, "store") if memory.content is None else []
    units = multipliers(schedules)
    nets += [port for unit in units.items() for port in ports.of_multiplier(*unit)]

    def needs(memory: Memory, kind: str) -> tuple[int, int]:
        own = (op for op in program.ops() if op.memory is memory and op.kind == kind)
        return lanes.needs(memory, own)

    return {
        "nets": [
            (port, [f"{port.net}_by_{own}" for own in used if port.request and port in used[own]])
            for port in nets
        ],
        "lengths": program.functions[JOB].params,
        "called": called,
        "memories": memories,
        "multipliers": units,
        "needs": needs,
        "is_block_ram": delays.is_block_ram,
    }


def _keccak(function: Function, values: Values) -> dict[str, object]:
    """The function is c/keccak_fast.c, whose first load has the state's address."""
    first = next(op for op in function.ops() if op.kind == "load")
    address = values.state(function.blocks[0]).read(first.args[0], 0)
    for index, param in enumerate(function.params):
        address = address.replace(values.register(param), f"arg{index}_i")
    return {"memory": first.memory, "address": address}
