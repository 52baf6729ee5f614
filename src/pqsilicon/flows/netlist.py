"""A flattened Yosys netlist, and whom its cells and nets belong to.

Mapping to LUTs drops the logic's names, but registers and memories keep theirs. So a LUT is
put down to the registers and memories that it feeds, in equal shares to their modules.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

TOP = "(top)"


@dataclass(frozen=True)
class Cell:
    name: str
    type: str
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]


class Netlist:
    """`module` is from `write_json`. `registers` are the wires that the RTL assigns at a clock
    edge: of a net's many names, such a one tells its owner."""

    def __init__(self, module: Mapping[str, Any], registers: Collection[str]) -> None:
        def bits(cell: Any, direction: str) -> tuple[int, ...]:
            ports = (port for port, way in cell["port_directions"].items() if way == direction)
            wired = (bit for port in ports for bit in cell["connections"].get(port, ()))
            return tuple(bit for bit in wired if isinstance(bit, int))

        self.cells = {
            name: Cell(name, cell["type"], bits(cell, "input"), bits(cell, "output"))
            for name, cell in module["cells"].items()
            if "port_directions" in cell
        }
        self._port_bits = {
            bit
            for port in module["ports"].values()
            if port["direction"] == "output"
            for bit in port["bits"]
        }
        self._names: dict[int, tuple[tuple[bool, int], str]] = {}
        for name, net in module["netnames"].items():
            if net["hide_name"] or "$" in name:
                continue
            rank = (name in registers, name.count("."))
            for index, bit in enumerate(net["bits"], net.get("offset", 0)):
                if bit not in self._names or rank > self._names[bit][0]:
                    self._names[bit] = rank, f"{name}[{index}]" if len(net["bits"]) > 1 else name

    def label(self, cell: Cell) -> str | None:
        """A memory's own name, or else the best name among the cell's outputs."""
        if not cell.name.startswith("$") and "$" not in cell.name:
            return re.sub(r"(\.\d+)+(\.genblk.*)?$", "", cell.name)
        named = [self._names[bit] for bit in cell.outputs if bit in self._names]
        return max(named, key=lambda entry: entry[0])[1] if named else None

    def owners(self, holds_state: Callable[[Cell], bool]) -> dict[str, frozenset[str]]:
        """The modules that each cell is put down to."""
        drivers = {bit: cell for cell in self.cells.values() for bit in cell.outputs}
        owners: dict[str, set[str]] = defaultdict(set)
        wanted: dict[str, list[int]] = defaultdict(list, {TOP: list(self._port_bits)})
        for cell in self.cells.values():
            if holds_state(cell) and (label := self.label(cell)):
                owners[cell.name].add(_scope(label))
                wanted[_scope(label)] += cell.inputs
        named = set(owners)
        # Walk back through logic, and through the registers that synthesis made up.
        for module, bits in wanted.items():
            while bits:
                driver = drivers.get(bits.pop())
                if driver and driver.name not in named and module not in owners[driver.name]:
                    owners[driver.name].add(module)
                    bits += driver.inputs
        return {name: frozenset(owners[name] or {TOP}) for name in self.cells}

    def shares(
        self, weight: Callable[[Cell], int], holds_state: Callable[[Cell], bool]
    ) -> dict[str, int]:
        """The cells' weights by module, largest first. They add up to the total weight."""
        totals: dict[str, float] = defaultdict(float)
        for name, modules in self.owners(holds_state).items():
            for module in modules:
                totals[module] += weight(self.cells[name]) / len(modules)
        return _rounded(totals)


def _scope(label: str) -> str:
    return label.rpartition(".")[0] or TOP


def _rounded(totals: Mapping[str, float]) -> dict[str, int]:
    """Whole numbers with the same sum: the largest remainders round up."""
    whole = {name: int(value) for name, value in totals.items()}
    spare = round(sum(totals.values())) - sum(whole.values())
    for name in sorted(totals, key=lambda name: (whole[name] - totals[name], name))[:spare]:
        whole[name] += 1
    ranked = sorted(whole.items(), key=lambda item: (-item[1], item[0]))
    return {name: count for name, count in ranked if count}
