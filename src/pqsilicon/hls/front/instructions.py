"""The lines of an LLVM block as shapes and operands, so that alike ones can be compared."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from .syntax import Module

VALUE = re.compile(r"%[-\w$.]+")
_LINE = re.compile(r"  (?:(%[-\w$.]+) = )?((?:tail )?(\w+) .*?)(, align \d+)?(, !.*)?")
_TOKEN = re.compile(r"(?<= )(i\d+|ptr)\b|(?<=\()(i\d+|ptr)\b|(%[-\w$.]+)|(?<= )(-?\d+)(?=,|$)")
_FOREIGN = re.compile(r'["<{]|\b(float|double|half|fp128)\b')
_SHIFTS = ("shl", "lshr", "ashr")
# A rough count of LUTs for each bit.
_AREA = {"add": 1.0, "sub": 1.0, "mul": 2.0, "and": 0.4, "xor": 0.4, "or": 0.2}
_AREA |= {"select": 0.5, "icmp": 0.5, "load": 0.2, "store": 0.4}
_AREA |= dict.fromkeys(_SHIFTS, 3.0) | dict.fromkeys(("udiv", "urem", "sdiv", "srem"), 4.0)
_AREA |= dict.fromkeys(("zext", "sext", "trunc", "getelementptr", "call"), 0.0)
# Any other constant is part of the shape: a fixed shift or mask is only wires.
_ANY_CONSTANT = ("add", "sub", "xor", "icmp", "store", "getelementptr")


class Operand(NamedTuple):
    """`value` plus `addend`. A constant has no `value`."""

    type: str
    value: str
    addend: int = 0


@dataclass
class Instruction:
    """`shape` is the text around the operands. Without one, the line stays where it is."""

    lines: list[str]
    name: str = ""
    type: str = ""
    shape: tuple[str, ...] = ()
    operands: list[Operand] = field(default_factory=list)
    location: str = ""
    area: float = 0.0


def bits(kind: str) -> int:
    return 32 if kind == "ptr" else int(kind[1:])


class Parser:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._areas: dict[str, float | None] = {}

    def block(self, lines: list[str], uses: Mapping[str, int]) -> list[Instruction]:
        """A constant added for a single use becomes part of that operand, so that `a[i]` and
        `a[i + 1]` are alike."""
        parsed = [self._instruction(line) for line in lines]
        offsets: dict[str, Instruction] = {}
        for each in parsed:
            for index, operand in enumerate(each.operands):
                if offset := offsets.pop(operand.value, None):
                    base, number = offset.operands
                    each.operands[index] = base._replace(addend=base.addend + number.addend)
                    each.lines, offset.lines = offset.lines + each.lines, []
                    each.area += offset.area
            adds = each.shape and each.shape[0].startswith("add ") and len(each.operands) == 2
            # LLVM wants numbered values in their order, so those stay.
            movable = uses.get(each.name) == 1 and not each.name[1:].isdigit()
            if adds and movable and not each.operands[1].value:
                offsets[each.name] = each
        return [each for each in parsed if each.lines]

    def _instruction(self, line: str) -> Instruction:
        found, fixed = _LINE.fullmatch(line), Instruction([line])
        if not found or found[3] not in _AREA or _FOREIGN.search(text := found[2]):
            return fixed
        opcode = found[3]
        record = any(name in self._module.types for name in VALUE.findall(text))
        compound = (record or "[" in text) and opcode != "getelementptr"
        if compound or ("(" in text and opcode != "call"):
            return fixed
        shape, operands, types, end = [], [], [], 0
        for token in _TOKEN.finditer(text):
            if kind := token[1] or token[2]:
                types.append(kind)
            elif token[0] in self._module.types or not types:
                continue
            elif token[3] or (opcode in _ANY_CONSTANT and not record):
                shape.append(text[end : token.start()])
                operands.append(Operand(types[-1], token[3] or "", int(token[4] or 0)))
                end = token.end()
        if not types:
            return fixed
        kind = {"icmp": "i1", "getelementptr": "ptr"}.get(opcode)
        kind = kind or types[0 if opcode in ("load", "call") else -1]
        area = _AREA[opcode] * bits(types[0] if opcode in ("icmp", "store") else kind)
        if opcode == "call":
            callee = re.match(r"[^(%]*(?:range\([^)]*\))?[^(%]*@([\w.$]+)\(", text)
            if (own := self._area_of(callee[1]) if callee else None) is None:
                return fixed
            area = own
        elif opcode in (*_SHIFTS, "and") and len(operands) < 2:
            area = 0
        shape.append(text[end:] + (found[4] or ""))
        location = re.search(r"!dbg (!\d+)", line)
        return Instruction(
            [line],
            found[1] or "",
            kind,
            tuple(shape),
            operands,
            location[1] if location else "",
            area,
        )

    def _area_of(self, callee: str) -> float | None:
        """Of a function that is only straight-line arithmetic."""
        if re.match(r"llvm\.(fsh[lr]|bswap)\.", callee):
            return 0.0
        if callee not in self._areas:
            self._areas[callee] = None
            lines = self._module.functions.get(callee, ("", ""))[1].splitlines()[1:-1]
            parsed = [self._instruction(line) for line in lines]
            if parsed and all(each.shape for each in parsed):
                self._areas[callee] = sum(each.area for each in parsed)
        return self._areas[callee]
