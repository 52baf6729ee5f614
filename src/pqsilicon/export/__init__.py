"""Everything that a user's own flow needs of a design, in one folder."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..design import Design, DesignLike, as_design, built_in
from ..design.ports import job_ports
from ..errors import InputError
from ..flows.elaborate import arrays
from ..io import guard
from ..io.spreadsheet import to_csv
from ..model import ParameterSet
from ..report import Report
from ..tools import install
from ..tools.rtl import Rtl, Source
from .bundle import Bundle, identifier, render
from .jobs import StoredJob, hex_lines, record, value_bits
from .sources import Listed, add_rtl, run_testbench
from .verilog import is_verilog, translate

__all__ = ["ExportReport", "export_design"]

WIPE_CYCLES = 1_000_000  # allowed for the core to get ready after reset


@dataclass(frozen=True, kw_only=True)
class ExportReport(Report):
    """`ran` and `not_run` say what of the export has been tried."""

    design: str
    parameters: dict[str, int]
    set: str
    out: str
    top: str
    files: list[str]
    ran: list[str]
    not_run: list[str]
    language: str = "systemverilog"
    elements: list[str] = field(default_factory=list)
    """The IP names of fixed elements, by which TaPaSCo finds them."""


def export_design(
    design: DesignLike,
    out: str | os.PathLike[str],
    set: str | None = None,
    *,
    mhz: float = 100,
    activity: bool = True,
    force: bool = False,
    language: str = "systemverilog",
) -> ExportReport:
    """Write the design's sources, constraints, RAM list, testbench and board wrappers to `out`.

    With `activity`, the testbench is run and gives a SAIF file. Files with other content are
    replaced only with `force`. The `language` may also be `verilog`, for Verilog-2005.
    """
    design, folder = as_design(design), Path(out)
    chosen, verilog = design.find_set(set), is_verilog(language)
    check_target(folder, mhz)
    bundle, name = Bundle(), identifier(design.name)
    values: dict[str, Any] = {
        "name": name,
        "top": f"{name}_top" if design.rtl.top != f"{name}_top" else f"{name}_fixed",
        "core": design.rtl.top,
        "description": design.description,
        "parameters": design.parameters,
        "set": chosen.name,
        "width": design.stream_width,
        "ports": job_ports(design.stream_width),
        "extra_ports": design.extra_ports,
        "mhz": mhz,
        "version": version("pqsilicon"),
    }
    listed, flat = _add_sources(bundle, design, values, verilog)
    values |= {**asdict(listed), "flat": flat, "verilog": verilog}
    for kind in ("sdc", "xdc"):
        bundle.render(f"constraints/{name}.{kind}", "constraints", values)
    bundle.check(folder, design.files, force)
    guard.check([folder / "README.md", folder / f"{name}.saif"], design.files, folder=folder)

    jobs = values["jobs"] = record(design, chosen, seed=0)
    testbench = _add_testbench(bundle, jobs, values)
    _add_boards(bundle, [job for job in jobs if _stands_alone(design, chosen, job)], values)
    _add_rams(bundle, design)
    bundle.render(f"{name}.core", "fusesoc.core", values)
    bundle.render(f"{name}.xeda.toml", "xeda.toml", values)
    ran = ["the RTL on the stored jobs, against their expected values"]
    not_run = ["Vivado", "Quartus", "OpenROAD", "FuseSoC", "xeda", "the board wrappers"]
    if activity:
        run = run_testbench(bundle, listed, testbench, saif=True)
        bundle.add(f"{name}.saif", (run / "run.saif").read_bytes())
        ran.append("the testbench, under Verilator")
    else:
        not_run.append("the testbench")
    simulator = " ".join(install.verilator().version.split()[:2]) if activity else None
    bundle.render("README.md", "README.md", {**values, "simulator": simulator})
    bundle.write(folder, design.files, force)
    return ExportReport(
        design=design.name,
        parameters=dict(design.parameters),
        set=chosen.name,
        out=str(folder),
        top=values["top"],
        files=sorted(bundle.files),
        ran=ran,
        not_run=not_run,
        language=language.lower(),
    )


def check_target(folder: Path, mhz: float) -> None:
    if not 0.001 <= mhz <= 100_000:
        raise InputError(f"the clock should be from 0.001 to 100,000 MHz, not {mhz:g}")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: it is a file, and an export needs a folder")


def _add_sources(
    bundle: Bundle, design: Design, values: dict[str, Any], verilog: bool
) -> tuple[Listed, list[str]]:
    """Also gives the design's Verilog-2005, which some of the projects need in either language."""
    top = Source(Path(f"{values['top']}.sv"), render("top.sv", **values).encode())
    rtl = Rtl(values["top"], (*design.rtl.sources, top), {}, design.rtl.includes)
    listed = add_rtl(bundle, values["name"], rtl, design.models, verilog=verilog)
    if verilog:
        return listed, listed.sources
    return listed, bundle.add_sources("verilog", translate(rtl, design.models))


def _add_testbench(bundle: Bundle, jobs: Sequence[StoredJob], values: dict[str, Any]) -> str:
    lines = hex_lines(jobs, values["width"])
    bundle.add("tb/jobs.hex", "\n".join([*lines, ""]))
    sizes = {
        "lines": len(lines),
        "value_bits": value_bits(values["width"]),
        "cycle_limit": WIPE_CYCLES + 2 * max(job.cycles for job in jobs),
    }
    return bundle.render(f"tb/{values['name']}_tb.sv", "tb.sv", values | sizes)


def _stands_alone(design: Design, chosen: ParameterSet, job: StoredJob) -> bool:
    """Whether the job needs no key from an earlier one."""
    return set(chosen.operations[job.op].inputs).isdisjoint(design.kept_inside)


def _add_boards(bundle: Bundle, jobs: Sequence[StoredJob], values: dict[str, Any]) -> None:
    rtl = next(iter(built_in().values())).parents[1] / "rtl"
    bundle.add_sources("board", [Source.read(rtl / "bus" / "pqs_board_repeat.sv")])
    for op, job in {job.op: job for job in reversed(jobs)}.items():
        module = f"{values['name']}_board_{identifier(op)}"
        own = {"module": module, "job": job, "checksum": job.checksum(values["width"])}
        bundle.render(f"board/{module}.sv", "board.sv", values | own)


def _add_rams(bundle: Bundle, design: Design) -> None:
    header = ["instance", "width", "depth", "bits", "read_ports", "write_ports", "read"]
    rows = [
        [
            *(ram.name, ram.width, ram.depth, ram.bits, ram.read_ports, ram.write_ports),
            "clocked" if ram.registered else "combinational",
        ]
        for ram in arrays(design.rtl)
        if ram.write_ports
    ]
    bundle.add("rams.csv", to_csv(header, rows))
