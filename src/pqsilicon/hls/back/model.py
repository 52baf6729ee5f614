"""The lowered program as C again, bit for bit, with a counter in each block.

Run on the host, it gives the profile in seconds where simulation takes minutes, and it checks every
stage before scheduling. No result of a design comes from it.
"""

from dataclasses import dataclass

from ..ir import JOB, PORT_CALLS, Block, Function, Op, Program, mask
from .text import between, runs

_OPERATORS = {"add": "+", "sub": "-", "and": "&", "or": "|", "xor": "^", "shl": "<<", "lshr": ">>"}
_OPERATORS |= {"eq": "==", "ne": "!=", "ult": "<", "ule": "<="}
_SIGNED = {"slt": "<", "sle": "<=", "product": "*"}
_PRELUDE = """#include <string.h>
#include "pqs_port.h"
typedef uint64_t word;
void pqs_outside(word access);
#define SIGNED(x, width) ((int64_t)((word)(x) << (64 - (width))) >> (64 - (width)))
#define AT(memory, at, size, access) \\
    ((at) + (size) > sizeof memory ? pqs_outside(access), memory : memory + (at))
"""


@dataclass(frozen=True)
class Model:
    text: str
    blocks: list[Block]
    """Each has two counters: its runs, and those that it began itself, as a loop."""
    accesses: list[Op]


def model(program: Program) -> Model:
    writer = _Writer(program)
    lines = [_PRELUDE, f"word pqs_counts[{2 * len(writer.blocks)}];"]
    lines.append(f"size_t pqs_counters = {2 * len(writer.blocks)};")
    for memory in program.memories:
        if memory.content is None:
            lines.append(f"static uint8_t {memory.name}[{memory.words * memory.lane}];")
        else:
            size, content = memory.lane << memory.address_bits, ",".join(map(str, memory.content))
            lines.append(f"static uint8_t {memory.name}[{size}] = {{{content}}};")
    for function in reversed(program.callers_first()):
        lines += writer.function(function)
    args = ", ".join(
        f"{p.name} >> {p.value} & {mask(p.width)}" for p in program.functions[JOB].params
    )
    call = f"return {writer.callees[JOB]}({args});"
    lines.append(f"uint16_t {JOB}(uint32_t msg_len, uint32_t ctx_len) {{ {call} }}")
    return Model("\n".join(lines) + "\n", list(writer.blocks), writer.accesses)


class _Writer:
    def __init__(self, program: Program) -> None:
        blocks = (block for function in program.functions.values() for block in function.blocks)
        self.blocks = {block: number for number, block in enumerate(blocks)}
        self.callees = {name: f"f{number}" for number, name in enumerate(program.functions)}
        self.callees |= {name: name for name in PORT_CALLS}
        self.accesses: list[Op] = []
        self._returning = {name for name, function in program.functions.items() if function.width}
        self._returning |= {name for name, (_, width) in PORT_CALLS.items() if width}
        self._names: dict[Op, str] = {}

    def function(self, function: Function) -> list[str]:
        values = [op for block in function.blocks for op in (*block.params, *block.ops) if op.width]
        self._names = {op: f"v{number}" for number, op in enumerate(values)}
        own = (self._names[op] for op in values[len(function.params) :])
        body = [f"word {', '.join(['result', *own])};"]
        for block in function.blocks:
            number = self.blocks[block]
            body.append(f"b{number}: pqs_counts[{2 * number}]++;")
            body += map(self._statement, block.ops)
            for edge in block.edges:
                args = [self._read(arg) for arg in edge.args]
                if edge.target:
                    moves = [f"word t{index} = {arg};" for index, arg in enumerate(args)]
                    moves += [f"{self._names[p]} = t{i};" for i, p in enumerate(edge.target.params)]
                    moves += [f"pqs_counts[{2 * number + 1}]++;"] * (edge.target is block)
                    moves.append(f"goto b{self.blocks[edge.target]};")
                else:
                    moves = [f"return {args[0] if args else 0};"]
                test = "" if edge is block.edges[-1] else f"if ({self._read(edge.condition)}) "
                body.append(f"{test}{{ {' '.join(moves)} }}")
        params = ", ".join(f"word {self._names[param]}" for param in function.params) or "void"
        opening = (
            f"__attribute__((noinline)) static word {self.callees[function.name]}({params}) {{"
        )
        return between(opening, body, "}")

    def _read(self, value: Op) -> str:
        if value.kind == "const":
            return f"{value.value}ull"
        if value.kind != "wire":
            return self._names[value]
        parts, at = [], 0
        for run in runs(value.bits):
            if run.source is None:
                parts += [f"{run.low << at}ull"] * bool(run.low)
            else:
                bits = f"({self._names[run.source]} >> {run.low})"
                parts.append(
                    f"({f'-({bits} & 1)' if run.repeats else bits} & {mask(run.width)}ull) << {at}"
                )
            at += run.width
        return f"({' | '.join(parts)})"

    def _statement(self, op: Op) -> str:
        args, name = [self._read(arg) for arg in op.args], self._names.get(op)
        if op.kind == "call":
            target = "result = " if op.callee in self._returning else ""
            return f"{target}{self.callees[op.callee]}({', '.join(args)});"
        if op.memory:
            self.accesses.append(op)
            number = len(self.accesses) - 1
            at = f"AT({op.memory.name}, {args[0]} * {op.memory.lane}, {op.size}, {number})"
            if op.kind == "store":
                return f"if ({args[2]}) {{ word t = {args[1]}; memcpy({at}, &t, {op.size}); }}"
            guard = args[1] if op.kind == "load" else 1
            return f"{{ word t = 0; if ({guard}) memcpy(&t, {at}, {op.size}); {name} = t; }}"
        signed = [f"SIGNED({text}, {arg.width})" for text, arg in zip(args, op.args, strict=True)]
        if op.kind == "result":
            value = "result"
        elif op.kind == "select":
            value = "{} ? {} : {}".format(*args)
        elif op.kind == "ashr":
            value = f"{signed[0]} >> {args[1]}"
        elif op.kind in _SIGNED:
            value = f" {_SIGNED[op.kind]} ".join(signed)
        else:
            value = f" {_OPERATORS[op.kind]} ".join(args)
        return f"{name} = ({value}) & {mask(op.width)}ull;"
