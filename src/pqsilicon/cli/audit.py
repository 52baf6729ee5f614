"""The audit command."""

from typing import Annotated

import typer

from ..audit import BUDGET, FLIPS, PARTS, TRIALS, AuditReport, run_audit
from .commands import DesignName, Json, Params, Set, _finish, _load, app
from .terminal import line, note, table


@app.command()
def audit(
    design: DesignName,
    set_name: Set = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="|".join(PARTS), help="Repeat it for several.")
    ] = None,
    trials: Annotated[int, typer.Option(metavar="N", help="Of each job in each check.")] = TRIALS,
    budget: Annotated[
        int, typer.Option(metavar="CYCLES", help="A check ends once it has simulated as many.")
    ] = BUDGET,
    soak: Annotated[
        int | None, typer.Option(metavar="N", help="Run N random jobs, and only the parts named.")
    ] = None,
    flips: Annotated[int, typer.Option(metavar="N", help="Random ones, in the faults.")] = FLIPS,
    seed: Annotated[int, typer.Option(metavar="N", help="Of all that is random.")] = 0,
    param: Params = None,
    as_json: Json = False,
) -> None:
    """Check a design for constant time, zeroize, robustness and faults."""
    report = run_audit(
        _load(design, param),
        set_name,
        only=only or (),
        trials=trials,
        budget=budget,
        soak_jobs=soak,
        seed=seed,
        flips=flips,
    )
    _finish(report, as_json, _show)


def _show(report: AuditReport) -> None:
    line(f"Audit of {report.design} ({report.kind}, seed {report.seed})", "bold")
    rows = [
        [check.part, check.name, check.result, f"{check.trials:,} of {check.planned:,}"]
        for check in report.checks
    ]
    table(["part", "check", "result", "trials"], rows, left=3)
    if any(check.trials < check.planned and not check.message for check in report.checks):
        note("A check that passed with trials left had spent its --budget.")
    if campaigns := [check for check in report.checks if check.effects]:
        names = [name.replace("_", " ") for name in campaigns[0].effects]
        rows = [[each.name, *(f"{n:,}" for n in each.effects.values())] for each in campaigns]
        table(["flips", *names], rows, left=1)
    for text in report.exceptions:
        note(f"May show in the timing: {text}.")
    for text in report.departures:
        note(f"Declared: {text}.")
    for check in report.checks:
        if check.message:
            word, style = ("FAIL", "red") if check.result == "failed" else ("Skipped", "dim")
            line(f"{word} {check.name}: {check.message}", style)
    counts = f"{report.passed} passed, {report.failed} failed, {report.skipped} skipped"
    line(counts, "green" if report.ok else "bold red")
