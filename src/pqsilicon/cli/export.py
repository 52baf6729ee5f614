"""The export command."""

from pathlib import Path
from typing import Annotated

import typer

from ..study.export import ExportReport, export_design
from .commands import DesignName, Json, Params, Set, _finish, _load, app
from .terminal import line, note


@app.command()
def export(
    design: DesignName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    set_name: Set = None,
    mhz: Annotated[float, typer.Option(metavar="F", help="The clock of the constraints.")] = 100,
    activity: Annotated[bool, typer.Option(help="Run the testbench, and write a SAIF.")] = True,
    force: Annotated[bool, typer.Option("--force", help="Replace files that differ.")] = False,
    param: Params = None,
    as_json: Json = False,
) -> None:
    """Write sources, constraints, a testbench and project files for your own flow."""
    loaded = _load(design, param)
    report = export_design(loaded, out, set_name, mhz=mhz, activity=activity, force=force)
    _finish(report, as_json, _show)


def _show(report: ExportReport) -> None:
    line(f"Wrote {len(report.files)} files to {report.out}; the top module is {report.top}", "bold")
    line(f"  Run here: {'; '.join(report.ran)}")
    line(f"  Not run:  {', '.join(report.not_run)}")
    note("Its README.md lists the files and the commands.")
