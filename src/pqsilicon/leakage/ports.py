"""The nets at which the driver meets a circuit, and those that the declaration excuses."""

import re
from dataclasses import dataclass
from functools import cached_property

from ..design import Design
from ..design.ports import job_ports
from ..errors import InputError
from ..model import Job
from ..model.expr import ExprError, evaluate
from ..sim.private import private_ports
from .circuit import Circuit
from .declaration import Declaration
from .structure import MASKS, SHARE0, SHARE1

_SIGNALS = ("valid", "ready", "data", "share")


@dataclass(frozen=True)
class PublicSignal:
    """`pinned` are its cuts, and `sources` the nets that hold its true value."""

    signal: str
    reasons: list[str]
    allowed: int
    pinned: list[int]
    sources: set[int]


@dataclass(frozen=True)
class Channel:
    """A stream of words. A core that lacks it, or its second share, has no nets there."""

    valid: list[int]
    ready: list[int]
    data: list[int]
    share: list[int]


class Ports:
    def __init__(
        self, design: Design, declared: Declaration, circuit: Circuit, jobs: list[Job]
    ) -> None:
        self._declared, self._circuit, table = declared, circuit, declared.table
        self._taken = {port.name for port in job_ports(design.stream_width)}
        for port in job_ports(design.stream_width):
            if len(circuit.ports.get(port.name, ())) != port.bits:
                raise InputError(f"{declared.rtl.top} has no port {port.name} of {port.bits} bits")
        width = design.stream_width
        self.inputs = [
            self._stream("s_axis", self._port("input_share", table.input_share, width)),
            *(self._private(name, "ioii") for name in ("seed", "random")),
        ]
        self.outputs = [
            self._stream("m_axis", self._port("output_share", table.output_share, width)),
            self._private("secret", "oioo"),
        ]
        self.masks = [net for name in table.masks for net in self._port("masks", name)]
        self.high = []
        free = circuit.ports.keys() - self._taken
        ties = {p.name: p.level for p in design.extra_ports if p.level and p.name in free}
        ties |= {"private_present_i": 7} if private_ports(design) else {}
        for name, value in (ties | table.held).items():
            nets = self._port("held", name)
            if value >> len(nets):
                raise declared.error(f"{value} does not fit in {len(nets)} bits", "held", name)
            self.high += [net for bit, net in enumerate(nets) if value >> bit & 1]
        self.public = self._public(design, jobs)
        self.pinned = {net for each in self.public for net in each.pinned}

    def _stream(self, prefix: str, share: list[int]) -> Channel:
        valid, ready, data = (self._circuit.ports[f"{prefix}_t{n}"] for n in _SIGNALS[:3])
        return Channel(valid, ready, data, share)

    def _private(self, channel: str, ways: str) -> Channel:
        names = (f"private_{channel}_{n}_{way}" for n, way in zip(_SIGNALS, ways, strict=True))
        return Channel(*(self._circuit.ports.get(name, []) for name in names))

    def _port(self, key: str, name: str | None, bits: int | None = None) -> list[int]:
        if name is None:
            return []
        circuit, way = self._circuit, "output" if key == "output_share" else "input"
        if name not in circuit.ports or (name in circuit.outputs) != (way == "output"):
            raise self._declared.error(f"{self._declared.rtl.top} has no {way} {name}", key)
        if name in self._taken:
            raise self._declared.error(f"the port {name} has another use", key)
        if bits and len(circuit.ports[name]) != bits:
            raise self._declared.error(f"{name} should have the stream's {bits} bits", key)
        self._taken.add(name)
        return circuit.ports[name]

    def _public(self, design: Design, jobs: list[Job]) -> list[PublicSignal]:
        """A signal is public only in the operations that its entries name."""
        entries: dict[str, list[tuple[str, int]]] = {}
        for name, entry in self._declared.table.public.items():
            for job in jobs:
                if entry.scheme not in (None, design.find_set(job.set).scheme):
                    continue
                names = (job.op, re.sub(r"(:\w+)-.*", r"\1", job.op), job.op.partition(":")[0])
                bits = next((entry.bits[op] for op in names if op in entry.bits), 0)
                try:
                    most = evaluate(bits, design.layout(job).names, design.plan(job).lengths)
                except ExprError as error:
                    raise self._declared.error(str(error), "public", name, "bits") from None
                if most > 0:
                    entries.setdefault(entry.signal, []).append((entry.reason, most))
        found = []
        for signal, parts in entries.items():
            cuts = self._circuit.cuts.items()
            pinned = [net for net, cut in cuts if (cut.role, cut.owner) == ("public", signal)]
            reasons, allowed = list(dict(parts)), min(sum(bits for _, bits in parts), 1 << 31)
            sources = set(map(self._circuit.root, pinned))
            found.append(PublicSignal(signal, reasons, allowed, pinned, sources))
        return found

    @cached_property
    def excused(self) -> set[int]:
        """The true value of each public signal, and a plain input's own wires."""
        roots = [net for each in self.public for net in each.sources]
        if self._declared.table.plain_input:
            roots += self._circuit.ports["s_axis_tdata"]
        return self._circuit.copies(roots, self.pinned)

    @property
    def domains(self) -> dict[int, int]:
        found = dict.fromkeys(self.masks, MASKS)
        for channel in self.inputs:
            found |= dict.fromkeys(channel.data, SHARE0) | dict.fromkeys(channel.share, SHARE1)
        return found
