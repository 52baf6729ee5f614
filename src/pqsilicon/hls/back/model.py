"""The lowered program as C again, bit for bit, with a counter in each block.

Run on the host, it gives the profile in seconds where simulation takes minutes, and it checks every
stage before scheduling. No result of a design comes from it.
"""

from ..ir import PORT_CALLS, Memory, Op, Program, mask
from ..templates import render
from .text import OPERATORS, runs

_SIGNED = {"slt": "<", "sle": "<=", "product": "*"}


class Model:
    def __init__(self, program: Program) -> None:
        self.blocks = [block for each in program.functions.values() for block in each.blocks]
        """Each has two counters: its runs, and those that it began itself, as a loop."""
        self.accesses: list[Op] = []
        self._callees = {name: f"f{number}" for number, name in enumerate(program.functions)}
        self._callees |= {name: name for name in PORT_CALLS}
        self._returning = {name for name, function in program.functions.items() if function.width}
        self._returning |= {name for name, (_, width) in PORT_CALLS.items() if width}
        values = (op for block in self.blocks for op in (*block.params, *block.ops))
        self._names = {op: f"v{number}" for number, op in enumerate(values)}
        self.text = render(
            "model.c",
            program=program,
            blocks={block: number for number, block in enumerate(self.blocks)},
            callees=self._callees,
            names=self._names,
            read=self._read,
            statement=self._statement,
        )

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

    def _access(self, op: Op, memory: Memory, args: list[str]) -> str:
        """Part by part, as the guard allows."""
        self.accesses.append(op)
        guard, parts = ("1", 1) if op.kind == "lookup" else (args[-1], op.args[-1].width)
        size, lines = op.size // parts, []
        for part in range(parts):
            word = f"({args[0]} + {part * size // memory.lane} & {mask(memory.address_bits)})"
            at = f"AT({memory.name}, {word} * {memory.lane}, {size}, {len(self.accesses) - 1})"
            ends = [at, f"(char *)&t + {part * size}"][:: 1 if op.kind == "store" else -1]
            lines.append(f"if ({guard} & {1 << part}) memcpy({', '.join(ends)}, {size});")
        if op.kind == "store":
            return f"{{ word t = {args[1]}; {' '.join(lines)} }}"
        return f"{{ word t = 0; {' '.join(lines)} {self._names[op]} = t; }}"

    def _statement(self, op: Op) -> str:
        args, name = [self._read(arg) for arg in op.args], self._names[op]
        if op.kind == "call":
            target = "result = " if op.callee in self._returning else ""
            return f"{target}{self._callees[op.callee]}({', '.join(args)});"
        if op.memory:
            return self._access(op, op.memory, args)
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
            value = f" {OPERATORS[op.kind]} ".join(args)
        return f"{name} = ({value}) & {mask(op.width)}ull;"
