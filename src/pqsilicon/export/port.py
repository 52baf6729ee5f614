"""A design behind the register port, for a user's own flow, with its driver."""

import os
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path

from ..design import DesignLike
from ..errors import InputError
from ..host import top
from ..host.build import driver_files
from ..host.buses import PORT_BUSES
from ..host.system import System, shipped
from ..litex import PORTS_FILE
from . import ExportReport, check_target
from .bundle import Bundle
from .sources import add_rtl, run_testbench
from .trial import add_testbench
from .verilog import is_verilog

_REGISTERS = "pqs_port_registers.rdl"


def export_port(
    design: DesignLike,
    bus: str,
    out: str | os.PathLike[str],
    set: str | None = None,
    *,
    mhz: float = 100,
    force: bool = False,
    language: str = "systemverilog",
    testbench: bool = True,
) -> ExportReport:
    """Write the sources, a plain-Verilog top, a testbench and the driver to `out`, once the design
    has run each main operation of `set` through them. `mhz` is the clock from which a serial link
    is timed. `language` and `testbench` are as for `export_axi`."""
    folder, verilog = Path(out), is_verilog(language)
    check_target(folder, mhz)
    system = replace(System.of(design, bus=bus), clock_hz=round(mhz * 1e6))
    if system.bus not in PORT_BUSES:
        raise InputError(f"the register port's buses are {', '.join(PORT_BUSES)}, not {bus}")
    (core,), rtl, bundle = system.designs, top.rtl(system), Bundle()
    chosen = core.find_set(set)

    listed = add_rtl(bundle, system.name, rtl, core.models if verilog else (), verilog=verilog)
    bundle.add(_REGISTERS, shipped("rtl", "bus", _REGISTERS).read_bytes())
    if system.extra_ports:
        bundle.add(PORTS_FILE, top.ports_file(system))
    for path, content in driver_files(system).items():
        bundle.add(f"driver/{path}", content)
    values = {
        "name": system.name,
        "system": system,
        "bus": PORT_BUSES[system.bus],
        "verilog": verilog,
        **asdict(listed),
        "version": version("pqsilicon"),
    }
    if system.bus != "serial":
        bundle.render(f"{system.name}.dtsi", "port/dtsi", values)
    bundle.render("README.md", "port/README.md", values)
    inputs = [*core.files, *(source.path for source in rtl.sources)]
    bundle.check(folder, inputs, force)

    bench = add_testbench(bundle, system, system.name, chosen, mhz)
    ran = [f"{chosen.name} through the driver and the RTL under Verilator"]
    not_run = ["any vendor's tool", *["the device tree"] * (system.bus != "serial"), "any board"]
    if verilog and testbench:
        run_testbench(bundle, listed, bench)
        ran.append("the testbench on the Verilog, under Verilator")
    else:
        not_run.append("the testbench")
    bundle.write(folder, inputs, force)
    return ExportReport(
        design=core.name,
        parameters=dict(core.parameters),
        set=chosen.name,
        out=str(folder),
        top=system.name,
        files=sorted(bundle.files),
        ran=ran,
        not_run=not_run,
        language=language.lower(),
    )
