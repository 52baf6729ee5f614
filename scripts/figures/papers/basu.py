"""The tables of Basu, Soni, Nabeel and Karri, with our compiled designs."""

import itertools
from collections.abc import Iterator
from typing import Any

from pqsilicon.hls import catalogue
from pqsilicon.hls.directives import VARIANTS
from pqsilicon.rounding import figure
from pqsilicon.study.compiled import Compilation

from ..cells import NONE, Row, table, whole
from ..measurements import Profile, study
from .stored import (
    AREA_HEADER,
    CELLS,
    PUBLISHED,
    Points,
    area,
    cycles,
    logic_gates,
    lut,
    rows_of,
)

# Ours for each of the paper's.
SCHEMES = {
    "Kyber": "kyber512-r2",
    "NewHope": "newhope512",
    "FrodoKEM": "frodokem640",
    "NTRU-HRSS": "ntruhrss701",
    "LEDAcrypt": "ledakem",
    "Saber": "saber-r2",
    "Classic McEliece": "mceliece348864",
    "Dilithium": "dilithium2-r2",
    "SPHINCS+": "sphincs-128f",
    "qTESLA": "qtesla-p1",
    "MQDSS": "mqdss48",
}
KEM_LEVELS = {
    "Kyber": ("kyber512-r2", "kyber768-r2", "kyber1024-r2"),
    "NewHope": ("newhope512", "newhope1024"),
    "FrodoKEM": ("frodokem640", "frodokem976"),
    "Saber": ("lightsaber-r2", "saber-r2", "firesaber-r2"),
    "Classic McEliece": ("mceliece348864", "mceliece6960119"),
}
SIGNATURE_LEVELS = {
    "qTESLA": ("qtesla-p1", "qtesla-p3"),
    "Dilithium": ("dilithium2-r2", "dilithium4-r2"),
    "MQDSS": ("mqdss48", "mqdss64"),
}
_PRODUCT = "LUT × cycles, million"  # noqa: RUF001
_OURS = ("Cycles", *AREA_HEADER, _PRODUCT)
_THEIRS = ("Their cycles", "LUT", "FF", _PRODUCT)
_KYBER_FUNCTIONS = 8


def operations(scheme: str) -> tuple[str, ...]:
    """Encapsulation and decapsulation, or signing and verification."""
    return catalogue.find(scheme).operations[-2:]


def _figures(taken: float, counts: Any) -> Row:
    return [whole(taken), *area(counts), whole(taken * counts["lut"] / 1e6)]


def _ours(points: Points, what: Compilation) -> Row:
    point = points.find(what.name, "xc7")
    return _figures(cycles(point), point["area"])


def _theirs(taken: float, luts: float, flip_flops: float) -> Row:
    return [*map(whole, (taken, luts, flip_flops, luts * taken / 1e6))]


def _published(*ops: str, suffix: str = "") -> Iterator[tuple[Compilation, dict[str, str]]]:
    """Their rows that have a figure for one of those operations, each with our design."""
    for (name, scheme), row in itertools.product(SCHEMES.items(), rows_of("basu")):
        for op in ops:
            if row["set"].startswith(f"{name} (") and row[op + suffix]:
                yield Compilation(scheme, op, row["name"].rpartition(" ")[2]), row


def by_variant(*ops: str) -> str:
    def row(what: Compilation, given: dict[str, str]) -> Row:
        theirs = _theirs(*(float(given[name]) for name in (what.op, "lut", "ff")))
        return [f"`{what.scheme}`", what.variant, *_ours(points, what), *theirs]

    points = Points()
    rows = itertools.starmap(row, _published(*ops))
    return table(["Scheme", "Variant", *_OURS, *_THEIRS], rows)


def _levels(points: Points, families: dict[str, Any]) -> Iterator[tuple[str, str, Row]]:
    for schemes in families.values():
        for op, scheme in itertools.product(operations(schemes[0]), schemes):
            names = f"`{scheme}`", str(catalogue.find(scheme).level), op
            yield scheme, op, [*names, *_ours(points, Compilation(scheme, op))]


def kem_levels() -> str:
    points = Points()
    rows = (row for *_, row in _levels(points, KEM_LEVELS))
    return table(["Scheme", "Level", "Operation", *_OURS], rows)


def signature_levels() -> str:
    points, given = Points(), PUBLISHED["signature_levels"]
    rows = ([*row, *_theirs(*given[s][op])] for s, op, row in _levels(points, SIGNATURE_LEVELS))
    return table(["Scheme", "Level", "Operation", *_OURS, *_THEIRS], rows)


def keccak_swaps() -> list[tuple[str, str, str]]:
    schemes = (SCHEMES[name] for name in SIGNATURE_LEVELS)
    return list(itertools.product(schemes, ("sign", "verify"), VARIANTS))


def by_keccak() -> str:
    def row(scheme: str, op: str, variant: str) -> Row:
        both = (_ours(points, Compilation(scheme, op, variant, k)) for k in ("source", "small"))
        pairs = (" → ".join(dict.fromkeys(pair)) for pair in zip(*both, strict=True))
        return [f"`{scheme}`", op, variant, *pairs]

    points = Points()
    rows = itertools.starmap(row, keccak_swaps())
    return table(["Scheme", "Operation", "Variant", *_OURS], rows)


def others() -> str:
    """The points of studies/hls.toml that are not in the paper's tables."""

    def row(point: Any) -> Row:
        taken, counts = point["cycles"].get("encaps") or point["cycles"]["sign"], point["area"]
        delay = f"{counts['logic_delay_ns']:.2f} ns"
        return [f"`{point['design']}`", point["set"], *_figures(taken, counts), delay]

    shown = {what.name for what, _ in _published("encaps", "sign")}
    points = (p for p in study("hls")["points"] if p["target"] == "xc7")
    rows = (row(point) for point in points if point["design"] not in shown)
    return table(["Design", "Set", *_OURS, "Logic delay"], rows)


def pipelined() -> str:
    """The points of studies/compiler.toml, for the compiler's own page."""
    points = Points()
    schemes = ("kyber512-r3", "sntrup761", "frodokem640")
    rows = ([f"`{s}`", *_ours(points, Compilation(s, "encaps", "pipeline"))] for s in schemes)
    return table(["Encapsulation of", *_OURS], rows)


def milliwatts(point: Any) -> float:
    (power,) = point["power"].values()
    return float(power["dynamic_mw"] + power["static_mw"])


def table_x() -> dict[Compilation, dict[str, str]]:
    return dict(_published("decaps", "verify", suffix="_mw"))


def in_cells() -> str:
    def size(point: Any) -> Row:
        counts = logic_gates(point), point["area"]["memory_bits"], point["area"]["fmax_mhz"]
        return [f"{point['area']['area_um2'] / 1e6:.3f}", *map(whole, counts)]

    def ours(point: Any) -> Row:
        return [whole(cycles(point)), *size(point), figure(milliwatts(point))]

    def row(what: Compilation, given: dict[str, str]) -> Row:
        square = f"{float(given['area_um2']) / 1e6:.3f}"
        counts = (whole(float(given[name])) for name in ("gate_equivalents", "mhz"))
        theirs = square, *counts, figure(float(given[f"{what.op}_mw"]))
        return [f"`{what.scheme}`", what.op, *ours(points.find(what.name, CELLS)), *theirs]

    points, sizes = Points(), ["mm²", "Gate equivalents", "RAM bits", "Most MHz"]
    header = ["Scheme", "Operation", "Cycles", *sizes, "mW", "Their mm²", "Gates", "MHz", "mW"]
    return table(header, itertools.starmap(row, table_x().items()))


def profile(scheme: str, variant: str = "baseline") -> Any:
    return Profile(f"hls {scheme} --op {operations(scheme)[0]} --variant {variant}").read()


def critical_functions() -> str:
    def row(name: str, scheme: str) -> Row:
        found = profile(scheme)
        first, *others = list(found["function_cycles"].items())[:3]
        shares = [f"`{f}`, {own / found['cycles']:.0%}" for f, own in (first, *others)]
        theirs = ", ".join(f"`{each}`" for each in PUBLISHED["critical_functions"][name])
        loops = str(found["function_loops"].get(first[0], 0))
        return [f"`{scheme}`", whole(found["cycles"]), shares[0], loops, *shares[1:], theirs]

    header = ["Scheme", "Cycles, modelled", "Costliest function", "Its loops", "Second", "Third"]
    return table([*header, "Theirs"], itertools.starmap(row, SCHEMES.items()))


def kyber_functions() -> str:
    def row(name: str, taken: list[float | None]) -> Row:
        first, *later = taken
        gains = (figure(first / each, 2) if first and each else NONE for each in later)
        return [name, *map(whole, taken), *gains]

    found = [profile(SCHEMES["Kyber"], variant) for variant in VARIANTS]
    names = list(found[0]["function_cycles"])[:_KYBER_FUNCTIONS]
    rows = [row(f"`{n}`", [each["function_cycles"].get(n) for each in found]) for n in names]
    rows.append(row("The whole job", [each["cycles"] for each in found]))
    gains = (f"Gain of {variant}" for variant in VARIANTS[1:])
    return table(["Function", *map(str.capitalize, VARIANTS), *gains], rows)


def product(point: Any) -> float:
    return cycles(point) * lut(point)
