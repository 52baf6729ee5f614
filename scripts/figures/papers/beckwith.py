"""The tables and findings of Beckwith, Kaps and Gaj."""

import itertools
from collections.abc import Iterator
from functools import partial
from typing import Any

from pqsilicon.rounding import figure
from pqsilicon.schemes import standard_name
from pqsilicon.study.compiled import Compilation

from ..cells import NONE, Row, table, whole
from .findings import Findings, Verdict, order, percent, times
from .imran import NARROW, WIDE
from .stored import (
    CELLS,
    PUBLISHED,
    Points,
    all_cycles,
    all_energy,
    energy,
    logic_gates,
    rows_of,
)

_KEM = ("encaps", "decaps")
_THEIR_KEMS = {"Saber": "saber-fast", "sntrup761": "sntrup761", "BIKE-L3": "bike"}
_KEMS = _THEIR_KEMS | {"ML-KEM-768": "mlkem-fast", "HQC-3": "hqc"}
# Each of ours, with the paper's design that it is most like.
_SABERS: dict[str, tuple[str, dict[str, int], str]] = {
    "light": ("saber-compact", {}, "Abdulgadir et al."),
    "narrow": ("saber-fast", NARROW | {"KECCAK_ROUNDS": 1}, "Dang et al., x1"),
    "wide": ("saber-fast", WIDE | {"KECCAK_ROUNDS": 2}, "Dang et al., x4"),
}
_VERIFIERS = PUBLISHED["verifiers"]["ours"]
_THEIRS = ("Their cycles", "Their µJ")


def _measured(set_name: str, op: str, name: str = "") -> dict[str, str] | None:
    """Their design of that name on the board, or else their most frugal."""
    rows = (row for row in rows_of("beckwith") if row[f"{op}_uj"] and name in ("", row["name"]))
    same = (row for row in rows if standard_name(row["set"]) == standard_name(set_name))
    return min(same, key=lambda row: float(row[f"{op}_uj"]), default=None)


def _theirs(set_name: str, op: str, name: str = "") -> Row:
    row = _measured(set_name, op, name)
    return [whole(float(row[op])), figure(float(row[f"{op}_uj"]))] if row else [NONE, NONE]


def _uj(point: Any, op: str) -> float:
    return float(point["power"][op]["energy_uj"])


def _saber(points: Points, kind: str, set_name: str = "Saber") -> Any:
    design, values, _ = _SABERS[kind]
    return points.find(design, CELLS, set_name, **values)


def _kem(points: Points, set_name: str) -> Any:
    if set_name == "Saber":
        return _saber(points, "wide")
    return points.find(_KEMS[set_name], CELLS, set_name)


def kems() -> str:
    def row(op: str, name: str) -> Row:
        point = _kem(points, name)
        sizes = logic_gates(point), point["area"]["memory_bits"], point["bytes_sent"]
        ours = *map(whole, (*sizes, point["cycles"][op])), energy(point, op)
        return [f"`{point['design']}`", name, op, *ours, *_theirs(name, op)]

    points, rows = Points(), itertools.starmap(row, itertools.product(_KEM, _KEMS))
    header = ["Design", "Set", "Operation", "Gate equivalents", "RAM bits", "Bytes sent"]
    return table([*header, "Cycles", "µJ", *_THEIRS], rows)


def saber() -> str:
    def rows(kind: str, set_name: str) -> Iterator[Row]:
        point, theirs = _saber(points, kind, set_name), _SABERS[kind][2]
        sizes = whole(logic_gates(point)), whole(point["area"]["memory_bits"])
        for op in _KEM:
            ours = whole(point["cycles"][op]), energy(point, op)
            yield [kind, set_name, op, *sizes, *ours, *_theirs(set_name, op, theirs)]

    points, keys = Points(), itertools.product(_SABERS, ("LightSaber", "Saber", "FireSaber"))
    header = ["Design", "Set", "Operation", "Gate equivalents", "RAM bits", "Cycles", "µJ"]
    return table([*header, *_THEIRS], itertools.chain(*itertools.starmap(rows, keys)))


def signatures() -> str:
    def row(point: Any, op: str) -> Row:
        sizes = logic_gates(point), point["area"]["memory_bits"], point["bytes_sent"]
        cycles = point["cycles"][op]
        speed = whole(cycles), figure(cycles / point["mhz"]), energy(point, op)
        names = f"`{point['design']}`", point["set"], op
        return [*names, *map(whole, sizes), *speed, *_theirs(point["set"], op)]

    found = (p for p in Points().all if "verify" in p["power"] and not Compilation.of(p["design"]))
    points = sorted(found, key=lambda p: ("sign" in p["power"], p["design"], p["level"], p["set"]))
    header = ["Design", "Set", "Operation", "Gate equivalents", "RAM bits", "Bytes sent"]
    rows = (row(p, "sign" if "sign" in p["power"] else "verify") for p in points)
    return table([*header, "Cycles", "µs", "µJ", *_THEIRS], rows)


def _software(points: Points) -> Iterator[tuple[Any, str, float, float]]:
    """Our point, its operation, their FPGA's µJ, and their processor's over that."""

    def ours(name: str, op: str) -> Any:
        if op in _KEM:
            return _saber(points, "wide")
        design, set_name = _VERIFIERS[name]
        return points.find("mldsa-fast" if op == "sign" else design, CELLS, set_name)

    for name, ratios in PUBLISHED["software_over_fpga"].items():
        for op, ratio in ratios.items():
            board = _measured(name, op)
            assert board
            yield ours(name, op), op, float(board[f"{op}_uj"]), ratio


def against_software() -> str:
    def row(point: Any, op: str, board: float, ratio: float) -> Row:
        software = float(f"{board * ratio:.2g}")
        gain = whole(float(f"{board * ratio / _uj(point, op):.2g}"))
        theirs = figure(board), whole(ratio), whole(software)
        return [point["set"], op, *theirs, f"`{point['design']}`", energy(point, op), gain]

    header = ["Set", "Operation", "Their FPGA, µJ", "Software over that", "Software, µJ, derived"]
    rows = itertools.starmap(row, _software(Points()))
    return table([*header, "Our design", "Its µJ", "Software over that"], rows)


def _light_against_fast(light: Any, fast: Any) -> Verdict:
    """The paper has one clock for all, so its power is energy in a cycle."""
    spent = all_energy(light) / all_energy(fast)
    power = spent * all_cycles(fast) / all_cycles(light)
    here = f"At one clock, `{light['design']}` draws {percent(power)} of `{fast['design']}`'s power"
    return f"{here}, and takes {times(spent)} its energy", (power < 1, spent > 1)


def _kems(op: str, points: Points) -> Verdict:
    found = {name: _uj(_kem(points, name), op) for name in _KEMS}
    here = ", ".join(f"{name} {figure(found[name])} µJ" for name in order(found))
    return here, (found[a] < found[b] for a, b in itertools.pairwise(_THEIR_KEMS))


def _verifiers(points: Points) -> Verdict:
    found = [points.find(design, CELLS, name) for design, name in _VERIFIERS.values()]
    measures = {
        "energy": [_uj(point, "verify") for point in found],
        "cycles": [point["cycles"]["verify"] for point in found],
        "bytes": [point["bytes_sent"] for point in found],
    }
    steps = {n: [b / a for a, b in itertools.pairwise(each)] for n, each in measures.items()}
    here = ", ".join(f"{times(*each)} the {name}" for name, each in steps.items())
    return f"Each step costs {here}", (min(each) > 1 for each in steps.values())


def _signers(points: Points) -> Verdict:
    lattice = _uj(points.find("mldsa-fast", CELLS, "ML-DSA-87"), "sign")
    ratio = _uj(points.find("slhdsa", CELLS, "SLH-DSA-SHAKE-256f"), "sign") / lattice
    return f"SLH-DSA-SHAKE-256f takes {times(ratio)} ML-DSA-87's", [ratio > 2]


def _hardware_saves(points: Points) -> Verdict:
    gains = [board * ratio / _uj(point, op) for point, op, board, ratio in _software(points)]
    rounded = [float(f"{gain:.2g}") for gain in gains]
    here = f"Their software takes {times(*rounded)} our estimate for an ASIC"
    return here, (gain > 10 for gain in gains)


FINDINGS: Findings = {
    "A light design draws less power than a fast one, and takes more energy": lambda points: (
        _light_against_fast(*(points.find(f"mlkem-{n}", CELLS) for n in ("tiny", "fast")))
    ),
    "That is so for Saber": lambda points: _light_against_fast(
        _saber(points, "light"), _saber(points, "wide")
    ),
    "Saber encapsulates with less energy than sntrup761, and that with less than BIKE": partial(
        _kems, "encaps"
    ),
    "Decapsulation has the same order": partial(_kems, "decaps"),
    PUBLISHED["verifiers"]["finding"]: _verifiers,
    "Dilithium signs with far less energy than SPHINCS+": _signers,
    "Hardware takes far less energy than software: 38 to 167 times, on an FPGA": _hardware_saves,
}
