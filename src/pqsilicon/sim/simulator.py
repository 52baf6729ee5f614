"""A running simulation of one core, which keeps its state from job to job."""

import os
import re
import struct
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from types import TracebackType
from typing import Self

from ..design import DesignLike, as_design
from ..errors import (
    AssertionFailed,
    CoreFault,
    Hung,
    InputError,
    PqsiliconError,
    ProtocolViolation,
    ToolError,
)
from ..io import guard
from ..io.files import replacing
from ..model import Answer, Job, Status
from ..model.expr import evaluate
from ..tools import process
from .build import INSTANCE, WRAPPER, build
from .packets import Packet, pack, unpack
from .private import Private, PrivateTrace
from .stimulus import NEVER, Stimulus

_JOB, _IDLE, _WAIT_READY, DUMP = range(4)
_FAULTS: dict[int, type[CoreFault]] = {1: Hung, 2: ProtocolViolation, 3: AssertionFailed}
_DEFAULT_LIMIT = 1_000_000
_PLAIN = Stimulus()
_TIED_OFF = Private()


@dataclass(frozen=True)
class Trace:
    """What the pins showed during one job."""

    status: int | None
    """None if a reset ended the job."""
    output: Packet
    cycles: int
    """From the command's handshake to the first cycle with a status."""
    waited: int
    """Cycles before the command's handshake."""
    beats_taken: int
    interrupted: bool
    """Whether the stimulus's zeroize or reset came before the job was over."""
    timing: int
    """A hash of the core's ready and valid signals in each of those cycles."""
    busy: Mapping[str, int]
    """In how many of those cycles each of the manifest's probes was high."""
    private: PrivateTrace = PrivateTrace()  # noqa: RUF009 - it is frozen


@dataclass(frozen=True)
class Outcome(Answer):
    trace: Trace

    @property
    def cycles(self) -> int:
        return self.trace.cycles


class Simulator:
    """A context manager. The core powers up in a random state and gets one cycle of reset.

    Every cycle is checked against the rules of the job interface. A broken rule, a failed
    assertion or a hang raises a `CoreFault`, after which the core is reset and can go on.
    `wave` names a .vcd or .fst file to write; `state=True` makes `dump` available.
    """

    def __init__(
        self,
        design: DesignLike,
        *,
        power_up_seed: int = 0,
        wave: str | os.PathLike[str] | None = None,
        state: bool = False,
    ) -> None:
        self.design = as_design(design)
        self._seed = power_up_seed % ((1 << 31) - 1) + 1  # to Verilator, 0 means any seed
        self._wave = Path(wave) if wave else None
        self._state = state
        if self._wave:
            guard.check([self._wave], self.design.files)

    def _program(self) -> Path:
        return build(self.design, self._wave, self._state)

    def __enter__(self) -> Self:
        program = self._program()
        self._built = program.parent
        with ExitStack() as stack:
            wave = stack.enter_context(replacing(self._wave)) if self._wave else ""
            self._log = stack.enter_context(tempfile.TemporaryFile("a+b", buffering=0))
            self._log_read = 0
            # Pipes of their own, because the RTL may print.
            (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
            self._replies = stack.enter_context(os.fdopen(our_in, "rb"))
            self._requests = os.fdopen(our_out, "wb")
            try:
                self._process = subprocess.Popen(
                    [program, str(their_in), str(their_out), str(self._seed), wave],
                    cwd=program.parent / "include",
                    pass_fds=(their_in, their_out),
                    stdin=subprocess.DEVNULL,
                    stdout=self._log,
                    stderr=self._log,
                )
            except OSError as error:
                self._requests.close()
                raise ToolError(f"cannot run {program}: {error.strerror}") from None
            finally:
                os.close(their_in)
                os.close(their_out)
            self._resources = stack.pop_all()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        # The waveform of a core's fault is the one most wanted, so that is an orderly end too.
        orderly = error is None or isinstance(error, CoreFault | AssertionError)
        if not orderly:
            self._process.kill()
        with suppress(BrokenPipeError):
            self._requests.close()
        self._process.wait()
        self._resources.__exit__(*((None, None, None) if orderly else (kind, error, traceback)))

    def run(self, job: Job, stimulus: Stimulus = _PLAIN, private: Private = _TIED_OFF) -> Outcome:
        """Run a job as the manifest lays it out, and cut the output into its fields."""
        layout, plan = self.design.layout(job), self.design.plan(job)
        width = self.design.stream_width
        packet = pack(plan, job.inputs, width)
        beats = len(packet) + sum(span.length for span in plan.output) * 8 // width
        limit = stimulus.allowance(evaluate(layout.cycle_limit, layout.names, plan.lengths), beats)
        trace = self._transact(plan.command, packet, stimulus, limit, private)
        good = trace.status in (Status.OK, Status.ACCEPT)
        return Outcome(trace.status, unpack(plan, trace.output, width) if good else {}, trace)

    def encode(self, job: Job) -> tuple[int, Packet]:
        """The command and the input packet that `run` would send, to change and `transact`."""
        plan = self.design.plan(job)
        return plan.command, pack(plan, job.inputs, self.design.stream_width)

    def transact(
        self, command: int, beats: Iterable[tuple[int, int, bool]], stimulus: Stimulus = _PLAIN
    ) -> Trace:
        """Send any 128-bit command and any beats: a `Packet`, or (data, keep, last) tuples."""
        width = self.design.stream_width
        packet = beats if isinstance(beats, Packet) else Packet.of_beats(beats, width)
        if not len(packet.data) == len(packet.keep) == len(packet) * width // 8:
            raise InputError(f"the packet's beats are not {width} bits wide")
        limit = stimulus.allowance(_DEFAULT_LIMIT, len(packet))
        return self._transact(command, packet, stimulus, limit)

    def idle(self, cycles: int, *, zeroize: bool = False, reset: bool = False) -> None:
        """Let cycles pass with no job, and with `zeroize_i` high or `rst_ni` low if asked."""
        self._send(_IDLE, cycles, zeroize, reset)
        self._raise(self._fault(), "with no job in flight")

    def wait_ready(self, limit: int = _DEFAULT_LIMIT) -> int:
        """Idle until `cmd_ready_o` is high, and return the cycles that took."""
        self._send(_WAIT_READY, limit)
        fault, cycles = self._fault(), self._word()
        self._raise(fault, "while waiting for the core")
        return cycles

    def zeroize(self) -> int:
        """Pulse `zeroize_i` between jobs. Returns the cycles after it with `cmd_ready_o` low."""
        self.idle(1, zeroize=True)
        return self.wait_ready()

    def reset(self) -> int:
        """The same with `rst_ni`."""
        self.idle(1, reset=True)
        return self.wait_ready()

    def dump(self) -> dict[str, int]:
        """Every register, net and RAM word by its path, with all the core's inputs at rest."""
        if not self._state:
            raise InputError("dump needs Simulator(design, state=True)")
        self._send(DUMP)
        values = {}
        while path := self._bytes().decode():
            size, data = self._word(), self._bytes()
            _, inside, name = path.partition(f"{WRAPPER}.{INSTANCE}.")
            if inside and size:
                for index, at in enumerate(range(0, len(data), size)):
                    values[f"{name}[{index}]"] = int.from_bytes(data[at : at + size], "little")
            elif inside:
                values[name] = int.from_bytes(data, "little")
        return values

    def _transact(
        self,
        command: int,
        packet: Packet,
        stimulus: Stimulus,
        limit: int,
        private: Private = _TIED_OFF,
    ) -> Trace:
        plan = stimulus.encode(limit if stimulus.cycle_limit is None else stimulus.cycle_limit)
        beats = packet.data, packet.keep, packet.last
        self._send(_JOB, command.to_bytes(16, "little"), *beats, *private.encode(), plan)
        fault = self._fault()
        status, cycles, waited, taken, interrupted, timing = (self._word() for _ in range(6))
        busy = {name: self._word() for name in self.design.probes}
        output = Packet(self._bytes(), self._bytes(), self._bytes())
        alert, job, seed_taken, random_taken = (self._word() for _ in range(4))
        aside = PrivateTrace(bool(alert), job, seed_taken, random_taken, self._bytes())
        self._raise(
            fault,
            f"cycle {cycles:,} of the job, {taken} of {len(packet)} beats in, {len(output)} out",
        )
        code = next((known for known in Status if known == status), status)
        return Trace(
            None if status == NEVER else code,
            output,
            cycles,
            waited,
            taken,
            bool(interrupted),
            timing,
            busy,
            aside,
        )

    def _fault(self) -> tuple[int, str]:
        return self._word(), self._bytes().decode()

    def _raise(self, fault: tuple[int, str], when: str) -> None:
        if fault[0]:
            kind = _FAULTS[fault[0]]
            text = f"the core hung: {fault[1]}" if kind is Hung else fault[1]
            printed = re.search(r"%(?:Error|Fatal): (.*)", self._new_log())
            if kind is AssertionFailed and printed:
                text = printed[1].replace(f"TOP.{WRAPPER}.{INSTANCE}", self.design.rtl.top)
            raise kind(f"{self.design.rtl.explain(text, self._built)} ({when})")

    def _new_log(self) -> str:
        self._log.seek(self._log_read)
        text = self._log.read()
        self._log_read += len(text)
        return text.decode(errors="replace")

    def _send(self, *items: int | bytes) -> None:
        try:
            for item in items:
                if isinstance(item, int):
                    self._requests.write(struct.pack("<Q", item))
                else:
                    self._requests.write(struct.pack("<Q", len(item)))
                    self._requests.write(item)
            self._requests.flush()
        except BrokenPipeError:
            raise self._died() from None

    def _word(self) -> int:
        return int.from_bytes(self._read(8), "little")

    def _bytes(self) -> bytes:
        return self._read(self._word())

    def _read(self, size: int) -> bytes:
        data = self._replies.read(size)
        if len(data) < size:
            raise self._died()
        return data

    def _died(self) -> PqsiliconError:
        ending = process.ending(self._process.wait())
        log = self.design.rtl.explain(process.excerpt(self._new_log()), self._built)
        return ToolError(f"the simulator of {self.design.name} {ending}\n{log}".rstrip())
