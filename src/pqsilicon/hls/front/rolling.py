"""Straight-line code that repeats itself becomes a loop, whose iterations share its operators.

It works on LLVM's text before the optimiser has made the repeats differ. The instructions keep
their order. Where the repeats differ in an operand, the loop gets it in one of four ways:

| The operand is | It comes from |
|---|---|
| A constant that steps evenly | The loop's counter |
| Any other constant | A table |
| A result of an earlier repeat | A chain of registers, which moves on in each iteration |
| A value from before the first repeat | The far end of such a chain, or else a selection |
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate

from .instructions import VALUE, Instruction, Operand, Parser, bits
from .syntax import Module

_WORTH = 1024  # LUTs that a loop has to save, by a rough count
_SHORTEST = 4  # instructions in a repeat


def roll(text: str) -> str:
    module = Module(text)
    parser, tail = Parser(module), _Tail(1 + max((int(n[1:]) for n in module.metadata), default=0))
    for header, body in module.functions.values():
        if (rolled := _roll_function(body, parser, tail)) != body:
            text = text.replace(f"{header}\n{body}", f"{header}\n{rolled}")
    return "\n".join([text, *tail.lines, ""])


@dataclass
class _Tail:
    """What the loops add to the module: their tables, and their metadata from node `number` on."""

    number: int
    lines: list[str] = field(default_factory=list)


def _roll_function(body: str, parser: Parser, tail: _Tail) -> str:
    """The largest saving goes first. Its body, and what is left around it, are tried again."""
    blocks, index = [block.splitlines() for block in body.split("\n\n")], 0
    uses = _uses(blocks)
    while index < len(blocks):
        head, *lines = blocks[index]
        label = re.match(r"([-\w$.]+):", head)
        code = parser.block(lines, uses) if label and len(lines) > 2 * _SHORTEST else []
        if not (label and (loop := _best(code, uses, f"rolled{tail.number}"))):
            index += 1
            continue
        before, after = (
            [line for each in part for line in each.lines]
            for part in (code[: loop.start], code[loop.end :])
        )
        blocks[index : index + 1] = [[head, *before], after]
        old, new = f", %{label[1]} ]", f", %{loop.tag}.end ]"
        blocks = [[line.replace(old, new) for line in block] for block in blocks]
        blocks[index].append(f"  br label %{loop.tag}")
        blocks[index + 1][:0] = loop.results()
        blocks.insert(index + 1, loop.block(label[1], tail))
        uses = _uses(blocks)
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def _uses(blocks: list[list[str]]) -> Counter[str]:
    texts = (line.partition(" = ")[2] or line for block in blocks for line in block)
    return Counter(VALUE.findall("\n".join(texts)))


def _best(code: list[Instruction], uses: Mapping[str, int], tag: str) -> "_Loop | None":
    areas = [0.0, *accumulate(each.area for each in code)]
    if areas[-1] < _WORTH:
        return None
    found = [
        (areas[start + period * count] - areas[start + period], start, period, count)
        for start, period, count in _repeats([each.shape or id(each) for each in code])
    ]
    best, most = None, float(_WORTH)
    for saved, start, period, count in sorted(found, key=lambda repeat: -repeat[0]):
        if saved <= most:
            break
        try:
            loop = _Loop(code, start, period, count, uses, tag)
        except _Irregular:
            continue
        if saved - loop.area() > most:
            best, most = loop, saved - loop.area()
    return best


def _repeats(shapes: list[object]) -> Iterator[tuple[int, int, int]]:
    """Each start, period and count. A run of two periods holds a multiple of its period."""
    numbers: dict[object, int] = {}
    row = [numbers.setdefault(shape, len(numbers)) for shape in shapes]
    for period in range(_SHORTEST, len(row) // 2 + 1):
        end = 0
        for anchor in range(0, len(row) - period, period):
            if anchor < end:
                continue
            start = end = anchor
            while start and row[start - 1] == row[start - 1 + period]:
                start -= 1
            while end + period < len(row) and row[end] == row[end + period]:
                end += 1
            if (count := (end - start) // period + 1) > 1:
                for first in dict.fromkeys((start, end + period - count * period)):
                    yield first, period, count


class _Irregular(Exception):
    """An operand follows none of the patterns."""


@dataclass
class _Chain:
    """Register `d` has the result of the instruction at `position`, from `d` iterations before."""

    name: str
    position: int
    depth: int = 0
    first: dict[int, str] = field(default_factory=dict)
    """What each register starts with."""

    def takes(self, wanted: dict[int, str]) -> bool:
        return all(self.first.get(d, value) == value for d, value in wanted.items())


class _Loop:
    def __init__(
        self,
        code: list[Instruction],
        start: int,
        period: int,
        count: int,
        uses: Mapping[str, int],
        tag: str,
    ) -> None:
        self.start, self.end, self.tag = start, start + period * count, tag
        region = code[start : self.end]
        self._body, self._count = region[:period], count
        self._location = next((each.location for each in region[-period:] if each.location), "")
        self._where = {each.name: divmod(at, period) for at, each in enumerate(region) if each.name}
        self._chains: list[_Chain] = []
        self._slots = [
            list(zip(*(each.operands for each in region[position::period]), strict=True))
            for position in range(period)
        ]
        self._sources: dict[tuple[str, ...], str] = {}
        """Of each row of values, unless it needs a selection."""
        self._selections: dict[tuple[str, ...], str] = {}
        rows = {_values(slot): slot[0].type for slots in self._slots for slot in slots}
        for row in sorted(rows, key=lambda row: row[-1] not in self._where):
            self._connect(row, rows[row])
        inside = Counter(operand.value for each in region for operand in each.operands)
        self._results = {
            each.name: (each.type, self._earlier(at % period, count - 1 - at // period, {}))
            for at, each in enumerate(region)
            if each.name and uses[each.name] > inside[each.name]
        }
        self._lines: list[str] = []
        self._tables: dict[str, list[int]] = {}

    def _earlier(self, position: int, distance: int, wanted: dict[int, str]) -> str:
        """An instruction's result from `distance` iterations before."""
        if not distance:
            return f"%{self.tag}.v{position}"
        fitting = (c for c in self._chains if c.position == position and c.takes(wanted))
        if not (chain := next(fitting, None)):
            self._chains.append(chain := _Chain(f"%{self.tag}.c{len(self._chains)}", position))
        chain.first |= wanted
        chain.depth = max(chain.depth, distance)
        return f"{chain.name}.{distance}"

    def _connect(self, row: tuple[str, ...], kind: str) -> None:
        if last := self._where.get(row[-1]):
            distance = self._count - 1 - last[0]
            for number, value in enumerate(row):
                expected = (number - distance, last[1]) if number >= distance else None
                if self._where.get(value) != expected:
                    raise _Irregular
            wanted = {distance - number: row[number] for number in range(distance)}
            self._sources[row] = self._earlier(last[1], distance, wanted)
        elif any(value in self._where for value in row):
            raise _Irregular
        elif len(set(row)) == 1:
            self._sources[row] = row[0]
        elif source := self._along_a_chain(row):
            self._sources[row] = source
        elif kind == "ptr":  # its arrays would have to share a memory
            raise _Irregular
        else:
            self._selections[row] = kind

    def _along_a_chain(self, row: tuple[str, ...]) -> str:
        for chain in self._chains:
            for register in (d for d, value in chain.first.items() if value == row[-1]):
                distance = register + self._count - 1
                wanted = {distance - number: value for number, value in enumerate(row)}
                if chain.takes(wanted):
                    return self._earlier(chain.position, distance, wanted)
        return ""

    def area(self) -> float:
        """Of what the loop adds."""
        chains = sum(chain.depth * bits(self._body[chain.position].type) for chain in self._chains)
        selections = sum(map(bits, self._selections.values())) * self._count / 3
        numbers = [s for slots in self._slots for s in slots if len({o.addend for o in s}) > 1]
        return chains + selections + sum(bits(slot[0].type) for slot in numbers)

    def results(self) -> list[str]:
        """The start of the block after the loop, which gives the old names their values."""
        phis = (
            f"  {name} = phi {kind} [ {value}, %{self.tag} ]"
            for name, (kind, value) in self._results.items()
        )
        return [f"{self.tag}.end:", *phis]

    def block(self, before: str, tail: _Tail) -> list[str]:
        tag = self.tag

        def phi(name: str, kind: str, first: str, following: str) -> str:
            return f"  {name} = phi {kind} [ {first}, %{before} ], [ {following}, %{tag} ]"

        head = [f"{tag}:", phi(f"%{tag}.k", "i32", "0", f"%{tag}.next")]
        for chain in self._chains:
            kind, newer = self._body[chain.position].type, f"%{tag}.v{chain.position}"
            for d in range(1, chain.depth + 1):
                first = chain.first.get(d) or ("null" if kind == "ptr" else "0")
                head.append(phi(f"{chain.name}.{d}", kind, first, newer))
                newer = f"{chain.name}.{d}"
        for position, each in enumerate(self._body):
            operands = [*map(self._operand, self._slots[position]), ""]
            text = "".join(a + b for a, b in zip(each.shape, operands, strict=True))
            name = f"%{tag}.v{position} = " if each.name else ""
            self._lines.append(f"  {name}{text}{f', !dbg {each.location}' * bool(each.location)}")

        node, tail.number = f"!{tail.number}", tail.number + 1
        members = [node, self._location, '!{!"llvm.loop.unroll.disable"}']
        tail.lines.append(f"{node} = distinct !{{{', '.join(filter(None, members))}}}")
        for kind, numbers in self._tables.items():
            words = ", ".join(f"{kind} {number}" for number in numbers)
            tail.lines.append(
                f"@{tag}.{kind} = private constant [{len(numbers)} x {kind}] [{words}]"
            )
        return [
            *head,
            *self._lines,
            f"  %{tag}.next = add nuw nsw i32 %{tag}.k, 1",
            f"  %{tag}.more = icmp ne i32 %{tag}.next, {self._count}",
            f"  br i1 %{tag}.more, label %{tag}, label %{tag}.end, !llvm.loop {node}",
        ]

    def _emit(self, text: str) -> str:
        self._lines.append(f"  {(name := f'%{self.tag}.t{len(self._lines)}')} = {text}")
        return name

    def _operand(self, slot: tuple[Operand, ...]) -> str:
        """Its instructions stand just before its use, so a body that repeated itself still does."""
        kind, row = slot[0].type, _values(slot)
        if row not in self._sources:
            self._sources[row] = self._select(kind, [value or "0" for value in row])
        value, addend = self._sources[row], self._number(kind, [each.addend for each in slot])
        if not value or addend == "0":
            return value or addend
        return self._emit(f"add {kind} {value}, {addend}")

    def _select(self, kind: str, values: list[str]) -> str:
        for bit in range((self._count - 1).bit_length()):
            odd = self._emit(f"icmp ne i32 {self._emit(f'and i32 %{self.tag}.k, {1 << bit}')}, 0")
            values = [
                self._emit(f"select i1 {odd}, {kind} {values[at + 1]}, {kind} {values[at]}")
                if at + 1 < len(values)
                else values[at]
                for at in range(0, len(values), 2)
            ]
        return values[0]

    def _number(self, kind: str, numbers: list[int]) -> str:
        counter, step = f"%{self.tag}.k", numbers[1] - numbers[0]
        if len(set(numbers)) == 1:
            return str(numbers[0])
        if kind == "i32" and numbers == [numbers[0] + k * step for k in range(self._count)]:
            return self._emit(f"add i32 {self._emit(f'mul i32 {counter}, {step}')}, {numbers[0]}")
        table = self._tables.setdefault(kind, [])
        index = self._emit(f"add i32 {counter}, {len(table)}")
        table += numbers
        word = self._emit(f"getelementptr inbounds {kind}, ptr @{self.tag}.{kind}, i32 {index}")
        return self._emit(f"load {kind}, ptr {word}")


def _values(slot: tuple[Operand, ...]) -> tuple[str, ...]:
    return tuple(operand.value for operand in slot)
