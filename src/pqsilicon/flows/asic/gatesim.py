"""Running jobs on a mapped netlist, through the same driver and checks as on the RTL.

The netlist is data to one small program, so nothing is compiled for a design.
"""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...design import Design
from ...design.ports import Port, job_ports
from ...sim import Simulator, build, simulator
from ...tools import cache, install, process
from .cells import Floats, Ints, sensitivity
from .gates import Gates, Ram

_PROGRAM = "simulator"
_FLAGS = ("-std=c++20", "-O2", "-static-libstdc++", "-static-libgcc")


@dataclass(frozen=True)
class Activity:
    """One job. `windows` holds each net's toggles in each run of `window` cycles."""

    cycles: int
    window: int
    high: Floats
    windows: NDArray[np.uint32]


class GateSimulator(Simulator):
    """`dump` is not available; `activity` is."""

    def __init__(self, design: Design, gates: Gates) -> None:
        super().__init__(replace(design, probes={}))
        self._gates = gates

    def _program(self) -> Path:
        ports = job_ports(self.design.stream_width)
        engine, words = _engine(ports), encode(self._gates, ports)

        def make(folder: Path) -> None:
            (folder / "include").mkdir()
            (folder / "include" / "netlist.bin").write_bytes(words)
            shutil.copy(engine, folder)

        return cache.entry("simulators", [engine.parent.name, words], make) / _PROGRAM

    def activity(self) -> Activity:
        """Of the last job."""
        self._send(simulator.DUMP)
        cycles, window, nets = self._word(), self._word(), self._gates.nets
        high = np.frombuffer(self._bytes(), np.uint32)[:nets].astype(float)
        rows = [np.frombuffer(self._bytes(), np.uint32)[:nets] for _ in range(self._word())]
        windows = np.array(rows, np.uint32).reshape(-1, nets)
        clock = self._gates.clock
        high[clock] = cycles / 2
        windows[:, clock] = 2 * np.minimum(window, cycles - window * np.arange(len(rows)))
        return Activity(cycles, window, high, windows)


def _engine(ports: Sequence[Port]) -> Path:
    folders = build.HARNESS, Path(__file__).with_name("engine")
    files = {file.name: file.read_text() for folder in folders for file in sorted(folder.iterdir())}
    files["config.h"] = _config(ports)
    compiler = install.compiler()

    def make(folder: Path) -> None:
        for name, text in files.items():
            (folder / name).write_text(text)
        warnings = ["-Wall", "-Wextra", "-Wconversion", "-Werror"] if compiler.prefix else ["-w"]
        process.run(compiler, [*_FLAGS, *warnings, "main.cpp", "-o", _PROGRAM], folder)

    return cache.entry("runtime", [files, _FLAGS, compiler.identity], make) / _PROGRAM


def _config(ports: Sequence[Port]) -> str:
    def member(port: Port) -> str:
        if port.bits in (1, 16):
            return f"uint{max(port.bits, 8)}_t {port.name};"
        return f"uint8_t {port.name}[{-(-port.bits // 8)}];"

    def listed(way: str) -> str:
        items = (f"reinterpret_cast<uint8_t*>(&{p.name})" for p in ports if p.direction == way)
        return f"std::vector<uint8_t*> {way}s() {{ return {{{', '.join(items)}}}; }}"

    lanes = next(port.bits for port in ports if port.name == "s_axis_tkeep")
    members = [*map(member, ports), "uint8_t probes_o;", listed("input"), listed("output")]
    constants = f"constexpr size_t kLanes = {lanes}, kProbes = 0;"
    return "\n".join(["#pragma once", constants, "struct Vtop {", *members, "};", ""])


def encode(gates: Gates, ports: Sequence[Port]) -> bytes:
    """The netlist as engine/netlist.h reads it."""
    flops = [batch.state for batch in gates.batches if batch.state is not None]
    states = np.concatenate([np.zeros(0, int), *flops])
    nets = gates.nets + len(states)  # with one more for each flip-flop's next state
    words = [
        as_words(nets),
        *_gate_lists(gates, nets),
        as_list(range(gates.nets, nets)),
        as_list(states),
    ]
    words += [as_words(len(gates.rams)), *(part for ram in gates.rams for part in _ram_lists(ram))]
    for way in ("input", "output"):
        words += [as_list(gates.ports[port.name]) for port in ports if port.direction == way]
    return b"".join(words)


def _functions(gates: Gates) -> Iterator[tuple[int, list[Ints], Ints, Ints]]:
    """Each truth table with its cells' variables, outputs and places in the order of evaluation."""
    spare = gates.nets
    for batch, levels in zip(gates.batches, gates.levels, strict=True):
        for pin, table in batch.type.outputs.items():
            yield table, batch.variables, batch.pins[pin], levels
        if batch.type.next_state is not None:
            outputs, last = np.arange(spare, spare + len(batch)), np.full(len(batch), gates.nets)
            yield batch.type.next_state, batch.variables, outputs, last
            spare += len(batch)


def _gate_lists(gates: Gates, nets: int) -> list[bytes]:
    functions = list(_functions(gates))
    order = np.concatenate([levels for *_, levels in functions]).argsort(kind="stable")
    place, first = order.argsort(), 0
    sources, readers = [], []
    for table, variables, outputs, _ in functions:
        for index, variable in enumerate(variables):
            if sensitivity(table, index, len(variables)):
                sources.append(variable)
                readers.append(8 * place[first : first + len(outputs)] + index)
        first += len(outputs)
    source = np.concatenate(sources)
    tables = np.concatenate([np.full(len(out), table, np.uint64) for table, _, out, _ in functions])
    return [
        as_list(np.concatenate([outputs for _, _, outputs, _ in functions])[order]),
        as_list(tables[order] & 0xFFFF_FFFF),
        as_list(tables[order] >> 32),
        as_list(np.bincount(source + 1, minlength=nets + 1).cumsum()),
        as_list(np.concatenate(readers)[source.argsort(kind="stable")]),
    ]


def _ram_lists(ram: Ram) -> Iterator[bytes]:
    def bits(parameter: str) -> list[int]:
        return [int(bit == "1") for bit in reversed(ram.parameters[parameter])]

    offset, waits = (int(ram.parameters[name], 2) for name in ("OFFSET", "RD_CE_OVER_SRST"))
    yield as_words([ram.array.depth, offset, waits, ram.write])
    yield from (as_list(ram.pins[port]) for port in ("WR_ADDR", "WR_DATA", "WR_EN"))
    yield as_words(len(ram.reads))
    for port, access in enumerate(ram.reads):
        enable, reset = ram.pins["RD_EN"][port], ram.pins["RD_SRST"][port]
        yield as_words([enable, reset, bits("RD_TRANSPARENCY_MASK")[port], access])
        for lines in (ram.pins["RD_ADDR"], ram.pins["RD_DATA"], bits("RD_SRST_VALUE")):
            yield as_list(np.reshape(lines, (len(ram.reads), -1))[port])


def as_words(values: ArrayLike) -> bytes:
    return np.asarray(values).astype("<u4").tobytes()


def as_list(values: ArrayLike) -> bytes:
    return as_words(np.size(values)) + as_words(values)
