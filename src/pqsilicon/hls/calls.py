"""The values that the user's function is called with: from a file, or random."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from ..errors import InputError
from ..io.files import read_text
from ..vectors import rsp
from ..vectors.fields import Fields
from .front.layout import Member
from .front.prototype import Parameter, Prototype

_TAKEN = ("count", "op", "accept", "random", "drawn", "draw", "read", "write", "stop", "job")
_MOST_BYTES = 1 << 24
_NUMBER = re.compile(r"([-+]?)(?:0[xX]([0-9A-Fa-f]{1,20})|([0-9]{1,24}))")


@dataclass(frozen=True)
class Calls:
    """How the function is called. The keys and `outputs` are names of its parameters."""

    sizes: Mapping[str, int] = field(default_factory=dict)
    """The elements behind a pointer."""
    ranges: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    """The least and the greatest value to try, for each number in a parameter, or in a member
    such as `state.length`."""
    outputs: Sequence[str] = ()
    """Pointers through which the function only writes."""
    cases: int = 8
    seed: int = 0
    inputs: str | Path | None = None
    """A file of records, each with the values of one call."""


class Arguments:
    def __init__(self, found: Prototype, top: str, calls: Calls) -> None:
        self._top, self._calls = top, calls
        known = {parameter.name: parameter for parameter in found.parameters}
        self._check(known)
        self._pointers = {*calls.sizes, *(name for name in known if known[name].count is None)}
        self._file = rsp.parse(str(at), read_text(Path(at))) if (at := calls.inputs) else None
        self._records = self._file.records[: calls.cases] if self._file else []
        self.parameters: dict[str, Parameter] = {}
        """By the names of their fields, and each with its count."""
        for name, parameter in known.items():
            own = name.lower()
            while own in (*_TAKEN, *self.parameters, "result") or own.endswith("_out"):
                own += "_"
            self.parameters[own] = replace(parameter, count=self._count(own, parameter))
        if unsized := [each.name for each in self.parameters.values() if each.count is None]:
            raise InputError(
                f"{found.place}: {top} does not say how many elements {unsized[0]} has; "
                f"give {' '.join(f'--size {name}=N' for name in unsized)}"
            )
        for each in self.parameters.values():
            if not 1 <= size_of(each) <= _MOST_BYTES or not each.count:
                raise InputError(f"{each.name} should have from 1 to {_MOST_BYTES:,} bytes")
        self.cases = len(self._records) or calls.cases
        self.warnings = self._left_random()

    def _check(self, known: Mapping[str, Parameter]) -> None:
        calls = self._calls
        wishes = {"--size": calls.sizes, "--range": calls.ranges, "--output": calls.outputs}
        for option, names in wishes.items():
            for name in names:
                each = known.get(name.partition(".")[0] if option == "--range" else name)
                if each is None:
                    has = ", ".join(known) or "none"
                    raise InputError(f"{option} {name}: {self._top} has the parameters {has}")
                numbers = dict.fromkeys(each.name + m.path for m in each.layout.members if m.whole)
                fits, wanted = {
                    "--size": (each.by_pointer, "a pointer"),
                    "--range": (
                        any(_covers(name, path) for path in numbers),
                        f"among the whole numbers there ({', '.join(numbers) or 'none'})",
                    ),
                    "--output": (
                        each.by_pointer and not each.constant,
                        "a pointer to what may change",
                    ),
                }[option]
                if not fits:
                    raise InputError(f"{option} {name}: it is not {wanted}")

    def _count(self, own: str, parameter: Parameter) -> int | None:
        """A pointer of unknown size gets room for the longest value in the file."""
        count = self._calls.sizes.get(parameter.name, parameter.count)
        values = [_given(record, own, parameter) for record in self._records if count is None]
        longest = max((len(value) for value in values if value), default=0)
        return -(-longest // parameter.element) if longest else count

    def _left_random(self) -> list[str]:
        """A name that the file spells otherwise would go unnoticed."""
        if not self._file:
            return []
        wanted = {k: p for k, p in self.parameters.items() if p.name not in self._calls.outputs}
        held = [k for k, p in wanted.items() if any(_key(r, k, p) for r in self._records)]
        if not held:
            raise InputError(
                f"{self._file.name}: no record has an input of {self._top}, which takes "
                f"{', '.join(each.name for each in wanted.values()) or 'none'}"
            )
        for record in self._records:
            for own in held:
                if not _key(record, own, wanted[own]):
                    raise record.error(wanted[own].name, "is missing, and other records have it")
        ranged = {name.partition(".")[0] for name in self._calls.ranges}
        rest = [p.name for k, p in wanted.items() if k not in held and p.name not in ranged]
        return [f"{self._file.name} has no {name}, so its values are random" for name in rest]

    def value(self, own: str, random: Random, case: int) -> bytes:
        """Of a field, as the hardware lays it out."""
        parameter = self.parameters[own]
        record, size = self._records[case] if self._records else None, size_of(parameter)
        if record and (data := _given(record, own, parameter)) is not None:
            loose = parameter.name in self._pointers
            if len(data) > size or (len(data) < size and not loose):
                cause = f"has {len(data)} bytes, and should have {'at most ' * loose}{size}"
                raise record.error(_key(record, own, parameter), cause)
            data = data.ljust(size, b"\0")
        else:
            data = self._draw(parameter, random, 0 if record else case)
        native = parameter.layout.convert(data, parameter.native)
        return parameter.native.convert(native, parameter.layout)

    def _draw(self, parameter: Parameter, random: Random, case: int) -> bytes:
        """The second case has the least values, and the third the greatest."""
        size, ranges = size_of(parameter), self._calls.ranges
        data = bytearray(size if parameter.integer else random.randbytes(size))
        for member in parameter.layout.members:
            path = parameter.name + member.path
            name = max((name for name in ranges if _covers(name, path)), key=len, default="")
            if member.whole and (name or parameter.integer or member.kind == "boolean"):
                (least, most), (low, high) = member.bounds, ranges.get(name, member.bounds)
                if not least <= low <= high <= most:
                    which = "it" if name == path else path
                    raise InputError(f"--range {name}: {which} holds {least} to {most}")
                for span in parameter.layout.spans(member, parameter.count or 1):
                    value = {1: low, 2: high}.get(case, random.randint(low, high))
                    data[span] = _packed(value, member)
        return bytes(data)


def size_of(parameter: Parameter) -> int:
    return parameter.element * (parameter.count or 1)


def _covers(name: str, path: str) -> bool:
    return f"{path}.".startswith(f"{name}.")


def _packed(value: int, member: Member) -> bytes:
    return value.to_bytes(member.size, "little", signed=value < 0)


def _key(record: Fields, own: str, parameter: Parameter) -> str:
    """A design's own answers.rsp, whose records have an `op`, goes by the names of the fields."""
    name = own if "op" in record else parameter.name
    return name if name in record else ""


def _given(record: Fields, own: str, parameter: Parameter) -> bytes | None:
    """Bytes in hex, but numbers for a single integer and for a list with commas."""
    if not (key := _key(record, own, parameter)):
        return None
    text, member = record.text(key), next(iter(parameter.layout.members), None)
    single = parameter.count == 1 and (parameter.element > 1 or not parameter.by_pointer)
    if not ((single and parameter.integer and "op" not in record) or "," in text):
        if len(given := record.hex(key)) % parameter.element:
            cause = f"has {len(given)} bytes in hex, and each element has {parameter.element}"
            raise record.error(key, cause)
        return given
    kinds = {(each.size, each.kind) for each in parameter.layout.members}
    dense = sum(each.size * each.count for each in parameter.layout.members) == parameter.element
    if not (member and member.whole and len(kinds) == 1 and dense):
        raise record.error(key, "holds more than one kind of number, so give its bytes in hex")
    data, (least, most) = bytearray(), member.bounds
    for word in re.split(r"\s*,\s*", text.strip("{}[], \t")):
        found = _NUMBER.fullmatch(word)
        value = found and int(found[1] + (found[2] or found[3]), 16 if found[2] else 10)
        if value is None or not least <= value <= most:
            raise record.error(key, f"takes whole numbers from {least} to {most}, not {word!r:.40}")
        data += _packed(value, member)
    return bytes(data)
