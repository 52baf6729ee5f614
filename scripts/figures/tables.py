"""The tables of the README and the docs, from the result files."""

import fnmatch
from collections.abc import Callable, Sequence
from typing import Any

from pqsilicon.host.buses import PORT_BUSES
from pqsilicon.model.area import equivalent_slices
from pqsilicon.offload.report import OffloadReport
from pqsilicon.rounding import figure
from pqsilicon.schemes import known_sets
from pqsilicon.schemes.peers import peers_of

from . import assured, comparison, papers, processor
from .cells import NONE, Row, joined, means, table, whole
from .measurements import Command, bench, benched, listed, routed_mhz, synth


def offload() -> Any:
    return Command("offload mlkem-fast --set ML-KEM-768").read()


def _matching(patterns: Sequence[str]) -> list[str]:
    """The measured designs with those names, in which * stands for any text."""
    return [design for pattern in patterns for design in fnmatch.filter(benched(), pattern)]


def cycles(*patterns: str) -> str:
    rows, designs = [], _matching(patterns)
    sets = list(dict.fromkeys(name for design in designs for name in benched()[design]))
    for design in designs:
        results = {name: bench(design, name) for name in benched()[design]}
        taken = {name: joined(name, means(result)) for name, result in results.items()}
        floors = {name: joined(name, _floors(result)) for name, result in results.items()}
        for title, cells in ((f"`{design}`", taken), ("its floor", floors)):
            rows.append([title, *(cells.get(name, NONE) for name in sets)])
    peers = {name: {peer.name: peer for peer in peers_of(name)} for name in sets}
    for peer in dict.fromkeys(peer for found in peers.values() for peer in found):
        theirs = (joined(n, peers[n][peer].cycles) if peer in peers[n] else NONE for n in sets)
        rows.append([peer, *theirs])
    return table(["Design", *sets], rows)


def _floors(result: Any) -> dict[str, float | None]:
    return {op: each["floor"] for op, each in result["operations"].items()}


def signing(*patterns: str) -> str:
    def row(design: str, name: str) -> Row:
        sign = bench(design, name)["operations"]["sign"]
        attempts, spread = sign["attempts"], sign["cycles"]
        figures = (attempts["cycles_each"], spread["min"], spread["p99"], spread["max"])
        return [
            f"`{design}`",
            name,
            whole(sign["runs"]),
            f"{attempts['mean']:.2f}",
            *map(whole, figures),
        ]

    header = [
        "Design",
        "Set",
        "Runs",
        "Mean attempts",
        "Cycles an attempt",
        "Least",
        "99th percentile",
        "Most",
    ]
    runs = ((design, name) for design in _matching(patterns) for name in benched()[design])
    return table(header, (row(*run) for run in runs if "sign" in bench(*run)["operations"]))


def busy(set_name: str, *patterns: str) -> str:
    designs = (design for design in _matching(patterns) if set_name in benched()[design])
    results = {design: bench(design, set_name)["operations"] for design in designs}
    shares = {
        (f"`{design}`", op): {name: f"{share:.0%}" for name, share in result[op]["busy"].items()}
        for design, result in results.items()
        for op in known_sets()[set_name].main
        if op in result
    }
    engines = dict.fromkeys(name for row in shares.values() for name in row)
    rows = ([*job, *(row.get(name, NONE) for name in engines)] for job, row in shares.items())
    return table(["Design", "Operation", *map(str.capitalize, engines)], rows)


_AREA_HEADER = ("Slices", "LUT", "FF", "DSP", "BRAM36", "Logic delay", "Routed MHz, ECP5")


def _area(design: str, *options: str) -> Row:
    result = synth(design, *options)
    return [
        whole(equivalent_slices(result)),
        *(whole(result[name]) for name in ("lut", "ff", "dsp")),
        f"{result['bram36']:g}",
        f"{result['logic_delay_ns']:.2f} ns",
        figure(routed_mhz(design, *options)),
    ]


def plain_area(*designs: str) -> str:
    return table(["Design", *_AREA_HEADER], ([f"`{design}`", *_area(design)] for design in designs))


def memory(design: str) -> str:
    result = synth(design)
    return table(
        [*_AREA_HEADER, "Bits of memory"], [[*_area(design), whole(result["memory_bits"])]]
    )


def operations(design: str) -> str:
    """Every operation that `bench` times."""

    def row(name: str, op: str, timed: Any) -> Row:
        figures = (timed["runs"], *(timed["cycles"][key] for key in ("mean", "min", "max")))
        return [name, f"`{op}`", *map(whole, figures)]

    results = {name: bench(design, name)["operations"] for name in benched().get(design, ())}
    rows = (row(name, *each) for name, result in results.items() for each in result.items())
    return table(["Set", "Operation", "Runs", "Mean cycles", "Least", "Most"], rows)


def cycles_by_set(*patterns: str) -> str:
    def row(design: str, name: str) -> Row:
        result = bench(design, name)
        others = "; ".join(f"{peer.name}: {joined(name, peer.cycles)}" for peer in peers_of(name))
        return [name, joined(name, means(result)), joined(name, _floors(result)), others or NONE]

    rows = (row(design, name) for design in _matching(patterns) for name in benched()[design])
    return table(["Set", "Ours", "Its floor", "Published"], rows)


def settings(design: str) -> str:
    """A design at each setting of its parameters that is listed."""

    def row(command: Command) -> Row:
        values, timed = command.asked.param, command.read()
        area = _area(design, *(word for value in values for word in ("--param", value)))
        name = ", ".join(f"`{value}`" for value in values) or "the defaults"
        return [name, *area, joined(timed["set"], means(timed))]

    commands = listed("bench", design)
    header = [f"`{design}` with", *_AREA_HEADER, f"Cycles, {commands[0].asked.set}"]
    return table(header, map(row, commands))


def element_area(design: str) -> str:
    bare, wrapped = synth(design), synth(design, "--bus", "axi")
    added = [whole(wrapped[name] - bare[name]) for name in ("lut", "ff", "dsp", "bram36")]
    header = ["LUT added", "FF added", "DSP added", "BRAM36 added", "Logic delay with the core"]
    return table(header, [[*added, f"{wrapped['logic_delay_ns']:.2f} ns"]])


def port_area(design: str) -> str:
    def row(bus: str) -> Row:
        wrapped = synth(design, "--bus", bus)
        alone, added = wrapped["adapter"], wrapped["lut"] - synth(design)["lut"]
        return [f"`{bus}`", *map(whole, (alone["lut"], alone["ff"], added)), f"{alone['bram36']:g}"]

    header = ["Bus", "LUT", "FF", f"LUT added to `{design}`", "BRAM36"]
    return table(header, map(row, PORT_BUSES))


def element_cycles() -> str:
    rows = [
        [
            op,
            *(
                whole(result[name])
                for name in ("bare_cycles", "element_cycles", "most_added_cycles")
            ),
            *(f"{point['speedup']:.2f}" for point in result["scaling"][1:]),
        ]
        for op, result in offload()["operations"].items()
    ]
    header = ["Operation", "Bare core", "Element", "Most added", "Gain of 2 elements", "Of 4"]
    return table(header, rows)


def offloading() -> str:
    def row(op: str, result: Any, name: str) -> Row:
        link = result["links"][name]
        batches = (whole(link["break_even_batch"][n]) for n in ("1", "4"))
        best = (
            max(point["jobs_per_s"] for point in link["throughput"]) * result["software_us"] / 1e6
        )
        times = (result["software_us"], link["hardware_us"], link["overhead_us"])
        return [op, f"`{name}`", *(f"{time:.1f}" for time in times), *batches, f"{best:.1f}"]

    operations = offload()["operations"]
    header = ["Operation", "Link", "Software, µs", "One job, µs", "Of that, overhead"]
    header += ["Break-even batch, 1 element", "4 elements", "Most throughput, over software's"]
    rows = (row(op, r, name) for op, r in operations.items() for name in r["links"])
    report = OffloadReport.from_json(offload())
    return f"The clock is {report.mhz:g} MHz, and is {report.clock_kind}.\n\n{table(header, rows)}"


TABLES: dict[str, Callable[..., str]] = {
    "headline": comparison.headline,
    "area": comparison.area,
    "sources": comparison.sources,
    "losses": comparison.where_we_lose,
    "cycles": cycles,
    "signing": signing,
    "busy": busy,
    "plain-area": plain_area,
    "cycles-by-set": cycles_by_set,
    "settings": settings,
    **papers.TABLES,
    "element-area": element_area,
    "port-area": port_area,
    "element-cycles": element_cycles,
    "offload": offloading,
    "cpu-calls": processor.calls,
    "cpu-driver": processor.driver,
    "boot": processor.boot,
    "proofs": assured.proofs,
    "audits": assured.audits,
    "faults": assured.faults,
    "leakage": assured.leakage,
    "operations": operations,
    "memory": memory,
    "strength": assured.strength,
    "survivors": assured.survivors,
}
