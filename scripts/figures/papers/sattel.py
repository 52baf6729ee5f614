"""The tables and findings of Sattel, Spang, Heinz and Koch."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from pqsilicon.rounding import figure
from pqsilicon.schemes import standard_name
from pqsilicon.study.compiled import Compilation

from ..cells import Row, table, whole
from ..measurements import bench, listed, synth
from .findings import Findings, Verdict, percent, times
from .stored import AREA_HEADER, PUBLISHED, NotRun, Points, area, cycles, lut, rows_of

_KYBER, _DILITHIUM = ("encaps", "decaps"), ("sign", "verify")
_QUICK, _MEASURED = "pcie3-10", "pcie3-52"
_ABOUT_TEN = 8


def twelve() -> dict[Compilation, dict[str, str]]:
    """Our design for each row of their Table 1."""
    rows = sorted(rows_of("sattel"), key=lambda row: not row["set"].startswith("Kyber"))
    return {
        Compilation(f"{row['set'].lower()}-r3", op, "pipeline"): row
        for row in rows
        for op in (*_KYBER, *_DILITHIUM)
        if row[op]
    }


def elements() -> str:
    def ours(point: Any) -> Row:
        return [whole(cycles(point)), *area(point["area"]), whole(point["known_answers"])]

    def row(what: Compilation, given: dict[str, str]) -> Row:
        theirs = whole(float(given[what.op])), *area(given)
        return [given["set"], what.op, *ours(points.find(what.name, "xc7")), *theirs]

    points = Points()
    header = ["Set", "Operation", "Cycles", *AREA_HEADER, "Known answers", "Their cycles"]
    return table([*header, *AREA_HEADER], (row(*each) for each in twelve().items()))


def _jobs(compiled: bool, ops: tuple[str, ...]) -> Iterator[tuple[Any, str, str]]:
    """Each stored offload with each of those operations, and the paper's set of that level."""
    results = [each.read() for each in listed("offload") if each.path.exists()]
    for name in PUBLISHED["offload_us"]:
        for result in results:
            same_set = standard_name(result["set"]) == standard_name(name)
            if same_set and bool(Compilation.of(result["design"])) == compiled:
                yield from ((result, op, name) for op in ops if op in result["operations"])


def offload_times(kind: str) -> str:
    """Of the designs that are "compiled", or of the others beside the paper's best case."""
    compiled = kind == "compiled"

    def row(result: Any, op: str, name: str) -> Row:
        cost = result["operations"][op]
        link = cost["links"][_MEASURED if compiled else _QUICK]
        taken = cost["software_us"], link["hardware_us"], link["overhead_us"]
        last = map(
            whole, PUBLISHED["offload_us"][name][op] if compiled else [link["break_even_mhz"]]
        )
        clock = f"{figure(result['mhz'])}, {result['clock_kind']}"
        names = [*[f"`{result['design']}`"] * (not compiled), result["set"], op]
        return [*names, clock, whole(cost["element_cycles"]), *map(figure, taken), *last]

    header = [*["Design"] * (not compiled), "Set", "Operation", "MHz", "Cycles", "Software, µs"]
    header += ["One job, µs", "Of that, overhead"]
    header += ["Their job, µs", "Of that, overhead"] if compiled else ["Break-even MHz"]
    return table(header, (row(*job) for job in _jobs(compiled, (*_KYBER, *_DILITHIUM))))


def _all(points: Points, *ops: str) -> list[Any]:
    return [points.find(what.name, "xc7") for what in twelve() if what.op in ops]


def _they_work(points: Points) -> Verdict:
    passed = [point["known_answers"] for point in _all(points, *_KYBER, *_DILITHIUM)]
    return f"All {len(passed)} pass in simulation, {sum(passed)} cases in all", map(bool, passed)


def _kyber_is_smaller(points: Points) -> Verdict:
    def total(ops: tuple[str, ...], name: str) -> float:
        return float(sum(point["area"][name] for point in _all(points, *ops)))

    names = ("lut", "ff", "dsp", "bram36")
    shares = {name: total(_KYBER, name) / total(_DILITHIUM, name) for name in names}
    texts = (
        f"{percent(shares[n])} in {title}" for n, title in zip(names, AREA_HEADER, strict=True)
    )
    here = f"Kyber's six against Dilithium's six: {', '.join(texts)}"
    return here, ((share > 1) == (name == "dsp") for name, share in shares.items())


def _the_second_operation_is_smaller(points: Points) -> Verdict:
    def shares(first: str, second: str) -> list[float]:
        pairs = zip(_all(points, first), _all(points, second), strict=True)
        return [lut(b) / lut(a) for a, b in pairs]

    kem, signature = shares(*_KYBER), shares(*_DILITHIUM)
    here = f"Decapsulation takes {percent(*kem)} of the LUTs, verification {percent(*signature)}"
    return here, (share < 1 for share in (*kem, *signature))


def _hand_written_is_better(points: Points) -> Verdict:
    def ratios(element: tuple[Compilation, dict[str, str]]) -> tuple[float, float]:
        what, given = element
        point, core = points.find(what.name, "xc7"), "mlkem" if what.op in _KYBER else "mldsa"
        timed = bench(f"{core}-compact", standard_name(given["set"]))["operations"][what.op]
        return lut(point) / synth(f"{core}-compact")["lut"], cycles(point) / timed["cycles"]["mean"]

    sizes, taken = zip(*map(ratios, twelve().items()), strict=True)
    here = f"They take {times(*sizes)} the compact cores' LUTs, and {times(*taken)} their cycles"
    return here, (min(each) > least for each in (sizes, taken) for least in (1, _ABOUT_TEN))


def _software_wins(compiled: bool, ops: tuple[str, ...], _: Points) -> Verdict:
    found = [(result["mhz"], result["operations"][op]) for result, op, _ in _jobs(compiled, ops)]
    if not found:
        raise NotRun(f"offloading {ops[0]}")
    links = [cost["links"][_QUICK] | {"software_us": cost["software_us"]} for _, cost in found]
    ratios = [link["hardware_us"] / link["software_us"] for link in links]
    here = f"At {figure(max(mhz for mhz, _ in found))} MHz a job takes {times(*ratios)} as long"
    if clocks := [link["break_even_mhz"] for link in links if link["break_even_mhz"]]:
        here += f". The closest would match software at {whole(min(clocks))} MHz"
    return here, (ratio > 1 for ratio in ratios)


def _the_overhead(_: Points) -> Verdict:
    for result, op, name in _jobs(False, ("decaps",)):
        if name == "Kyber512":
            cost = result["operations"][op]
            overhead = cost["links"][_QUICK]["overhead_us"]
            link = overhead - cost["release_cycles"] / result["mhz"]
            shares = [each / cost["software_us"] for each in (link, overhead)]
            here = f"The link takes {percent(shares[0])} of software's time, "
            return here + f"and with our wipe {percent(shares[1])}", (each > 1 for each in shares)
    raise NotRun("offloading ML-KEM-512")


def _batches_pay(_: Points) -> Verdict:
    found = [
        (op, max(run["jobs_per_s"] for run in cost["links"][_MEASURED]["throughput"]), cost)
        for result, op, _ in _jobs(False, _KYBER)
        for cost in [result["operations"][op]]
        if len(cost["scaling"]) > 1
    ]
    gains = [rate * cost["software_us"] / 1e6 for _, rate, cost in found]
    most = found[0][2]["scaling"][-1]
    here = f"{most['elements']} elements on batches of {most['batch']} reach {times(*gains)} "
    return here + "one processor core's throughput", (gain > 1 for gain in gains)


FINDINGS: Findings = {
    "Twelve elements compiled from the reference C give their known answers": _they_work,
    "Kyber needs fewer LUTs, flip-flops and RAM than Dilithium, and more DSPs": _kyber_is_smaller,
    "Decapsulation is smaller than encapsulation, and verification than signing": (
        _the_second_operation_is_smaller
    ),
    "Compiled elements are about ten times as large and as slow as hand-written cores": (
        _hand_written_is_better
    ),
    "AVX2 software is faster than each compiled element": partial(
        _software_wins, True, (*_KYBER, *_DILITHIUM)
    ),
    "At level 1 the overhead alone exceeds decapsulation in software": _the_overhead,
    "Even a hand-written Kyber core loses to software on a single job": partial(
        _software_wins, False, _KYBER
    ),
    "So does a hand-written Dilithium core": partial(_software_wins, False, _DILITHIUM),
    "Batches on a cluster might pay, which it leaves open": _batches_pay,
}
