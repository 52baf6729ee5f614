"""Reports as text."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ..flows import Ecp5Report, SynthReport
from ..flows.reports import AreaReport, CriticalPath
from ..host.buses import PORT_BUSES
from ..model.area import SLICE_FORMULA
from ..model.peers import VENDOR_TOOLS
from ..power.estimate import PowerReport
from ..rounding import figure
from ..run.bench import BenchReport
from ..run.cases import Failure
from ..run.evaluate import EvalReport, Row
from ..run.kat import KatReport
from .terminal import line, note, table

_MOST_FAILURES = 10
_UNITS = {"area_um2": "um2", "gate_equivalents": "GE", "memory_bits": "bits of RAM"}


def _number(value: float | None, digits: int = 0) -> str:
    return "-" if value is None else f"{value:,.{digits}f}"


def _blocks(bram36: float | None) -> str:
    return "-" if bram36 is None else f"{bram36:g}"


def _named(design: str, parameters: Mapping[str, int]) -> str:
    values = ", ".join(f"{name}={value}" for name, value in parameters.items())
    return f"{design} ({values})" if values else design


def heading(text: str, report: KatReport | BenchReport | AreaReport | PowerReport) -> None:
    line(f"{text} ({report.kind}{'; from the cache' if report.cached else ''})", "bold")


def _failures(failures: Sequence[Failure]) -> None:
    for failure in failures[:_MOST_FAILURES]:
        line(f"FAIL {failure}", "red")
    if len(failures) > _MOST_FAILURES:
        line(f"and {len(failures) - _MOST_FAILURES} more; --json lists them all", "red")


def designs(summaries: Sequence[Mapping[str, Any]]) -> None:
    for index, design in enumerate(summaries):
        if index:
            line()
        line(f"{design['name']}: {design['description']}", "bold")
        line(f"  sets        {', '.join(design['sets'])}")
        line(f"  operations  {', '.join(design['operations'])}")
        if design["key_slots"]:
            line(f"  key slots   {design['key_slots']}")
        for name, parameter in design["parameters"].items():
            values = f" ({', '.join(map(str, parameter['values']))})" if parameter["values"] else ""
            line(f"  parameter   {name}={parameter['default']}{values}: {parameter['description']}")


def kat(report: KatReport) -> None:
    stalls = f", stalled {report.stall}% of the time" if report.stall else ""
    ways = {name: f"the register port on {bus.title}" for name, bus in PORT_BUSES.items()}
    way = report.device or {"axi": "the AXI element", **ways}.get(report.bus)
    through = f" through the driver and {way}" if way else ""
    heading(f"Known answers{through}{stalls}", report)
    for source in report.sources:
        on = f" on {', '.join(source.designs)}" if source.designs else ""
        digest = f"; the published digest {source.digest}" if source.digest else ""
        line(f"  {source.name}{on}: {_counts(source)}{digest}")
        for reason, count in source.skip_reasons.items():
            line(f"    {count:,} skipped: {reason}", "dim")
        if source.note:
            line(f"    {source.note}", "yellow")
    if report.slot:
        text = f"  {report.slot_jobs:,} jobs made or used a key in slot {report.slot}"
        line(text, "" if report.slot_jobs else "yellow")
    _failures(report.failures)
    line(_counts(report, ("passed", "failed", "skipped")), "green" if report.ok else "bold red")


def _counts(tally: object, always: Sequence[str] = ()) -> str:
    words = {"passed": "", "failed": "", "skipped": "", "answered": " but not checked"}
    counts = {name: getattr(tally, name) for name in words}
    return ", ".join(
        f"{n:,} {name}{words[name]}" for name, n in counts.items() if n or name in always
    )


def bench(report: BenchReport) -> None:
    heading(f"Cycles of {report.design} on {report.set}", report)
    if not report.ok:
        _failures(report.failures)
        return
    results = report.operations.values()
    probes = next(iter(results)).busy
    engines = dict.fromkeys(engine for result in results for engine in result.floors)
    rows = [
        [name, *(_number(getattr(result.cycles, name)) for result in results)]
        for name in ("min", "mean", "max")
    ]
    if any(result.runs != report.runs for result in results):
        rows.insert(0, ["runs", *(_number(result.runs) for result in results)])
    rows += [
        [f"floor: {name}", *(_number(r.floors.get(name)) for r in results)] for name in engines
    ]
    rows += [[f"active: {name}", *(f"{r.busy[name]:.0%}" for r in results)] for name in probes]
    table(["", *report.operations], rows)
    floors = " A floor is counted from the scheme's work, not simulated." if engines else ""
    note(f"{report.runs:,} runs on {report.inputs}, every result checked.{floors}")
    for op, result in report.operations.items():
        if attempts := result.attempts:
            line(
                f"{op}: a mean of {attempts.mean:.2f} attempts, of {_number(attempts.cycles_each)} "
                f"cycles each. The 99th percentile is {result.cycles.p99:,} cycles, "
                f"and {attempts.p99} attempts."
            )
            note(f"The floors of {op} are those of a first attempt that succeeds.")


def _area(report: SynthReport) -> None:
    heading(f"Area of {report.design} on {report.target}", report)
    line(
        f"  {report.slices:,.0f} slices: {report.lut:,} LUT, {report.ff:,} FF, {report.dsp} DSP, "
        f"{_blocks(report.bram36)} BRAM36, logic delay {report.logic_delay_ns:.2f} ns"
    )
    adapter(report)
    note(f"Slices are {SLICE_FORMULA}.")
    note(
        f"LUTs include {report.lut_as_memory:,} as memory, "
        f"and leave out {report.inv:,} INV and {report.carry4:,} CARRY4."
    )
    memory(report)
    note("The delay has no routing in it, and is not a clock period.")


def memory(report: SynthReport | Ecp5Report) -> None:
    if report.memory_bits:
        note(f"The RTL declares {report.memory_bits:,} bits of memory.")


def adapter(report: AreaReport) -> None:
    if report.adapter:
        parts = (
            f"{n:,.10g} {_UNITS.get(name, name.upper())}" for name, n in report.adapter.items()
        )
        line(f"  of which the adapter, synthesised alone: {', '.join(parts)}")


def module_rows(by_module: Mapping[str, float], depth: int) -> list[tuple[str, str, float]]:
    """Each module down to `depth`: its path, its indented name, and its total with those below."""
    totals = defaultdict[tuple[str, ...], float](float)
    for module, amount in by_module.items():
        parts = tuple(module.split("."))[:depth]
        for level in range(1, len(parts) + 1):
            totals[parts[:level]] += amount

    def order(parts: tuple[str, ...]) -> list[tuple[float, str]]:
        return [(-totals[parts[: level + 1]], name) for level, name in enumerate(parts)]

    return [
        (".".join(parts), "  " * (len(parts) - 1) + parts[-1], totals[parts])
        for parts in sorted(totals, key=order)
    ]


def modules(by_module: Mapping[str, float], unit: str, cell: str) -> None:
    whole = sum(by_module.values()) or 1
    rows = [[name, f"{n:,.0f}", f"{n / whole:.0%}"] for _, name, n in module_rows(by_module, 2)]
    table(["module", unit, "share"], rows)
    note(f"Attributed: a {cell} goes to the modules whose registers and memories it feeds.")


def critical_path(path: CriticalPath) -> None:
    line(f"Critical path: {path.start} to {path.end}", "bold")
    rows = [[step.cell, step.net or "", f"{step.arrival_ns:.2f}"] for step in path.steps]
    table(["cell", "net", "ns"], rows, left=2)


def flow(report: AreaReport) -> None:
    note(f"{report.tools['yosys'].partition(' (')[0]}: {report.flow}")


def synth(report: SynthReport) -> None:
    _area(report)
    line()
    modules(report.lut_by_module, "LUT", "LUT")
    line()
    critical_path(report.critical_path)
    flow(report)


def evaluation(report: EvalReport) -> None:
    line(_named(report.design, report.parameters), "bold")
    if report.slice_time:
        ours = report.comparison[0]
        line(
            f"  Slice-time {figure(report.slice_time / 1e6)} million on {report.set}: "
            f"{_number(ours.slices)} slices x {sum(ours.cycles.values()):,.0f} cycles of "
            f"{' + '.join(ours.cycles)}"
        )
    for departure in report.departures:
        line(f"  Departs from the contract: {departure}", "yellow")
    line()
    kat(report.kat)
    if report.bench:
        line()
        bench(report.bench)
    if not report.synth:
        line("A design that gives a wrong answer gets no figures.", "red")
        return
    line()
    _area(report.synth)
    if len(report.comparison) > 1:
        line()
        _comparison(report.comparison)


def _comparison(cores: Sequence[Row]) -> None:
    def millions(value: float | None) -> str:
        return _number(value and value / 1e6, 1)

    def time(core: Row) -> list[str]:
        products = (millions(core.slice_time), _number(core.slices))
        bounds = (f">={text}" if core.uncounted and text != "-" else text for text in products)
        return [core.name, core.set, *bounds, *(_number(core.cycles.get(op)) for op in ops)]

    def area(core: Row) -> list[str]:
        counts = (*map(_number, (core.lut, core.ff, core.dsp)), _blocks(core.bram36))
        rest = _number(core.logic_delay_ns, 2), millions(core.area_time)
        return [core.name, core.area_kind or "-", *counts, *rest]

    line("Beside other cores", "bold")
    ops = dict.fromkeys(op for core in cores for op in core.cycles)
    header = ["core", "set", "slice-time, M", "slices", *(f"{op} cycles" for op in ops)]
    table(header, map(time, cores), left=2)
    if any(core.uncounted for core in cores):
        note(">= marks a lower bound: a count that we do not know is taken as zero.")
    line()
    header = ["core", "area is from", "LUT", "FF", "DSP", "BRAM36", "logic ns", "LUT x cycles, M"]
    table(header, (area(core) for core in cores if core.lut is not None), left=2)
    for core in cores:
        note(f"{core.name} (cycles {core.cycles_kind}): {core.source}")
    if any(core.area_kind == VENDOR_TOOLS for core in cores):
        note("Counts from vendor tools and from Yosys differ: Yosys's can be a fifth higher.")
