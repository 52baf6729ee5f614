"""A compiled program as SystemVerilog files: its functions, its memories and its top module."""

from collections.abc import Container
from dataclasses import dataclass

from ..ir import JOB, PORT_CALLS, READ, STOP, WRITE, Function, Memory, Program
from . import delays, ports
from .module import LINT, ModuleWriter, header, table
from .schedule import Schedules
from .text import between, function_names, indented, joined, listed, vector
from .values import Values

_JOB_PORTS = (
    ("input", 1, "clk_i rst_ni zeroize_i cmd_valid_i"),
    ("output", 1, "cmd_ready_o"),
    ("input", 128, "cmd_data_i"),
    ("input", 1, "s_axis_tvalid"),
    ("output", 1, "s_axis_tready"),
    ("input", 64, "s_axis_tdata"),
    ("input", 8, "s_axis_tkeep"),
    ("input", 1, "s_axis_tlast m_axis_tready"),
    ("output", 1, "m_axis_tvalid"),
    ("output", 64, "m_axis_tdata"),
    ("output", 8, "m_axis_tkeep"),
    ("output", 1, "m_axis_tlast status_valid_o"),
    ("input", 1, "status_ready_i"),
    ("output", 16, "status_code_o"),
)
_PORT_PINS = {
    "clear_o": "clear",
    "job_start_o": "pqs_job_start",
    "msg_len_o": "msg_len",
    "ctx_len_o": "ctx_len",
    "job_done_i": "pqs_job_done",
    "job_result_i": "pqs_job_result",
    "read_start_i": f"{READ}_start",
    "read_keep_i": f"{READ}_arg0",
    "read_last_i": f"{READ}_arg1[0]",
    "read_done_o": f"{READ}_done",
    "read_result_o": f"{READ}_result",
    "write_start_i": f"{WRITE}_start",
    "write_data_i": f"{WRITE}_arg0",
    "write_keep_i": f"{WRITE}_arg1",
    "write_last_i": f"{WRITE}_arg2[0]",
    "write_done_o": f"{WRITE}_done",
    "stop_start_i": f"{STOP}_start",
    "stop_status_i": f"{STOP}_arg0",
}


@dataclass(frozen=True)
class Command:
    """What the design accepts: its operation's code, and its longest message and context."""

    op: int
    most_msg: int
    most_ctx: int


def names_of(program: Program) -> dict[str, str]:
    return function_names([*PORT_CALLS, *program.functions])


def write(
    program: Program, schedules: Schedules, top: str, command: Command, in_rtl: Container[str]
) -> dict[str, str]:
    """The files' texts by name. A function `in_rtl` is Keccak, and becomes our own module."""
    names, files = names_of(program), {}
    for name, function in program.functions.items():
        module = f"{top}_{names[name]}"
        if name in in_rtl:
            lines = _keccak(program, function, schedules, names, module)
        else:
            lines = ModuleWriter(program, function, schedules, names).lines(module)
        files[f"{module}.sv"] = joined(lines)
    files[f"{top}.sv"] = joined(_top(program, names, top, command))
    return files


def _instance(module: str, name: str, pins: dict[str, str], *implied: str) -> list[str]:
    connections = [*implied, *(f".{pin}({net})" for pin, net in pins.items())]
    return ["", *between(f"{module} {name} (", listed(connections), ");")]


def _top(program: Program, names: dict[str, str], top: str, command: Command) -> list[str]:
    used = {name: ports.of_function(program, f, names) for name, f in program.functions.items()}
    nets = [port for name in names for port in ports.of_callee(program, name, names[name])]
    in_hardware = {op.memory for op in program.ops() if op.kind != "lookup"}
    memories = [memory for memory in program.memories if memory in in_hardware]
    for memory in memories:
        nets += ports.of_memory(memory, "load")
        nets += ports.of_memory(memory, "store") if memory.content is None else []

    body = ["logic clear;", "logic [31:0] msg_len, ctx_len;"]
    for port in nets:
        users = [f"{port.net}_by_{names[name]}" for name in used if port in used[name]]
        body.append(f"{vector(port.width)} {', '.join([port.net, *users * port.request])};")
        if port.request and not port.net.startswith(f"{JOB}_"):
            body.append(f"assign {port.net} = {' | '.join(users) or _ZERO};")
    for index, param in enumerate(program.functions[JOB].params):
        low, name = param.value, param.name
        body.append(f"assign {JOB}_arg{index} = {name}[{low + param.width - 1}:{low}];")

    values = f".OP({command.op}), .MOST_MSG({command.most_msg}), .MOST_CTX({command.most_ctx})"
    body += _instance(f"pqs_hls_port #({values})", "u_port", _PORT_PINS, ".*")
    for name in program.functions:
        pins = {"clear_i": "clear"}
        for port in ports.of_callee(program, name, names[name]):
            pins[f"{port.net.rpartition('_')[2]}_{'i' if port.request else 'o'}"] = port.net
        for port in used[name]:
            pins[port.name] = f"{port.net}_by_{names[name]}" if port.request else port.net
        body += _instance(f"{top}_{names[name]}", f"u_{names[name]}", pins, ".clk_i")
    for memory in memories:
        body += _memory(memory)

    own = [
        f"{direction:6} {vector(width) if width > 1 else 'logic'} {name}"
        for direction, width, listing in _JOB_PORTS
        for name in listing.split()
    ]
    return [
        "// Compiled by pqsilicon: one module for each function of the C, and its memories.",
        "// One function runs at a time. Requests are zero unless they are made, and are ORed.",
        *LINT,
        f"module {top} (",
        *indented(listed(own)),
        ");",
        "",
        *indented(body),
        "",
        "endmodule",
    ]


_ZERO = "'0"


def _memory(memory: Memory) -> list[str]:
    name, width, depth = memory.name, 8 * memory.lane, memory.words // memory.lanes
    if memory.content is not None:
        read = f"if ({name}_read) {name}_rdata <= {name}_rom[{name}_raddr];"
        rom = f"{vector(width)} {name}_rom[{depth}] = {table(memory, depth)};"
        return ["", rom, f"always_ff @(posedge clk_i) {read}"]
    values = f".WIDTH({width}), .DEPTH({depth}), .BLOCK({int(delays.is_block_ram(memory))})"
    pins = {f"{pin}_i": f"{name}_{pin}" for pin in ("waddr", "wdata", "raddr")}
    pins["rdata_o"] = f"{name}_rdata"
    if memory.lanes == 1:
        module, enables = f"pqs_ram #({values})", ("we_i", "re_i")
    else:
        module = f"pqs_hls_banks #(.LANES({memory.lanes}), {values})"
        enables = "write_i", "read_i"
    pins |= dict(zip(enables, (f"{name}_write", f"{name}_read"), strict=True))
    return _instance(module, f"u_{name}", pins, ".clk_i")


def _keccak(
    program: Program, function: Function, schedules: Schedules, names: dict[str, str], module: str
) -> list[str]:
    """The function is c/keccak_fast.c, whose first load has the state's address."""
    first = next(op for op in function.ops() if op.kind == "load")
    memory, values = first.memory, Values(function, schedules, names)
    assert memory
    address = values.state(function.blocks[0]).read(first.args[0], 0)
    for index, param in enumerate(function.params):
        address = address.replace(values.register(param), f"arg{index}_i")
    pins = {"address_i": address, "read_o": "reading", "write_o": "writing"}
    body = ["logic reading, writing;"]
    for kind, enable in (("load", "reading"), ("store", "writing")):
        lanes, *others = ports.of_memory(memory, kind)
        body.append(f"assign {lanes.name} = {{{memory.lanes}{{{enable}}}}};")
        pins |= {port.name.removeprefix(f"{memory.name}_"): port.name for port in others}
    settings = f".ADDRESS_BITS({memory.address_bits}), .STEP({memory.lanes})"
    body += _instance(f"pqs_hls_keccak #({settings})", "u_keccak", pins, ".*")
    return [*header(program, function, names, module), "", *indented(body), "", "endmodule"]
