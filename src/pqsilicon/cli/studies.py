"""The commands sweep, report and query."""

from itertools import starmap
from pathlib import Path
from typing import Annotated

import typer

from ..errors import CoreFault, ToolError
from ..rounding import figure
from ..study.page import PageReport, entries, write_report
from ..study.query import Candidate, QueryReport, query
from ..study.sweep import SweepReport, run_sweep
from .commands import Json, _finish, app
from .terminal import line, note, print_json, table

_RESULTS_HELP = "A sweep's folder, or its results.json."
_MOST_ROWS = 60


@app.command()
def sweep(
    study: Annotated[Path, typer.Argument(metavar="STUDY.toml")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the results; run again to resume.")],
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Points at a time; by default one a core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Measure on this Dask cluster.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Check and measure every design, parameter value, set and target of a study."""
    report = run_sweep(study, out, jobs=jobs, scheduler=scheduler)
    if as_json:
        print_json(report.to_json())
    else:
        _show_sweep(report, out)
    if not report.ok:
        by_tools = all(point.status in ("ok", "error") for point in report.points)
        raise typer.Exit((ToolError if by_tools else CoreFault).exit_status)


def _area(entry: entries.Entry) -> str:
    if entry.slices:
        return f"{figure(entry.slices)} slices"
    return f"{figure(entry.size)} {'LUT' if 'lut' in entry.area else 'um2'}"


def _show_sweep(report: SweepReport, out: Path) -> None:
    line(report.title, "bold")
    passed = entries.ours(report.points)
    rows = [
        [
            *(entry.name, entry.set, entry.platform),
            figure((product := entry.slice_time()) and product / 1e6),
            _area(entry),
            *map(figure, (entry.mhz, entry.total(entry.cycles, None))),
            figure(entry.total(entry.energy_uj, None)),
        ]
        for entry in passed[:_MOST_ROWS]
    ]
    if rows:
        header = ["design", "set", "target", "slice-time, M", "area", "MHz", "cycles", "uJ"]
        table(header, rows, left=3)
        more = f" {len(passed) - len(rows):,} more rows are in the files." * (
            len(passed) > len(rows)
        )
        note(f"Simulated cycles and estimated energy of the main operations, added up.{more}")
    for point in report.points:
        if point.status != "ok":
            line(f"{point.status.upper()} {point}: {point.error}", "red")
    for name, reason in report.left_out.items():
        line(f"Left out: {name}: {reason}")
    failed = len(report.points) - len(passed)
    line(
        f"{len(passed):,} passed, {report.reused:,} of them in an earlier run; {failed:,} failed",
        "green" if report.ok else "bold red",
    )
    line(f"The results are in {out}, as JSON and CSV; `pqsilicon report` draws them.")


@app.command()
def report(
    results: Annotated[list[Path], typer.Argument(metavar="DIR...", help=_RESULTS_HELP)],
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The page to write.")],
    op: Annotated[
        str | None, typer.Option("--op", metavar="OP", help="Show this operation's latency.")
    ] = None,
    assets: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write the SVG and LaTeX files here.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that differ.")] = False,
    as_json: Json = False,
) -> None:
    """Write one page of figures and tables, with other cores' beside yours."""
    _finish(write_report(results, out, op=op, assets=assets, force=force), as_json, _show_page)


def _show_page(page: PageReport) -> None:
    parts = f"{len(page.figures)} figures and {len(page.tables)} tables"
    line(f"Wrote {page.out}: {parts} of {page.points:,} points, of which {page.failed:,} failed")


@app.command("query")
def query_command(
    results: Annotated[Path, typer.Argument(metavar="DIR", help=_RESULTS_HELP)],
    question: Annotated[list[str], typer.Argument(metavar="QUESTION")],
    as_json: Json = False,
) -> None:
    """Answer a question such as "the fastest ML-KEM-768 under 12,000 LUTs"."""
    _finish(query(results, " ".join(question)), as_json, _show_answers)


def _show_answers(report: QueryReport) -> None:
    if not report.answers:
        line(f"No point on {report.set} meets those limits and has a figure for {report.goal}.")
    for answer in report.answers:
        best = answer.ours[0]
        line(f"On {answer.target}: {best.name}, with {figure(best.value)} {answer.unit}", "bold")
        _show_candidates([*answer.ours, *answer.others], report.goal, answer.unit)
        if best.note:
            note(f"{best.name}: {best.note}")
        line()
    if report.answers:
        what = report.operation or "the main operations, added up"
        note(f"The figures are those of {what}. Published LUT counts are from vendors' tools.")


def _show_candidates(candidates: list[Candidate], goal: str, unit: str) -> None:
    best = candidates[0]
    size = "lut" if "lut" in best.area else "area_um2"
    columns: dict[str, list[float | None]] = {f"{goal}, {unit}": [c.value for c in candidates]}
    if best.slice_time and goal != "slice-time":
        columns["slice-time, M"] = [c.slice_time and c.slice_time / 1e6 for c in candidates]
    if best.slices and goal != "slices":
        columns["slices"] = [c.slices for c in candidates]
    columns["LUT" if size == "lut" else "um2"] = [c.area.get(size) for c in candidates]
    columns["cycles"] = [c.cycles for c in candidates]

    def row(index: int, core: Candidate) -> list[str]:
        cells = (
            ">=" * bool(core.at_least and "slice" in heading and values[index])
            + figure(values[index])
            for heading, values in columns.items()
        )
        return [core.name, core.set, core.origin, *cells]

    table(["core", "set", "figures are", *columns], starmap(row, enumerate(candidates)), left=3)
