"""Standard cells as the analyses need them, in ns, pF, pJ, mW and square micrometres."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

RISE, FALL = range(2)
MOST_VARIABLES = 6  # a truth table is one 64-bit word in the simulator


@dataclass(frozen=True)
class Table:
    """Interpolates in both arguments, and extrapolates beyond them, as Liberty says."""

    axes: tuple[Floats, Floats]
    values: Floats

    def __call__(self, first: Floats, second: Floats) -> Floats:
        (i, s), (j, t) = _locate(self.axes[0], first), _locate(self.axes[1], second)
        low = self.values[i, j] * (1 - t) + self.values[i, j + 1] * t
        high = self.values[i + 1, j] * (1 - t) + self.values[i + 1, j + 1] * t
        result: Floats = low * (1 - s) + high * s
        return result


def _locate(axis: Floats, points: Floats) -> tuple[Ints, Floats]:
    index = axis[1:-1].searchsorted(points)
    return index, (points - axis[index]) / (axis[index + 1] - axis[index])


@dataclass(frozen=True)
class Arc:
    """From an edge of `source` to an edge of `pin`."""

    source: str
    source_edge: int
    pin: str
    edge: int
    delay: Table
    slew: Table


@dataclass(frozen=True)
class Energy:
    """What an edge of `pin` costs inside the cell, when `source` causes it in a state of `when`."""

    pin: str
    source: str
    supply: str
    when: int
    edges: Mapping[int, Table]


@dataclass(frozen=True)
class CellType:
    """Functions and conditions are truth tables over the inputs, in order, and then the state of
    a flip-flop."""

    name: str
    area: float
    inputs: Mapping[str, tuple[float, float]]
    """Each input's capacitance for a rising and a falling edge."""
    outputs: Mapping[str, int]
    clock: str | None
    next_state: int | None
    arcs: Sequence[Arc]
    setups: Sequence[tuple[str, int, Table]]
    energies: Sequence[Energy]
    leakage: Floats
    """In each state."""

    @property
    def variables(self) -> int:
        return len(self.inputs) + (self.clock is not None)


@dataclass(frozen=True)
class Library:
    """`unusable` names the cells that the analyses cannot handle, such as latches."""

    name: str
    volts: float
    cells: Mapping[str, CellType]
    unusable: Sequence[str]

    def smallest(self, what: str, inputs: int, table: int) -> CellType:
        found = [
            cell
            for cell in self.cells.values()
            if (cell.variables, [*cell.outputs.values()]) == (inputs, [table]) and cell.area > 0
        ]
        if not found:
            raise InputError(f"{self.name}: the library has no {what}")
        return min(found, key=lambda cell: cell.area)

    @cached_property
    def nand2(self) -> CellType:
        return self.smallest("two-input NAND with an area", 2, 0b0111)


def variable_table(index: int, variables: int) -> int:
    return sum(1 << state for state in range(1 << variables) if state >> index & 1)


def sensitivity(table: int, index: int, variables: int) -> int:
    """The states in which a change of that variable changes the function."""
    states = range(1 << variables)
    return sum(((table >> s ^ table >> (s ^ 1 << index)) & 1) << s for s in states)


def as_vector(table: int, variables: int) -> Floats:
    return np.array([table >> state & 1 for state in range(1 << variables)], float)
