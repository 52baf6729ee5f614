"""The studies' stored points and the papers' own figures, as the papers' pages look them up."""

import math
import tomllib
from typing import Any

from evidence.sources import ROOT
from pqsilicon.errors import InputError
from pqsilicon.rounding import figure
from pqsilicon.study.compiled import Compilation
from pqsilicon.study.page.entries import published_rows

from ..cells import Row, whole
from ..measurements import listed

PUBLISHED = tomllib.loads((ROOT / "docs" / "papers" / "published.toml").read_text())
AREA_HEADER = ("LUT", "FF", "DSP", "BRAM36")
CELLS = "nangate45"


class NotRun(InputError):
    def __init__(self, what: str) -> None:
        super().__init__(f"no result is stored for {what}; list it in evidence/ and `make release`")


class Points:
    """Of all the studies, so that a table does not care which of them holds a point."""

    def __init__(self) -> None:
        self.all = [
            p for each in listed("study") if each.path.exists() for p in each.read()["points"]
        ]

    def find(self, design: str, target: str, set_name: str = "", **values: int) -> Any:
        for point in self.all:
            same = (point["design"], point["target"]) == (design, target)
            if (
                same
                and set_name in ("", point["set"])
                and point["parameters"].items() >= values.items()
            ):
                return point
        raise NotRun(f"{design} on {target}")

    def compiled(self, *what: str) -> Any:
        """By the fields of a Compilation."""
        return self.find(Compilation(*what).name, "xc7")


def rows_of(source: str) -> list[dict[str, str]]:
    return [row for row in published_rows() if row["source"] == source]


def cycles(point: Any) -> float:
    """Of a compiled design, whose name says which operation it has."""
    what = Compilation.of(point["design"])
    assert what
    return float(point["cycles"][what.op])


def lut(point: Any) -> float:
    return float(point["area"]["lut"])


def all_cycles(point: Any) -> float:
    return float(sum(point["cycles"][op] for op in point["operations"]))


def all_energy(point: Any) -> float:
    return float(sum(point["power"][op]["energy_uj"] for op in point["operations"]))


def area(counts: Any) -> Row:
    return [
        *(whole(float(counts[n])) for n in ("lut", "ff", "dsp")),
        f"{float(counts['bram36']):g}",
    ]


def energy(point: Any, op: str) -> str:
    power = point["power"][op]
    error = math.ceil(1000 * power.get("sampling_error", 0)) / 10
    return figure(power["energy_uj"]) + f" ± {error}%" * bool(error)


def logic_gates(point: Any) -> float:
    size = point["area"]
    return float(size["gate_equivalents"] * (1 - size["memory_area_um2"] / size["area_um2"]))


CELLS_HEADER = ("mm²", "MHz", "µs", "mW", "µJ")


def in_cells(point: Any) -> Row:
    """Under CELLS_HEADER, for the main operations added up."""
    spent, microseconds = all_energy(point), all_cycles(point) / point["mhz"]
    size = f"{point['area']['area_um2'] / 1e6:.3f}"
    milliwatts = whole(1000 * spent / microseconds)
    return [size, whole(point["mhz"]), f"{microseconds:.2f}", milliwatts, f"{spent:.2f}"]
