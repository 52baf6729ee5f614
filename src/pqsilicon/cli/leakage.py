"""The leakage and ttest commands."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ..leakage import TRACES, LeakageReport, TTestReport, run_leakage, run_ttest
from ..leakage.report import TTest
from .commands import DesignName, Json, Params, Set, _finish, _load, app
from .terminal import line, note

Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Draw the t-test as .svg, .pdf or .png.")
]

_SHOWN = 3  # findings of each kind


@app.command()
def leakage(
    design: DesignName,
    set_name: Set = None,
    op: Annotated[
        str | None, typer.Option("--op", metavar="OP", help="An operation, such as decaps.")
    ] = None,
    case: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="A good or bad ciphertext; an accepted or rejected first attempt."
        ),
    ] = None,
    private: Annotated[
        bool, typer.Option("--private", help="Send secrets through the vault's private port.")
    ] = False,
    traces: Annotated[int, typer.Option(metavar="N", help="In both groups together.")] = TRACES,
    seed: Annotated[int, typer.Option(metavar="N", help="Of the secrets and the masks.")] = 0,
    masks: Annotated[str, typer.Option(metavar="on|off", help="Off makes them all zero.")] = "on",
    stall: Annotated[int, typer.Option(metavar="PERCENT", help="Pause the streams at random.")] = 0,
    zeroize_at: Annotated[
        int | None, typer.Option(metavar="CYCLE", help="Wipe in this cycle, not after the job.")
    ] = None,
    plot: Plot = None,
    param: Params = None,
    as_json: Json = False,
) -> None:
    """Test a design's netlist for first-order leaks of its secrets through power."""
    if masks.lower() not in ("on", "off"):
        raise InputError(f"--masks should be on or off, not {masks!r}")
    report = run_leakage(
        _load(design, param),
        set_name,
        op,
        case=case,
        traces=traces,
        seed=seed,
        masks=masks.lower() == "on",
        stall=stall,
        zeroize_at=zeroize_at,
        plot=plot,
        private=private,
    )
    _finish(report, as_json, _show)


@app.command()
def ttest(
    traces: Annotated[
        str, typer.Argument(metavar="TRACES", help="FILE.npy or FILE.npz:NAME; a row is a trace.")
    ],
    random: Annotated[
        str | None, typer.Argument(metavar="[RANDOM]", help="The random group, if TRACES is fixed.")
    ] = None,
    groups: Annotated[
        str | None, typer.Option(metavar="FILE", help="For each trace: 0 if fixed, 1 if random.")
    ] = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Run the leakage test's t-test on measured traces."""
    _finish(run_ttest(traces, random, groups=groups, plot=plot), as_json, _show_measured)


def _show(report: LeakageReport) -> None:
    job = f"{report.set} {report.operation}, case {report.case}{', private' * report.private}"
    masks = "" if report.masks else ", masks off"
    line(f"Leakage of {report.design}: {job}{masks} ({report.kind}, seed {report.seed})", "bold")
    secrets = ", ".join(f"{name} ({size:,})" for name, size in report.secret_bytes.items())
    line(f"Secret bytes: {secrets}")
    if report.plain_input:
        line(f"Not tested: the wires of s_axis_tdata ({report.plain_input})")
    for each in report.public:
        bits = f"{each.bits:,} of at most {each.allowed:,} bits"
        line(f"Public: {each.signal}, {bits} ({'; '.join(each.reasons)})")
    if proved := [proof.gadget for proof in report.gadgets if not proof.failure]:
        line(f"Proved: {', '.join(proved)}")
    run = f"{report.cycles:,} cycles of {report.traces:,} traces"
    line(f"Nets: {report.leaking_nets:,} of {report.nets_tested:,} leak, in {run}")
    line(f"Total power: {_power(report.power, 'cycles')}")
    for kind in dict.fromkeys(finding.kind for finding in report.findings):
        ours = [finding for finding in report.findings if finding.kind == kind]
        for finding in ours[:_SHOWN]:
            when = "" if finding.cycle is None else f", cycle {finding.cycle:,} ({finding.step})"
            line(f"{kind.upper()} {finding.signal}{when}: {finding.message}", "red")
        if len(ours) > _SHOWN:
            note(f"{len(ours) - _SHOWN:,} more signals have such a finding; --json lists them.")
    _verdict(report.leaks)


def _show_measured(report: TTestReport) -> None:
    groups = f"{report.fixed_traces:,} fixed and {report.random_traces:,} random traces"
    line(f"Welch's t-test on {groups} ({report.kind})", "bold")
    first = "" if report.power.first_leak is None else f", from sample {report.power.first_leak:,}"
    line(_power(report.power, "samples") + first)
    _verdict(report.leaks)


def _power(test: TTest, unit: str) -> str:
    reach = f"|t| reaches {test.largest_t:,} in both halves"
    count = f"{test.leaking_samples:,} of {test.samples:,} {unit}"
    return f"{reach}, and passes {test.threshold} in {count}"


def _verdict(leaks: bool) -> None:
    line("It leaks" if leaks else "No first-order leak found", "bold red" if leaks else "green")
