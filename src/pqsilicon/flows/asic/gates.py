"""A mapped netlist as arrays, for timing, simulation and power to share."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import ToolError
from .. import yosys
from ..elaborate import MEMORY, Array
from ..netlist import Netlist
from . import library
from .cells import CellType, Floats, Ints
from .process import Macro, Process
from .ram import macro_for

ZERO, ONE = 0, 1  # Yosys numbers its own nets from 2

_DEEPEST = 2000  # cells in a row; more can only be a loop


@dataclass(frozen=True)
class Batch:
    """All the cells of one type. `state` holds a net of our own for each flip-flop's state."""

    type: CellType
    names: Sequence[str]
    pins: Mapping[str, Ints]
    state: Ints | None

    def __len__(self) -> int:
        return len(self.names)

    @property
    def variables(self) -> list[Ints]:
        """The nets that the type's truth tables range over."""
        inputs = [self.pins[pin] for pin in self.type.inputs]
        return inputs if self.state is None else [*inputs, self.state]


@dataclass(frozen=True)
class Ram:
    """A macro, with the ports and parameters of Yosys's memory cell. `reads`, one for each port,
    and `write` are nets of our own that toggle once for each access."""

    array: Array
    macro: Macro
    pins: Mapping[str, Sequence[int]]
    parameters: Mapping[str, str]
    reads: Sequence[int]
    write: int

    @property
    def inputs(self) -> list[int]:
        """A net for each pin of the macro, which has one write enable where all bits share it."""
        ports = ("RD_ADDR", "RD_EN", "RD_SRST", "WR_ADDR", "WR_DATA")
        return [*(net for port in ports for net in self.pins[port]), *set(self.pins["WR_EN"])]


class Gates:
    """`folder` is from `map_to_cells`."""

    def __init__(self, folder: Path, top: str, process: Process) -> None:
        self.folder, self.library = folder, library.load(process.files())
        self._module = module = json.loads((folder / "netlist.json").read_bytes())["modules"][top]
        self.ports = {name: _nets(port["bits"]) for name, port in module["ports"].items()}
        self.outputs = [name for name, p in module["ports"].items() if p["direction"] == "output"]
        self.nets = 1 + max(max(_nets(net["bits"])) for net in module["netnames"].values())
        by_type = defaultdict(list)
        for name, cell in module["cells"].items():
            by_type[cell["type"]].append(name)
        by_type.pop("$scopeinfo", None)
        self.rams = [self._ram(name, process) for name in sorted(by_type.pop(MEMORY, []))]
        self.batches = []
        for kind, names in sorted(by_type.items()):
            if kind in self.library.cells:
                self.batches.append(self._batch(self.library.cells[kind], names))
            else:
                what = "a latch" if "LATCH" in kind else "a cell that the library lacks"
                raise ToolError(f"the netlist of {top} holds {kind}, {what}")

    def _new_nets(self, count: int) -> Ints:
        self.nets += count
        return np.arange(self.nets - count, self.nets)

    def _ram(self, name: str, process: Process) -> Ram:
        cell = self._module["cells"][name]
        array = Array.of(name, cell)
        pins = {port: _nets(bits) for port, bits in cell["connections"].items()}
        write, *reads = self._new_nets(1 + array.read_ports).tolist()
        macro = macro_for(array, process, self.library)
        return Ram(array, macro, pins, cell["parameters"], reads, write)

    def _batch(self, kind: CellType, names: list[str]) -> Batch:
        cells, pins = [self._module["cells"][name] for name in names], {}
        directions = dict.fromkeys(kind.inputs, "input") | dict.fromkeys(kind.outputs, "output")
        for cell in cells:
            cell["port_directions"] = directions
        for pin in directions:
            wired = [(cell["connections"].get(pin) or ["x"])[0] for cell in cells]
            pins[pin] = nets = np.array(_nets(wired))
            if pin in kind.outputs:
                nets[nets <= ONE] = self._new_nets(int((nets <= ONE).sum()))
        return Batch(kind, names, pins, self._new_nets(len(names)) if kind.clock else None)

    @cached_property
    def netlist(self) -> Netlist:
        return Netlist(self._module, yosys.registers(self.folder))

    def wires(self) -> list[tuple[str, list[int]]]:
        """The names that come from the RTL, with their nets. Those of registers go first."""
        registers, named = yosys.registers(self.folder), self._module["netnames"].items()
        found = [(name, _nets(wire["bits"])) for name, wire in named if "$" not in name]
        return sorted(found, key=lambda wire: wire[0] not in registers)

    @cached_property
    def clock(self) -> int:
        """The net of `clk_i`, after checking that nothing else clocks anything."""
        (clock,) = self.ports["clk_i"]
        strays = [
            batch.names[index]
            for batch in self.batches
            if batch.type.clock
            for index in np.flatnonzero(batch.pins[batch.type.clock] != clock).tolist()
        ]
        for ram in self.rams:
            edges = ram.parameters["RD_CLK_POLARITY"] + ram.parameters["WR_CLK_POLARITY"]
            if {*ram.pins["RD_CLK"], *ram.pins["WR_CLK"]} != {clock} or "0" in edges:
                strays.append(ram.array.name)
        if strays:
            raise ToolError(
                f"{self.label(strays[0])} is not clocked by the rising edge of clk_i, "
                "and the ASIC flow handles no other clock"
            )
        return clock

    def label(self, cell: str) -> str:
        own = self.netlist.label(self.netlist.cells[cell])
        return own or f"a register before {min(self.owners[cell])}"

    @cached_property
    def loads(self) -> Floats:
        """The capacitance of the pins on each net, for a rising and a falling edge."""
        loads = np.zeros((2, self.nets))
        for batch in self.batches:
            for pin, farads in batch.type.inputs.items():
                loads += np.outer(farads, np.bincount(batch.pins[pin], minlength=self.nets))
        for ram in self.rams:
            loads += ram.macro.pin_ff / 1000 * np.bincount(ram.inputs, minlength=self.nets)
        return loads

    @cached_property
    def levels(self) -> list[Ints]:
        """For each batch, the most cells that lie between each of its cells and a register."""
        depth = np.zeros(self.nets, int)
        levels = [np.zeros(len(batch), int) for batch in self.batches]
        logic = [(i, b) for i, b in enumerate(self.batches) if b.type.inputs and not b.type.clock]
        for _ in range(_DEEPEST):
            before = depth.copy()
            for index, batch in logic:
                levels[index] = 1 + depth[np.array(batch.variables)].max(axis=0)
                for pin in batch.type.outputs:
                    depth[batch.pins[pin]] = levels[index]
            if (depth == before).all():
                return levels
        raise ToolError("the netlist has a combinational loop")

    @cached_property
    def owners(self) -> Mapping[str, frozenset[str]]:
        """The modules that each cell and RAM is put down to."""
        stateful = {MEMORY, *(batch.type.name for batch in self.batches if batch.type.clock)}
        return self.netlist.owners(lambda cell: cell.type in stateful)

    def by_module(self, cells: Sequence[Floats], rams: Sequence[float]) -> dict[str, float]:
        """Add up a figure of each batch's cells and of each RAM by module, largest first."""
        names = [name for batch in self.batches for name in batch.names]
        names += [ram.array.name for ram in self.rams]
        shared: dict[frozenset[str], float] = defaultdict(float)
        for name, value in zip(names, np.concatenate([*cells, rams]).tolist(), strict=True):
            shared[self.owners[name]] += value
        totals: dict[str, float] = defaultdict(float)
        for modules, value in shared.items():
            for module in modules:
                totals[module] += value / len(modules)
        return dict(sorted(totals.items(), key=lambda item: (-item[1], item[0])))

    @property
    def logic_area(self) -> float:
        return sum(batch.type.area * len(batch) for batch in self.batches)

    @property
    def memory_area(self) -> float:
        return sum(ram.macro.area_um2 for ram in self.rams)


def _nets(bits: Sequence[Any]) -> list[int]:
    return [bit if isinstance(bit, int) else int(bit == "1") for bit in bits]
