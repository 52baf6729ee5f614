"""The C driver from Python, on the simulated system or on a real device."""

import ctypes as c
import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from ..design import Design, list_designs
from ..design.ports import MASK_SEED_BYTES
from ..errors import (
    AssertionFailed,
    CoreFault,
    Hung,
    InputError,
    PqsiliconError,
    ProtocolViolation,
    ToolError,
)
from ..model import Answer, Job, Status, match_name
from ..model.expr import evaluate
from ..model.roles import Role, roles
from ..sim import Stimulus
from . import build, terminal, top
from .catalog import MAX_INPUTS, MAX_OUTPUTS, variant_hash
from .system import SystemLike, as_system

_PENDING, _ARGUMENT, _UNSUPPORTED, _MEMORY, _RANDOM, _TIMEOUT, _DEVICE, _BUSY, _SYSTEM = range(
    -1, -10, -1
)
_MOST_MEMORY = 1 << 30  # reserved, and backed only where it is used
_CYCLES_PER_US = 100
_LEAST_TIMEOUT_US = 5_000_000  # in real time, where a cycle may take 1 us
_CANNOT_OPEN = {
    _ARGUMENT: "a serial port has no such rate",
    _UNSUPPORTED: "it holds another design, or one from a release that this one cannot drive",
    _DEVICE: "no design answers there; check the path, the bitstream and a serial port's rate",
    _BUSY: "another process is using it",
}


class _Buffer(c.Structure):
    _fields_ = (("data", c.c_void_p), ("size", c.c_size_t))


class _Job(c.Structure):
    _fields_ = (
        ("operation", c.c_void_p),
        ("inputs", _Buffer * MAX_INPUTS),
        ("outputs", _Buffer * MAX_OUTPUTS),
        ("elements", c.c_uint32),
        ("result", c.c_int),
        ("status", c.c_uint32),
        ("element", c.c_uint32),
        ("cycles", c.c_uint32),
        ("staged", c.c_void_p * MAX_OUTPUTS),
        ("key_slot", c.c_uint32),
        ("key_flags", c.c_uint32),
    )


class _Settings(c.Structure):
    """The start of pqs_device."""

    _fields_ = (("timeout_us", c.c_uint32), ("keep_secrets", c.c_int))


class Counters(NamedTuple):
    """Of the simulator, in the order of `pqs_sim_counter`."""

    cycles: int
    register_reads: int
    register_writes: int
    interrupts: int
    work_cycles: int
    """From the last start or doorbell to its interrupt."""


@dataclass(frozen=True)
class Result(Answer):
    element: int
    cycles: int
    """As the element counted them, from its start to the result's write."""


class Device:
    """A context manager. Jobs go through the C driver, which draws any randomness they lack.

    The simulated memory answers after `latency` cycles, and stalls on `stall` percent of them.
    With `device`, the path of a serial port or a UIO device that holds the design, nothing is
    simulated; `uio` is an older name for it. `slots` is the largest batch.
    """

    def __init__(
        self,
        system: SystemLike,
        *,
        uio: str | os.PathLike[str] | None = None,
        slots: int = 64,
        latency: int = 10,
        stall: int = 0,
        seed: int = 0,
        keep_secrets: bool = False,
        device: str | os.PathLike[str] | None = None,
    ) -> None:
        self.system = as_system(system)
        if not 1 <= latency <= 100_000:
            raise InputError(f"the latency is 1 to 100,000 cycles, not {latency}")
        if not 1 <= slots <= 1 << 15:
            raise InputError(f"a batch has 1 to 32,768 jobs, not {slots}")
        self._path = uio if device is None else device
        self._latency, self._keep_secrets = latency, keep_secrets
        self._in_real_time = self._path is not None or self.system.bus == "serial"
        self._slots = 1 << (slots - 1).bit_length()
        self._stimulus = Stimulus.stalling(stall, seed)
        self._handle, self._server = c.c_void_p(), ExitStack()

    @property
    def design(self) -> Design:
        """That of the first element."""
        return self.system.designs[0]

    def __enter__(self) -> Self:
        self._lib = c.CDLL(str(build.library(self.system)), use_errno=True)
        self._lib.pqs_describe.restype = c.c_char_p
        self._lib.pqs_sim_count.restype = c.c_uint64
        self._lib.pqs_host_variant.restype = c.c_uint32
        with ExitStack() as stack:
            self._log = Path(stack.enter_context(tempfile.NamedTemporaryFile()).name)
            stack.callback(self._close)
            self._open()
            self._resources = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._resources.close()

    def _open(self) -> None:
        if self._path is not None:
            self._open_device(self._path)
        elif code := self._open_simulator():
            raise self._error(code, "opening it")
        self._settings.keep_secrets = self._keep_secrets

    def _open_simulator(self) -> int:
        handle, slots = c.byref(self._handle), c.c_uint32(self._slots)
        options = {"latency": self._latency, "stall": self._stimulus.input_stall}
        options["seed"] = self._stimulus.seed
        self._program = build.build_simulator(self.system)
        words: list[str | Path] = [self._program, "--log", self._log]
        words += [word for name, value in options.items() for word in (f"--{name}", str(value))]
        if self.system.bus == "serial":
            path = self._server.enter_context(terminal.serving(words))
            return int(self._lib.pqs_tty_open(handle, os.fsencode(path), slots))
        command = (c.c_char_p * (len(words) + 1))(*(os.fsencode(str(word)) for word in words))
        size = min(_MOST_MEMORY, (1 << self.system.addr_width) - build.memory_base(self.system))
        return int(self._lib.pqs_sim_open(handle, command, c.c_size_t(size), slots))

    def _open_device(self, path: str | os.PathLike[str]) -> None:
        """The driver checks the jobs' layout. A port also tells which design it holds."""
        handle, slots = c.byref(self._handle), c.c_uint32(self._slots)
        if code := self._lib.pqs_path_open(handle, os.fsencode(path), slots):
            other = os.strerror(c.get_errno()) if code == _SYSTEM else self.describe(code)
            cause = _CANNOT_OPEN.get(code, other)
        elif (held := self._lib.pqs_host_variant(self._handle)) in (0, variant_hash(self.design)):
            return
        else:
            named = (design.name for design in list_designs() if variant_hash(design) == held)
            cause = f"it holds {next(named, 'a design with another name or other parameters')}"
        raise InputError(f"{path}: cannot open it as {self.design.name}: {cause}")

    def _close(self) -> None:
        self._lib.pqs_close(self._handle)
        self._handle = c.c_void_p()
        self._server.close()

    @property
    def _settings(self) -> Any:
        if not self._handle:
            raise InputError("the device is not open; use it in a with statement")
        return c.cast(self._handle, c.POINTER(_Settings)).contents

    def describe(self, code: int) -> str:
        """The driver's sentence for a status."""
        return str(self._lib.pqs_describe(int(code)).decode())

    def counters(self) -> Counters:
        if self._in_real_time or not self._handle:
            raise InputError("only an open simulated device on a bus has counters")
        return Counters(*(self._lib.pqs_sim_count(self._handle, n) for n in range(5)))

    def seed_masks(self, seed: bytes | None = None) -> None:
        """Add to the seed of each masked core, which opening the device has given a first one.
        By default the bytes come from the operating system."""
        self._settings.timeout_us = _LEAST_TIMEOUT_US
        if seed is not None and (not isinstance(seed, bytes) or len(seed) != MASK_SEED_BYTES):
            raise InputError(f"a seed of the masks has {MASK_SEED_BYTES} bytes")
        if code := self._lib.pqs_seed_masks(self._handle, seed):
            raise self._error(code, "seeding the masks")

    def run(self, job: Job) -> Result:
        return self.batch([job])[0]

    def batch(self, jobs: Sequence[Job], elements: int | None = None) -> list[Result]:
        """Run the jobs as one batch, on the first `elements` elements or on all."""
        settings = self._settings
        if not 1 <= len(jobs) <= self._slots:
            raise InputError(f"a batch has 1 to {self._slots} jobs here, not {len(jobs)}")
        raw = (_Job * len(jobs))()
        buffers, limit = [], 0
        for job, entry in zip(jobs, raw, strict=True):
            fields, cycles = self._fill(job, entry)
            buffers.append(fields)
            limit = max(limit, cycles)
            if elements is not None:
                entry.elements &= (1 << elements) - 1
        limit *= len(self.system.designs)
        limit = max(limit, _LEAST_TIMEOUT_US) if self._in_real_time else limit // _CYCLES_PER_US
        settings.timeout_us = min(limit, 2**32 - 1)
        try:
            code = self._lib.pqs_submit(self._handle, raw, c.c_size_t(len(jobs)))
            code = code or self._lib.pqs_wait(self._handle)
            if failure := min(
                code, *(entry.result for entry in raw if entry.result != _PENDING), 0
            ):
                raise self._error(failure, f"{jobs[0].op} on {jobs[0].set}")
            return list(map(_result, raw, buffers))
        except BaseException:
            self._recover()  # the driver must not keep pointers into `raw`
            raise
        finally:
            for buffer in (buffer for fields in buffers for buffer in fields.values()):
                c.memset(buffer, 0, len(buffer))

    def _recover(self) -> None:
        if all(design.key_slots for design in self.system.designs):
            self._lib.pqs_wait(self._handle)  # a wipe would empty the slots
            if not self._lib.pqs_stuck(self._handle):
                return
        if self._lib.pqs_zeroize(self._handle) and self._path is None:
            self._close()
            self._open()

    def _fill(self, job: Job, entry: _Job) -> tuple[dict[str, Any], int]:
        """Describe the job to the driver. Returns its output buffers and its limit in cycles."""
        design = next(self._able(job), self.design)
        layout = design.layout(job)
        chosen = layout.parameter_set
        # The driver's fields include those that take the private port.
        operation, moved = chosen.operations[job.op], layout.operation
        drawn = {
            name: bytes(chosen.sizes[name] or 0)
            for name, role in roles(chosen, job.op).items()
            if role is Role.RANDOM and name in moved.inputs and name not in job.inputs
        }
        plan = design.plan(replace(job, inputs={**job.inputs, **drawn}))
        names = chosen.name.encode(), job.op.encode()
        if code := self._lib.pqs_prepare(self._handle, c.byref(entry), *names):
            raise self._error(code, f"{job.op} on {job.set}")
        entry.key_slot, entry.key_flags = job.slot, job.flags
        for name, slot in zip(operation.inputs, entry.inputs, strict=False):
            if name in job.inputs:
                if not isinstance(job.inputs[name], bytes):
                    raise InputError(f"{job.op}: {name} should be bytes")
                slot.data = c.cast(c.c_char_p(job.inputs[name]), c.c_void_p).value
                slot.size = plan.lengths[name]
        outputs = {name: c.create_string_buffer(plan.lengths[name]) for name in moved.outputs}
        for name, slot in zip(operation.outputs, entry.outputs, strict=False):
            if name in outputs:
                slot.data, slot.size = c.addressof(outputs[name]), len(outputs[name])
        narrowest = min(self.system.data_width, design.stream_width)
        beats = sum(span.length * 8 // narrowest + 2 for span in plan.input + plan.output)
        beats *= 1 if self.system.bus == "axi" else 4  # a poll for each word counts as 1 us
        base = evaluate(layout.cycle_limit, layout.names, plan.lengths)
        return outputs, self._stimulus.allowance(base + 10_000 + self._latency * (beats + 8), beats)

    def _able(self, job: Job) -> Iterator[Design]:
        for design in self.system.designs:
            if design.supports(match_name(job.set, design.sets) or "", job.op):
                yield design

    def _error(self, code: int, during: str) -> PqsiliconError:
        if self._path is not None and code == _DEVICE:
            return ToolError(f"{self._path}: it stopped answering, or it restarted ({during})")
        text = f"{self._path or self.system.name}: {self.describe(code)} ({during})"
        log = self._log.read_text(errors="replace")
        self._log.write_text("")
        if printed := re.search(r"%(?:Error|Fatal): (.*)", log):
            text = top.rtl(self.system).explain(printed[1], self._program.parent)
            return AssertionFailed(f"{text} ({during})")
        if printed := re.search(r"^simulator: (.*)", log, re.MULTILINE):
            return ProtocolViolation(f"{self.system.name}: {printed[1]} ({during})")
        if code == _SYSTEM:
            return ToolError(f"{text}: {os.strerror(c.get_errno())}")
        kinds = {_TIMEOUT: Hung, _DEVICE: CoreFault, _RANDOM: ToolError}
        return kinds.get(code, InputError)(text)


@dataclass(frozen=True)
class DeviceBench:
    """A device in the place of a `Simulator`. Its stalls were chosen when it was opened."""

    device: Device

    @property
    def design(self) -> Design:
        return self.device.design

    def run(self, job: Job, stimulus: Stimulus) -> Result:
        return self.device.run(job)


def _result(entry: _Job, buffers: dict[str, Any]) -> Result:
    code = entry.result or entry.status
    status = next((known for known in Status if known == code), code)
    outputs = {} if entry.result else {name: buffer.raw for name, buffer in buffers.items()}
    return Result(status, outputs, entry.element, entry.cycles)
