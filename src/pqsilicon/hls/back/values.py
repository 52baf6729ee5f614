"""A function's values as SystemVerilog: their registers' names, and how each is read in a cycle."""

from ..ir import Block, Function, Memory, Op
from . import registers
from .lifetimes import Lifetimes
from .schedule import Schedules
from .text import OPERATORS, identifier, runs, vector


def literal(width: int, value: int) -> str:
    return f"{width}'d{value}" if value < 1024 else f"{width}'h{value:x}"


def table(memory: Memory, words: int) -> str:
    content, lane = memory.content or b"", memory.lane
    values = (int.from_bytes(content[at * lane : (at + 1) * lane], "little") for at in range(words))
    return f"'{{{', '.join(literal(8 * lane, value) for value in values)}}}"


class Values:
    def __init__(self, function: Function, schedules: Schedules, callees: dict[str, str]) -> None:
        self._schedules, self._callees = schedules, callees
        self.lifetimes = Lifetimes(function, schedules)
        self._shared = registers.share(self.lifetimes)
        self._names = {op: _name(op, number) for number, op in enumerate(self.lifetimes.home)}

    def register(self, op: Op, copy: int = 0) -> str:
        return f"{self._names[op if copy else self._shared[op]]}_q{copy or ''}"

    def registers(self, op: Op) -> list[str]:
        """Those that are named after the value."""
        copies = range(self._shared.get(op) is not op, self.lifetimes.copies[op])
        return [self.register(op, copy) for copy in copies]

    def state(self, block: Block) -> "State":
        return State(self, block)


def _name(op: Op, number: int) -> str:
    hint = identifier(op.name.split(".")[0])[:16]
    return f"{hint if hint[:1].isalpha() else op.kind}_{number}"


class State:
    """The statements of one state. It gathers the variables that they read as it goes."""

    def __init__(self, values: Values, block: Block) -> None:
        self._values, self._block = values, block
        self._plan = values._schedules[block]
        self._variables: set[Op] = set()

    def read(self, value: Op, cycle: int) -> str:
        if value.kind == "const":
            return literal(value.width, value.value)
        if value.kind != "wire":
            return self._whole(value, cycle)
        parts = []
        for run in reversed(runs(value.bits)):
            if run.source is None:
                parts.append(literal(run.width, run.low))
                continue
            name = self._whole(run.source, cycle)
            if run.repeats:
                parts.append(f"{{{run.width}{{{name}[{run.low}]}}}}")
            elif run.width == run.source.width:
                parts.append(name)
            else:
                high = f"{run.low + run.width - 1}:" if run.width > 1 else ""
                parts.append(f"{name}[{high}{run.low}]")
        return parts[0] if len(parts) == 1 else f"{{{', '.join(parts)}}}"

    def _whole(self, op: Op, cycle: int) -> str:
        values = self._values
        if (copy := values.lifetimes.copy(op, self._block, cycle)) >= 0:
            return values.register(op, copy)
        self._variables.add(op)
        return values._names[op]

    def variables(self) -> list[str]:
        """The declarations that go before the statements."""
        lines = []
        for op in reversed(self._block.ops):
            if op in self._variables:
                name = self._values._names[op]
                lines.append(f"automatic {vector(op.width)} {name} = {self._compute(op)};")
        return lines[::-1]

    def _compute(self, op: Op) -> str:
        if op.kind == "result":
            return f"{self._values._callees[op.callee]}_result_i"
        if op.kind == "product":
            return f"multiplier{self._plan.multiplier[op]}_product_i[{op.width - 1}:0]"
        if op.kind == "load" and op.memory:
            return f"{op.memory.name}_rdata_i[{op.width - 1}:0]"
        args = [self.read(arg, self._plan.start[op]) for arg in op.args]
        if op.memory:
            return f"Table_{op.memory.name}[{args[0]}]"
        if op.kind == "select":
            return "{} ? {} : {}".format(*args)
        if op.kind == "ashr":
            return "$signed({}) >>> {}".format(*args)
        if op.kind in ("slt", "sle"):
            args = [f"$signed({arg})" for arg in args]
        return f" {OPERATORS[op.kind]} ".join(args)
