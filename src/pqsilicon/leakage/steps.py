"""What a design was doing in a cycle: the lines of its program, and the signals that it names."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ..design import Design
from ..flows.asic.cells import Ints
from .circuit import Circuit
from .declaration import Declaration
from .lockstep import Phase

_QUEUE = re.compile(r"(.*)\.g_engine\[\d+\]\.u_queue\.u_queue\.write_q")  # of pqs_sequencer
_PHASES = {
    Phase.RESET: "reset",
    Phase.COMMAND: "before the job",
    Phase.RUNNING: "in the job",
    Phase.ZEROIZE: "in the wipe",
    Phase.WIPING: "in the wipe",
}


class Steps:
    """`watched` are the nets that the simulation has to record."""

    def __init__(self, design: Design, declared: Declaration, circuit: Circuit) -> None:
        signals, self._named = circuit.signals, declared.table.steps
        for index, name in enumerate(self._named):
            if name not in signals:
                raise declared.error(f"the netlist has no signal {name}", "steps", index)
        self._probes = {label: name for label, name in design.probes.items() if name in signals}
        self._engines = []
        for found in filter(None, map(_QUEUE.fullmatch, signals)):
            queue = found[0].removesuffix("write_q")
            parts = [f"{found[1]}.pc_q", found[0], f"{queue}read_q", f"{queue}valid_o"]
            if signals.keys() >= {*parts}:
                self._engines.append(parts)
        names = [*self._named, *self._probes.values()]
        self.watched: list[int] = []
        self._places = {}
        for name in dict.fromkeys([*names, *(n for parts in self._engines for n in parts)]):
            self._places[name] = slice(len(self.watched), len(self.watched) + len(signals[name]))
            self.watched += signals[name]

    def describe(self, cycles: NDArray[np.void], wanted: Iterable[int]) -> dict[int, str]:
        def values(name: str) -> Ints:
            bits = cycles["watched"][:, self._places[name]][:, :62]
            return np.asarray(bits @ (1 << np.arange(bits.shape[1])))

        named = {name: values(name) for name in self._named}
        busy = {label: values(name) for label, name in self._probes.items()}
        lines = [_lines(*map(values, parts)) for parts in self._engines]
        texts = {}
        for cycle in wanted:
            parts = [_PHASES[Phase(cycles["phase"][cycle])]]
            parts += [f"{name} = {value[cycle]}" for name, value in named.items()]
            if running := sorted({int(line[cycle]) for line in lines} - {-1}):
                parts.append(f"program line{'s' * (len(running) > 1)} {str(running)[1:-1]}")
            if labels := [label for label, value in busy.items() if value[cycle]]:
                parts.append(f"busy: {', '.join(labels)}")
            texts[cycle] = "; ".join(parts)
        return texts


def _lines(counter: Ints, written: Ints, read: Ints, valid: Ints) -> Ints:
    """The line that an engine carries out in each cycle, or -1. The program counter runs ahead of
    it, so this follows each line through the engine's queue."""
    lines, queued, head = np.full(len(counter), -1), dict[int, int](), -1
    for cycle in range(1, len(counter)):
        if read[cycle] != read[cycle - 1]:
            head = queued.get(read[cycle - 1], -1)
        if written[cycle] != written[cycle - 1]:
            queued[written[cycle - 1]] = counter[cycle - 1]
        lines[cycle] = head if valid[cycle] else -1
    return lines
