"""The report's tables, and the same tables in LaTeX."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...io.plots import printable
from ...rounding import figure
from .entries import AT_LEAST, HERE, Entry

Column = tuple[str, Callable[[Entry], float | None]]

_SLICE_TIME, _SLICES = "slice-time, M", "slices"
_AREAS = {
    "lut": "LUT",
    "ff": "FF",
    "dsp": "DSP",
    "bram36": "BRAM36",
    "bram18": "BRAM18",
    "logic_delay_ns": "logic delay, ns",
    "area_um2": "area, µm²",
    "memory_area_um2": "of it RAM, µm²",
    "gate_equivalents": "gate equivalents",
    "memory_bits": "RAM bits",
}
_ESCAPES: dict[str, str | int | None] = {
    **{c: f"\\{c}" for c in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "µ": r"$\mu$",
    "²": "$^2$",
    AT_LEAST[0]: r"$\geq$",
}
_LATEX = str.maketrans(_ESCAPES)
_ROWS_ON_A_PAGE = 45


@dataclass(frozen=True)
class Table:
    """`figures` has a row for each entry, and a column for each of `headings`."""

    name: str
    title: str
    headings: Sequence[str]
    entries: Sequence[Entry]
    figures: Sequence[Sequence[float | None]]

    @cached_property
    def cells(self) -> list[list[str]]:
        def cell(entry: Entry, heading: str, value: float | None) -> str:
            is_bound = value and heading in (_SLICE_TIME, _SLICES)
            return (entry.bound if is_bound else "") + figure(value, 4)

        return [
            [cell(entry, *each) for each in zip(self.headings, row, strict=True)]
            for entry, row in zip(self.entries, self.figures, strict=True)
        ]

    @cached_property
    def latex(self) -> str:
        """It needs the packages booktabs, and graphicx or for a long table longtable."""

        def row(*cells: str) -> str:
            escaped = (printable(cell).translate(_LATEX) for cell in cells)
            return " & ".join(escaped) + r" \\"

        head = row("core", "set", "platform", "figures are", *self.headings)
        body = [
            row(_marked(e), e.set, e.platform, e.origin, *cells)
            for e, cells in zip(self.entries, self.cells, strict=True)
        ]
        shape = f"{{llll{'r' * len(self.headings)}}}"
        departs = " (*) Departs from the contract." if any(map(_departs, self.entries)) else ""
        caption = rf"\caption{{{row(self.title + '.' + departs)[:-3]}}}"
        caption += rf"\label{{tab:{self.name.removeprefix('table-')}}}"
        lines = [r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
        if len(body) > _ROWS_ON_A_PAGE:
            lines.insert(3, r"\endhead")
            start = [r"% \usepackage{booktabs,longtable}", r"{\tiny\setlength{\tabcolsep}{2pt}"]
            start += [rf"\begin{{longtable}}{shape}", rf"{caption} \\"]
            end = [r"\end{longtable}}"]
        else:
            start = [r"% \usepackage{booktabs,graphicx}", r"\begin{table*}", caption]
            start.append(rf"\resizebox{{\textwidth}}{{!}}{{\begin{{tabular}}{shape}")
            end = [r"\end{tabular}}", r"\end{table*}"]
        return "\n".join([*start, *lines, *end, ""])


def _departs(entry: Entry) -> bool:
    return entry.origin == HERE and "departs from" in entry.note


def _marked(entry: Entry) -> str:
    return f"{entry.name} (*)" if _departs(entry) else entry.name


def make_tables(ours: Sequence[Entry], others: Sequence[Entry]) -> Iterator[Table]:
    """For each kind of scheme that we measured: FPGAs, standard cells, and the rest."""
    groups, parts = {entry.group for entry in ours}, defaultdict(list)
    for entry in [*ours, *others]:
        if entry.group in groups:
            parts[entry.group, _kind(entry)].append(entry)
    for (group, kind), entries in parts.items():
        every = ((heading, list(map(value, entries))) for heading, value in _columns(entries))
        columns = [(heading, values) for heading, values in every if set(values) != {None}]
        yield Table(
            re.sub(r"[^a-z0-9]+", "-", f"table {group} {kind}".lower()).strip("-"),
            f"{group}: {kind}",
            [heading for heading, _ in columns],
            entries,
            list(zip(*(values for _, values in columns), strict=True)) or [()] * len(entries),
        )


def _kind(entry: Entry) -> str:
    if "lut" in entry.area:
        return "FPGA"
    return "standard cells" if "area_um2" in entry.area else "cycles and measured energy"


def _columns(entries: Sequence[Entry]) -> Iterator[Column]:
    def area(key: str) -> Callable[[Entry], float | None]:
        return lambda entry: entry.area.get(key)

    def adapter(entry: Entry) -> float | None:
        return entry.adapter.get("lut", entry.adapter.get("area_um2")) if entry.adapter else None

    def of(op: str, figures: str) -> Callable[[Entry], float | None]:
        return lambda entry: getattr(entry, figures).get(op)

    operations = dict.fromkeys(op for entry in entries for op in entry.operations)
    yield "level", lambda entry: entry.level
    yield _SLICE_TIME, lambda entry: (product := entry.slice_time()) and product / 1e6
    yield _SLICES, lambda entry: entry.slices
    yield from ((heading, area(key)) for key, heading in _AREAS.items())
    yield "of the area, adapter", adapter
    yield "MHz", lambda entry: entry.mhz
    yield from ((f"{op}, cycles", of(op, "cycles")) for op in operations)
    yield "area x all cycles, M", lambda entry: (product := entry.area_time()) and product / 1e6
    yield from ((f"{op}, µJ", of(op, "energy_uj")) for op in operations)
    yield "bytes sent", lambda entry: entry.bytes_sent
