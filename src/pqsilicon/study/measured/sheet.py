"""Columns of numbers from a CSV file, however a scope or a spreadsheet saved it."""

import csv
import math
import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from ...errors import InputError
from ...files import check_count, read_text

_PREFIXES = {"": 1, "G": 1e9, "M": 1e6, "k": 1e3, "m": 1e-3, "u": 1e-6, "n": 1e-9, "p": 1e-12}
_BASES = {
    **dict.fromkeys(("s", "sec", "second", "seconds"), "s"),
    **dict.fromkeys(("a", "amp", "amps", "ampere", "amperes"), "A"),
    **dict.fromkeys(("v", "volt", "volts"), "V"),
    **dict.fromkeys(("w", "watt", "watts"), "W"),
    "hz": "Hz",
}
_MICRO = dict.fromkeys(map(ord, "\N{MICRO SIGN}\N{GREEK SMALL LETTER MU}"), "u")
_TYPED = {**_MICRO, ord("\N{MINUS SIGN}"): "-", ord("\N{NO-BREAK SPACE}"): " "}
_NUMBER = re.compile(r"([-+]?[\d.,]*\d[.,]?(?:[eE][-+]?\d+)?) ?([A-Za-z]*)")
_TRUTH = {"true": 1.0, "false": 0.0, "high": 1.0, "low": 0.0}
_HEADER_LINES = 200  # the table starts within these
_MOST_LINES = 16_000_000
_MOST_HEADING = 200  # characters that count


@dataclass(frozen=True)
class Unit:
    base: str
    scale: float

    @classmethod
    def parse(cls, text: str) -> "Unit | None":
        text = text.strip("()[] ").translate(_MICRO)
        if text.lower() in _BASES:
            return cls(_BASES[text.lower()], 1)
        if base := _BASES.get(text[1:].lower()):
            # Nobody means megaamperes or millihertz.
            prefix = text[0].upper() if base == "Hz" else text[0].lower()
            if scale := _PREFIXES.get(prefix.replace("K", "k")):
                return cls(base, scale)
        return None


@dataclass(frozen=True)
class Column:
    """`name` is the heading in lower case, with no unit."""

    index: int
    heading: str
    name: str
    unit: Unit | None


class Sheet:
    """A header, perhaps with rows above it and a row of units below, and then rows of numbers."""

    def __init__(self, path: Path) -> None:
        self.path = path
        text = read_text(path)
        check_count(path, text.count("\n"), _MOST_LINES, "lines")
        self._lines = text.translate(_TYPED).split("\n")
        found = filter(None, map(self._find_table, ";\t|, "))
        best = max(found, key=lambda table: len(table[2]), default=None)
        if best is None:
            raise InputError(f"{path}: it has no header with rows of numbers below it")
        self._delimiter, self._first, self.columns = best

    def _rows(
        self, delimiter: str, start: int, stop: int | None
    ) -> Iterator[tuple[int, list[str]]]:
        """Each row that holds anything, with its line's number."""
        reader = csv.reader(self._lines[start:stop], delimiter=delimiter, skipinitialspace=True)
        try:
            for row in reader:
                if "".join(row).strip():
                    yield start + reader.line_num, row
        except csv.Error as error:
            raise InputError(f"{self.path}: line {start + reader.line_num}: {error}") from None

    def _find_table(self, delimiter: str) -> tuple[str, int, list[Column]] | None:
        """The table is the first run of numeric rows in the file's head that follows a header."""
        rows = [(n, [c.strip() for c in row]) for n, row in self._rows(delimiter, 0, _HEADER_LINES)]
        numeric = [_is_numeric(row) for _, row in rows]
        starts = [at for at in range(1, len(rows)) if numeric[at] and not numeric[at - 1]]
        for at in starts:
            (line, data), header = rows[at], rows[at - 1][1]
            if delimiter == " " and any(cell.endswith((",", ";", "|")) for cell in data):
                return None  # the spaces only follow the real delimiter
            header = header[1:] if header[0] in ("#", "%") and delimiter == " " else header
            units = [""] * len(header)
            if at > 1 and all(Unit.parse(cell) or not cell.strip("()[]- ") for cell in header):
                units, header = header, rows[at - 2][1]
            if sum(map(bool, header)) >= sum(map(bool, data)) >= 2 and all(numeric[at : at + 2]):
                cells = enumerate(zip_longest(header, units, data, fillvalue=""))
                columns = [_column(index, *each) for index, each in cells if each[0]]
                return delimiter, line - 1, columns
        return None

    def find(self, role: str, given: str | None, *words: str) -> Column | None:
        """The column that the user named, or else the one whose heading has one of the words."""
        if given:
            wanted = given.strip().lower()
            found = [c for c in self.columns if wanted in (c.name, c.heading.lower())]
            if not found:
                raise self.error(f"it has no column {given!r}")
        else:
            found = [c for c in self.columns if set(re.findall("[a-z]+", c.name)) & set(words)]
        if len(found) > 1:
            both = f"{found[0].heading!r} and {found[1].heading!r}"
            raise self.error(f"both {both} could be the {role}")
        return found[0] if found else None

    def need(self, role: str, given: str | None, *words: str, advice: str = "") -> Column:
        if column := self.find(role, given, *words):
            return column
        raise self.error(f"no column is named for the {role}{advice}")

    def error(self, cause: str) -> InputError:
        headings = ", ".join(column.heading for column in self.columns)
        return InputError(f"{self.path}: {cause}\nIts columns are {headings:.300}.")

    def scale(self, column: Column, *bases: str) -> float:
        """What turns the column's numbers into its base unit, which is one of `bases`."""
        if column.unit is None or column.unit.base not in bases:
            example = f"{column.name} ({'M' if bases[0] == 'Hz' else 'm'}{bases[0]})"
            raise InputError(
                f"{self.path}: the heading {column.heading!r} needs a unit of "
                f"{' or '.join(bases)}, as in {example!r}"
            )
        return column.unit.scale

    def read(self, columns: Sequence[Column]) -> tuple[list["array[float]"], "array[int]"]:
        """The numbers of these columns, each in its own unit, and the line of each row."""
        values, lines = [array("d") for _ in columns], array("q")
        marks, width = Counter[str](), self.columns[-1].index + 1
        footer = None
        for line, row in self._rows(self._delimiter, self._first, None):
            try:
                numbers = [float(row[column.index]) for column in columns]
                marks["."] += any("." in row[column.index] for column in columns)
            except (ValueError, IndexError):
                if not any(_NUMBER.fullmatch(cell.strip()) for cell in row[: columns[0].index + 1]):
                    footer = footer or (line, row)  # a remark, which is fine at the end
                    continue
                numbers = [self._number(line, row, column, marks) for column in columns]
            if footer and not footer[1][0].lstrip().startswith("#"):
                self._number(*footer, columns[0], marks)
            footer = None
            if "".join(row[width:]).strip():
                raise InputError(f"{self.path}: line {line}: it has more cells than the header")
            if not all(map(math.isfinite, numbers)):
                raise InputError(f"{self.path}: line {line}: a value is out of range")
            for series, number in zip(values, numbers, strict=True):
                series.append(number)
            lines.append(line)
        if marks["."] and marks[","]:
            raise InputError(f"{self.path}: its numbers have both commas and points; use one")
        return values, lines

    def _number(self, line: int, row: Sequence[str], column: Column, marks: Counter[str]) -> float:
        text = row[column.index].strip() if column.index < len(row) else ""
        if text.lower() in _TRUTH:
            return _TRUTH[text.lower()]
        place = f"{self.path}: line {line}: {column.heading}"
        found = _NUMBER.fullmatch(text)
        if not found or found[1].count(",") + found[1].count(".") > 1:
            raise InputError(f"{place}: {text[:40]!r} is not a plain number")
        marks.update(mark for mark in ",." if mark in found[1])
        value = float(found[1].replace(",", "."))
        if not found[2]:
            return value
        unit = Unit.parse(found[2])
        if not (unit and column.unit and unit.base == column.unit.base):
            raise InputError(f"{place}: the unit of {text[:40]!r} does not fit the column")
        return value * unit.scale / column.unit.scale


def _is_numeric(row: Sequence[str]) -> bool:
    numbers = sum(bool(_NUMBER.fullmatch(cell)) or cell.lower() in _TRUTH for cell in row)
    return numbers >= 2


def _column(index: int, heading: str, below: str, first_value: str) -> Column:
    """The unit is at the heading's end, or in the row below it, or beside the first number."""
    name, unit = heading.lstrip("# ")[:_MOST_HEADING], None
    ending = re.fullmatch(r"(.+?)(?:\s*[(\[]\s*(\w+)\s*[)\]]|(?:\s+in\s+|[\s_/,]+)(\w+))", name)
    channel = re.match(r"(?i)ch(annel)?[\s_]*[a-d]$", name)  # "Channel A" is not in amperes
    if ending and not channel and (unit := Unit.parse(ending[2] or ending[3])):
        name = ending[1]
    beside = _NUMBER.fullmatch(first_value)
    unit = unit or Unit.parse(below) or Unit.parse(beside[2] if beside else "")
    return Column(index, heading, name.lower(), unit)
