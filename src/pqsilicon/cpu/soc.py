"""The simulated chip, as LiteX describes it. It writes chip.v into the current folder.

It runs as a program of its own, since Migen's names depend on all that a process has built before,
and LiteX takes over the logging.
"""

import json
import sys
from pathlib import Path
from typing import Any

from litex.build.generic_platform import Pins
from litex.build.sim.platform import SimPlatform
from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import wishbone
from litex.soc.interconnect.csr import CSRStorage
from migen import Case, ClockDomain, If, Instance, Mux, Signal

from ..litex import add_core
from .layout import ELEMENT, MHZ, PROBE, RAM, ROM, SRAM

_COUNTERS = ("microseconds", "cycles", "interrupted", "interrupts")
_PINS = {"clk": 1, "rst": 1, "reported": 1, "halted": 1, "word": 32}
_PINS |= {"moved": 1, "moved_address": 32, "moved_written": 4, "moved_data": 32}
# The key manager's ports, each with its width. At the core, each has the other direction.
_PRIVATE = {"present_o": 3, "job_i": 24, "seed_valid_o": 1, "seed_ready_i": 1, "seed_data_o": 64}
_PRIVATE |= {"random_valid_o": 1, "random_ready_i": 1, "random_data_o": 64}


def write(export: Path | None = None, key_manager: Path | None = None) -> None:
    """LiteX's default system, with that exported core if any. It loads each memory from
    chip_NAME.init. chip.json lists the files that chip.v needs, and their folders of includes."""
    platform = SimPlatform("SIM", [(name, 0, Pins(bits)) for name, bits in _PINS.items()])
    pins = {name: platform.request(name) for name in _PINS}
    soc = SoCCore(
        platform,
        MHZ * 1e6,
        cpu_type="vexriscv",
        integrated_rom_size=ROM.size,
        integrated_sram_size=SRAM.size,
        integrated_main_ram_size=RAM.size,
        with_ctrl=False,
        with_timer=False,
        with_uart=False,
    )
    soc.clock_domains.cd_sys = domain = ClockDomain("sys")
    soc.comb += [domain.clk.eq(pins["clk"]), domain.rst.eq(pins["rst"])]
    if export:
        private = _add_key_manager(soc, key_manager, pins) if key_manager else None
        add_core(soc, export, origin=ELEMENT, connect=private)
    else:
        soc.irq.add("unused")
    soc.unused_csr = CSRStorage(name="unused")  # LiteX needs one CSR and one interrupt
    _add_probe(soc, pins)
    _add_watch(soc, pins)
    soc.finalize()
    verilog = platform.get_verilog(soc, name="chip", regular_comb=False)
    Path("chip.v").write_text(verilog.main_source)
    sources = [source[0] for source in platform.sources]
    Path("chip.json").write_text(json.dumps([sources, platform.verilog_include_paths]))


def _add_key_manager(soc: Any, source: Path, pins: dict[str, Any]) -> dict[str, Any]:
    """Returns the signals for the core's private port."""
    soc.platform.add_source(str(source))
    wires = {name: Signal(bits, name=f"private_{name[:-2]}") for name, bits in _PRIVATE.items()}
    own = {f"{name[-1]}_{name}": wire for name, wire in wires.items()}
    soc.specials += Instance("key_manager", i_clk_i=pins["clk"], i_rst_ni=~pins["rst"], **own)
    other = {"i": "o", "o": "i"}
    return {f"private_{name[:-1]}{other[name[-1]]}": wire for name, wire in wires.items()}


def _add_watch(soc: Any, pins: dict[str, Any]) -> None:
    """Shows each transfer of any master, a cycle later. They share one bus, so they take turns."""
    soc.sync += pins["moved"].eq(0)
    for bus in soc.bus.masters.values():
        soc.sync += If(
            bus.cyc & bus.stb & bus.ack,
            pins["moved"].eq(1),
            pins["moved_address"].eq(bus.adr << 2),
            pins["moved_written"].eq(Mux(bus.we, bus.sel, 0)),
            pins["moved_data"].eq(Mux(bus.we, bus.dat_w, bus.dat_r)),
        )


def _add_probe(soc: Any, pins: dict[str, Any]) -> None:
    """The firmware's clocks, and its way out. c/chip.h has the registers."""
    bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
    soc.bus.add_slave("probe", bus, SoCRegion(PROBE, 0x100, cached=False))
    readable = [Signal(32, name=name) for name in _COUNTERS]
    microseconds, cycles, interrupted, interrupts = readable
    fraction, was_raised = Signal(max=MHZ, name="fraction"), Signal(name="was_raised")
    raised, register = soc.cpu.interrupt != 0, bus.adr[:3]
    asked = bus.cyc & bus.stb & ~bus.ack
    soc.sync += [
        cycles.eq(cycles + 1),
        fraction.eq(fraction + 1),
        If(fraction == MHZ - 1, fraction.eq(0), microseconds.eq(microseconds + 1)),
        was_raised.eq(raised),
        If(raised & ~was_raised, interrupted.eq(cycles), interrupts.eq(interrupts + 1)),
        bus.ack.eq(asked),
        Case(register, {index: bus.dat_r.eq(value) for index, value in enumerate(readable)}),
        pins["word"].eq(bus.dat_w),
        pins["reported"].eq(asked & bus.we & (register == 4)),
        pins["halted"].eq(asked & bus.we & (register == 5)),
    ]


if __name__ == "__main__":
    write(*map(Path, sys.argv[1:]))
