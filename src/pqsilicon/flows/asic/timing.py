"""Static timing from the library's delay tables, with pin loads, an ideal clock and no wires.

Inputs arrive with the clock edge, and outputs are due at the next one.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ...errors import ToolError
from ..reports import CriticalPath, PathStep
from .cells import Floats, Ints
from .gates import ONE, ZERO, Batch, Gates


@dataclass(frozen=True)
class Timing:
    """`slews` holds each net's slowest rising and falling transition."""

    period_ns: float
    path: CriticalPath
    slews: Floats


class _Waves:
    """For each edge of each net: its latest arrival, its slew, and the edge and net behind it."""

    def __init__(self, gates: Gates) -> None:
        self.loads = gates.loads
        self.arrival, self.slew = np.zeros((2, gates.nets)), np.zeros((2, gates.nets))
        self.cause = np.full((2, 2, gates.nets), -1)
        self.arrival[:, [ZERO, ONE]] = -np.inf
        for ram in gates.rams:
            self.arrival[:, ram.pins["RD_DATA"]] = ram.macro.access_ns

    def through(self, batch: Batch, chosen: Ints) -> None:
        pins = {pin: nets[chosen] for pin, nets in batch.pins.items()}
        for pin in batch.type.outputs:
            self.arrival[:, pins[pin]] = -np.inf
        for arc in batch.type.arcs:
            source, net = pins[arc.source], pins[arc.pin]
            point = self.slew[arc.source_edge, source], self.loads[arc.edge, net]
            arrival = self.arrival[arc.source_edge, source] + arc.delay(*point)
            later = arrival > self.arrival[arc.edge, net]
            self.arrival[arc.edge, net[later]] = arrival[later]
            self.cause[0, arc.edge, net[later]] = arc.source_edge
            self.cause[1, arc.edge, net[later]] = source[later]
            self.slew[arc.edge, net] = np.maximum(self.slew[arc.edge, net], arc.slew(*point))


def analyse(gates: Gates) -> Timing:
    waves, by_level = _Waves(gates), defaultdict(list)
    for batch, levels in zip(gates.batches, gates.levels, strict=True):
        if batch.type.inputs and not batch.type.arcs:
            raise ToolError(f"the delay cannot be measured: {batch.type.name} has no delay tables")
        for level in np.unique(levels).tolist():
            by_level[level].append((batch, np.flatnonzero(levels == level)))
    for level in sorted(by_level):
        for batch, chosen in by_level[level]:
            waves.through(batch, chosen)

    ends: list[tuple[float, int, int, str, str]] = []

    def consider(nets: Ints, edge: int, setup: Floats | float, kind: str, names: list[str]) -> None:
        due = waves.arrival[edge, nets] + setup
        worst = int(due.argmax())
        ends.append((float(due[worst]), edge, int(nets[worst]), kind, names[worst % len(names)]))

    for batch in gates.batches:
        for pin, edge, table in batch.type.setups:
            nets = batch.pins[pin]
            setup = table(np.zeros(len(nets)), waves.slew[edge, nets])
            consider(nets, edge, setup, f"{batch.type.name} setup", list(batch.names))
    for edge in range(2):
        for ram in gates.rams:
            consider(np.array(ram.inputs), edge, ram.macro.setup_ns, "RAM setup", [ram.array.name])
        for port in gates.outputs:
            consider(np.array(gates.ports[port]), edge, 0.0, "output", [port])
    period, edge, net, kind, name = max(ends)
    end = name if kind == "output" else gates.label(name)
    steps = [*_trace_back(gates, waves, edge, net), PathStep(round(period, 4), kind, end)]
    return Timing(period, CriticalPath(steps[0].net or steps[0].cell, end, steps), waves.slew)


def _trace_back(gates: Gates, waves: _Waves, edge: int, net: int) -> list[PathStep]:
    drivers = {net: cell for cell in gates.netlist.cells.values() for net in cell.outputs}
    ports = {net: name for name, nets in gates.ports.items() for net in nets}
    steps = []
    while net >= 0 and net != gates.clock:
        arrival, cell = round(float(waves.arrival[edge, net]), 4), drivers.get(net)
        if cell:
            kind = "RAM" if cell.type.startswith("$") else cell.type
            steps.append(PathStep(arrival, kind, gates.netlist.label(cell)))
        else:
            steps.append(PathStep(arrival, "input", ports.get(net)))
        edge, net = waves.cause[:, edge, net].tolist()
    return steps[::-1]
