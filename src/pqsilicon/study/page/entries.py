"""Our points, the peers and the papers' tables in one shape, each marked for what it is."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...model import match_name
from ...model.area import equivalent_slices, uncounted
from ...model.levels import level_of
from ...model.peers import OUR_FLOW
from ...schemes import files, known_sets
from ...schemes.peers import PEERS
from ..sweep import Point

HERE, PEER, PUBLISHED = "simulated and estimated", "peer, our flow", "published"
AT_LEAST = "\N{GREATER-THAN OR EQUAL TO}\N{NO-BREAK SPACE}"
KEM, SIGNATURE = "KEM", "Signature"
LEVELS = {name: level_of(chosen) for name, chosen in known_sets().items()}

_GROUP_OF = {"encaps": KEM, "decaps": KEM, "sign": SIGNATURE, "verify": SIGNATURE}
_OPERATIONS = {KEM: ("keygen", "encaps", "decaps"), SIGNATURE: ("keygen", "sign", "verify")}
_AREAS = ("lut", "ff", "dsp", "bram36", "logic_delay_ns")
_SOURCES = {
    "basu": "Basu, Soni, Nabeel and Karri, by high-level synthesis",
    "beckwith": "Beckwith, Kaps and Gaj, FPGA Energy Consumption of Post-Quantum Cryptography",
    "imran": "Imran et al., a Saber ASIC",
    "sattel": "Sattel, Spang, Heinz and Koch, by high-level synthesis",
}


@dataclass(frozen=True, kw_only=True, eq=False)
class Entry:
    """One core on one set and one platform. `operations` are the main ones of its scheme."""

    name: str
    design: str
    origin: str
    set: str
    group: str
    level: int | None
    operations: Sequence[str]
    platform: str
    area: Mapping[str, float]
    cycles: Mapping[str, float]
    mhz: float | None = None
    energy_uj: Mapping[str, float] = field(default_factory=dict)
    bytes_sent: float | None = None
    adapter: Mapping[str, float] | None = None
    note: str = ""

    @property
    def size(self) -> float | None:
        """LUTs, or square micrometres."""
        return self.area.get("lut") or self.area.get("area_um2")

    @property
    def slices(self) -> float | None:
        """Of a count for Xilinx's FPGAs. A stored point may hold only the counts."""
        return equivalent_slices(self.area) if "lut" in self.area and self.beside("xc7") else None

    @property
    def bound(self) -> str:
        """What stands before its slices: a sign, if they are only a lower bound."""
        return AT_LEAST if self.slices and uncounted(self.area) else ""

    @property
    def lead(self) -> str:
        """The operation that the papers rank by."""
        return next((op for op in ("encaps", "sign") if op in self.operations), self.operations[0])

    def total(self, figures: Mapping[str, float], op: str | None) -> float | None:
        """That of `op`, or with None of all the main operations added up."""
        ops = [op] if op else self.operations
        return sum(figures[op] for op in ops) if all(op in figures for op in ops) else None

    def latency_us(self, op: str | None = None) -> float | None:
        cycles = self.total(self.cycles, op)
        return cycles / self.mhz if cycles and self.mhz else None

    def area_time(self, op: str | None = None) -> float | None:
        cycles = self.total(self.cycles, op)
        return cycles * self.size if cycles and self.size else None

    def slice_time(self, op: str | None = None) -> float | None:
        cycles = self.total(self.cycles, op)
        return cycles * self.slices if cycles and self.slices else None

    def beside(self, target: str) -> bool:
        """Whether its area can stand on that target's axis: vendors' LUT6 counts go with xc7's."""
        return self.platform == target or (
            target == "xc7" and self.origin == PUBLISHED and "lut" in self.area
        )


def _group(operations: Iterable[str], otherwise: str) -> str:
    return next((_GROUP_OF[op] for op in operations if op in _GROUP_OF), otherwise)


def names(points: Sequence[Point]) -> list[str]:
    """Each point's design, with the parameters that differ among that design's points."""
    values = defaultdict(set)
    for point in points:
        for name, value in point.parameters.items():
            values[point.design, name].add(value)
    varied = {key for key, seen in values.items() if len(seen) > 1}
    return [
        p.design + "".join(f" {k}={v}" for k, v in p.parameters.items() if (p.design, k) in varied)
        for p in points
    ]


def ours(points: Sequence[Point]) -> list[Entry]:
    return [
        Entry(
            name=name,
            design=point.design,
            origin=HERE,
            set=match_name(point.set, known_sets()) or point.set,  # as `bike-l3` is BIKE-L3
            group=_group(point.operations, point.scheme) if point.level else point.scheme,
            level=point.level,
            operations=point.operations,
            platform=point.target,
            area=point.area,
            cycles=point.cycles,
            mhz=point.mhz,
            energy_uj={op: p["energy_uj"] for op, p in point.power.items() if "energy_uj" in p},
            bytes_sent=point.bytes_sent,
            adapter=point.adapter,
            note="; ".join(_remarks(point)),
        )
        for name, point in zip(names(points), points, strict=True)
        if point.status == "ok" and point.operations
    ]


def _remarks(point: Point) -> Iterator[str]:
    if point.target == "ecp5" and point.area_kind:
        yield point.area_kind
    if point.departures:
        yield f"departs from the contract: {'; '.join(point.departures)}"


def others() -> list[Entry]:
    return [*peers(), *_published()]


def peers() -> Iterator[Entry]:
    for peer in PEERS:
        group, in_our_flow = _group(peer.cycles, peer.set), peer.area_kind == OUR_FLOW
        yield Entry(
            name=peer.name,
            design=peer.name,
            origin=PEER if in_our_flow else PUBLISHED,
            set=peer.set,
            group=group,
            level=LEVELS.get(peer.set),
            operations=_OPERATIONS.get(group, tuple(peer.cycles)),
            platform="xc7" if in_our_flow else "vendor tools" if peer.lut else "",
            area={key: value for key in _AREAS if (value := getattr(peer, key)) is not None},
            cycles=peer.cycles,
            mhz=peer.mhz,
            note=peer.source,
        )


def published_rows() -> list[dict[str, str]]:
    """The papers' tables: the rows of each built-in scheme, and those of schemes that are only
    compiled from C. A figure that a paper does not give is empty."""
    tables = (Path(__file__).with_name("published.csv"), *files("published.csv"))
    return [row for table in tables for row in csv.DictReader(table.read_text().splitlines())]


def _published() -> Iterator[Entry]:
    for row in published_rows():
        cycles = _figures(row, ["keygen", *_GROUP_OF])
        other = _figures(row, ["mhz", "bytes_sent"])
        group = _group(cycles, row["group"])
        yield Entry(
            name=row["name"],
            design=row["name"],
            origin=PUBLISHED,
            set=row["set"],
            group=group,
            level=int(row["level"]),
            operations=_OPERATIONS[group],
            platform=row["platform"],
            area=_figures(row, [*_AREAS, "area_um2", "gate_equivalents"]),
            cycles=cycles,
            mhz=other.get("mhz"),
            energy_uj=_figures(row, _GROUP_OF, "_uj"),
            bytes_sent=other.get("bytes_sent"),
            note=f"{_SOURCES[row['source']]}: {row['place']}.",
        )


def _figures(row: Mapping[str, str], keys: Iterable[str], suffix: str = "") -> dict[str, float]:
    return {key: float(row[key + suffix]) for key in keys if row[key + suffix]}


def pareto_front(pairs: Sequence[tuple[float, float]]) -> list[int]:
    """The indices of the pairs that no other matches or beats in both, by their first figure."""
    front: list[int] = []
    for index in sorted(range(len(pairs)), key=pairs.__getitem__):
        if not front or pairs[index][1] < pairs[front[-1]][1]:
            front.append(index)
    return front
