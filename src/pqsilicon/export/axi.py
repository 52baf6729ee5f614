"""An element or a cluster for a user's own flow, with its driver."""

import os
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path

from ..host import top
from ..host.build import driver_files
from ..host.system import System, SystemLike, as_system, shipped
from ..litex import PORTS_FILE
from ..tools.rtl import Rtl, Source
from . import ExportReport, check_target
from .blocks import Block, block_of, runtime_elements
from .bundle import Bundle
from .sources import Listed, add_list, add_rtl, run_testbench
from .trial import add_testbench
from .verilog import is_verilog

_VIVADO_STEPS = ("Vivado", "the device tree", "any board")
_TAPASCO_STEPS = (
    *("Vivado", "packaging and archiving the IP", "tapasco import", "tapasco compose"),
    *("TaPaSCo's runtime", "the device tree", "any board"),
)


def export_axi(
    system: SystemLike,
    out: str | os.PathLike[str],
    set: str | None = None,
    *,
    mhz: float = 100,
    force: bool = False,
    language: str = "systemverilog",
    testbench: bool = True,
) -> ExportReport:
    """Write the sources, a plain-Verilog top, a testbench, a Vivado script, a device-tree fragment
    and the driver to `out`, once the first design has run each main operation of `set` through
    them. With the `language` `verilog`, the testbench runs first too, unless that is turned off."""
    return _export({"": as_system(system)}, Path(out), set, mhz, force, language, testbench)


def export_tapasco(
    system: SystemLike,
    out: str | os.PathLike[str],
    *,
    mhz: float = 100,
    force: bool = False,
    language: str = "systemverilog",
    testbench: bool = True,
) -> ExportReport:
    """Export each element of TaPaSCo's runtime that the design can be, to `out/NAME`."""
    elements = {f"{block_of(each).name}/": each for each in runtime_elements(as_system(system))}
    return _export(elements, Path(out), None, mhz, force, language, testbench)


def _export(
    systems: dict[str, System],
    folder: Path,
    set_name: str | None,
    mhz: float,
    force: bool,
    language: str,
    testbench: bool,
) -> ExportReport:
    """`systems` are by their place in the folder, and differ only in what they are fixed to."""
    first, verilog = next(iter(systems.values())), is_verilog(language)
    design, blocks = first.designs[0], [block_of(system) for system in systems.values()]
    asked = design.find_set(set_name)
    sets = [design.find_set(s.fixed[0]) if s.fixed else asked for s in systems.values()]
    check_target(folder, mhz)
    inputs = [file for each in first.designs for file in each.files]
    inputs += [source.path for source in top.rtl(first).sources]

    parts = {place: Bundle() for place in systems}
    lists = [_add_system(parts[place], system, mhz, verilog) for place, system in systems.items()]
    Bundle.nested(parts).check(folder, inputs, force)
    for (place, system), chosen, listed in zip(systems.items(), sets, lists, strict=True):
        bench = add_testbench(parts[place], system, block_of(system).name, chosen, mhz)
        if verilog and testbench:
            run_testbench(parts[place], listed, bench)
    bundle = Bundle.nested(parts)
    bundle.write(folder, inputs, force)

    names = ", ".join(dict.fromkeys(chosen.name for chosen in sets))
    ran = [f"{names} through the driver and the RTL under Verilator, by descriptor"]
    not_run = list(_TAPASCO_STEPS if first.fixed else _VIVADO_STEPS)
    if verilog and testbench:
        ran.append("the testbench on the Verilog, under Verilator")
    else:
        not_run.append("the testbench")
    return ExportReport(
        design=design.name,
        parameters=dict(design.parameters),
        set=names,
        out=str(folder),
        top=", ".join(block.name for block in blocks),
        files=sorted(bundle.files),
        ran=ran,
        not_run=not_run,
        language=language.lower(),
        elements=[str(block) for block in blocks if first.fixed],
    )


def _add_system(bundle: Bundle, system: System, mhz: float, verilog: bool) -> Listed:
    """All but the testbench."""
    block = block_of(system)
    models = [path for design in system.designs for path in design.models] if verilog else []
    listed = add_rtl(bundle, block.name, _named(system, block), models, verilog=verilog)
    if system.fixed and not verilog:  # the same top module, under the name that any element has
        plain = bundle.add_sources("rtl", top.rtl(system).sources[-1:])
        add_list(bundle, system.name, replace(listed, sources=[*listed.sources[:-1], *plain]))
    bundle.add("pqs_registers.rdl", shipped("rtl", "bus", "pqs_registers.rdl").read_bytes())
    if system.extra_ports:
        bundle.add(PORTS_FILE, top.ports_file(system))
    for path, content in driver_files(system).items():
        bundle.add(f"driver/{path}", content)
    values = {
        **asdict(listed),
        "name": block.name,
        "block": block,
        "system": system,
        "verilog": verilog,
        "mhz": mhz,
        "version": version("pqsilicon"),
    }
    bundle.render("package.tcl", "axi/package.tcl", values)
    bundle.render(f"{system.name}.dtsi", "axi/dtsi", values)
    bundle.render("README.md", "axi/README.md", values)
    return listed


def _named(system: System, block: Block) -> Rtl:
    """The system's RTL, with the block's name for its top module."""
    rtl = top.rtl(system)
    text = top.verilog(system).replace(f"module {system.name} ", f"module {block.name} ", 1)
    own = Source(Path(f"{block.name}.v"), text.encode())
    return replace(rtl, top=block.name, sources=(*rtl.sources[:-1], own))
