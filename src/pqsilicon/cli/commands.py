"""The commands and their options."""

import re
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from .. import extras, progress
from ..design import Design, built_in, list_designs, load_design
from ..errors import CoreFault, InputError
from ..host.buses import BUSES
from ..host.top import on_bus
from ..report import SCHEMA, Report
from ..run.bench import run_bench
from ..run.evaluate import evaluate
from ..run.kat import run_kat
from ..tools import cache, install, verilator
from . import show, terminal

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_DESIGN_HELP = "A built-in design's name, or the path of a manifest."
DesignName = Annotated[str, typer.Argument(metavar="DESIGN", help=_DESIGN_HELP)]
Set = Annotated[
    str | None, typer.Option("--set", metavar="SET", help="A parameter set, such as ML-KEM-768.")
]
Params = Annotated[
    list[str] | None,
    typer.Option("--param", metavar="NAME=VALUE", help="Override a parameter of the design."),
]
Wave = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Save a .vcd or .fst waveform of the first failure, or the first case."
    ),
]
Bus = Annotated[
    str,
    typer.Option(
        metavar="|".join(BUSES),
        help="The bare core, the core in an AXI element, or behind the register port on a bus.",
    ),
]
DEVICE_HELP = "Run on this serial port or UIO device, which holds --design."
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]

AnyReport = TypeVar("AnyReport", bound=Report)


def _load(name: str, params: list[str] | None) -> Design:
    values: dict[str, int] = {}
    for text in params or ():
        match = re.fullmatch(r"\s*(\w+)\s*=\s*([0-9]{1,10})\s*", text)
        if not match:
            raise InputError(f"--param {text!r}: expected NAME=VALUE, with a whole number")
        if match[1] in values:
            raise InputError(f"--param {match[1]} is given twice; keep one")
        values[match[1]] = int(match[2])
    return load_design(name, values)


def _finish(report: AnyReport, as_json: bool, render: Callable[[AnyReport], None]) -> None:
    if as_json:
        terminal.print_json(report.to_json())
    else:
        render(report)
    if not report.ok:
        raise typer.Exit(CoreFault.exit_status)


def _print_version(wanted: bool) -> None:
    if wanted:
        terminal.line(f"pqsilicon {version('pqsilicon')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Post-quantum cryptography cores, and the bench that checks and measures them."""


@app.command("list")
def list_command(as_json: Json = False) -> None:
    """Show the built-in designs, with their sets, operations and parameters."""
    designs = [design.summary() for design in list_designs()]
    if as_json:
        terminal.print_json({"schema": SCHEMA, "designs": designs})
    else:
        show.designs(designs)


@app.command("eval")
def eval_command(
    design: DesignName,
    set_name: Set = None,
    param: Params = None,
    wave: Wave = None,
    as_json: Json = False,
) -> None:
    """Run the known answers, measure cycles and area, and compare with other cores."""
    _finish(evaluate(_load(design, param), set_name, wave=wave), as_json, show.evaluation)


@app.command()
def kat(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="ACVP JSON or .rsp files, or folders of them."),
    ] = None,
    design: Annotated[str | None, typer.Option(metavar="DESIGN", help=_DESIGN_HELP)] = None,
    set_name: Set = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", help="Run the first N cases of each group.")
    ] = None,
    stall: Annotated[int, typer.Option(metavar="PERCENT", help="Pause the streams at random.")] = 0,
    bus: Bus = "stream",
    respond: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the core's answers to a prompt.")
    ] = None,
    device: Annotated[Path | None, typer.Option(metavar="PATH", help=DEVICE_HELP)] = None,
    slot: Annotated[
        int | None,
        typer.Option(metavar="N", help="Use each key whose seed is known from this key slot."),
    ] = None,
    param: Params = None,
    wave: Wave = None,
    as_json: Json = False,
) -> None:
    """Run vector files on the RTL, or with no path the built-in known answers."""
    if param and not design:
        raise InputError("--param needs --design")
    report = run_kat(
        paths or (),
        design=_load(design, param) if design else None,
        set=set_name,
        limit=limit,
        stall=stall,
        bus=bus,
        respond=respond,
        wave=wave,
        device=device,
        slot=slot,
    )
    _finish(report, as_json, show.kat)


@app.command()
def bench(
    design: DesignName,
    set_name: Set = None,
    runs: Annotated[int | None, typer.Option(metavar="N", help="Runs of each operation.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Of the random inputs.")] = 0,
    slot: Annotated[
        int | None,
        typer.Option(metavar="N", help="Use this key slot, for signing's further runs too."),
    ] = None,
    param: Params = None,
    wave: Wave = None,
    as_json: Json = False,
) -> None:
    """Count cycles over random inputs, and show how busy each engine was."""
    report = run_bench(_load(design, param), set_name, runs=runs, seed=seed, wave=wave, slot=slot)
    _finish(report, as_json, show.bench)


@app.command()
def lint(
    designs: Annotated[
        list[str] | None, typer.Argument(metavar="[DESIGN]...", help=_DESIGN_HELP)
    ] = None,
    bus: Bus = "stream",
    param: Params = None,
) -> None:
    """Check designs, or all built-in ones, with all of Verilator's warnings."""
    for name in designs or built_in():
        design = on_bus(_load(name, param), bus)
        with progress.step(f"Linting {design.name}"):
            verilator.lint(design.rtl)
        terminal.line(f"{design.name}: no warnings")


@app.command()
def setup() -> None:
    """Install the tools now and not at first use, and show their versions."""
    for tool in (install.verilator(), install.compiler(), install.yosys()):
        terminal.line(f"{tool.version}\n  {tool.path}")
    terminal.line(f"Cache: {cache.root()}")
    for text in extras.lagging_tools():
        terminal.line(text, "yellow")
