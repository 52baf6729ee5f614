"""Running all traces at once on the program in engine/, to which the circuit is data."""

import os
import subprocess
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import progress
from ..design import Design
from ..design.model import Span
from ..errors import ToolError
from ..flows.asic import gatesim
from ..flows.asic.cells import Ints
from ..flows.asic.gates import ONE
from ..flows.asic.gatesim import as_list, as_words
from ..sim.packets import Packet, pack
from ..tools import cache, install, process
from .circuit import BUFFER, Circuit, Gate, Ram
from .jobs import Trial
from .ports import Ports

# These follow engine/.
Phase = IntEnum("Phase", "RESET COMMAND RUNNING ZEROIZE WIPING DONE", start=0)
Masks = IntEnum("Masks", "ZERO ALIKE FRESH", start=0)
Kind = IntEnum("Kind", "VALUE TRANSITION UNSTEADY TOO_MUCH STALE DIVERGED OTHER_RESULT", start=0)
_TESTED, _HIDDEN, _PUBLIC = range(3)
_SINGLE = """rst_ni zeroize_i cmd_valid_i s_axis_tlast status_ready_i cmd_ready_o m_axis_tlast
    status_valid_o"""

_FLAGS = ("-std=c++20", "-O3", "-march=native", "-pthread", "-static-libstdc++", "-static-libgcc")


class Event(NamedTuple):
    """`fixed` and `random` count traces."""

    kind: int
    net: int
    cycle: int
    fixed: int
    random: int


@dataclass(frozen=True)
class Run:
    """For each cycle from reset, `cycles` has the `phase`, the `watched` nets in the first trace,
    and the `sums` of toggles by group, by half and by power. `answers` are the fixed group's:
    the status, the packet, and what went to the private port."""

    cycles: NDArray[np.void]
    finished: bool
    events: list[Event]
    varied: list[int]
    revealed: list[int]
    answers: list[tuple[int, Packet, bytes]]


def threads() -> int:
    return min(2, len(os.sched_getaffinity(0)))


class Lockstep:
    """Its files are in `folder`. A group has `traces` traces."""

    def __init__(self, circuit: Circuit, ports: Ports, traces: int, folder: Path) -> None:
        self._circuit, self._ports, self._folder = circuit, ports, folder
        self._program = _engine(traces // 64)

    def load(
        self,
        design: Design,
        trials: Sequence[Trial],
        watched: Sequence[int],
        stall: int,
        zeroize_at: int | None,
    ) -> None:
        nets, ports = self._circuit.ports, self._ports
        lists = [nets[name] for name in ("cmd_data_i", "s_axis_tkeep", "m_axis_tkeep")]
        lists += [nets["status_code_o"], ports.masks, ports.high]
        lists += [part for channel in ports.inputs + ports.outputs for part in astuple(channel)]
        words = [*_encode(self._circuit, ports), as_words([nets[n][0] for n in _SINGLE.split()])]
        words += [*map(as_list, lists), as_words(len(trials))]
        secrets = [bytearray() for _ in ports.inputs]
        for trial in trials:
            words += _encode_job(design, trial, secrets)
        for index, rows in enumerate(secrets):
            (self._folder / f"secrets{index}.bin").write_bytes(rows)
        words += [as_words([stall, zeroize_at or 0]), as_list(watched)]
        (self._folder / "circuit.bin").write_bytes(b"".join(words))
        fields = [("phase", "<u8"), ("sums", "<u8", (2, 2, 2)), ("watched", "u1", (len(watched),))]
        self._record = np.dtype(fields)

    def rehearse(self, seed: int, masked: bool, most_cycles: int) -> Run:
        """One trace of the fixed group, to learn the answers and the number of cycles."""
        with progress.step("Running one trace"):
            masks = Masks.ALIKE if masked else Masks.ZERO
            return self._run([seed, masks, 1, 1, most_cycles], np.zeros(0, int), lambda: None)

    def compare(self, seed: int, masked: bool, cycles: int, limits: Ints) -> Run:
        with progress.step("Testing every net in every cycle", cycles) as advance:
            masks = Masks.FRESH if masked else Masks.ZERO
            return self._run([seed, masks, 2, threads(), cycles], limits, advance)

    def _run(self, numbers: Sequence[int], limits: Ints, advance: Callable[[], None]) -> Run:
        circuit = self._circuit
        masks = {circuit.root(net) for net, cut in circuit.cuts.items() if cut.role == "random"}
        rules = [
            limits.tolist(),
            [each.allowed for each in self._ports.public],
            sorted(masks - {0, ONE}),
        ]
        (self._folder / "rules.bin").write_bytes(b"".join(map(as_list, rules)))
        command, records = [str(self._program), *(str(int(n)) for n in numbers)], bytearray()
        with subprocess.Popen(command, cwd=self._folder, stdout=subprocess.PIPE) as engine:
            assert engine.stdout
            try:
                while (record := engine.stdout.read(self._record.itemsize)) and record[
                    0
                ] != Phase.DONE:
                    records += record
                    advance()
                rest = engine.stdout.read()
            except BaseException:
                engine.kill()
                raise
        if engine.returncode:
            raise ToolError(f"the simulator of the netlist {process.ending(engine.returncode)}")
        (phase,), events, varied, revealed, *jobs = _lists(np.frombuffer(rest, "<u4"))
        answers = [
            (
                int.from_bytes(_packed(status), "little"),
                Packet(_packed(data), bytes(keep), bytes(last)),
                _packed(kept),
            )
            for status, data, kept, keep, last in zip(*[iter(jobs)] * 5, strict=True)
            if status
        ]
        found = [Event(*events[at : at + 5]) for at in range(0, len(events), 5)]
        cycles = np.frombuffer(records, self._record)
        return Run(cycles, phase == Phase.DONE, found, varied, revealed, answers)


def _engine(words: int) -> Path:
    """Built for this machine's processor and for that many words in a row."""
    sources = [*sorted(Path(__file__).with_name("engine").iterdir())]
    sources.append(Path(gatesim.__file__).with_name("engine") / "netlist.h")
    files, compiler = {file.name: file.read_text() for file in sources}, install.compiler()
    flags = [*_FLAGS, f"-DPQS_WORDS={words}"]
    macros = process.run(
        compiler, [*flags, "-dM", "-E", "-x", "c++", os.devnull], sources[0].parent
    )

    def make(folder: Path) -> None:
        with progress.step("Building the simulator of netlists"):
            for name, text in files.items():
                (folder / name).write_text(text)
            strict = ["-Wall", "-Wextra", "-Wconversion", "-Werror"] if compiler.prefix else ["-w"]
            process.run(compiler, [*flags, *strict, "main.cpp", "-o", "lockstep"], folder)

    key = [files, flags, compiler.identity, sorted(macros.splitlines())]
    return cache.entry("runtime", key, make) / "lockstep"


def _encode(circuit: Circuit, ports: Ports) -> list[bytes]:
    """As engine/circuit.h reads it. A hidden buffer holds what a register takes from another."""
    gates, roles, buffers = dict(circuit.gates), [_TESTED] * circuit.nets, dict[int, int]()
    for net in ports.excused:
        roles[net] = _HIDDEN
    for index, public in enumerate(ports.public):
        for net in public.sources:
            roles[net] = _PUBLIC + index

    def sampled(nets: Iterable[int]) -> list[int]:
        nets = list(nets)
        for net in nets:
            if net > ONE and net not in gates and net not in buffers:
                buffers[net], gates[len(roles)] = len(roles), Gate(BUFFER, (net,))
                roles.append(_HIDDEN)
        return [buffers.get(net, net) for net in nets]

    stateful = [as_list(sampled(circuit.flops.values())), as_list(list(circuit.flops))]
    stateful += [as_words(len(circuit.rams))]
    stateful += [part for ram in circuit.rams for part in _encode_ram(ram, sampled)]
    words = [len(gates)]
    for net, (table, inputs) in gates.items():
        words += [table & 0xFFFF_FFFF, table >> 32, net, net in ports.pinned, len(inputs), *inputs]
    return [as_list(roles), as_words(words), *stateful]


def _encode_ram(ram: Ram, sampled: Callable[[Iterable[int]], list[int]]) -> Iterator[bytes]:
    def bits(parameter: str) -> list[int]:
        return [int(bit == "1") for bit in reversed(ram.parameters[parameter])]

    pins = {pin: nets if pin == "RD_DATA" else sampled(nets) for pin, nets in ram.pins.items()}
    yield as_words([ram.depth, int(ram.parameters["OFFSET"], 2), ram.first])
    yield from (as_list(pins[pin]) for pin in ("WR_ADDR", "WR_DATA", "WR_EN"))
    yield as_words(count := len(pins["RD_EN"]))
    flags = [pins["RD_EN"], pins["RD_SRST"], bits("RD_CE_OVER_SRST"), bits("RD_TRANSPARENCY_MASK")]
    for port in range(count):
        yield as_words([each[port] for each in flags])
        for lines in (pins["RD_ADDR"], pins["RD_DATA"], bits("RD_SRST_VALUE")):
            yield as_list(np.reshape(lines, (count, -1))[port])


def _encode_job(design: Design, trial: Trial, secrets: Sequence[bytearray]) -> list[bytes]:
    """The fixed job. For each input channel, `secrets` gets a row of the random group for each
    secret bit."""
    plan, width = design.plan(trial.job), design.stream_width
    values = {**trial.job.inputs, **trial.offered}
    marks = {name: bytes(len(value)) for name, value in values.items()}
    marks |= {name: (secret * np.uint8(255)).tobytes() for name, secret in trial.secret.items()}
    offered = tuple(Span(name, 0, len(value)) for name, value in trial.offered.items())
    channels = [plan.input, *((offered, ()) if trial.job.op == "load" else ((), offered))]
    command = _unpacked(plan.command.to_bytes(16, "little"))
    words = [as_list(command), as_list(list(pack(plan, values, width).keep))]
    for index, (spans, rows) in enumerate(zip(channels, secrets, strict=True)):
        for span in (span for span in spans if span.field in trial.secret):
            for at in range(span.offset, span.offset + span.length):
                if trial.secret[span.field][at]:
                    column = trial.others[span.field][None, :, at]
                    bits = np.unpackbits(column, 0, bitorder="little")
                    rows += np.packbits(bits, 1, bitorder="little").tobytes()
        sent = replace(plan, input=spans)
        data, secret = (_unpacked(pack(sent, each, width).data) for each in (values, marks))
        words.append(as_list(data + 2 * secret if spans or not index else []))
    return words


def _unpacked(data: bytes) -> NDArray[np.uint8]:
    return np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")


def _packed(bits: Sequence[int]) -> bytes:
    return np.packbits(np.array(bits, np.uint8), bitorder="little").tobytes()


def _lists(words: NDArray[np.uint32]) -> Iterator[list[int]]:
    while len(words):
        yield words[1 : 1 + words[0]].tolist()
        words = words[1 + words[0] :]
