"""The tables and findings of Imran et al."""

from collections.abc import Callable, Mapping
from typing import Any

from ..cells import Row, joined, means, table, whole
from ..measurements import listed, study
from .findings import Findings, Verdict, percent, times
from .stored import CELLS, CELLS_HEADER, Points, all_cycles, all_energy, in_cells

NARROW, WIDE = {"MULTIPLIERS": 1, "DATAPATH": 64}, {"MULTIPLIERS": 3}
_PROCESSES = (CELLS, "sky130hd")
_NOISE = 0.05  # of the clock, between two mappings of nearly the same RTL
_WORTH_IT = 0.03  # of the cycles


def _name(design: str, values: Mapping[str, int]) -> Row:
    kind = "Saber, narrow" if values.get("DATAPATH") == 64 else "Saber, wide"
    return [kind if design.startswith("saber") else f"`{design}`", str(values["KECCAK_ROUNDS"])]


def designs() -> str:
    points = sorted(study("saber")["points"], key=lambda point: point["target"])
    rows = [
        [p["target"], *_name(p["design"], p["parameters"]), whole(all_cycles(p)), *in_cells(p)]
        for p in points
    ]
    return table(["Process", "Design", "Keccak rounds", "Cycles", *CELLS_HEADER], rows)


def blocks() -> str:
    rows = []
    for result in (each.read() for each in listed("bench", "saber-fast") if each.asked.param):
        taken, operations = means(result), result["operations"]
        engines = list(operations["keygen"]["busy"])
        active = ({op: taken[op] * operations[op]["busy"][e] for op in taken} for e in engines)
        names = _name("saber", result["parameters"])
        rows.append([*names, *(joined("Saber", x) for x in (taken, *active))])
    return table(["Design", "Keccak rounds", "Job", *map(str.capitalize, engines)], rows)


def _area(point: Any) -> float:
    return float(point["area"]["area_um2"])


def _changes(
    design: str, before: dict[str, int], after: dict[str, int], of: Callable[[Any], float]
) -> list[float]:
    """On each process, as a share of the figure before."""
    points = [p for p in study("saber")["points"] if p["design"] == design]

    def figure(process: str, values: dict[str, int]) -> float:
        found = (p for p in points if p["parameters"].items() >= values.items())
        return next(of(point) for point in found if point["target"] == process)

    return [figure(process, after) / figure(process, before) - 1 for process in _PROCESSES]


def _second_round(design: str, values: dict[str, int], of: Callable[[Any], float]) -> list[float]:
    return _changes(design, values | {"KECCAK_ROUNDS": 1}, values | {"KECCAK_ROUNDS": 2}, of)


def _signed(changes: list[float]) -> str:
    return percent(*changes, signed=True)


def _wide_is_faster(_: Points) -> Verdict:
    narrow, wide = (values | {"KECCAK_ROUNDS": 1} for values in (NARROW, WIDE))
    taken, size, clock, spent = (
        _changes("saber-fast", narrow, wide, of)
        for of in (all_cycles, _area, lambda point: point["mhz"], all_energy)
    )
    gain = 1 / (1 + taken[0])
    here = f"{times(gain)} fewer. Area {_signed(size)}, clock {_signed(clock)}"
    return f"{here}, energy {_signed(spent)}", [gain > 1.5]


def _a_second_round_pays(design: str, values: dict[str, int]) -> Verdict:
    taken, size = (_second_round(design, values, of) for of in (all_cycles, _area))
    return f"`{design}`: cycles {_signed(taken)}, area {_signed(size)}", [taken[0] < -_WORTH_IT]


def _the_second_round_limits_the_clock(_: Points) -> Verdict:
    clocks = [
        change
        for design, values in (("saber-fast", NARROW), ("saber-fast", WIDE), ("mlkem-fast", {}))
        for change in _second_round(design, values, lambda point: point["mhz"])
    ]
    return f"The clock moves by {_signed(clocks)}", [min(clocks) < -_NOISE]


FINDINGS: Findings = {
    "The wide design takes 1.65 times fewer cycles than the narrow one": _wide_is_faster,
    "A second Keccak round a cycle saves it 7% more, for 2% of the area at 28 nm": lambda _: (
        _a_second_round_pays("saber-fast", WIDE)
    ),
    "The second round becomes the critical path on some processes": (
        _the_second_round_limits_the_clock
    ),
    "The technique carries over to other schemes": lambda _: _a_second_round_pays("mlkem-fast", {}),
}
