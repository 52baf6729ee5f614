"""The plain-Verilog top module of a system: the cores, with pqs_soc or pqs_port."""

import re
from dataclasses import replace
from pathlib import Path

from ..design import Design
from ..errors import InputError
from ..model.expr import evaluate
from ..tools.rtl import Rtl, Source
from .buses import PORT_BUSES, find_bus
from .catalog import design_hash, variant_hash
from .fixed import NO_PROGRAM, PROGRAM_BITS, find_program, programs
from .system import System, sources
from .templates import render


def _support(design: Design) -> int:
    """The SUPPORT register, which has no bits for codes of 16 and more."""
    word = 0
    for layout in (layout for ops in design.layouts.values() for layout in ops.values()):
        for field, shift in (("op", 0), ("set", 16)):
            code = evaluate(layout.command[field], layout.names)
            word |= (code < 16) << code + shift
    return word


def verilog(system: System) -> str:
    if system.extra_ports:
        code = re.sub(r"//.*", "", _text(replace(system, tied=True)))
        own = set(re.findall(r"(?<![\w.])\w+", code))
        if taken := [port.name for port in system.extra_ports if port.name in own]:
            path = system.designs[0].path
            raise InputError(f"{path}: ports.{taken[0]}: the bus's top module uses that name")
    return _text(system)


def _text(system: System) -> str:
    first = system.designs[0]
    if bus := PORT_BUSES.get(system.bus):
        hashes = {"hash": design_hash(first), "variant": variant_hash(first)}
        return render("port.v", system=system, design=first, bus=bus, **hashes)
    return render(
        "top.v",
        system=system,
        hashes=[design_hash(design) for design in system.designs],
        support=[_support(design) for design in system.designs],
        fixed=system.fixed and find_program(first, *system.fixed),
        programs=[] if system.cluster else programs(first),
        program_bits=PROGRAM_BITS,
        no_program=NO_PROGRAM,
    )


def ports_file(system: System) -> str:
    """The top module's further ports, for `litex.add_core` and for the reader."""
    return render("ports.toml", system=system)


def rtl(system: System) -> Rtl:
    """The whole system, for Verilator or Yosys."""
    top = Source(Path(f"{system.name}.v"), verilog(system).encode())
    includes = {file.path.name: file for design in system.designs for file in design.rtl.includes}
    whole = Rtl(system.name, (*sources(system), top), {}, tuple(includes.values()))
    return whole if system.bus == "axi" else whole.used()


def on_bus(design: Design, bus: str) -> Design:
    """The design, or one that stands for it on the bus before tools that read only the RTL.
    A register port counts as an adapter, so that the flows also report its area alone."""
    if find_bus(bus) == "stream":
        return design
    system = System.of(design, bus=bus)
    adapted = design.adapted or (design.rtl.top if system.bus in PORT_BUSES else None)
    return replace(design, name=system.name, rtl=rtl(system), adapted=adapted)
