"""The plain-Verilog top module of a system: pqs_soc and the cores."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from ..design import Design
from ..schemes.expr import evaluate
from ..tools.rtl import Rtl, Source
from .catalog import design_hash
from .fixed import NO_PROGRAM, PROGRAM_BITS, find_program, programs
from .system import System, is_axi, sources

# Name: whether it is an input, and its width.
_Ports = dict[str, tuple[bool, int | str]]

_ADDRESS = {"valid": 1, "id": "ID_WIDTH", "addr": "ADDR_WIDTH", "len": 8}
# The master's outputs that never change: whole rising words of normal, uncached, secure data.
_ATTRIBUTES = {
    "size": (3, "SIZE[2:0]"),
    "burst": (2, "2'b01"),
    "lock": (1, "1'b0"),
    "cache": (4, "4'b0011"),
    "prot": (3, "3'b000"),
}
_TIED = {
    **{f"m_axi_{side}{name}": v for side in ("aw", "ar") for name, (_, v) in _ATTRIBUTES.items()},
    **dict.fromkeys(("m_axi_bready", "m_axi_rready"), "1'b1"),
}
# pqs_soc's port, the core's port, and the width. A stream's is a fraction of the core's own.
_JOB_PORTS: tuple[tuple[str, str, int | float], ...] = (
    ("core_zeroize_o", "zeroize_i", 1),
    ("cmd_valid_o", "cmd_valid_i", 1),
    ("cmd_ready_i", "cmd_ready_o", 1),
    ("cmd_data_o", "cmd_data_i", 128),
    ("in_valid_o", "s_axis_tvalid", 1),
    ("in_ready_i", "s_axis_tready", 1),
    ("in_data_o", "s_axis_tdata", 1.0),
    ("in_keep_o", "s_axis_tkeep", 1 / 8),
    ("in_last_o", "s_axis_tlast", 1),
    ("out_valid_i", "m_axis_tvalid", 1),
    ("out_ready_o", "m_axis_tready", 1),
    ("out_data_i", "m_axis_tdata", 1.0),
    ("out_keep_i", "m_axis_tkeep", 1 / 8),
    ("status_valid_i", "status_valid_o", 1),
    ("status_code_i", "status_code_o", 16),
)


def _channel(prefix: str, inward: bool, signals: Mapping[str, int | str]) -> _Ports:
    forward: _Ports = {f"{prefix}{name}": (inward, bits) for name, bits in signals.items()}
    return forward | {f"{prefix}ready": (not inward, 1)}


def _bus_ports() -> _Ports:
    address = _ADDRESS | {name: bits for name, (bits, _) in _ATTRIBUTES.items()}
    beat = {"valid": 1, "data": "DATA_WIDTH", "last": 1}
    return (
        _channel("s_axil_aw", True, {"valid": 1, "addr": 12})
        | _channel("s_axil_w", True, {"valid": 1, "data": 32, "strb": 4})
        | _channel("s_axil_b", False, {"valid": 1, "resp": 2})
        | _channel("s_axil_ar", True, {"valid": 1, "addr": 12})
        | _channel("s_axil_r", False, {"valid": 1, "data": 32, "resp": 2})
        | _channel("m_axi_aw", False, address)  # type: ignore[arg-type]
        | _channel("m_axi_w", False, beat | {"strb": "DATA_WIDTH/8"})  # type: ignore[arg-type]
        | _channel("m_axi_b", True, {"valid": 1, "id": "ID_WIDTH", "resp": 2})
        | _channel("m_axi_ar", False, address)  # type: ignore[arg-type]
        | _channel("m_axi_r", True, beat | {"id": "ID_WIDTH", "resp": 2})  # type: ignore[arg-type]
    )


def _range(bits: int | str) -> str:
    return f"[{bits}-1:0] " if isinstance(bits, str) else f"[{bits - 1}:0] " if bits > 1 else ""


def _listed(items: Iterable[str], indent: int) -> str:
    return ",\n".join(" " * indent + item for item in items)


def _instance(module: str, name: str, values: Mapping[str, object], pins: Mapping[str, str]) -> str:
    def bound(table: Mapping[str, object]) -> str:
        return _listed((f".{key}({value})" for key, value in table.items()), 6)

    parameters = f"#(\n{bound(values)}\n  ) " if values else ""
    return f"  {module} {parameters}{name} (\n{bound(pins)}\n  );\n"


def _words(values: Iterable[int]) -> str:
    return "{" + ", ".join(f"32'h{value:08X}" for value in reversed(list(values))) + "}"


def _support(design: Design) -> int:
    """The SUPPORT register, which has no bits for codes of 16 and more."""
    word = 0
    for layout in (layout for ops in design.layouts.values() for layout in ops.values()):
        for field, shift in (("op", 0), ("set", 16)):
            code = evaluate(layout.command[field], layout.names)
            word |= (code < 16) << code + shift
    return word


def _program_table(design: Design) -> str:
    rows = "".join(
        f"      // {program.set} {program.op}\n"
        f"      FIXED_OP == {program.op_code} && FIXED_SET == {program.set_code} ? "
        f"{PROGRAM_BITS}'h{program.bits:X} :\n"
        for program in programs(design)
    )
    return (
        f"  localparam [{PROGRAM_BITS - 1}:0] PROGRAM =\n{rows}"
        f"      FIXED_OP == 0 && FIXED_SET == 0 ? {PROGRAM_BITS}'h0 : "
        f"{PROGRAM_BITS}'h{NO_PROGRAM:X};\n"
    )


def _cores(system: System, widest: int) -> str:
    """The wires of the job interfaces, and a core on each slice of them."""

    def width(bits: int | float, stream: int) -> int:
        return int(bits * stream) if isinstance(bits, float) else bits

    count = len(system.designs)
    text = "  /* verilator lint_off UNUSEDSIGNAL */\n"
    for port, _, bits in (*_JOB_PORTS, ("out_last_i", "", 1)):
        text += f"  wire [{count * width(bits, widest) - 1}:0] {port[:-2]};\n"
    text += "  /* verilator lint_on UNUSEDSIGNAL */\n"
    for index, design in enumerate(system.designs):
        pins = {"clk_i": "aclk", "rst_ni": "aresetn"}
        text += "\n"
        for port, pin, bits in (*_JOB_PORTS, ("out_last_i", "m_axis_tlast", 1)):
            stride, used = width(bits, widest), width(bits, design.stream_width)
            pins[pin] = f"{port[:-2]}[{index * stride}+:{used}]"
            if used < stride and port.endswith("_i"):
                spare = stride - used
                text += f"  assign {port[:-2]}[{index * stride + used}+:{spare}] = {spare}'d0;\n"
        pins["status_ready_i"] = "1'b1"
        text += _instance(design.rtl.top, f"u_core{index}", design.parameters, pins)
    return text


def verilog(system: System) -> str:
    designs, bus = system.designs, _bus_ports()
    widest = max(design.stream_width for design in designs)
    parameters = {
        "ADDR_WIDTH": system.addr_width,
        "DATA_WIDTH": system.data_width,
        "ID_WIDTH": len(designs).bit_length(),
    }
    values: dict[str, object] = {name: name for name in parameters}
    values |= {
        "ELEMENTS": len(designs),
        "RING": f"1'b{system.cluster:d}",
        "STREAM_MAX": widest,
        "STREAM_WIDTHS": _words(design.stream_width for design in designs),
        "DESIGNS": _words(map(design_hash, designs)),
        "SUPPORT": _words(map(_support, designs)),
    }
    about, table = f"A cluster of {len(designs)} elements behind a descriptor ring.", ""
    if not system.cluster:
        fixed = find_program(designs[0], *system.fixed) if system.fixed else None
        parameters["FIXED_OP"] = fixed.op_code if fixed else 0
        parameters["FIXED_SET"] = fixed.set_code if fixed else 0
        values["PROGRAM"] = "PROGRAM"
        table = _program_table(designs[0])
        about = (
            "An AXI element. With FIXED_OP and FIXED_SET at 0 it runs descriptors. Set them to a\n"
            "// pair of codes from PROGRAM below, and it runs that job on TaPaSCo's arguments."
        )
    ports: _Ports = {"aclk": (True, 1), "aresetn": (True, 1), "zeroize": (True, 1)}
    ports |= {"irq": (False, 1)} | bus
    declared = (
        f"{'input ' if inward else 'output'} wire {_range(bits)}{name}"
        for name, (inward, bits) in ports.items()
    )
    pins = {"clk_i": "aclk", "rst_ni": "aresetn", "zeroize_i": "zeroize", "irq_o": "irq"}
    pins |= {name: name for name in bus if name not in _TIED}
    pins |= {port: port[:-2] for port, _, _ in _JOB_PORTS}
    return (
        f"// {about}\n// Written by pqsilicon. aresetn is synchronous; tie zeroize low if unused.\n"
        f"module {system.name} #(\n"
        + _listed((f"parameter {name} = {value}" for name, value in parameters.items()), 4)
        + f"\n) (\n{_listed(declared, 4)}\n);\n\n"
        + f"  localparam SIZE = $clog2(DATA_WIDTH / 8);\n{table}\n"
        + "".join(f"  assign {name} = {value};\n" for name, value in _TIED.items())
        + f"\n{_cores(system, widest)}\n{_instance('pqs_soc', 'u_soc', values, pins)}\nendmodule\n"
    )


def rtl(system: System) -> Rtl:
    """The whole system, for Verilator or Yosys."""
    top = Source(Path(f"{system.name}.v"), verilog(system).encode())
    includes = {file.path.name: file for design in system.designs for file in design.rtl.includes}
    return Rtl(system.name, (*sources(system), top), {}, tuple(includes.values()))


def on_bus(design: Design, bus: str) -> Design:
    """The design, or one that stands for its element before tools that read only the RTL."""
    if not is_axi(bus):
        return design
    system = System.of(design)
    return replace(design, name=system.name, rtl=rtl(system))
