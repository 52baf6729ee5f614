"""The number in a cell, with either decimal mark, thousands separators and a unit beside it.

`1,060` is refused unless another number shows which mark is the decimal one. So is `1.060` in a
file with semicolons, or in a column that also has whole numbers. Elsewhere that is a decimal point,
with a warning unless commas separate the columns.
"""

import re
from collections.abc import Iterable

from .units import parse_unit

TRUTH = {"true": 1.0, "false": 0.0, "high": 1.0, "low": 0.0}


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = r"[1-9]\d?(?:,\d\d)+,\d{3}|" if decimal == "." else ""  # India's groups of two
    whole += rf"[1-9]\d{{0,2}}(?:[{thousands} '\N{{RIGHT SINGLE QUOTATION MARK}}]\d{{3}})+|\d+"
    digits = rf"(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"([-+]?(?:{digits})(?:[eE][-+]?\d+)?) ?([^\W\d_]*(?: DC)?)")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def split(cell: str, decimal: str) -> tuple[float, str] | None:
    """The number, and the letters after it."""
    found = _PATTERNS[decimal].fullmatch(cell)
    if not found:
        return None
    return float(re.sub(rf"[^-+\deE{decimal}]", "", found[1]).replace(",", ".")), found[2]


def is_number(cell: str) -> bool:
    found = split(cell, ".") or split(cell, ",")
    return bool(found and (not found[1] or parse_unit(found[1], True)))


def decimal_mark(
    rows: Iterable[tuple[int, list[str]]], delimiter: str
) -> tuple[str | None, tuple[int, str] | None]:
    """The decimal mark, if it can be told, and a line and a cell that read two ways, if no number
    settles it.

    A number such as 1.060 has a decimal point, unless the file has semicolons, as it does where
    points separate thousands, or its column also has whole numbers, such as 560.
    """
    doubt = pointed = None
    padded, whole = dict[int, tuple[int, str]](), set[int]()
    for line, cells in rows:
        for index, cell in enumerate(cells):
            if "." not in cell and "," not in cell:
                if cell.isdigit() and cell != "0":
                    whole.add(index)
                continue
            point, comma = split(cell, "."), split(cell, ",")
            if bool(point) != bool(comma):
                return "." if point else ",", None
            if point and ("," in cell or delimiter == ";"):
                doubt = doubt or (line, cell)
            elif point:
                pointed = pointed or (line, cell)
                if cell.endswith("0"):
                    padded.setdefault(index, (line, cell))
    if doubt := doubt or next((padded[index] for index in padded if index in whole), None):
        return None, doubt
    return ".", None if delimiter == "," else pointed
