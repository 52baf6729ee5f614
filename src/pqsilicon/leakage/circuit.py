"""A mapped netlist as truth tables, flip-flops and RAMs, with the RTL's names for its nets."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ..errors import ToolError
from ..flows.asic.cells import sensitivity
from ..flows.asic.gates import ONE, ZERO, Gates
from .synthesis import CUT, Cut

BUFFER = 0b10


class Gate(NamedTuple):
    table: int
    inputs: tuple[int, ...]


class Name(NamedTuple):
    """`before` says that the net is unnamed logic on the way to that signal."""

    signal: str
    bit: str = ""
    before: bool = False

    def __str__(self) -> str:
        return f"{'logic before ' * self.before}{self.signal}{self.bit}"


@dataclass(frozen=True)
class Ram:
    """Each stored bit is a net, from `first` on. `pins` are those of Yosys's memory cell."""

    name: str
    width: int
    depth: int
    first: int
    pins: dict[str, list[int]]
    parameters: dict[str, str]

    @property
    def inputs(self) -> list[int]:
        return [net for pin, nets in self.pins.items() if pin != "RD_DATA" for net in nets]


_RAM_PINS = ("RD_DATA", "RD_ADDR", "RD_EN", "RD_SRST", "WR_ADDR", "WR_DATA", "WR_EN")


class Circuit:
    """Nets 0 and 1 are the constants. `gates` is by output, each after those that drive it, and
    `flops` gives each state's next one. A buffer has the same net on both sides, unless it is
    one of `cuts`."""

    def __init__(self, mapped: Gates, cuts: Sequence[Cut]) -> None:
        self.cells = sum(map(len, mapped.batches))
        self.outputs = set(mapped.outputs)
        self.gates: dict[int, Gate] = {}
        self.cuts: dict[int, Cut] = {}
        self.nets, self._mapped = 2, mapped
        self._numbers = {ZERO: ZERO, ONE: ONE}
        self._drivers, self._kept, nexts = _functions(mapped, cuts)

        inputs = (nets for name, nets in mapped.ports.items() if name not in self.outputs)
        stateful = [nexts, *(ram.pins["RD_DATA"] for ram in mapped.rams)]
        for net in (net for nets in (*inputs, *stateful) for net in nets if net > ONE):
            self._numbers[net] = self._new()
        self.flops = {self._numbers[state]: self._number(net) for state, net in nexts.items()}
        self.ports = {name: list(map(self._number, nets)) for name, nets in mapped.ports.items()}
        pins = [{p: list(map(self._number, ram.pins[p])) for p in _RAM_PINS} for ram in mapped.rams]
        for net in self._kept:
            self._number(net)
        self.rams = []
        for ram, wired in zip(mapped.rams, pins, strict=True):
            shape = ram.array.name, ram.array.width, ram.array.depth
            self.rams.append(Ram(*shape, self.nets, wired, dict(ram.parameters)))
            self.nets += ram.array.bits

    def _new(self) -> int:
        self.nets += 1
        return self.nets - 1

    def _number(self, wanted: int) -> int:
        """Depth first, so that a gate is simulated soon after those that it reads."""
        stack, numbers, entered = [wanted], self._numbers, set[int]()
        while stack:
            net = stack[-1]
            if net not in numbers:
                table, inputs = self._drivers.get(net, (0, ()))
                if waiting := [each for each in inputs if each not in numbers]:
                    if net in entered:
                        raise ToolError("the netlist has a combinational loop")
                    entered.add(net)
                    stack += waiting
                    continue
                if not inputs:
                    numbers[net] = table & 1
                elif (table, len(inputs)) == (BUFFER, 1) and net not in self._kept:
                    numbers[net] = numbers[inputs[0]]
                else:
                    numbers[net] = new = self._new()
                    self.gates[new] = Gate(table, tuple(numbers[each] for each in inputs))
                    if net in self._kept:
                        self.cuts[new] = self._kept[net]
            stack.pop()
        return numbers[wanted]

    def root(self, net: int) -> int:
        """The net that this one repeats or inverts."""
        while net in self.gates and len(self.gates[net].inputs) == 1:
            (net,) = self.gates[net].inputs
        return net

    def copies(self, roots: Iterable[int], stops: Iterable[int] = ()) -> set[int]:
        """Those nets, with all that repeat or invert them, up to `stops`."""
        found, ends = set(roots), set(stops)
        for net, gate in self.gates.items():
            if len(gate.inputs) == 1 and gate.inputs[0] in found and net not in ends:
                found.add(net)
        return found

    @cached_property
    def signals(self) -> dict[str, list[int]]:
        """The RTL's signals that synthesis left, the registers first."""
        wires, numbers = self._mapped.wires(), self._numbers
        return {n: [numbers[net] for net in nets] for n, nets in wires if numbers.keys() >= {*nets}}

    @cached_property
    def _names(self) -> dict[int, Name]:
        names: dict[int, Name] = {}
        for signal, nets in [*self._mapped.ports.items(), *self._mapped.wires()]:
            for bit, net in enumerate(nets):
                name = Name(signal, f"[{bit}]" * (len(nets) > 1))
                names.setdefault(self._numbers.get(net, ZERO), name)
        for net, cut in self.cuts.items():
            name = Name(".".join(filter(None, (cut.owner, cut.port))))
            for each in (net, self.root(net)) if cut.role == "public" else (net,):
                names.setdefault(each, name)
        for ram in self.rams:
            for pin, nets in ram.pins.items():
                for net in nets:
                    names.setdefault(net, Name(f"{ram.name} ({pin.lower()})"))
        todo = deque(names)
        while todo:
            net = todo.popleft()
            sources = self.gates[net].inputs if net in self.gates else [self.flops.get(net, ZERO)]
            for source in (source for source in sources if source not in names):
                names[source] = names[net]._replace(before=True)
                todo.append(source)
        return names

    def name(self, net: int) -> Name:
        for ram in self.rams:
            word, bit = divmod(net - ram.first, ram.width)
            if 0 <= word < ram.depth:
                return Name(ram.name, f"[{word}][{bit}]")
        return self._names.get(net, Name("unused logic"))


def _functions(
    mapped: Gates, cuts: Sequence[Cut]
) -> tuple[dict[int, Gate], dict[int, Cut], dict[int, int]]:
    """In the netlist's numbers: each net's driver, the cuts, and each flip-flop's next state."""
    drivers, kept, nexts, spare = dict[int, Gate](), {}, dict[int, int](), mapped.nets

    def functions(table: int, variables: Sequence[Iterable[int]], cells: int) -> Iterator[Gate]:
        reduced, used = _essential(table, len(variables))
        columns = np.reshape(np.array([variables[n] for n in used], int), (len(used), cells))
        return (Gate(reduced, tuple(inputs)) for inputs in columns.T.tolist())

    for batch in mapped.batches:
        for pin, table in batch.type.outputs.items():
            outputs = batch.pins[pin].tolist()
            drivers.update(zip(outputs, functions(table, batch.variables, len(batch)), strict=True))
            for name, net in zip(batch.names, outputs, strict=True):
                found = re.search(rf"{CUT}(\d+)$", name)
                if found and (cut := cuts[int(found[1])]).role != "inner":
                    kept[net] = cut
        if batch.state is not None and batch.type.next_state is not None:
            new, spare = range(spare, spare + len(batch)), spare + len(batch)
            made = functions(batch.type.next_state, batch.variables, len(batch))
            drivers.update(zip(new, made, strict=True))
            nexts.update(zip(batch.state.tolist(), new, strict=True))
    return drivers, kept, nexts


@cache
def _essential(table: int, variables: int) -> tuple[int, list[int]]:
    """The table over only those variables that it depends on, and which they are."""
    used = [n for n in range(variables) if sensitivity(table, n, variables)]
    states = (sum((s >> at & 1) << n for at, n in enumerate(used)) for s in range(1 << len(used)))
    return sum((table >> state & 1) << at for at, state in enumerate(states)), used
