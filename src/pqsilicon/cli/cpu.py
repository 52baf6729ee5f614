"""The commands that run on the simulated processor."""

from typing import Annotated

import typer

from ..cpu.boot import BootReport, run_boot
from ..cpu.cost import CpuReport, run_cpu
from ..cpu.identity import IdentityReport, run_identity
from .commands import DesignName, Json, Params, Set, _finish, _load, app
from .show import _named, _number
from .terminal import line, note, table

Software = Annotated[
    bool, typer.Option(help="Also run the reference C on that processor, which takes longer.")
]


@app.command()
def cpu(
    design: DesignName,
    set_name: Set = None,
    bus: Annotated[
        str, typer.Option(metavar="axi|wishbone", help="The element, or the register port.")
    ] = "axi",
    runs: Annotated[int, typer.Option(metavar="N", help="Runs of each operation.")] = 1,
    seed: Annotated[int, typer.Option(metavar="N", help="Of the random inputs.")] = 0,
    software: Software = True,
    param: Params = None,
    as_json: Json = False,
) -> None:
    """Count a RISC-V processor's cycles for a job: through the driver, and in software."""
    report = run_cpu(
        _load(design, param), set_name, bus=bus, runs=runs, seed=seed, software=software
    )
    _finish(report, as_json, show_cost)


@app.command()
def boot(software: Software = True, as_json: Json = False) -> None:
    """Boot a signed image on a RISC-V processor, and show that bad ones are refused."""
    _finish(run_boot(software=software), as_json, _show_boot)


@app.command()
def identity(
    design: Annotated[
        str, typer.Argument(metavar="[DESIGN]", help="One with key slots.")
    ] = "vault",
    param: Params = None,
    as_json: Json = False,
) -> None:
    """Have a RISC-V chip prove its identity, and show that its firmware holds no private key."""
    _finish(run_identity(_load(design, param)), as_json, _show_identity)


def _show_identity(report: IdentityReport) -> None:
    line(f"A device's identity with {' and '.join(report.sets)} on {report.design}", "bold")
    note(f"Simulated: {report.processor}; {report.compiler}.")
    line(
        f"It starts in {report.start_cycles:,} cycles, and answers in {report.answer_cycles:,}. "
        "The server finds:"
    )
    for text, holds in report.checks.items():
        line(f"  {'yes' if holds else 'NO '}  {text}", "" if holds else "red")
    line()
    places = (report.found, report.control)
    columns = [names for found in places for names in (found.in_memory, found.on_bus)]
    table(
        ["Is any of it", "in memory", "on the bus", "control: in memory", "on the bus"],
        ([name, *("found" if name in c else "no" for c in columns)] for name in report.secrets),
    )
    note(f"The search covers all {report.transfers:,} transfers, and the memories after each.")
    note("The control's firmware also expands both keys by itself, so the search must find them.")


def show_cost(report: CpuReport) -> None:
    line(
        f"{report.set} on {_named(report.design, report.parameters)}, on {report.bus}, in cycles",
        "bold",
    )
    note(f"Simulated: {report.processor}; {report.compiler}.")
    note(f"Software: {report.software or 'none was run'}.")
    columns = {
        "call": "call_cycles",
        "= element": "element_cycles",
        "+ its wipe": "wipe_cycles",
        "+ driver": "driver_cycles",
        "cold": "cold_driver_cycles",
        "batched": "batch_driver_cycles",
        "copies": "copy_cycles",
        "software": "software_cycles",
        "speed-up": "speedup",
    }
    note("A call is the second of two in a row, with its buffers where the element reaches them.")
    note("Cold is the driver with empty caches, and batched its share for a job of a batch.")
    note("Copies is what it would add to copy every buffer.")
    line()
    table(
        ["Operation", *columns],
        (
            [op, *(_number(getattr(cost, name)) for name in columns.values())]
            for op, cost in report.operations.items()
        ),
    )


def _show_boot(report: BootReport) -> None:
    line(f"Booting {report.code_bytes:,} bytes with {report.set} on {report.design}", "bold")
    note(f"Simulated: {report.processor}; {report.compiler}.")
    line()
    table(
        ["Case", "The chip printed", "verifications", "cycles from reset"],
        (
            [
                trial.name + ("" if trial.as_expected else " (WRONG)"),
                trial.boot.console,
                str(trial.boot.verifications),
                _number(trial.boot.cycles),
            ]
            for trial in report.trials
        ),
        left=2,
    )
    good = report.trials[0].boot
    line()
    line(f"A verification takes the element {good.element_cycles:,} cycles.")
    note("The first checks the image. Two more must fail, to show that the element sees the key.")
    if report.software_cycles:
        line(
            f"One verification in software takes {report.software_cycles:,} cycles: "
            f"{report.software_cycles / good.cycles:,.0f} times the whole boot."
        )
        note(f"That is {report.software}, on the same processor.")
