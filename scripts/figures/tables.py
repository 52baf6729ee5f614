"""The tables of the README and the docs, from the result files."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from pqsilicon.schemes import known_sets
from pqsilicon.study.peers import OUR_FLOW, Peer, peers_of

from .measurements import DSA, KECCAK, SABER_STUDY, SETS, bench, offload, study, synth

Row = Sequence[str]
_NONE = "-"


def _table(header: Row, rows: Iterable[Row]) -> str:
    lines = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([f"| {' | '.join(header)} |", "|---" * len(header) + "|", *lines])


def _whole(value: float | None) -> str:
    return _NONE if value is None else f"{value:,.0f}"


def _joined(set_name: str, figures: Mapping[str, float | None]) -> str:
    """A figure for each main operation."""
    return " / ".join(_whole(figures.get(op)) for op in known_sets()[set_name].main)


def _means(result: Any) -> dict[str, float]:
    return {op: each["cycles"]["mean"] for op, each in result["operations"].items()}


def _ours(design: str, set_name: str) -> Peer:
    area = synth(design).read()
    figures = {name: area[name] for name in ("lut", "ff", "dsp", "bram36", "logic_delay_ns")}
    cycles = _means(bench(design, set_name).read())
    return Peer(
        name=f"`{design}`", set=set_name, cycles=cycles, cycles_kind="", source="", **figures
    )


def _designs(prefix: str) -> list[str]:
    return [design for design in SETS if design.startswith(prefix)]


def _open_cores(set_name: str) -> list[Peer]:
    return [peer for peer in peers_of(set_name) if peer.area_kind == OUR_FLOW]


def headline() -> str:
    rows = [
        [
            core.name,
            _whole(core.lut),
            _whole(core.dsp),
            f"{core.bram36:g}",
            core.set,
            _joined(name, core.cycles),
        ]
        for prefix, name in (("mlkem", "ML-KEM-768"), ("mldsa", "ML-DSA-87"), ("saber", "Saber"))
        for core in (*(_ours(design, name) for design in _designs(prefix)), *_open_cores(name)[:1])
    ]
    return _table(["Design", "LUT", "DSP", "BRAM36", "Set", "Cycles"], rows)


def area(prefix: str, set_name: str) -> str:
    def row(core: Peer) -> Row:
        main = known_sets()[set_name].main
        whole = all(op in core.cycles for op in main)
        product = (core.lut or 0) * sum(core.cycles.get(op, 0) for op in main) / 1e6
        counts = map(_whole, (core.lut, core.ff, core.dsp))
        delay = f"{core.logic_delay_ns:.2f} ns"
        return [
            core.name,
            *counts,
            f"{core.bram36:g}",
            delay,
            f"{product:,.0f} million" if whole else _NONE,
        ]

    cores = [*(_ours(design, set_name) for design in _designs(prefix)), *_open_cores(set_name)]
    header = ["Design", "LUT", "FF", "DSP", "BRAM36", "Logic delay", f"Area-time, {set_name}"]
    return _table(header, map(row, cores))


def cycles(prefix: str) -> str:
    rows, sets = [], SETS[_designs(prefix)[0]]
    for design in _designs(prefix):
        results = {name: bench(design, name).read() for name in sets}
        rows.append([f"`{design}`", *(_joined(name, _means(results[name])) for name in sets)])
        floors = (
            _joined(name, {op: each["floor"] for op, each in results[name]["operations"].items()})
            for name in sets
        )
        rows.append(["its floor", *floors])
    peers = {name: {peer.name: peer for peer in peers_of(name)} for name in sets}
    for peer in dict.fromkeys(peer for found in peers.values() for peer in found):
        cells = (_joined(n, peers[n][peer].cycles) if peer in peers[n] else _NONE for n in sets)
        rows.append([peer, *cells])
    return _table(["Design", *sets], rows)


def signing() -> str:
    def row(design: str, name: str) -> Row:
        sign = bench(design, name).read()["operations"]["sign"]
        attempts, spread = sign["attempts"], sign["cycles"]
        figures = (attempts["cycles_each"], spread["min"], spread["p99"], spread["max"])
        return [f"`{design}`", name, f"{attempts['mean']:.2f}", *map(_whole, figures)]

    header = [
        "Design",
        "Set",
        "Mean attempts",
        "Cycles an attempt",
        "Least",
        "99th percentile",
        "Most",
    ]
    return _table(header, (row(d, name) for d in ("mldsa-compact", "mldsa-fast") for name in DSA))


def busy(prefix: str, set_name: str) -> str:
    results = {design: bench(design, set_name).read()["operations"] for design in _designs(prefix)}
    rows = [
        (design, op, result[op]["busy"])
        for design, result in results.items()
        for op in known_sets()[set_name].main
        if op in result
    ]
    header = ["Design", "Operation", *(name.capitalize() for name in rows[0][2])]
    return _table(
        header, ([f"`{d}`", op, *(f"{x:.0%}" for x in shares.values())] for d, op, shares in rows)
    )


def keccak() -> str:
    def row(values: dict[str, int]) -> Row:
        result = synth("keccak", values).read()
        name = ", ".join(f"`{name}={value}`" for name, value in values.items()) or "the defaults"
        taken = _means(bench("keccak", "SHA3-256", values).read())["hash"]
        delay = f"{result['logic_delay_ns']:.2f} ns"
        return [name, _whole(result["lut"]), _whole(result["ff"]), delay, _whole(taken)]

    header = ["`keccak` with", "LUT", "FF", "Logic delay", "Cycles, SHA3-256 of 32 bytes"]
    return _table(header, map(row, KECCAK))


def _total(point: Any) -> float:
    return float(sum(point["cycles"][op] for op in point["operations"]))


def _in_cells(point: Any) -> Row:
    energy = sum(point["power"][op]["energy_uj"] for op in point["operations"])
    microseconds = _total(point) / point["mhz"]
    size = f"{point['area']['area_um2'] / 1e6:.3f}"
    return [
        size,
        _whole(point["mhz"]),
        f"{microseconds:.2f}",
        _whole(1000 * energy / microseconds),
        f"{energy:.2f}",
    ]


_CELLS_HEADER = ("mm²", "MHz", "µs", "mW", "µJ")


def lanes() -> str:
    points = [p for p in study("lanes").read()["points"] if p["set"] == "ML-KEM-768"]
    fpga, cells = ([p for p in points if p["target"] == name] for name in ("xc7", "nangate45"))
    rows = [
        [
            *(str(one["parameters"][name]) for name in ("LANES", "KECCAK_ROUNDS")),
            _whole(_total(one)),
            _whole(one["area"]["lut"]),
            *_in_cells(other),
        ]
        for one, other in zip(fpga, cells, strict=True)
    ]
    return _table(["Lanes", "Keccak rounds", "Cycles", "LUT", *_CELLS_HEADER], rows)


def _saber_name(design: str, values: Mapping[str, int]) -> Row:
    kind = "Saber, narrow" if values.get("DATAPATH") == 64 else "Saber, wide"
    return [kind if design.startswith("saber") else f"`{design}`", str(values["KECCAK_ROUNDS"])]


def saber_study() -> str:
    points = sorted(study("saber").read()["points"], key=lambda point: point["target"])
    rows = [
        [p["target"], *_saber_name(p["design"], p["parameters"]), _whole(_total(p)), *_in_cells(p)]
        for p in points
    ]
    return _table(["Process", "Design", "Keccak rounds", "Cycles", *_CELLS_HEADER], rows)


def saber_blocks() -> str:
    rows = []
    for values in SABER_STUDY:
        result = bench("saber-fast", "Saber", values).read()
        means, operations = _means(result), result["operations"]
        engines = list(operations["keygen"]["busy"])
        active = ({op: means[op] * operations[op]["busy"][e] for op in means} for e in engines)
        rows.append(
            [*_saber_name("saber", values), *(_joined("Saber", x) for x in (means, *active))]
        )
    return _table(["Design", "Keccak rounds", "Job", *map(str.capitalize, engines)], rows)


def element_area() -> str:
    bare, wrapped = synth("mlkem-compact").read(), synth("mlkem-compact", axi=True).read()
    added = [_whole(wrapped[name] - bare[name]) for name in ("lut", "ff", "dsp", "bram36")]
    header = ["LUT added", "FF added", "DSP added", "BRAM36 added", "Logic delay with the core"]
    return _table(header, [[*added, f"{wrapped['logic_delay_ns']:.2f} ns"]])


def element_cycles() -> str:
    rows = [
        [
            op,
            *(
                _whole(result[name])
                for name in ("bare_cycles", "element_cycles", "most_added_cycles")
            ),
            *(f"{point['speedup']:.2f}" for point in result["scaling"][1:]),
        ]
        for op, result in offload().read()["operations"].items()
    ]
    header = ["Operation", "Bare core", "Element", "Most added", "Gain of 2 elements", "Of 4"]
    return _table(header, rows)


def offloading() -> str:
    def row(op: str, result: Any, name: str) -> Row:
        link = result["links"][name]
        batches = (_whole(link["break_even_batch"][n]) for n in ("1", "4"))
        best = (
            max(point["jobs_per_s"] for point in link["throughput"]) * result["software_us"] / 1e6
        )
        times = (result["software_us"], link["hardware_us"], link["overhead_us"])
        return [op, f"`{name}`", *(f"{time:.1f}" for time in times), *batches, f"{best:.1f}"]

    operations = offload().read()["operations"]
    header = ["Operation", "Link", "Software, µs", "One job, µs", "Of that, overhead"]
    header += ["Break-even batch, 1 element", "4 elements", "Most throughput, over software's"]
    return _table(header, (row(op, r, name) for op, r in operations.items() for name in r["links"]))


TABLES: dict[str, Callable[[], str]] = {
    "headline": headline,
    "mlkem-area": partial(area, "mlkem", "ML-KEM-768"),
    "mldsa-area": partial(area, "mldsa", "ML-DSA-87"),
    "saber-area": partial(area, "saber", "Saber"),
    **{f"{prefix}-cycles": partial(cycles, prefix) for prefix in ("mlkem", "mldsa", "saber")},
    "mldsa-signing": signing,
    "mldsa-busy": partial(busy, "mldsa", "ML-DSA-87"),
    "keccak": keccak,
    "lanes": lanes,
    "saber-study": saber_study,
    "saber-blocks": saber_blocks,
    "element-area": element_area,
    "element-cycles": element_cycles,
    "offload": offloading,
}
