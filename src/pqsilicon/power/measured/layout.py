"""Finding the table in a file: its delimiter, its header and its row of units.

The tests have made-up files in the layouts of PicoScope, Tektronix, Rigol, Keysight, Siglent,
LeCroy, Saleae, Rohde & Schwarz, WaveForms, Nordic PPK2 and Joulescope.
"""

import csv
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import InputError
from .cells import TRUTH, is_number, split
from .columns import KNOWN_WORDS, Column, read_column
from .units import Unit, parse_unit

Row = tuple[int, list[str]]  # a line's number, and its cells

ROW_NUMBER = -1  # the index of a column that counts the rows
_HEADER_LINES = 200  # the table starts within these
_SECOND = Unit("s", 1, "s")


@dataclass(frozen=True)
class Layout:
    """The numbers follow line `after`. `stray` holds the rows of numbers above the header."""

    delimiter: str
    after: int
    columns: list[Column]
    stray: list[Row]


def rows(path: Path, lines: list[str], delimiter: str, start: int = 0) -> Iterator[Row]:
    """Each row that holds anything."""
    rest = (line.strip() if delimiter == " " else line for line in lines[start:])
    reader, last = csv.reader(rest, delimiter=delimiter, skipinitialspace=True), start
    try:
        for row in reader:
            line, last = last + 1, start + reader.line_num
            if last > line and any(
                sum(map(is_number, each.split(delimiter))) > 1 for each in lines[line:last]
            ):
                raise InputError(f"{path}: line {line}: a quotation mark is not closed")
            if any(cells := [cell.strip() for cell in row]):
                yield last, cells
    except csv.Error as error:
        raise InputError(f"{path}: line {last + 1}: {error}") from None


def find_layout(path: Path, lines: list[str], named: Collection[str]) -> Layout:
    """Of the rows of text that have numbers below them, the header is the one that names the most
    roles and units. `named` holds the headings that the user gave, in lower case."""
    found, failure = [], InputError(f"{path}: it has no header with rows of numbers below it")
    for delimiter in ";\t|, ":
        try:
            head = list(rows(path, lines[:_HEADER_LINES], delimiter))
        except InputError as error:
            failure = error
            continue
        numeric = [_is_data(row, delimiter) for _, row in head]
        for at in range(len(head)):
            first = next((n for n in range(at + 1, min(at + 6, len(head))) if numeric[n]), None)
            if first and (layout := _layout(head, at, head[first][1], delimiter)):
                score = sum(
                    bool(c.unit) + bool(c.words & KNOWN_WORDS or c.heading.lower() in named)
                    for c in layout.columns
                )
                distance = sum(layout.after < line for line, _ in head[at:first])
                plain = score > 1 and is_number(next(filter(None, head[first][1])))
                found.append(((plain, score, -distance, len(layout.columns)), layout))
    if not found:
        raise failure
    return max(found, key=lambda each: each[0])[1]


def _is_data(row: list[str], delimiter: str) -> bool:
    other = r"\d[;\t|] ?[-+]?\d" + ("|[,;|]$" if delimiter == " " else "")
    if len(row) < 2 or any(re.search(other, cell) for cell in row):
        return False
    return is_number(row[0]) or sum(is_number(c) or c.lower() in TRUTH for c in row) >= 2


def _layout(head: list[Row], at: int, data: list[str], delimiter: str) -> Layout | None:
    (after, header), (next_line, below) = head[at], head[at + 1]
    if is_number(header[0]):
        return None
    if delimiter == " ":
        header = re.findall(r"[^ ]+(?: [(\[][^ ]*)?", " ".join(header).lstrip("#% "))
    if sum(map(bool, header)) < 2 or not all(
        re.fullmatch(r"\d", c) for c in header if is_number(c)
    ):
        return None
    header, step, below = _take_step(header, below)
    if _is_units(header, below):
        after = next_line
    else:
        below = []
    columns = []
    for index in (index for index, heading in enumerate(header) if heading):
        number = split(_cell(data, index), ".") or split(_cell(data, index), ",")
        above = _unit_above(head[:at], index, header[index])
        columns.append(
            read_column(index, header, _cell(below, index), number[1] if number else "", above)
        )
    if not columns:
        return None
    if step and _cell(below, 0).lower() == "sequence":
        columns[0] = replace(columns[0], unit=step, unit_from="the increment", doubt="")
    elif step and not any(c.unit and c.unit.base == "s" for c in columns):
        columns.append(Column(ROW_NUMBER, "row number", "time", step, "the increment"))
    stray = [(n, row) for n, row in head[:at] if all(map(is_number, filter(None, row)))]
    return Layout(delimiter, after, columns, stray)


def _cell(row: list[str], index: int) -> str:
    return row[index] if index < len(row) else ""


def _take_step(header: list[str], below: list[str]) -> tuple[list[str], Unit | None, list[str]]:
    """Rigol's scopes end the header with the time of the first sample and the step to the next."""
    text = ""
    if "increment" in (names := [cell.lower() for cell in header]) and not is_number(below[0]):
        text = _cell(below, names.index("increment"))
        width = names.index("start" if "start" in names else "increment")
        header, below = header[:width], below[:width]
    elif found := re.search(r"(?i)\btinc ?= ?(\S+?)s?(?:\n|$)", "\n".join(header)):
        text, header = found[1], [cell for cell in header if "=" not in cell]
    step = split(text, ".") or split(text, ",")
    return header, _SECOND.times(step[0]) if step and not step[1] else None, below


def _is_units(header: list[str], below: list[str]) -> bool:
    if not below or any(map(is_number, below)):
        return False
    if not below[0] or any(parse_unit(c, True) or c.startswith(("(", "[")) for c in below):
        return sum(map(bool, below)) <= sum(map(bool, header))
    has_own = any(re.search(r"[(\[]", cell) for cell in header)
    return not has_own and sum(map(bool, below)) > 1 and not below[0].startswith("#")


def _unit_above(above: list[Row], index: int, heading: str) -> str:
    """From a row such as `Horizontal Units,s`, `Vertical Units,V,A` or `Y Unit,CH1:V,CH2:V`."""
    is_time = re.match(r"(?i)time|second|x\b", heading) or index == 0
    label = "(horizontal|x)" if is_time else "(vertical|y)"
    for _, row in reversed(above):
        if re.fullmatch(rf"(?i)#? ?{label}[ _-]?units?:?", row[0]) and any(row[1:]):
            named = dict(re.findall(r"(\w+): ?(\w+)", " ".join(row[1:])))
            values = list(named.values()) or [c for c in row[1:] if c and c != row[0]]
            if heading in named or len(set(values)) == 1:
                return str(named.get(heading, values[0]))
            return (
                values[0] if is_time else _cell(row, index).rpartition(":")[2] or " ".join(values)
            )
    # A remark on units in some other form leaves a bare heading in doubt.
    texts = (" ".join(row).strip() for _, row in above)
    remark = re.compile(r"(?i)(?!#? ?(?:horizontal|vertical|x|y)[ _-]?unit).*\bunits?\b\W*\w")
    return next(filter(remark.match, texts), "")
